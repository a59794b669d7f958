"""Preprints on arXiv."""

import re
from dataclasses import replace
from datetime import date

from deep_inquire.facts.authors import author_named
from deep_inquire.facts.publications import arxiv_in, stated
from deep_inquire.net.formats.feeds import Entry, parse_feed
from deep_inquire.search.engine import RESULTS_A_SEARCH, Busy, Engine, Search
from deep_inquire.search.engines.feeds import entry_hit
from deep_inquire.types.evidence import Hit

_MOST_WORDS = 5  # every one of them must be in a paper
_TOTAL = re.compile(rb"totalResults[^>]*>\s*[1-9]")


class Arxiv(Engine):
    label = "arXiv"
    per_second = 1 / 3

    def search(self, search: Search) -> list[Hit]:
        parts = [f"all:{word}" for word in re.findall(r"\w+", search.text)[:_MOST_WORDS]]
        if search.since or search.until:
            first, last = search.since or date(1991, 1, 1), search.until or date.today()
            parts.append(f"submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]")
        params = {"search_query": " AND ".join(parts), "max_results": RESULTS_A_SEARCH}
        response = self.send(search, f"{self.settings.arxiv_base_url}/api/query", params=params)
        self.check(response)
        entries = parse_feed(response.body).entries
        if not entries and _TOTAL.search(response.body):
            raise Busy("sent an empty page although it counts results")
        return [_hit(entry, is_best=not number) for number, entry in enumerate(entries)]


def _hit(entry: Entry, *, is_best: bool) -> Hit:
    """arXiv lets a robot read one page in 15 s. The others' abstracts are here already."""
    hit = entry_hit(entry, kind="paper", publisher="arXiv")
    record = stated(
        title=entry.title,
        authors=tuple(map(author_named, entry.author.split("; "))),
        year=hit.published.year if hit.published else None,
        doi=entry.doi,
        arxiv=arxiv_in(entry.id),
        preprint=True,
    )
    url = hit.url.replace("/abs/", "/pdf/") if is_best else hit.url
    return replace(hit, url=url, readable=is_best, publication=record)
