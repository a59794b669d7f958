"""Preprints on arXiv."""

import re
from datetime import date

from deep_inquire.net.formats.feeds import parse_feed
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
        return [entry_hit(entry, kind="paper", publisher="arXiv") for entry in entries]
