"""The fiscal years and quarters that a job is asked for."""

from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.types.facts import When

_MOST_YEARS = 4


def periods_asked(words: str) -> list[When]:
    """In order. Raises `UsageError` unless they name fiscal years or quarters."""
    if words.strip().lower() in ("", "latest"):
        return []
    when = read_when(words, date.today())
    points = when.points
    if not points or when.since or when.months or when.calendar or not all(p.year for p in points):
        raise UsageError(
            f"“{words}” names no fiscal year or quarter. Write it as “Q2 FY2024” or “2023 to 2024”."
        )
    periods = [
        When(year=p.year or 0, part=p.quarter or 0, months=3 if p.quarter else 12) for p in points
    ]
    first, last = periods[0], periods[-1]
    if last.year - first.year >= _MOST_YEARS:
        raise UsageError(f"“{words}” is more than {_MOST_YEARS} years, which is the limit.")
    if not when.between:
        return periods
    years = range(first.year, last.year + 1)
    if not (first.part or last.part):
        return [When(year=year, months=12) for year in years]
    ends = (first.year, first.part or 1), (last.year, last.part or 4)
    quarters = ((year, part) for year in years for part in (1, 2, 3, 4))
    return [When(year=y, part=p, months=3) for y, p in quarters if ends[0] <= (y, p) <= ends[1]]


def quarter_asked(words: str) -> When | None:
    """A year stands for its last quarter."""
    periods = periods_asked(words)
    if len(periods) > 1:
        raise UsageError(f"A note is on one quarter, and “{words}” names several periods.")
    return When(year=periods[0].year, part=periods[0].part or 4, months=3) if periods else None


def is_among(when: When, asked: list[When]) -> bool:
    """A year takes in its quarters."""
    return not asked or any(one == when or (one.year, one.part) == (when.year, 0) for one in asked)
