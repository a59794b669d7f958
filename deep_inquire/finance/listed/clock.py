"""What "today", "last close" and "year to date" mean, for a user and an exchange."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from deep_inquire.facts.companies.directory import NAMES

_NEW_YORK = ZoneInfo("America/New_York")


@dataclass(frozen=True)
class Session:
    """Where an exchange stands at one moment."""

    is_open: bool
    last_close: date  # the latest day whose trading has ended


@lru_cache(maxsize=32)
def _calendar(exchange: str, year: int) -> Any:
    import exchange_calendars  # slow: it brings pandas

    return exchange_calendars.get_calendar(exchange, f"{year - 1}-11-01", f"{year}-12-31")


def session_at(now: datetime, ticker: str = "") -> Session:
    """By the calendar of the exchange that lists `ticker`."""
    moment = now.astimezone(UTC)
    yesterday = moment.date() - timedelta(days=1)
    if ticker.endswith(("=X", "-USD")):  # traded round the clock
        return Session(True, yesterday)
    exchange = NAMES["exchanges"].get(ticker.partition(".")[2], "XNYS")
    try:
        calendar = _calendar(exchange, moment.year)
    except ValueError:  # its holidays are not yet published: no day after yesterday is surely over
        return Session(True, yesterday)
    ended = calendar.closes[calendar.closes <= moment]
    begun = calendar.opens[calendar.opens <= moment]
    return Session(len(begun) > len(ended), ended.index[-1].date())


def time_context(now: datetime, *, markets: bool = False) -> str:
    """The date for prompts. `markets` adds the exchange's calendar, which is slow to load."""
    now = now if now.tzinfo else now.astimezone()
    text = (
        f"Today is {now:%A}, {now.date()}, in the user's time zone ({now.tzname()}). "
        f'"Year to date" runs from the last close of {now.year - 1}.'
    )
    if not markets:
        return text
    session = session_at(now)
    return (
        f"{text} In New York it is {now.astimezone(_NEW_YORK):%Y-%m-%d}; the stock exchange is "
        f"{'open' if session.is_open else 'closed'}, and the last close was {session.last_close}."
    )
