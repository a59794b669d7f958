"""What a provider is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from deep_inquire.errors import ServiceError
from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

Reported = Literal["annual", "quarterly"]
HOUR = 3600.0


class NoData(ServiceError):
    """The provider works, but has no such thing. The next one may."""


class ProviderError(ServiceError):
    """The provider refused this request, or its reply made no sense."""


class Unavailable(ProviderError):
    """It is not set up, not reachable or over its limit: no use asking again for now."""


@dataclass(frozen=True)
class Line:
    """One line of a statement, oldest first. `periods` includes those that lack a figure."""

    figures: tuple[Figure, ...] = ()
    periods: tuple[Period, ...] = ()
    refused: tuple[tuple[Period, str], ...] = ()  # those whose figure failed a check, and why
    spans: tuple[Figure, ...] = ()  # years to date, where a source of quarters prints them


@dataclass(frozen=True, kw_only=True)
class Quote:
    price: Decimal
    currency: str
    day: date  # at the exchange
    market_cap: Decimal | None = None
    provider: str
    url: str
    read_at: datetime


@dataclass(frozen=True, kw_only=True)
class Bar:
    """One day's trading, adjusted for later splits but not for dividends."""

    day: date
    high: Decimal
    low: Decimal
    close: Decimal
    volume: Decimal


@dataclass(frozen=True, kw_only=True)
class History:
    """Oldest first. `dividends` (per share, by ex-date) and `splits` are None if unknown."""

    bars: tuple[Bar, ...]
    currency: str
    dividends: dict[date, Decimal] | None = None
    splits: dict[date, Decimal] | None = None
    note: str = ""  # what was mended in the provider's prices
    provider: str
    url: str
    read_at: datetime


@dataclass(frozen=True, kw_only=True)
class Filing:
    form: str
    filed: date
    period_end: date | None
    url: str
    is_earnings_release: bool = False


class Provider:
    """A source of data. Methods block, and a provider overrides those that it can serve."""

    label: str
    years: int | None = None  # of statements, before the latest, if the request needs no more

    def companies(self) -> list[Company]:
        """Every listing that it knows, largest first."""
        raise NoData

    def search(self, name: str) -> list[Company]:
        raise NoData

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: date | None
    ) -> Line:
        raise NoData

    def quote(self, company: Company) -> Quote:
        raise NoData

    def history(self, company: Company, start: date, end: date) -> History:
        raise NoData

    def filings(
        self,
        company: Company,
        start: date | None,
        end: date,
        enough: Callable[[list[Filing]], bool] = bool,
    ) -> list[Filing]:
        """Newest first. With no `start`, the recent ones, back until there are `enough`."""
        raise NoData

    def exhibit_url(self, filing: Filing) -> str:
        """The press release that an 8-K has attached."""
        raise NoData

    def transcript(self, company: Company, year: int, quarter: int) -> list[Passage]:
        raise NoData

    def options(self, company: Company) -> list[Passage]:
        raise NoData

    def holders(self, company: Company) -> list[Passage]:
        raise NoData
