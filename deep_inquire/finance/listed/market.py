"""Metrics that need a price: quotes, returns, averages, values and multiples."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from deep_inquire.facts.borrowings import agree
from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.periods.calendars import DAY, add_months
from deep_inquire.facts.periods.ranges import window_of
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.expression import Incalculable, names_in
from deep_inquire.finance.compute.formulas import add, derive, period_of, with_note
from deep_inquire.finance.listed.clock import session_at
from deep_inquire.finance.listed.lookup import Lookup, asking_for
from deep_inquire.finance.listed.prices import (
    LONGEST_HOLIDAY,
    find_history,
    in_currency,
    market_figure,
)
from deep_inquire.finance.providers.base import Bar, History, Quote
from deep_inquire.text.caches import fetched_once
from deep_inquire.text.numbers import in_full
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import Asked, Timeframe

_EARLIEST = date(1970, 1, 2)
_NOTABLE_GAP = Decimal("0.05")
_OTHER_BASIS = Decimal("1.4")  # a receipt stands for two shares or more, or for a half or less
_WIDEST_RECEIPT = 10_000
_LEAST_OF_ASSETS = Decimal("0.0001")


class Market:
    """One company's market metrics. Each of the catalogue's is a method, or else a multiple."""

    def __init__(self, lookup: Lookup, company: Company, request: Asked) -> None:
        self._lookup = lookup
        self._company = company
        self._request = request
        today = lookup.today
        self._asked = window_of(request.when, today)
        self._start, self._end = self._asked or (add_months(today, -12) + DAY, today)
        self._is_live = self._end >= lookup.now.date()
        self._price_note = ""

    def answer(self, metric: Metric) -> Findings:
        moved = {"growth", "change", "yoy"} & {*self._request.operations}
        name = "price_return" if metric.name in ("price", "close") and moved else metric.name
        if name == "price" and (self._request.when.count or self._request.when.between):
            name = "price_history"
        method: Callable[[], list[Figure]] | None = getattr(self, name, None)
        found = Findings()
        try:
            if self._start > self._end:
                raise Incalculable("that is in the future")
            self._price_note = ""
            figures = method() if method else [self._multiple(metric)]
        except Incalculable as error:
            found.lack(self._request, self._company.name, str(error))
        else:
            found.figures = [with_note(figure, self._price_note) for figure in figures]
            found.give(*found.figures)
        return found

    def price(self) -> list[Figure]:
        if not self._is_live:
            return self.close()
        quote = self._quote
        return [market_figure(self._company, quote, "share price", quote.price, quote.day)]

    def close(self) -> list[Figure]:
        history = self._history(self._end - LONGEST_HOLIDAY)
        return [self._close(history, history.bars[-1])]

    def price_history(self) -> list[Figure]:
        history = self._history(self._start)
        bars = list(history.bars)
        for key in ("%Y-%m", "%Y"):  # a long history is shown by months, a longer one by years
            if len(bars) > 36:
                bars = list({f"{bar.day:{key}}": bar for bar in bars}.values())
        return [self._close(history, bar) for bar in bars]

    def volume(self) -> list[Figure]:
        spans_days = self._asked and self._start < self._end
        history = self._history(self._start if spans_days else self._end - LONGEST_HOLIDAY)
        days = [
            self._figure(history, "trading volume", bar.volume, bar.day, "shares")
            for bar in history.bars[0 if spans_days else -1 :]
        ]
        if len(days) == 1:
            return days
        names = self._named("average daily volume", history.bars[0].day, history.bars[-1].day)
        return [add(days, divisor=len(days), **names)]

    def share_turnover(self) -> list[Figure]:
        operands = {"volume": self.volume()[0], "shares": self._latest("shares_outstanding")}
        return [derive("volume / shares * 100", operands, unit="%", **_names("share turnover"))]

    def price_range(self) -> list[Figure]:
        history = self._history(self._start)
        top, bottom = (
            max(history.bars, key=lambda b: b.high),
            min(history.bars, key=lambda b: b.low),
        )
        high = self._figure(history, "highest price", top.high, top.day)
        low = self._figure(history, "lowest price", bottom.low, bottom.day)
        names = self._named("price range", history.bars[0].day, history.bars[-1].day)
        return [high, low, derive("high - low", {"high": high, "low": low}, **names)]

    def price_return(self) -> list[Figure]:
        _, first, last = self._ends()
        names = self._named("price return", period_of(first).end, period_of(last).end)
        operands = {"last": last, "first": first}
        return [derive("(last - first) / first * 100", operands, unit="%", **names)]

    def total_return(self) -> list[Figure]:
        history, first, last = self._ends(with_events=True)
        operands, template = {"last": last, "first": first}, "last / first"
        for n, bar in enumerate(history.bars):
            paid = (history.dividends or {}).get(bar.day)
            if paid and bar.day > period_of(first).end:
                operands[f"paid{n}"] = self._figure(history, "dividend", paid, bar.day)
                operands[f"close{n}"] = self._close(history, bar)
                template += f" * (1 + paid{n} / close{n})"
        names = self._named("total return", period_of(first).end, period_of(last).end)
        note = "dividends reinvested at the close of their ex-dates"
        return [derive(f"({template} - 1) * 100", operands, unit="%", note=note, **names)]

    def moving_average(self) -> list[Figure]:
        lengths = self._request.average_days or (50,)
        history = self._history(self._end - DAY * (max(lengths) * 3 // 2) - LONGEST_HOLIDAY)
        if len(history.bars) < max(lengths):
            raise Incalculable(f"there are only {len(history.bars)} days of prices")
        closes = [self._close(history, bar) for bar in history.bars]
        return [
            add(closes[-days:], divisor=days, **_names(f"{days}-day moving average"))
            for days in lengths
        ]

    def dividends(self) -> list[Figure]:
        history = self._history(self._start, with_events=True)
        if not history.dividends:
            raise Incalculable(f"{history.provider} lists none from {self._start} to {self._end}")
        paid = [self._figure(history, "dividend", v, day) for day, v in history.dividends.items()]
        names = self._named("dividends per share by ex-date", self._start, self._end)
        return [*paid, add(paid, **names)] if len(paid) > 1 else paid

    def dividend_yield(self) -> list[Figure]:
        self._start = add_months(self._end, -12) + DAY
        operands = {"price": self.price()[0], "paid": self.dividends()[-1]}
        return [derive("paid / price * 100", operands, unit="%", **_names("dividend yield"))]

    def splits(self) -> list[Figure]:
        history = self._history(self._start if self._asked else _EARLIEST, with_events=True)
        if not history.splits:
            raise Incalculable(f"{history.provider} lists none since {history.bars[0].day}")
        return [self._figure(history, "stock split", v, d, "x") for d, v in history.splits.items()]

    def market_cap(self) -> list[Figure]:
        price = self.price()[0]
        shares = self._lookup_latest("shares_outstanding")
        doubt = self._doubt_about(shares, price) if shares else ""
        if shares and not doubt:
            operands = {"price": price, "shares": shares}
            names = {"metric": "market_cap", "metric_label": "market value"}
            figure = derive("price * shares", operands, unit=price.currency, **names)
            quoted = self._quote.market_cap if self._is_live else None
            if quoted and not agree(figure.value, quoted, _NOTABLE_GAP):
                figure = with_note(figure, f"{self._quote.provider} gives {in_full(quoted)}")
            return [figure]
        if not (self._is_live and (value := self._quote.market_cap)):
            raise Incalculable(doubt or "there is no share count on the same basis as the price")
        quote = self._quote
        figure = market_figure(self._company, quote, "market cap", value, quote.day, quote.currency)
        return [replace(figure, metric_label="market value", note=doubt)]

    def enterprise_value(self) -> list[Figure]:
        cap = self.market_cap()[0]
        operands = {"cap": cap} | {n: self._latest(n, cap.currency) for n in ("debt", "cash")}
        return [derive("cap + debt - cash", operands, **_names("enterprise value"))]

    def _multiple(self, metric: Metric) -> Figure:
        top, bottom = names_in(metric.formula)
        value = getattr(self, top)()[0]
        base = self._latest(bottom, value.currency)
        if base.value <= 0:
            raise Incalculable(f"not meaningful, as {base.metric_label} is not above zero")
        names = {"metric": metric.name, "metric_label": metric.label}
        figure = derive(metric.formula, {top: value, bottom: base}, unit="x", **names)
        return with_note(figure, f"on {base.metric_label} of {period_of(base).label}")

    @fetched_once
    def _quote(self) -> Quote:
        if quote := self._lookup.chain.first(lambda provider: provider.quote(self._company)):
            return quote
        raise Incalculable("no provider has a quote")

    def _history(self, start: date, *, with_events: bool = False) -> History:
        """Finished days only: while a market is open, its last bar is no close."""
        end = self._end
        if end >= self._lookup.now.date() - DAY:
            last_close = session_at(self._lookup.now, self._company.ticker).last_close
            end = last_close if self._is_live else min(end, last_close)
        chain, start = self._lookup.chain, max(min(start, end), _EARLIEST)
        if history := find_history(chain, self._company, start, end, with_events=with_events):
            self._price_note = history.note or self._price_note
            return history
        raise Incalculable(f"no provider has prices from {start} to {end}")

    def _ends(self, *, with_events: bool = False) -> tuple[History, Figure, Figure]:
        """A return runs from the last close before its period to the last close in it."""
        history = self._history(self._start - LONGEST_HOLIDAY, with_events=with_events)
        before = [bar for bar in history.bars[:-1] if bar.day < self._start]
        if not before:
            raise Incalculable(f"prices begin only on {history.bars[0].day}")
        return history, self._close(history, before[-1]), self._close(history, history.bars[-1])

    def _doubt_about(self, shares: Figure, price: Figure) -> str:
        """Why the filed count cannot be multiplied by the price, if it cannot."""
        if not shares.form.startswith("10-"):
            return "the listing may be of receipts, each for several of the shares counted"
        if self._split_since(shares.filed or self._end):
            return "the shares may have split since they were counted"
        assets = self._lookup_latest("total_assets")
        comparable = assets and assets.currency == price.currency
        if assets and comparable and shares.value * price.value < assets.value * _LEAST_OF_ASSETS:
            return f"the filed count of {in_full(shares.value)} shares looks like a placeholder"
        return self._mismatch_with_quote(shares, assets)

    def _mismatch_with_quote(self, shares: Figure, assets: Figure | None) -> str:
        """Receipts and share classes show in today's quote, whatever day is asked about."""
        try:
            quote = self._quote
        except Incalculable:
            return ""
        today = self._lookup.at(self._lookup.now.date())
        filed = shares if self._is_live else self._lookup_latest("shares_outstanding", today)
        if not (filed and quote.market_cap and quote.price):
            return ""
        listed = quote.market_cap / quote.price
        if listed / _OTHER_BASIS < filed.value < listed * _OTHER_BASIS:
            return ""
        # No receipt explains a wider gap. One side is broken, and only a balance sheet says which.
        if not listed / _WIDEST_RECEIPT < filed.value < listed * _WIDEST_RECEIPT and not (
            assets and _is_nearer(quote.market_cap, filed.value * quote.price, assets.value)
        ):
            return ""
        return (
            f"the filing counts {in_full(filed.value)} shares, but {quote.provider}'s market value "
            f"implies {in_full(Decimal(round(listed)))} at this price: "
            "the listing may be of receipts, or the count of one class"
        )

    def _split_since(self, day: date) -> bool:
        """Old prices are adjusted for every split up to now, and an old share count is not."""
        chain, today = self._lookup.chain, self._lookup.now.date()
        history = find_history(chain, self._company, day, today, with_events=True)
        return bool(history.splits) if history else not self._is_live

    def _lookup_latest(self, name: str, lookup: Lookup | None = None) -> Figure | None:
        """The latest balance or twelve months that had been filed by the day of the price."""
        lookup = lookup or (self._lookup if self._is_live else self._lookup.at(self._end))
        series = lookup.series(self._company, asking_for(name, Timeframe(frequency="ttm")))
        return series.figures[-1] if series and series.figures else None

    def _latest(self, name: str, currency: str = "") -> Figure:
        if (figure := self._lookup_latest(name)) is None:
            raise Incalculable(f"no provider has its latest {catalogue()[name].label}")
        return in_currency(self._lookup.chain, figure, currency) if currency else figure

    def _close(self, history: History, bar: Bar) -> Figure:
        return self._figure(history, "closing price", bar.close, bar.day)

    def _figure(
        self, history: History, label: str, value: Decimal, day: date, unit: str | None = None
    ) -> Figure:
        return market_figure(self._company, history, label, value, day, unit)

    def _named(self, label: str, start: date, end: date) -> dict[str, Any]:
        span = f"{start} to {end}"
        return _names(label) | {"period": Period(start=start, end=end, label=span, calendar=span)}


def _is_nearer(one: Decimal, other: Decimal, target: Decimal) -> bool:
    """In order of magnitude."""
    return abs(one.adjusted() - target.adjusted()) < abs(other.adjusted() - target.adjusted())


def _names(label: str) -> dict[str, Any]:
    return {"metric": label.replace(" ", "_").replace("-", "_"), "metric_label": label}
