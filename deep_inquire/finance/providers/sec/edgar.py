"""The SEC's endpoints."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime
from functools import partial
from operator import itemgetter
from typing import Any

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.finance.providers.base import (
    HOUR,
    Filing,
    Line,
    NoData,
    Provider,
    Reported,
)
from deep_inquire.finance.providers.sec.facts import CompanyFacts
from deep_inquire.finance.providers.sec.lines import PROVIDER, Lines
from deep_inquire.finance.providers.wire import fetch
from deep_inquire.net import HttpClient, Response
from deep_inquire.net.sec import ask_sec
from deep_inquire.settings import Settings
from deep_inquire.text.caches import while_busy

_FORMS = re.compile(r"(?:10-[KQ]T?|8-K|20-F|40-F|6-K|DEF 14A)(?:/A)?")
_EXHIBIT = re.compile(r'href="(?:/ix\?doc=)?([^"]+)"(?:(?!</tr>).)*?>\s*EX-99', re.I | re.S)


class Edgar(Provider):
    label = PROVIDER

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._http = http
        self._settings = settings
        self._www = settings.sec_base_url or "https://www.sec.gov"
        self._data = settings.sec_base_url or "https://data.sec.gov"
        self.search_url = f"{settings.sec_base_url or 'https://efts.sec.gov'}/LATEST/search-index"
        self._lines: dict[tuple[Company, date | None], Lines] = {}

    def companies(self) -> list[Company]:
        return [*_listed(self.get(f"{self._www}/files/company_tickers.json", 168 * HOUR, 4).body)]

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: date | None
    ) -> Line:
        if (company, as_of) not in self._lines:
            url = f"{self._data}/api/xbrl/companyfacts/CIK{_cik(company):010}.json"
            reply = self.get(url, 48 * HOUR, 20)
            facts = CompanyFacts(reply.json(parse_float=Decimal), as_of, self.years)
            sent = reply.headers.get("date")  # a cached reply was read then, not now
            read_at = parsedate_to_datetime(sent) if sent else datetime.now(UTC)
            self._lines[company, as_of] = Lines(company, facts, self._archive(company), read_at)
        return self._lines[company, as_of].line(metric, frequency)

    def filings(
        self,
        company: Company,
        start: date | None,
        end: date,
        enough: Callable[[list[Filing]], bool] = bool,
        max_age: float = 6 * HOUR,
        forms: re.Pattern[str] = _FORMS,
    ) -> list[Filing]:
        folder = f"{self._data}/submissions"
        index = self.get(f"{folder}/CIK{_cik(company):010}.json", max_age).json()["filings"]
        filings = [f for f in self._rows(company, index["recent"], forms) if f.filed <= end]
        # A bank's prospectuses can push all but its last year off the first page.
        for page in sorted(index.get("files", ()), key=itemgetter("filingTo"), reverse=True):
            needed = page["filingTo"] >= start.isoformat() if start else not enough(filings)
            if needed and page["filingFrom"] <= end.isoformat():
                older = self.get(f"{folder}/{page['name']}", 168 * HOUR).json()
                filings += (f for f in self._rows(company, older, forms) if f.filed <= end)
        wanted = (f for f in filings if (start or date.min) <= f.filed <= end)
        return sorted(wanted, key=lambda filing: filing.filed, reverse=True)

    def exhibit_url(self, filing: Filing) -> str:
        folder = filing.url.rpartition("/")[0]
        digits = folder.rpartition("/")[2]
        index = f"{folder}/{digits[:10]}-{digits[10:12]}-{digits[12:]}-index.htm"
        page = self.get(index, 720 * HOUR).body.decode(errors="replace")
        if not (link := _EXHIBIT.search(page)):
            raise NoData
        return f"{folder}/{link[1].rpartition('/')[2]}"

    def _rows(
        self, company: Company, columns: dict[str, list[Any]], forms: re.Pattern[str]
    ) -> Iterator[Filing]:
        for index, form in enumerate(columns["form"]):
            if forms.fullmatch(form):
                row = {name: values[index] for name, values in columns.items()}
                folder = row["accessionNumber"].replace("-", "")
                yield Filing(
                    form=form,
                    filed=date.fromisoformat(row["filingDate"]),
                    period_end=date.fromisoformat(row["reportDate"]) if row["reportDate"] else None,
                    url=f"{self._archive(company)}/{folder}/{row['primaryDocument']}",
                    is_earnings_release=form == "8-K" and "2.02" in row.get("items", ""),
                )

    def _archive(self, company: Company) -> str:
        return f"{self._www}/Archives/edgar/data/{company.cik}"

    def get(self, url: str, cache_for: float, deadline: float = 10) -> Response:
        send = partial(
            ask_sec,
            self._http,
            self._settings,
            url,
            guarded=False,
            cache_for=cache_for,
            cache_if=lambda reply: not url.endswith(".json") or reply.body.rstrip().endswith(b"}"),
        )
        return fetch(send, deadline, if_unreachable=self._settings.check_hint("sec_base_url"))


@while_busy(1)
def _listed(reply: bytes) -> tuple[Company, ...]:
    """Each row of a grid asks for the same ten thousand."""
    rows = json.loads(reply).values()
    return tuple(Company(row["ticker"], row["title"], int(row["cik_str"])) for row in rows)


def _cik(company: Company) -> int:
    if company.cik is None:
        raise NoData
    return company.cik
