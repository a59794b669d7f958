"""The ddgs library, which scrapes several public engines and needs no key."""

import math
from typing import Any

from deep_inquire.net.formats.fields import day, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Busy, Engine, Search
from deep_inquire.types.evidence import Hit

_ENCYCLOPEDIAS = ("wikipedia", "grokipedia")  # they would hide a block on the real engines
_ALWAYS_FOUND = "weather"


class Ddgs(Engine):
    label = "Keyless web search (ddgs)"
    whole_web = True
    verticals = ("web", "news")
    burst = 4

    def search(self, search: Search) -> list[Hit]:
        results = self._scrape(search)
        # ddgs reports a block as "no results", so a search that cannot be empty tells them apart.
        control = Search(text=_ALWAYS_FOUND, vertical=search.vertical, seconds=search.seconds)
        if not results and not self._scrape(control):
            raise Busy("is blocked by the engines it scrapes; SERPER_API_KEY sets a reliable one")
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

    def _scrape(self, search: Search) -> list[dict[str, Any]]:
        from ddgs.ddgs import DDGS
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException

        category = "news" if search.vertical == "news" else "text"
        client = DDGS(timeout=math.ceil(search.seconds / 2))
        try:
            return (client.news if category == "news" else client.text)(
                search.text,
                timelimit=search.span and search.span[0],
                max_results=RESULTS_A_SEARCH,
                backend=",".join(name for name in ENGINES[category] if name not in _ENCYCLOPEDIAS),
            )
        except DDGSException as error:
            if "No results" in str(error):
                return []
            raise Busy("cannot reach the engines it scrapes; check the network") from error
