"""Financial Modeling Prep."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import DAY
from deep_inquire.finance.providers import vendor
from deep_inquire.finance.providers.base import (
    HOUR,
    Bar,
    History,
    Line,
    NoData,
    Provider,
    Quote,
    Reported,
    Unavailable,
)
from deep_inquire.finance.providers.vendor import number, required
from deep_inquire.finance.providers.wire import OutsidePlan, Wire
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage

_STATEMENTS = {"income": "income", "balance": "balance-sheet", "cash": "cash-flow"}
_MOST_PRICE_ROWS = 5000
_MOST_STATEMENTS = 120
_LIMIT_ALLOWED = re.compile(r"'limit' must be between \d+ and (\d+)")


class FinancialModelingPrep(Provider):
    label = "Financial Modeling Prep"

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._wire = Wire("fmp", self.label, settings, http, per_second=5, burst=20)
        self._cache = http.cache
        self._base = f"{settings.fmp_base_url}/stable"

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: date | None
    ) -> Line:
        if as_of or "fmp" not in metric.fields:  # it keeps only the latest version of a figure
            raise NoData
        path = f"{_STATEMENTS[metric.statement]}-statement"
        years = rows = self._statements(path, company, "annual")
        if frequency == "quarterly":
            rows = self._statements(path, company, "quarter")
        return vendor.vendor_line(
            company,
            metric,
            frequency,
            rows={_day(r): (r.get(metric.fields["fmp"]), r["reportedCurrency"]) for r in rows},
            year_ends=map(_day, years),
            provider=self.label,
            url=self._link(path, company),
        )

    def quote(self, company: Company) -> Quote:
        vendor.require_us_listing(company)
        row = self._get("quote", company, vendor.QUOTE_SECONDS)[0]
        return Quote(
            price=required(row["price"]),
            currency="USD",
            day=datetime.fromtimestamp(row["timestamp"], ZoneInfo("America/New_York")).date(),
            market_cap=number(row.get("marketCap")),
            provider=self.label,
            url=self._link("quote", company),
            read_at=datetime.now(UTC),
        )

    def history(self, company: Company, start: date, end: date) -> History:
        vendor.require_us_listing(company)
        path = "historical-price-eod/full"
        get = partial(self._get, path, company, vendor.history_seconds(end), **{"from": start})
        rows = page = get(to=end)
        # A reply that is cut keeps the latest days.
        while len(page) >= _MOST_PRICE_ROWS and start < (oldest := min(map(_day, page))) <= end:
            end, page = oldest - DAY, []
            with suppress(NoData):
                page = [row for row in get(to=end) if _day(row) <= end]
            rows = rows + page
        return History(
            bars=tuple(
                Bar(day=_day(r), **{k: required(r[k]) for k in ("high", "low", "close", "volume")})
                for r in sorted(rows, key=_day)
            ),
            currency="USD",
            provider=self.label,
            url=self._link(path, company),
            read_at=datetime.now(UTC),
        )

    def transcript(self, company: Company, year: int, quarter: int) -> list[Passage]:
        path = "earning-call-transcript"
        row = self._get(path, company, vendor.STATEMENT_SECONDS, year=year, quarter=quarter)[0]
        turns = (line.partition(": ") for line in row["content"].splitlines())
        return vendor.transcript_passages(
            ((speaker, speech) if speech else ("", speaker) for speaker, _, speech in turns),
            title=f"{company.name} earnings call, Q{quarter} FY{year}",
            url=f"{self._link(path, company)}&year={year}&quarter={quarter}",
        )

    def _statements(self, path: str, company: Company, period: str) -> list[Any]:
        """It gives five unless asked for more, and refuses more than the key's plan allows."""
        get = partial(self._get, path, company, vendor.STATEMENT_SECONDS, period=period)
        key = repr((self._base, "most statements", self._wire.key))
        try:
            return get(limit=int(self._cache.get(key, 24 * HOUR) or _MOST_STATEMENTS))
        except OutsidePlan as error:
            if not (allowed := _LIMIT_ALLOWED.search(str(error))):
                raise
            self._cache.put(key, allowed[1].encode())  # a refusal counts against the day's calls
            return get(limit=int(allowed[1]))

    def _link(self, path: str, company: Company) -> str:
        return f"{self._base}/{path}?symbol={company.ticker}"

    def _get(self, path: str, company: Company, cache_for: float, **params: object) -> list[Any]:
        reply = self._wire.get(
            f"{self._base}/{path}",
            params={"symbol": company.ticker, **params, "apikey": self._wire.key},
            cache_for=cache_for,
            cache_if=lambda reply: reply.body.lstrip().startswith(b"["),
        ).json(parse_float=Decimal)
        if isinstance(reply, dict):
            raise Unavailable(self._wire.quoted(reply["Error Message"]))
        if not reply:
            raise NoData
        return list(reply)


def _day(row: dict[str, Any]) -> date:
    return date.fromisoformat(row["date"])
