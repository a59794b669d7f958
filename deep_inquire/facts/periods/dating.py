"""One document's fiscal calendar, which turns a heading such as "2024" into days."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple

from deep_inquire.facts.periods.calendars import DAY, QUARTER_DAYS, add_months, closing_year, near
from deep_inquire.facts.periods.naming import day_of, periods_in
from deep_inquire.types.documents import Identity
from deep_inquire.types.facts import When

_YEAR_DRIFT = 8  # days by which a year of 52 or 53 weeks can miss its anniversary
_QUARTER_DRIFT = 25  # where three quarters have 12 weeks and one has 16
_STATED = 3  # a day on the cover counts as printed this often
_OPENING = 20  # paragraphs
_FISCAL_YEAR = re.compile(r"(?i)\bfiscal (?:year )?(\d{4})\b")


class Dated(NamedTuple):
    when: When
    start: date | None = None
    end: date | None = None


def with_calendar(
    identity: Identity, headed: Sequence[Sequence[When]], prose: Sequence[str]
) -> Identity:
    """Fills in what the cover left out. `headed` has the periods over each table's columns."""
    days = Counter(day for table in headed for day in set(map(day_of, table)) if day)
    lengths = {day_of(when) for table in headed for when in table if when.months}
    end, quarter = identity.end, identity.quarter
    if identity.form.startswith(("8-K", "6-K")):
        return identity
    if not identity.form:
        years = (day_of(when) for table in headed for when in table if when.months == 12)
        return replace(identity, year_end=max(filter(None, years), default=None))
    if not end:
        often = [day for day in days if day in lengths and 2 * days[day] >= max(days.values())]
        end = max(often, default=None) or _end_reported(identity, prose)
    if not end:
        return identity
    if not quarter:  # an interim report compares its balances with those of the last year end
        before = [day for day in days if 60 < (end - day).days < 300]
        to_date = {w.months for table in headed for w in table if day_of(w) == end} & {6, 9}
        if not (before or to_date):
            return replace(identity, end=end)
        last_year = max(before, key=days.__getitem__, default=None)
        quarter = round((end - last_year).days / QUARTER_DAYS) if last_year else max(to_date) // 3
    expected = end if quarter == 4 else add_months(end, -3 * quarter)
    seen = [day for day in days if near(day, expected, _QUARTER_DRIFT * (quarter < 4))]
    year_end = max(seen, key=days.__getitem__, default=expected)
    year = identity.fiscal_year or _year_name(
        add_months(year_end, 12 * (quarter < 4)), headed, prose
    )
    return replace(identity, end=end, quarter=quarter, year_end=year_end, fiscal_year=year)


def _end_reported(identity: Identity, prose: Sequence[str]) -> date | None:
    """A release opens with its "first quarter ended March 31, 2023"."""
    named = (when for text in prose[:_OPENING] for when in periods_in(text))
    return next((day_of(w) for w in named if w.day and w.part and w.part == identity.quarter), None)


def _year_name(end: date, headed: Sequence[Sequence[When]], prose: Iterable[str]) -> int:
    """A year that ends early in 2025 is 2025 to some companies and 2024 to others."""
    name = closing_year(end)
    if not 7 < end.timetuple().tm_yday < 100:
        return name
    votes = Counter(int(year) for text in prose for year in _FISCAL_YEAR.findall(text))
    votes.update(max((w.year for w in table if not w.month), default=0) for table in headed)
    return name - (votes[name - 1] > votes[name])


