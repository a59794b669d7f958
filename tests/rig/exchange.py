"""One HTTP request to the rig: its record, its clock and the ways to answer it."""

import contextlib
import json
import socket
import time
from http.server import BaseHTTPRequestHandler

from tests.rig.log import Record


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    record: Record

    @property
    def rig(self):
        return self.server.rig

    def log_message(self, format, *args):
        """Stay quiet: `Rig.log` is the log."""

    def handle(self):
        with contextlib.suppress(ConnectionError):  # a client may hang up whenever it likes
            super().handle()

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.rig.stopping.is_set():
            return self.drop()
        kind, serve = self.rig.route(self.path.partition("?")[0])
        self.record = Record(kind, self.path, time.monotonic(), body=body)
        self.rig.log.append(self.record)
        try:
            serve(self)
        except ConnectionError:
            self.record.hung_up = not self.rig.stopping.is_set()
            raise
        finally:
            self.record.end = time.monotonic()
        return None

    do_POST = do_GET

    @property
    def first_of_kind(self) -> Record:
        return next(record for record in self.rig.log if record.kind == self.record.kind)

    @property
    def in_burst(self) -> bool:
        return self.record.start - self.first_of_kind.start < self.rig.profile.burst_s

    def wait_until(self, elapsed: float) -> None:
        """Sleep to a deadline counted from the request's start, so that delays never add up."""
        while (left := self.record.start + elapsed - time.monotonic()) > 0:
            time.sleep(min(left, 0.05))
            if self.rig.stopping.is_set() or (left > 0.02 and self._client_left()):
                raise ConnectionAbortedError

    def _client_left(self) -> bool:
        try:
            return not self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return False

    def drop(self) -> None:
        self.close_connection = True

    def send_head(self, status: int, content_type: str, length: int | None, headers=()) -> None:
        self.record.status = status
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        if length is None:
            self.send_header("Transfer-Encoding", "chunked")
        else:
            self.send_header("Content-Length", str(length))
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()

    def send_json(self, value, status: int = 200) -> None:
        data = json.dumps(value).encode()
        headers = {"Retry-After": "1"} if status == 429 else {}
        self.send_head(status, "application/json", len(data), headers)
        self.wfile.write(data)

    def send_chunk(self, text: str) -> None:
        """One piece of a chunked body. An empty one ends it."""
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def send_not_found(self) -> None:
        self.send_json({"error": {"message": "Not found"}}, 404)
