"""A SearXNG instance of the user's choice."""

from deep_inquire.net.formats.fields import day, names, records, text
from deep_inquire.search.engine import Busy, Denied, Engine, Search
from deep_inquire.types.evidence import Hit

_CATEGORIES = {"web": "general", "news": "news", "scholar": "science"}


class Searxng(Engine):
    label = "SearXNG"
    needs = "searxng_base_url"
    whole_web = True
    verticals = tuple(_CATEGORIES)
    per_second = 4
    burst = 8
    per_day = 10_000

    def search(self, search: Search) -> list[Hit]:
        params = {
            "q": search.text,
            "format": "json",
            "categories": _CATEGORIES[search.vertical],
            "time_range": search.span,
        }
        response = self.send(search, f"{self.settings.searxng_base_url}/search", params=params)
        if response.status == 403:
            raise Denied("refused JSON (HTTP 403); add json to search.formats in its settings.yml")
        reply = self.read(response)
        results, failed = records(reply, "results"), reply.get("unresponsive_engines")
        if failed and not results:
            causes = names(": ".join(map(str, pair)) for pair in failed)
            raise Busy(f"got no answer from its engines ({causes[:200]})")
        return [
            Hit(
                url=text(item.get("url")),
                title=text(item.get("title")),
                snippet=text(item.get("content")),
                kind="news" if item.get("category") == "news" else "organic",
                # For news, `metadata` reads "13 hours ago | Barchart on MSN".
                publisher=text(item.get("metadata")).partition(" | ")[2].partition(" on ")[0],
                author=text(item.get("author")),
                published=day(item.get("publishedDate") or item.get("metadata")),
            )
            for item in results
        ]
