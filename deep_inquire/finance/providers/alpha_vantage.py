"""Alpha Vantage, which sends its errors and limits inside a 200."""

from datetime import UTC, date, datetime
from functools import partial
from typing import Any

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import near
from deep_inquire.finance.providers import vendor
from deep_inquire.finance.providers.base import (
    Bar,
    History,
    Line,
    NoData,
    Provider,
    ProviderError,
    Quote,
    Reported,
    Unavailable,
)
from deep_inquire.finance.providers.vendor import required
from deep_inquire.finance.providers.wire import Wire
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage

_STATEMENTS = {"income": "INCOME_STATEMENT", "balance": "BALANCE_SHEET", "cash": "CASH_FLOW"}
_COLUMNS = {"high": "2. high", "low": "3. low", "close": "4. close", "volume": "5. volume"}
_ERRORS = {"Information": Unavailable, "Note": Unavailable, "Error Message": ProviderError}
PER_SECOND = 0.9  # it allows one, as they arrive


class AlphaVantage(Provider):
    label = "Alpha Vantage"

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._wire = Wire("alphavantage", self.label, settings, http, PER_SECOND)
        self._url = f"{settings.alphavantage_base_url}/query"

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: date | None
    ) -> Line:
        field = metric.fields.get("alphavantage")
        if as_of or not field:
            raise NoData
        function = _STATEMENTS[metric.statement]
        reply = self._get(function, company, vendor.STATEMENT_SECONDS)
        return vendor.vendor_line(
            company,
            metric,
            frequency,
            rows={
                date.fromisoformat(row["fiscalDateEnding"]): (
                    row.get(field),
                    row["reportedCurrency"],
                )
                for row in reply.get(f"{frequency}Reports", ())
            },
            year_ends=(date.fromisoformat(r["fiscalDateEnding"]) for r in reply["annualReports"]),
            provider=self.label,
            url=self._link(function, company),
        )

    def quote(self, company: Company) -> Quote:
        vendor.require_us_listing(company)
        row = self._get("GLOBAL_QUOTE", company, vendor.QUOTE_SECONDS)["Global Quote"]
        return Quote(
            price=required(row.get("05. price")),
            currency="USD",
            day=date.fromisoformat(row["07. latest trading day"]),
            provider=self.label,
            url=self._link("GLOBAL_QUOTE", company),
            read_at=datetime.now(UTC),
        )

    def history(self, company: Company, start: date, end: date) -> History:
        vendor.require_us_listing(company)
        reply = self._get("TIME_SERIES_DAILY", company, vendor.history_seconds(end))
        days = {date.fromisoformat(day): row for day, row in reply["Time Series (Daily)"].items()}
        if min(days) > start and not near(min(days), start):
            raise ProviderError(f"its daily prices go back only to {min(days)}")
        splits = self._get("SPLITS", company, vendor.STATEMENT_SECONDS).get("data", ())
        if any(split["effective_date"] > start.isoformat() for split in splits):
            raise ProviderError("its prices are not adjusted for a split in this period")
        return History(
            bars=tuple(
                Bar(day=day, **{name: required(row[key]) for name, key in _COLUMNS.items()})
                for day, row in sorted(days.items())
                if start <= day <= end
            ),
            currency="USD",
            provider=self.label,
            url=self._link("TIME_SERIES_DAILY", company),
            read_at=datetime.now(UTC),
        )

    def transcript(self, company: Company, year: int, quarter: int) -> list[Passage]:
        function, period = "EARNINGS_CALL_TRANSCRIPT", f"{year}Q{quarter}"
        reply = self._get(function, company, vendor.STATEMENT_SECONDS, quarter=period)
        return vendor.transcript_passages(
            ((turn["speaker"], turn["content"]) for turn in reply["transcript"]),
            title=f"{company.name} earnings call, Q{quarter} FY{year}",
            url=f"{self._link(function, company)}&quarter={period}",
        )

    def _link(self, function: str, company: Company) -> str:
        return f"{self._url}?function={function}&symbol={company.ticker}"

    def _get(self, function: str, company: Company, cache_for: float, **params: str) -> Any:
        ask = partial(
            self._wire.get,
            self._url,
            params={
                "function": function,
                "symbol": company.ticker,
                **params,
                "apikey": self._wire.key,
            },
            cache_for=cache_for,
            cache_if=lambda reply: not _ERRORS.keys() & reply.json().keys(),
        )
        reply = ask().json()
        if "per second" in str(reply.get("Information")):  # another program uses the key too
            reply = ask().json()
        for name in _ERRORS.keys() & reply.keys():
            is_the_key = "apikey is invalid" in str(reply[name])
            hint = "; check ALPHAVANTAGE_API_KEY" * is_the_key
            raise (Unavailable if hint else _ERRORS[name])(self._wire.quoted(reply[name]) + hint)
        if not reply:
            raise NoData
        return reply
