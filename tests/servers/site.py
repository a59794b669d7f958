"""A web site, an API or a proxy on loopback, whose routes each test sets."""

import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass
class Seen:
    target: str
    path: str
    params: dict
    headers: dict
    body: bytes
    client_port: int


def reply(body="", status=200, **headers):
    """A route that answers with text, bytes or JSON."""
    data = json.dumps(body) if isinstance(body, dict | list) else body
    data = data.encode() if isinstance(data, str) else data

    def send(handler):
        handler.send_response(status)
        for name, value in ({"content_type": "text/html"} | headers).items():
            handler.send_header(name.replace("_", "-"), value)
        handler.send_header("Content-Length", str(len(data)))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def in_turn(*routes):
    """One route after another; the last one stays."""
    waiting = list(routes)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


def hang(handler):
    handler.server.site.closing.wait()
    handler.close_connection = True


def trickle(start):
    def send(handler):
        handler.wfile.write(start)
        while not handler.server.site.closing.wait(0.05):
            handler.wfile.write(b"a")
        handler.close_connection = True

    return send


class Site:
    def __init__(self, host="127.0.0.1", tls=None):
        self.routes, self.seen, self.closing = {}, [], threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def requests(self, path):
        return [seen for seen in self.seen if seen.path == path]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, parts = self.server.site, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        params = dict(parse_qsl(parts.query))
        self.seen = Seen(self.path, parts.path, params, headers, body, self.client_address[1])
        site.seen.append(self.seen)
        site.routes.get(parts.path, site.routes.get("*", reply(status=404)))(self)

    do_POST = do_CONNECT = do_GET

    def handle(self):
        with contextlib.suppress(OSError):  # the client has left
            super().handle()

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with Site() as running:
        yield running
