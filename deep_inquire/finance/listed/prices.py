"""Prices and exchange rates as figures."""

from datetime import date
from decimal import Decimal

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.periods.calendars import DAY
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import add, convert, new_figure, period_of
from deep_inquire.finance.providers.base import History, NoData, Provider, Quote
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.types.figures import Figure, Period

LONGEST_HOLIDAY = 10 * DAY


def market_figure(
    company: Company,
    source: History | Quote,
    label: str,
    value: Decimal,
    day: date,
    unit: str | None = None,
) -> Figure:
    """One day's number, which unless `unit` says otherwise is the price of a share."""
    is_share = not company.ticker.endswith(("=X", "-USD"))
    if unit is None and company.ticker.startswith("^"):
        unit = ""  # an index is in points
    return new_figure(
        value=value,
        unit=unit if unit is not None else source.currency + "/shares" * is_share,
        currency=source.currency if unit in (None, source.currency) else "",
        entity=company.name,
        aliases=company.aliases,
        metric=label.replace(" ", "_"),
        metric_label=label,
        period=Period(end=day, label=str(day), calendar=str(day)),
        basis="market",
        read_at=source.read_at,
        provider=source.provider,
        url=source.url,
    )


def find_history(
    chain: Chain, company: Company, start: date, end: date, *, with_events: bool = False
) -> History | None:
    """`with_events` passes over providers that know nothing of dividends and splits."""

    def ask(provider: Provider) -> History:
        history = provider.history(company, start, end)
        if not history.bars or (with_events and history.dividends is None):
            raise NoData
        return history

    return chain.first(ask)


def in_currency(chain: Chain, figure: Figure, currency: str) -> Figure:
    """`figure` at the closing rate of its day, or at the mean rate of the days that it covers."""
    if figure.currency in ("", currency):
        return figure
    period = period_of(figure)
    pair = Company(f"{figure.currency}{currency}=X", f"{figure.currency} to {currency}")
    history = find_history(chain, pair, period.start or period.end - LONGEST_HOLIDAY, period.end)
    if history is None:
        raise Incalculable(f"there is no {pair.name} rate for {period.end}, so it is not converted")
    month_ends = {(bar.day.year, bar.day.month): bar for bar in history.bars}
    bars = list(month_ends.values()) if period.start else history.bars[-1:]
    unit = f"{currency}/{figure.currency}"
    rates = [market_figure(pair, history, "exchange rate", b.close, b.day, unit) for b in bars]
    if len(rates) == 1:
        return convert(figure, rates[0], currency)
    span = Period(start=bars[0].day, end=bars[-1].day, label=f"month ends to {bars[-1].day}")
    return convert(
        figure,
        add(rates, divisor=len(rates), period=span, metric_label="mean exchange rate"),
        currency,
    )
