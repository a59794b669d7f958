"""Where the server listens. `serve` checks it before it starts anything."""

import socket

from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.settings.network import is_loopback


def require_token_beyond_loopback(settings: Settings) -> None:
    if settings.token is None and not is_loopback(settings.serve_host):
        raise UsageError(
            f"Listening on {settings.serve_host} needs a token. Set DEEP_INQUIRE_TOKEN to at least "
            "16 random characters."
        )


def free_port(host: str, port: int) -> int:
    """`port` if it can be listened on, or any that can for 0."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as listener:
            return int(listener.getsockname()[1])
    except OSError as error:
        raise UsageError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error


def local_address(host: str) -> str:
    """How this computer reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def url_of(host: str, port: int) -> str:
    host = local_address(host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
