"""Papers in OpenAlex."""

from collections.abc import Mapping
from typing import Any

from deep_inquire.net.formats.fields import count, day, dig, html_text, names, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, Search
from deep_inquire.types.evidence import Hit


class OpenAlex(Engine):
    label = "OpenAlex"
    key_setting = "openalex_api_key"
    per_second = 5
    burst = 5
    per_day = 100

    def search(self, search: Search) -> list[Hit]:
        limits = {"from_publication_date": search.since, "to_publication_date": search.until}
        params = {
            "search": search.text,
            "per_page": RESULTS_A_SEARCH,
            "filter": ",".join(f"{name}:{when}" for name, when in limits.items() if when) or None,
            "api_key": self.key or None,
        }
        url = f"{self.settings.openalex_base_url}/works"
        reply = self.read(self.send(search, url, params=params))
        return [_hit(work) for work in records(reply, "results") if not work.get("is_retracted")]


def _hit(work: Mapping[str, Any]) -> Hit:
    page = dig(work, "open_access", "oa_url") or dig(work, "primary_location", "landing_page_url")
    return Hit(
        url=text(page or work.get("doi") or work.get("id")),
        title=html_text(work.get("title")),
        snippet=_abstract(work.get("abstract_inverted_index") or {}),
        kind="paper",
        publisher=text(dig(work, "primary_location", "source", "display_name")),
        author=names(dig(a, "author", "display_name") for a in records(work, "authorships")),
        published=day(work.get("publication_date")),
        engagement=count(work.get("cited_by_count")),
    )


def _abstract(index: Mapping[str, list[int]]) -> str:
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return text(" ".join(word for _, word in placed))
