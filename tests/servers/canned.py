"""A local HTTP server that gives set replies, and keeps the requests."""

import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    time: float


class CannedServer:
    """`replies` maps a path to a body, (status, body, *headers) or a function of the request.

    A body of None drops the connection.
    """

    def __init__(self, replies=None):
        self.replies = dict(replies or {})
        self.requests = []

    def reply_to(self, request):
        reply = self.replies.get(request.path, (404, "Not found"))
        return reply(request) if callable(reply) else reply

    def __enter__(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query))
                request = Request(unquote(url.path), query, self.headers, time.monotonic())
                server.requests.append(request)
                reply = server.reply_to(request)
                status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
                if body is None:
                    return
                if not isinstance(body, bytes):
                    body = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in headers:
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(body)))
                self.send_header(
                    "Content-Type", "text/html" if body[:1] == b"<" else "application/json"
                )
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()
