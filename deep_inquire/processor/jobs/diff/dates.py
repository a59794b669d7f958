"""Whether a date only rolled forward with the reporting period.

It must have moved as far as the period did, and be one of the period's own. A date to come, such
as a deadline, is never that: a year's delay looks just the same.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from deep_inquire.facts.periods.calendars import closing_year
from deep_inquire.facts.periods.naming import day_of, find_periods
from deep_inquire.processor.jobs.diff.units import Unit
from deep_inquire.types.documents import Identity
from deep_inquire.types.facts import When

_AS_OF = re.compile(r"(?i)(?<!effective )\bas (?:of|at)\b|\bended\b")
_FISCAL = re.compile(r"(?i)\bfiscal\b|\bFY")
_SIGNED = re.compile(r"(?i)\bdated?\b|^\w+ \d\d?, \d{4}$")
_NEXT_MEETING = re.compile(r"(?i)\W*(?:annual )?(?:\w+holders\W+)?(?:meeting|proxy statement)")
CUE_LENGTH = 20  # characters beside a date that can say what it is
_MONTH = 30.44
_WEEK = 0.3  # in months, and a little over: a year of 52 weeks ends on another day
_YEARS_BACK = {False: 2, True: 5}  # alone, and in a series
_DAYS_TO_FILE = 120


@dataclass(frozen=True)
class Roll:
    year: int = 0  # the old document's own; 0 if it has none, and then nothing rolls
    quarter: int = 4
    end: date | None = None
    year_end: date | None = None
    months: int = 12  # from the old document's period to the new one's
    years: int = 1
    is_new_period: bool = False

    def moves(self, old: When, new: When) -> bool:
        """Whether they are as far apart as the documents are."""
        fields = ("year", "part", "month", "day")
        if any(bool(getattr(old, name)) != bool(getattr(new, name)) for name in fields):
            return False
        if old.months != new.months and (new.months - old.months - self.months) % 12:
            return False
        apart = 12.0 * (new.year - old.year) - self.months
        if old.month:
            apart += new.month - old.month + (new.day - old.day) / _MONTH
        elif old.part:
            apart += (new.part - old.part) * old.months
        elif old.year:
            return new.year - old.year == self.years and old != new
        else:
            return old.months != new.months
        if not old.year:
            apart = (apart + 6) % 12 - 6
        # The day on which shares or holders were counted drifts by more.
        return abs(apart) <= (1 if old.day and self._is_before_filing(old) else _WEEK)

    def owns(self, when: When, words: str, following: str, *, in_series: bool) -> bool:
        """`words` are the date and those before it. A series is "2023, 2022 and 2021"."""
        year = when.year or self.year
        is_stated = bool(_AS_OF.search(words))
        if not self.year or year < self.year - _YEARS_BACK[in_series]:
            return False
        if year == self.year + 1 and not when.month:
            return bool(_NEXT_MEETING.match(following))
        if when.month:
            if self._is_before_filing(when):
                return is_stated or bool(_SIGNED.search(words))
            is_past = year <= (self.end.year if self.end else self.year)
            day = day_of(when)
            is_past &= not (day and self.end and (day - self.end).days > _DAYS_TO_FILE)
            return is_past and (is_stated or in_series or self._ends_a_period(when))
        if year < self.year:
            return is_stated or in_series or bool(when.part or _FISCAL.search(words))
        if when.part:
            return year == self.year and when.part * when.months <= 3 * self.quarter
        is_over = self.quarter == 4 or in_series or bool(when.months)
        return year == self.year and is_over

    def _is_before_filing(self, when: When) -> bool:
        day = day_of(when)
        return bool(day and self.end and 0 < (day - self.end).days <= _DAYS_TO_FILE)

    def _ends_a_period(self, when: When) -> bool:
        month = when.month + (when.day or 28) / _MONTH
        ends = (end.month + end.day / _MONTH for end in (self.end, self.year_end) if end)
        return any(abs((month - end + 6) % 12 - 6) <= _WEEK for end in ends)


def roll_between(old: Identity, new: Identity, units: Sequence[Unit]) -> Roll:
    """`units` are the old document's. Where the periods tell nothing, the step is a year."""
    if new.form.endswith("/A") and old.end == new.end:
        return Roll()  # an amendment's dates are corrections
    if not old.end:
        return Roll(year=_own_year(units))
    year = old.fiscal_year or closing_year(old.end)
    months = round((new.end - old.end).days / _MONTH) if new.end else 0
    years = (new.fiscal_year or closing_year(new.end)) - year if new.end and months else 1
    quarter = old.quarter or 1  # an annual report always knows its own
    return Roll(year, quarter, old.end, old.year_end, months or 12, years, bool(months))


def _own_year(units: Sequence[Unit]) -> int:
    """The last that it reports as over; else the fiscal year that it names most, or its title's."""
    stated, fiscal, titled = [], Counter[int](), []
    for unit in units:
        is_title = not unit.number and unit.kind == "heading"
        if not (is_title or _AS_OF.search(unit.text) or _FISCAL.search(unit.text)):
            continue
        for named in find_periods(unit.text):
            if year := named.when.year:
                words = unit.text[max(0, named.start - CUE_LENGTH) : named.end]
                stated += [year] * bool(_AS_OF.search(words))
                fiscal[year] += bool(_FISCAL.search(words))
                titled += [year] * is_title
    return max(stated, default=0) or next(iter([*titled, *dict((+fiscal).most_common(1))]), 0)
