"""The way to the model server: the proxy and the certificates that the environment names."""

import ipaddress
import os
import ssl
from urllib.parse import urlsplit

from deep_inquire.llm.errors import ModelError
from deep_inquire.settings.network import PROXY_SCHEMES, trusted_certificates


def is_local(host: str) -> bool:
    """On this machine or its own network, where servers are slow and cut prompts."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal", ".lan"))


def check_proxy(variable: str, proxy: str) -> None:
    try:
        parts = urlsplit(proxy)
        is_usable = parts.scheme in PROXY_SCHEMES and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:  # it is not quoted, since it may hold a password
        raise ModelError(
            f"{variable} must be a URL that starts with http://, https:// or socks5://"
        )


def tls_context() -> ssl.SSLContext:
    import httpx

    variable, bundle = trusted_certificates()
    if not bundle:
        return httpx.create_ssl_context()
    place = "capath" if os.path.isdir(bundle) else "cafile"
    try:
        return ssl.create_default_context(**{place: bundle})  # type: ignore[arg-type]
    except OSError as error:
        raise ModelError(f"{variable} names no file of certificates: {error}") from None
