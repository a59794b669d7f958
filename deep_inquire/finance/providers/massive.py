"""Massive, formerly Polygon: prices, dividends and splits of US listings."""

from datetime import UTC, date, datetime
from decimal import Decimal
from math import prod
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from deep_inquire.facts.companies.directory import Company
from deep_inquire.finance.providers import vendor
from deep_inquire.finance.providers.base import (
    HOUR,
    Bar,
    History,
    NoData,
    Provider,
    ProviderError,
    Quote,
)
from deep_inquire.finance.providers.vendor import required
from deep_inquire.finance.providers.wire import Wire
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings

_MOST_PAGES = 10
_ANSWERED = ("OK", "DELAYED")


class Massive(Provider):
    label = "Massive"

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._wire = Wire("massive", self.label, settings, http, per_second=50, burst=50)
        self._base = settings.massive_base_url

    def quote(self, company: Company) -> Quote:
        path = f"/v2/aggs/ticker/{_symbol(company)}/prev"
        if not (rows := self._results(path, vendor.QUOTE_SECONDS)):
            raise NoData
        bar = _bar(rows[0])
        return Quote(
            price=bar.close,
            currency="USD",
            day=bar.day,
            provider=self.label,
            url=self._base + path,
            read_at=datetime.now(UTC),
        )

    def history(self, company: Company, start: date, end: date) -> History:
        symbol = _symbol(company)
        path = f"/v2/aggs/ticker/{symbol}/range/1/day/{start}/{end}"
        rows = self._results(f"{path}?adjusted=true&limit=50000", vendor.history_seconds(end))
        if not rows:
            raise NoData
        today = datetime.now(UTC).date()
        splits = {
            day: required(row["split_to"]) / required(row["split_from"])
            for row in self._results(f"/stocks/v1/splits?ticker={symbol}&limit=1000", 6 * HOUR)
            if (day := date.fromisoformat(row["execution_date"])) <= today
        }
        # Its prices are adjusted for splits, but its dividends are not.
        dividends: dict[date, Decimal] = {}
        for row in self._results(f"/stocks/v1/dividends?ticker={symbol}&limit=1000", 6 * HOUR):
            if start <= (day := date.fromisoformat(row["ex_dividend_date"])) <= end:
                since = prod(ratio for when, ratio in splits.items() if when > day)
                dividends[day] = dividends.get(day, 0) + required(row["cash_amount"]) / since
        return History(
            bars=tuple(sorted(map(_bar, rows), key=lambda bar: bar.day)),
            currency="USD",
            dividends=dict(sorted(dividends.items())),
            splits={day: splits[day] for day in sorted(splits) if start <= day <= end},
            provider=self.label,
            url=self._base + path,
            read_at=datetime.now(UTC),
        )

    def _results(self, path: str, cache_for: float) -> list[Any]:
        results: list[Any] = []
        for _ in range(_MOST_PAGES):
            reply = self._wire.get(
                self._base + path,
                headers={"Authorization": f"Bearer {self._wire.key}"},
                cache_for=cache_for,
                cache_if=lambda reply: reply.json().get("status") in _ANSWERED,
            ).json(parse_float=Decimal)
            if reply.get("status") not in _ANSWERED:
                raise ProviderError(self._wire.quoted(reply.get("error") or reply["message"]))
            results += reply.get("results", ())
            if not reply.get("next_url"):
                return results
            following = urlsplit(reply["next_url"])  # the key goes to our base URL and no other
            path = f"{following.path}?{following.query}"
        raise ProviderError(f"its reply ran to more than {_MOST_PAGES} pages")


def _symbol(company: Company) -> str:
    return vendor.require_us_listing(company).replace("-", ".")


def _bar(row: dict[str, Any]) -> Bar:
    return Bar(
        day=datetime.fromtimestamp(row["t"] / 1000, ZoneInfo("America/New_York")).date(),
        **{name: required(row[name[0]]) for name in ("high", "low", "close", "volume")},
    )
