"""`deep-inquire serve`."""

import os
import signal
import socket
import time
from typing import Annotated

from typer import Option

from deep_inquire.cli.output import print_note
from deep_inquire.errors import RunError

_PATIENCE_SECONDS = 60.0


def serve(
    host: Annotated[
        str | None, Option(help="Beyond loopback, it needs DEEP_INQUIRE_TOKEN.")
    ] = None,
    port: Annotated[int | None, Option(min=0, max=65535, help="8000 unless set.")] = None,
) -> None:
    """Serve the web page, the HTTP API, the OpenAI-compatible endpoint and MCP."""
    from deep_inquire.flow.private import DATAFLOWS, PrivateDataflow
    from deep_inquire.server import address
    from deep_inquire.settings import Settings
    from deep_inquire.store.runs import Store
    from deep_inquire.triggers.alerts import checked_targets

    if host is not None:
        os.environ["DEEP_INQUIRE_SERVE_HOST"] = host
    settings = Settings()
    address.require_token_beyond_loopback(settings)
    checked_targets(settings)
    host = settings.serve_host
    port = address.free_port(host, settings.serve_port if port is None else port)
    os.environ["DEEP_INQUIRE_SERVE_PORT"] = str(port)
    with Store(settings):  # so that a store which cannot be opened is named here, not in a node
        print_note("Starting the dataflow…")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folders = settings.folder("dataflows"), settings.folder("logs")
    try:
        with PrivateDataflow(DATAFLOWS / "serve.yml", *folders) as dataflow:
            dataflow.wait_until_ready()
            _wait_until_listening(address.local_address(host), port)
            print_note(f"Serving on {address.url_of(host, port)}. Ctrl-C stops it.")
            while True:
                time.sleep(15)
                _wait_until_listening(address.local_address(host), port)
    except KeyboardInterrupt:
        print_note("Stopped. Runs that were under way can be resumed.")


def _wait_until_listening(host: str, port: int) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return socket.create_connection((host, port), timeout=5).close()
        except OSError:
            time.sleep(0.1)
    raise RunError("The gateway is not listening. See logs/ in the home folder.")
