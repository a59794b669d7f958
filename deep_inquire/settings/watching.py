"""Schedules, triggers and notifications."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveInt,
    SecretStr,
    StringConstraints,
    model_validator,
)

from deep_inquire.settings.fields import AsJson, CommaSeparated, Section
from deep_inquire.types.runs import Depth


def _check_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError(f"{name!r} is not a name of up to 64 letters, digits, dots and dashes")
    return name


def _check_cron(line: str) -> str:
    from cronsim import CronSim, CronSimError

    if not line:
        return line
    try:
        if len(line.split()) != 5:
            raise CronSimError("it needs five fields: minute, hour, day, month and weekday")
        if next(CronSim(line, datetime.now(UTC)), None) is None:
            raise CronSimError("it never comes round")
    except (CronSimError, ValueError) as error:
        raise ValueError(f"{line!r} is not a cron line ({str(error).lower()})") from None
    return " ".join(line.split())


def _check_zone(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone such as Asia/Tokyo") from None


def _check_urls(urls: tuple[str, ...]) -> tuple[str, ...]:
    if not all(url.scheme in ("http", "https") and url.hostname for url in map(urlsplit, urls)):
        raise ValueError("each must be a URL that starts with http:// or https://")
    return urls


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Texts = Annotated[tuple[Text, ...], Field(max_length=20)]
Dollars = Annotated[float, Field(gt=0, le=1e6)]


class WebWatch(Section):
    """Topics to research again and again: on a schedule, or when a feed or a filer has news."""

    name: Annotated[str, AfterValidator(_check_name)]
    topics: Texts = ()
    cron: Annotated[str, Field(max_length=200), AfterValidator(_check_cron)] = ""
    timezone: Annotated[str, Field(max_length=64), AfterValidator(_check_zone)] = ""
    depth: Depth = "shallow"
    priority: Annotated[float, Field(ge=0.3, le=0.7)] = 0.5
    urls: Annotated[Texts, AfterValidator(_check_urls)] = ()
    prefer_sites: Texts = ()
    allow_sites: Texts = ()
    block_sites: Texts = ()
    feeds: Annotated[Texts, AfterValidator(_check_urls)] = ()
    filings: Texts = ()  # tickers or names of companies
    note: bool = False  # an earnings note on each release that one of them files
    max_cost: Dollars | None = None  # of each run

    @model_validator(mode="after")
    def _has_a_trigger(self) -> Self:
        if self.note and not self.filings:
            raise ValueError("an earnings note needs a company's filings to watch")
        if not (self.topics or self.note):
            raise ValueError("topics: it needs at least one question, or an earnings note")
        if not (self.cron or self.feeds or self.filings):
            raise ValueError("it needs a cron line, a feed or a company's filings to set it off")
        if not self.topics and (self.cron or self.feeds):
            raise ValueError("a cron line or a feed needs a question to run")
        return self


class WatchSpec(WebWatch):
    """With what only the user of this machine may ask for."""

    docs: Texts = ()
    no_web: bool = False
    send_alerts: bool = False  # to the `notify` targets, in spite of `no_web`

    @model_validator(mode="after")
    def _may_fetch_releases(self) -> Self:
        if self.note and self.no_web:
            raise ValueError("an earnings note reads the release at the SEC, so it needs the web")
        return self


def _check_distinct(watches: tuple[WatchSpec, ...]) -> tuple[WatchSpec, ...]:
    names = [watch.name for watch in watches]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"two watches are called {twice!r}")
    return watches


# Not commas: an Apprise URL may hold them.
_SpaceSeparated = BeforeValidator(lambda value: value.split() if isinstance(value, str) else value)


class WatchingSettings(Section):
    watches: Annotated[tuple[WatchSpec, ...], AsJson, AfterValidator(_check_distinct)] = ()
    notify: Annotated[tuple[SecretStr, ...], _SpaceSeparated] = ()
    poll_minutes: Annotated[float, Field(ge=1, le=10_080)] = 10.0
    auto_research: Annotated[tuple[Literal["events", "curiosity"], ...], CommaSeparated] = ()
    daily_tasks: PositiveInt = 30
    daily_tokens: Annotated[int, Field(ge=10_000)] = 1_000_000
    daily_cost: Dollars | None = None
