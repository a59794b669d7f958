"""The ddgs library, which scrapes several public engines and needs no key."""

import math
import os
import random
import threading
from dataclasses import replace
from typing import Any

from deep_inquire.net import Deadline, HttpClient
from deep_inquire.net.formats.fields import day, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Busy, Denied, Engine, EngineError, Search
from deep_inquire.settings import Settings
from deep_inquire.settings.network import proxy_for, trusted_certificates
from deep_inquire.types.evidence import Hit

_ENCYCLOPEDIAS = ("wikipedia", "grokipedia")  # they would hide a block on the real engines
_ALWAYS_FOUND = "weather"
_REST_SECONDS = 60  # each try asks every engine, which would only prolong a block
_CONTROL_HOLDS_SECONDS = 3  # for the searches that went out together


class Ddgs(Engine):
    label = "Keyless web search (ddgs)"
    whole_web = True
    verticals = ("web", "news")
    burst = 4

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        super().__init__(settings, http)
        self._controlling = threading.Lock()
        self._controls: dict[str, tuple[Deadline, str]] = {}

    def search(self, search: Search) -> list[Hit]:
        results, _ = self._scrape(search)
        if not results and (trouble := self._trouble(search)):
            # The news has few engines, and the web may stand in for it.
            if search.vertical == "news":
                raise EngineError(trouble)
            raise Busy(f"{trouble}; SERPER_API_KEY sets a reliable one", _REST_SECONDS)
        return [
            Hit(
                url=text(item.get("href") or item.get("url")),
                title=text(item.get("title")),
                snippet=text(item.get("body")),
                kind="news" if search.vertical == "news" else "organic",
                publisher=text(item.get("source")),
                published=day(item.get("date")),
            )
            for item in results
        ]

    def _trouble(self, search: Search) -> str:
        """Empty if the engines work.

        ddgs reports a block as "no results", and no results as any one engine's error. A search
        that cannot be empty tells them apart.
        """
        with self._controlling:
            holds, trouble = self._controls.get(search.vertical, (Deadline(0), ""))
            if not holds.left:
                control = replace(search, text=_ALWAYS_FOUND, since=None, until=None)
                results, unreachable = self._scrape(control)
                trouble = "" if results else "is blocked by the engines it scrapes"
                if trouble and unreachable:
                    proxy = (
                        "DDGS_PROXY" if os.environ.get("DDGS_PROXY") else proxy_for("https://-")[0]
                    )
                    trouble += f", or cannot reach them (check {proxy or 'the network'})"
                self._controls[search.vertical] = (Deadline(_CONTROL_HOLDS_SECONDS), trouble)
        return trouble

    def _scrape(self, search: Search) -> tuple[list[dict[str, Any]], bool]:
        """The results, and whether there are none and an engine failed."""
        from ddgs.ddgs import DDGS
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException
        from primp import BuilderError

        category = "news" if search.vertical == "news" else "text"
        backends = [name for name in ENGINES[category] if name not in _ENCYCLOPEDIAS]
        random.shuffle(backends)  # ddgs spreads its load only when it chooses them itself
        variable, certificates = trusted_certificates()
        verify = certificates if certificates and not os.path.isdir(certificates) else True
        client = DDGS(timeout=math.ceil(search.seconds / 2), verify=verify)  # it takes no folder
        try:
            results = (client.news if category == "news" else client.text)(
                search.text,
                timelimit=search.span and search.span[0],
                max_results=RESULTS_A_SEARCH,
                backend=",".join(backends),
            )
        except DDGSException as error:
            return [], "No results" not in str(error)
        except BuilderError as error:
            raise Denied(f"cannot be used; check {variable or 'DDGS_PROXY'}") from error
        return results, False
