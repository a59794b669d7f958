"""The rig itself: its sockets, its routes and the settings that point at it."""

import re
import selectors
import socketserver
import threading
from collections.abc import Iterable

from tests.rig.chat import Responder
from tests.rig.exchange import Exchange
from tests.rig.log import Record
from tests.rig.model import MODEL, serve_chat, serve_models
from tests.rig.options import FAST, Fault, Profile
from tests.rig.peers import serve_embeddings
from tests.rig.web import serve_page, serve_search

LLM_KEY = "sk-rig-model-secret-5f2a91"
SERPER_KEY = "rig-serper-secret-77c0de"

_ROUTES = (
    (r"/v1/chat/completions", "llm", serve_chat),
    (r"/v1/models", "models", serve_models),
    (r"/v1/embeddings", "embedding", serve_embeddings),
    (r"/(search|news|scholar)", "search", serve_search),
    (r"/article/\d+", "page", serve_page),
    (r"/robots\.txt", "robots", Exchange.send_not_found),
    (r".*", "other", Exchange.send_not_found),
)


class _Server(socketserver.ThreadingTCPServer):
    request_queue_size = 256
    daemon_threads = True
    timeout = 0


class Rig:
    """The model and Serper on 127.0.0.1, and pages on 127.0.0.2 and up. A context manager."""

    routes = _ROUTES

    def __init__(
        self,
        responder: Responder | None = None,
        faults: Iterable[Fault] = (),
        profile: Profile = FAST,
    ) -> None:
        self.responder = responder
        self.faults = set(faults)
        self.profile = profile
        self.log: list[Record] = []
        self.stopping = threading.Event()
        self._happened: dict[Fault, object] = {}

    def __enter__(self) -> "Rig":
        hosts = range(1, self.profile.page_hosts + 2)
        self._servers = [_Server((f"127.0.0.{host}", 0), Exchange) for host in hosts]
        for server in self._servers:
            server.rig = self
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        self._acceptor.join()
        for server in self._servers:
            server.server_close()

    def _accept(self) -> None:
        with selectors.DefaultSelector() as selector:
            for server in self._servers:
                selector.register(server, selectors.EVENT_READ)
            while not self.stopping.is_set():
                for key, _ in selector.select(0.05):
                    key.fileobj.handle_request()

    @property
    def url(self) -> str:
        """The base URL of Serper. The model's is this and `/v1`."""
        return "http://{}:{}".format(*self._servers[0].server_address)

    def page_url(self, page: int) -> str:
        host, port = self._servers[1 + page % self.profile.page_hosts].server_address
        return f"http://{host}:{port}/article/{page}"

    def env(self) -> dict[str, str]:
        """The variables that point the product at the rig, and at nothing else."""
        return {
            "LLM_API_KEY": LLM_KEY,
            "LLM_BASE_URL": f"{self.url}/v1",
            "LLM_MODEL_NAME": MODEL,
            "SERPER_API_KEY": SERPER_KEY,
            "SERPER_BASE_URL": self.url,
            "DEEP_INQUIRE_ALLOW_NETS": "127.0.0.0/8",
            "DEEP_INQUIRE_FINANCE": "none",
        }

    def requests(self, kind: str) -> list[Record]:
        return [record for record in self.log if record.kind == kind]

    def route(self, path: str):
        return next((kind, serve) for form, kind, serve in self.routes if re.fullmatch(form, path))

    def first_time(self, fault: Fault) -> bool:
        """True for one caller only, however many threads ask."""
        mine = object()
        return self._happened.setdefault(fault, mine) is mine
