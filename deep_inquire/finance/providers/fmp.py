"""Financial Modeling Prep."""

from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.finance.providers import vendor
from deep_inquire.finance.providers.base import (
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
from deep_inquire.finance.providers.wire import fetch, without_key
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage

_STATEMENTS = {"income": "income", "balance": "balance-sheet", "cash": "cash-flow"}


class FinancialModelingPrep(Provider):
    label = "Financial Modeling Prep"

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._http = http
        self._base = f"{settings.fmp_base_url}/stable"
        self._key = settings.fmp_api_key.get_secret_value() if settings.fmp_api_key else ""

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: date | None
    ) -> Line:
        if as_of or "fmp" not in metric.fields:  # it keeps only the latest version of a figure
            raise NoData
        path = f"{_STATEMENTS[metric.statement]}-statement"
        years = rows = self._get(path, company, vendor.STATEMENT_SECONDS, period="annual")
        if frequency == "quarterly":
            rows = self._get(path, company, vendor.STATEMENT_SECONDS, period="quarter")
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
        rows = self._get(path, company, vendor.history_seconds(end), **{"from": start, "to": end})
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

    def _link(self, path: str, company: Company) -> str:
        return f"{self._base}/{path}?symbol={company.ticker}"

    def _get(self, path: str, company: Company, cache_for: float, **params: object) -> list[Any]:
        reply = fetch(
            self._http,
            f"{self._base}/{path}",
            params={"symbol": company.ticker, **params, "apikey": self._key},
            cache_for=cache_for,
            cache_if=lambda reply: reply.body.lstrip().startswith(b"["),
            refusal="check FMP_API_KEY",
        ).json(parse_float=Decimal)
        if isinstance(reply, dict):
            raise Unavailable(without_key(reply["Error Message"], self._key))
        if not reply:
            raise NoData
        return list(reply)


def _day(row: dict[str, Any]) -> date:
    return date.fromisoformat(row["date"])