class Calendar:
    """With no year end to go by, it dates only what is printed in full."""

    def __init__(self, identity: Identity, printed: Iterable[date] = ()) -> None:
        self._identity = identity
        self._printed = Counter(printed)
        self._anchor = anchor = identity.year_end
        in_progress = (identity.quarter or 4) < 4
        self._name = (identity.fiscal_year or 0) - in_progress if identity.fiscal_year else 0
        self._name = self._name or (closing_year(anchor) if anchor else 0)
        self._printed.update(dict.fromkeys(filter(None, (anchor, identity.end)), _STATED))
        years = {d: n for d, n in self._printed.items() if d.day > 1 and self._place(d)[1] == 4}
        quarters = {d: n for d, n in self._printed.items() if d.day > 1 and self._place(d)[1]}
        self._by_months = _mostly_end_months(quarters)
        # Some companies end their quarters on a Friday, and their years on December 31.
        self._years_by_months = self._by_months or (len(years) > 1 and _mostly_end_months(years))
        self._weekdays = {day.weekday() for day in (anchor, identity.end) if day}
        self.date = cache(self._date)

    @property
    def is_annual(self) -> bool:
        return self._identity.quarter in (None, 4)

    def is_printed(self, day: date) -> bool:
        return day in self._printed and not self._by_months

    def ends_period(self, when: When) -> bool:
        day = day_of(when)
        return bool(day and (not self._anchor or self._place(day)[1]))

    def is_ahead(self, when: When) -> bool:
        """Whether it is after the period reported, as a maturity or a forecast is."""
        end, year = self._identity.end, self._identity.fiscal_year
        if day := day_of(when):
            return bool(end and year and day > end + 120 * DAY)
        quarter = when.part if when.months == 3 else 0
        return bool(year and (when.year, quarter) > (year, self._identity.quarter or 4))

    def _date(self, when: When, is_balance: bool) -> Dated:
        end = day_of(when) or self._end_of(when)
        if end and not when.day and end > (self._identity.end or end):
            end = None
        months = 0 if is_balance else when.months
        if not end:
            return Dated(replace(when, months=months) if not when.part else when)
        year, quarter = self._place(end)
        told = is_balance or months == 3 or (not months and (when.day or quarter == 4))
        when = replace(
            when,
            year=year or when.year,
            part=(quarter or when.part) if told else when.part,
            months=months,
            month=end.month,
            day=end.day,
            end_year=end.year,
        )
        if months == 12 and quarter not in (0, 4):
            when = replace(when, year=end.year)  # twelve months that are no fiscal year
        before = self.before(end, months) if months else None
        return Dated(when, before and before + DAY, end)

    def before(self, end: date, months: int) -> date | None:
        """The last day of the period before one of `months` that ends on `end`."""
        expected = add_months(end, -months)
        if self._by_months or (not self._anchor and _ends_month(end)):
            return expected if _ends_month(end) else None
        year, quarter = self._place(end)
        starts_year = not year or 3 * quarter == months
        if starts_year and year:
            return self._closing(year - 1, 4)
        return self._nearest(expected, _YEAR_DRIFT if starts_year else _QUARTER_DRIFT)

    def _place(self, day: date) -> tuple[int, int]:
        """The fiscal year and quarter that end on `day`, or zeros."""
        if not self._anchor:
            return 0, 0
        quarters = round((day - self._anchor).days / QUARTER_DAYS)
        years, index = divmod(quarters - 1, 4)
        drift = _YEAR_DRIFT if index == 3 else _QUARTER_DRIFT
        if abs((day - self._anchor).days - quarters * QUARTER_DAYS) > drift:
            return 0, 0
        return self._name + years + 1, index + 1

    def _end_of(self, when: When) -> date | None:
        if not (self._anchor and when.year > 1900) or when.calendar or when.earlier:
            return None
        if when.month:
            return self._on_or_near(add_months(date(when.year, 1, 31), when.month - 1), _YEAR_DRIFT)
        if when.part:
            return self._closing(when.year, when.part * (2 if when.months == 6 else 1))
        if when.months == 3:
            own = self._identity.quarter
            return self._closing(when.year, own) if own and own < 4 else None
        if when.months or self.is_annual:
            return self._closing(when.year, when.months // 3 or 4)
        return None

    def _closing(self, year: int, quarter: int) -> date | None:
        assert self._anchor
        expected = add_months(self._anchor, 12 * (year - self._name) - 3 * (4 - quarter))
        if quarter < 4:
            return self._on_or_near(expected, _QUARTER_DRIFT)
        return expected if self._years_by_months else self._nearest(expected, _YEAR_DRIFT)

    def _on_or_near(self, expected: date, drift: int) -> date | None:
        return expected if self._by_months else self._nearest(expected, drift)

    def _nearest(self, expected: date, drift: int) -> date | None:
        close = (day for day in self._printed if near(day, expected, drift))
        # Years and quarters of whole weeks all end on the same day of the week.
        close = (day for day in close if not self._weekdays or day.weekday() in self._weekdays)
        return max(close, key=self._printed.__getitem__, default=None)


def _mostly_end_months(counts: Mapping[date, int]) -> bool:
    return sum(n for day, n in counts.items() if _ends_month(day)) > 0.85 * sum(counts.values())


def _ends_month(day: date) -> bool:
    return (day + DAY).day == 1
