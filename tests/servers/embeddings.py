"""A model server's /embeddings, which knows a few ideas, each by several words."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

IDEAS = [
    {"lawsuit", "litigation", "prosecuted", "诉讼"},
    {"kettle", "boiler"},
    {"marketing", "adverts"},
    {"cats", "purr"},
]


def vector(text):
    words = set(re.findall(r"\w+", text.lower()))
    return [3.0 * bool(idea & words) for idea in IDEAS]


class EmbeddingServer:
    """`faults` are the (status, body) of its next replies."""

    def __init__(self):
        self.texts, self.keys, self.faults = [], set(), []

    def reply_to(self, path, request):
        if self.faults:
            return self.faults.pop(0)
        if path != "/v1/embeddings" or request["model"] != "ideas":
            return 404, {"error": {"message": "no such model"}}
        self.texts += request["input"]
        data = [{"index": n, "embedding": vector(text)} for n, text in enumerate(request["input"])]
        return 200, {"data": data[::-1]}

    def __enter__(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                server.keys.add(self.headers["Authorization"])
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, body = server.reply_to(self.path, request)
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *args):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()
