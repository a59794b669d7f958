"""The full text of filings with the SEC since 2001."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from deep_inquire.net.formats.fields import count, day, dig, records, text
from deep_inquire.net.sec import ask_sec
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, EngineError, Search
from deep_inquire.search.filings import FilingSearch, read_filing_search
from deep_inquire.types.evidence import Hit

_FIRST_DAY = date(2001, 1, 1)


class EdgarSearch(Engine):
    label = "EDGAR full-text search"
    needs = "sec_user_agent"
    per_second = 3
    burst = 3
    per_day = 5000

    def search(self, search: Search) -> list[Hit]:
        if not (wanted := read_filing_search(search.question or search.text, date.today())):
            return []
        params = {"q": wanted.words, "forms": ",".join(wanted.forms), "entityName": wanted.filer}
        since = max(filter(None, (search.since, wanted.since)), default=None)
        until = min(filter(None, (search.until, wanted.until)), default=None)
        if since or until:
            days = {"startdt": str(since or _FIRST_DAY), "enddt": str(until or date.today())}
            params |= {"dateRange": "custom", **days}
        response = ask_sec(
            self.http,
            self.settings,
            f"{self.settings.sec_base_url or 'https://efts.sec.gov'}/LATEST/search-index",
            params={name: value for name, value in params.items() if value},
            deadline=search.seconds,
            guarded=False,
        )
        reply = self.read(response)
        if not isinstance(dig(reply, "hits", "hits"), list):
            raise EngineError(f"refused the search {text(reply.get('errorMessage'))}".strip())
        total = count(dig(reply, "hits", "total", "value"))
        more = "at least " * (dig(reply, "hits", "total", "relation") == "gte")
        among = f" It is one of {more}{total:,} documents that match." if total else ""
        # A filing's exhibits are hits of their own, and a filer says the same each year.
        by_filer: dict[str, Hit] = {}
        for item in records(reply, "hits", "hits"):
            hit = _hit(item, wanted, among)
            by_filer.setdefault(hit.url if wanted.filer else hit.author, hit)
        return list(by_filer.values())[:RESULTS_A_SEARCH]


def _hit(item: Mapping[str, Any], wanted: FilingSearch, among: str) -> Hit:
    accession, _, name = text(item.get("_id")).partition(":")
    filing = item.get("_source")
    cik = int(text(next(iter(dig(filing, "ciks") or ()), "")))
    filer = text(next(iter(dig(filing, "display_names") or ()), "")).partition(" (")[0]
    form, kind, filed = (text(dig(filing, key)) for key in ("form", "file_type", "file_date"))
    what = f"Form {form}" + f", {kind}" * (kind not in ("", form))
    return Hit(
        url=f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{name}",
        title=f"{filer} {what}, filed {filed}",
        # The service sends no excerpt.
        snippet=f"The {what} that {filer} filed on {filed} mentions {wanted.said}.{among}",
        kind="filing",
        publisher="SEC",
        author=filer,
        published=day(filed),
    )
