"""The period of a follow-up, which may be told only in part or from the earlier one."""

import re
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.planner.following.parts import YEAR, Parts, Place, any_of
from deep_inquire.types.requests import Timeframe

_BACK = re.compile(f"(?i){any_of('back')}")
_STEP = any_of("back", "forward")
RELATIVE = re.compile(
    r"(?i)\b(?:(?:in|for|during) )?(?:(?:the|a|one) )?"
    rf"(?:{_STEP} (year|quarter)\b|(year|quarter) {_STEP}(?: that)?$)"
)
THEN = re.compile(
    r"(?i) ?\b(?:(?:in|for) )?(?:that|that same|this same|the same) (?:year|quarter|period)\b,?"
)
_PREPOSITION = re.compile(r"(?i)(?:in|for|on|at|as|from|over|during|since|between|last|this)\b")


class Periods:
    """Each method gives words for a question, and raises UsageError where it cannot tell."""

    def __init__(self, new: Parts, old: Parts, today: date) -> None:
        self._new, self._old, self._today = new, old, today

    def asked(self) -> str:
        """A year alone keeps the earlier quarter or day, and a quarter alone the earlier year."""
        new, old = self._new, self._old
        if not (time := new.at(new.when)):
            return ""
        years, when = old.years, read_when(time, self._today)
        if not (
            (points := when.points) or when.count or when.year_to_date or when.frequency == "ttm"
        ):
            raise UsageError(f"“{time}” names no period")
        earlier = read_when(old.at(old.when), self._today)
        if len(points) == 1 and time.lower().startswith("over "):
            raise UsageError(f"“{time}” may divide by an earlier answer")
        year = without_preposition(time).removeprefix("the ")
        if len(points) == 1 and YEAR.fullmatch(year):
            if len(earlier.points) == len(years) == 1 and not earlier.since:
                return YEAR.sub(year, self.earlier())
            if any(point.quarter or point.day for point in earlier.points):
                raise UsageError(f"rules cannot tell which part of {year} is meant")
        if points and not any(point.year or point.day for point in points):
            if len({point.year for point in earlier.points} - {None}) != 1:
                raise UsageError("it names no year")
            return f"{time} {_calendar(earlier)}{earlier.points[0].year}"
        return time

    def shifted(self, relative: re.Match[str]) -> str:
        when = read_when(self.earlier(), self._today)
        point = when.points[0] if len(when.points) == 1 and not when.since else None
        unit = (relative[1] or relative[2]).lower()
        if not (point and point.year) or when.months or (unit == "quarter" and not point.quarter):
            raise UsageError(f"the earlier question names no one {unit} to count from")
        step = (-1 if _BACK.search(relative[0]) else 1) * (4 if unit == "year" else 1)
        year, quarter = divmod(point.year * 4 + (point.quarter or 1) - 1 + step, 4)
        return f"in {f'Q{quarter + 1} ' if point.quarter else ''}{_calendar(when)}{year}"

    def earlier(self) -> str:
        if self._old.of_kind("time") and not self._old.when:
            raise UsageError("the earlier question names several times")
        return self._old.at(self._old.when)

    def in_place_of_the_earlier(self, time: str) -> tuple[Place, str]:
        old = self._old
        if not (self.earlier() and old.when):
            end = len(old.text.rstrip("?.! "))
            return (end, end), f" {with_preposition(time)}"
        if old.at(old.when).startswith("of the") and not time.startswith("of the"):
            raise UsageError("the earlier period is not plain")  # "the start of the year"
        is_attribute = not _PREPOSITION.match(old.at(old.when))  # "Apple's 2024 revenue"
        keeps = not is_attribute or re.match(r"(?i)from|since|between", time)
        return old.when, with_preposition(time) if keeps else without_preposition(time)


def is_timed(parts: Parts, today: date) -> bool:
    is_now = re.search(r"(?i)\b(?:now|today|current\w*|latest|recent\w*)\b", parts.text)
    return bool(is_now or parts.of_kind("time")) or (
        read_when(THEN.sub("", parts.text), today) != Timeframe()
    )


def _calendar(when: Timeframe) -> str:
    return "calendar " if when.calendar else "fiscal " if when.fiscal else ""


def with_preposition(time: str) -> str:
    return time if not time or _PREPOSITION.match(time) else f"in {time}"


def without_preposition(time: str) -> str:
    return re.sub(r"(?i)^(?:in|for|during|on|at) ", "", time)
