"""A provider from another package: a module with some of four functions, which give plain data."""

import datetime as dt
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, TypeAdapter

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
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
from deep_inquire.settings.plugins import Plugin, PluginError

T = TypeVar("T")
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]
_FUNCTIONS = ("search", "figures", "quote", "history")


class Listing(BaseModel):
    ticker: str
    name: str


class Figures(BaseModel):
    values: dict[dt.date, Decimal | None]  # by the period's last day, in whole units
    currency: Currency
    url: str


class Price(BaseModel):
    price: Decimal
    date: dt.date
    currency: Currency
    url: str
    market_cap: Decimal | None = None


class Prices(BaseModel):
    bars: list[Bar]
    currency: Currency
    url: str
    dividends: dict[dt.date, Decimal] | None = None
    splits: dict[dt.date, Decimal] | None = None


class PluginProvider(Provider):
    """The plug-in is imported when it is first asked."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self.label = plugin.label

    def search(self, name: str) -> list[Company]:
        return [Company(one.ticker, one.name) for one in self._ask(list[Listing], "search", name)]

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: dt.date | None
    ) -> Line:
        if as_of:  # it does not say when a figure was first known
            raise NoData
        years = found = self._ask(Figures, "figures", company.ticker, metric.name, "annual")
        if frequency == "quarterly":
            found = self._ask(Figures, "figures", company.ticker, metric.name, frequency)
        if not (years.values and found.values):
            raise NoData
        return vendor.vendor_line(
            company,
            metric,
            frequency,
            rows={end: (value, found.currency) for end, value in found.values.items()},
            year_ends=years.values,
            provider=self.label,
            url=found.url,
        )

    def quote(self, company: Company) -> Quote:
        found = self._ask(Price, "quote", company.ticker)
        return Quote(
            price=found.price,
            currency=found.currency,
            day=found.date,
            market_cap=found.market_cap,
            provider=self.label,
            url=found.url,
            read_at=dt.datetime.now(dt.UTC),
        )

    def history(self, company: Company, start: dt.date, end: dt.date) -> History:
        found = self._ask(Prices, "history", company.ticker, start, end)
        if not (bars := {bar.day: bar for bar in found.bars if start <= bar.day <= end}):
            raise NoData
        dividends, splits = (
            by_day and {day: by_day[day] for day in sorted(by_day) if start <= day <= end}
            for by_day in (found.dividends, found.splits)
        )
        return History(
            bars=tuple(bars[day] for day in sorted(bars)),
            currency=found.currency,
            dividends=dividends,
            splits=splits,
            provider=self.label,
            url=found.url,
            read_at=dt.datetime.now(dt.UTC),
        )

    def _ask(self, shape: type[T], name: str, *arguments: Any) -> T:
        try:
            module = self._plugin.load()
        except PluginError as error:
            raise Unavailable(f"it {error}") from None
        if not any(hasattr(module, function) for function in _FUNCTIONS):
            raise Unavailable(f"it has none of the functions {', '.join(_FUNCTIONS)}")
        try:
            with self._plugin.running(f"its {name}() failed"):
                if hasattr(module, name) and (reply := getattr(module, name)(*arguments)):
                    return TypeAdapter(shape).validate_python(reply)
        except PluginError as error:
            raise ProviderError(str(error)) from None
        raise NoData
