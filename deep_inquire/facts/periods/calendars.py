"""Fiscal calendars. A period is known by its dates, never by the label of a filing."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from deep_inquire.types.figures import Period

Span = tuple[date, date]

DAY = timedelta(days=1)
YEAR_DAYS = 365.25
QUARTER_DAYS = YEAR_DAYS / 4


def days_in(start: date, end: date) -> int:
    return (end - start).days + 1


def is_quarter(start: date, end: date) -> bool:
    return 70 <= days_in(start, end) <= 120


def is_year(start: date, end: date) -> bool:
    return 330 <= days_in(start, end) <= 420


def near(one: date, other: date, days: int = 7) -> bool:
    """The default allows for 52/53-week years, and for vendors who round to a month's end."""
    return abs((one - other).days) <= days


def add_months(day: date, months: int) -> date:
    """The same day of another month. A month's last day stays a last day."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = monthrange(year, month + 1)[1]
    at_end = day.day == monthrange(day.year, day.month)[1]
    return date(year, month + 1, last if at_end else min(day.day, last))


def closing_year(end: date) -> int:
    """The year in which a fiscal year ends. The first week of January counts as December."""
    return (end - timedelta(days=7)).year


def calendar_year(end: date) -> int:
    """The calendar year that holds most of the twelve months to `end`."""
    return (end - timedelta(days=172)).year


def calendar_quarter(end: date) -> tuple[int, int]:
    """The calendar year and quarter that hold most of the quarter to `end`."""
    inside = end - timedelta(days=36)
    return inside.year, (inside.month + 2) // 3


@dataclass(frozen=True)
class FiscalYear:
    start: date
    end: date
    name: int


class FiscalCalendar:
    """Names a company's periods, carrying its known years forwards and backwards."""

    def __init__(self, years: Iterable[FiscalYear], transitions: Iterable[date] = ()) -> None:
        """`transitions` are the last days of the stubs by which a year end was moved."""
        self.years = sorted(years, key=lambda year: year.end)
        self._transitions = sorted(transitions)

    @classmethod
    def from_year_ends(cls, ends: Iterable[date]) -> "FiscalCalendar":
        return cls(FiscalYear(add_months(end, -12) + DAY, end, closing_year(end)) for end in ends)

    def year(self, end: date, start: date | None = None) -> Period:
        known = (year.name for year in self.years if near(year.end, end))
        name = next(known, closing_year(end))
        return Period(
            start=start,
            end=end,
            label=f"FY{name}",
            fiscal_year=name,
            calendar=str(calendar_year(end)),
        )

    def quarter(self, end: date, start: date | None = None) -> Period:
        calendar = calendar_quarter_name(end)
        if (place := self._place(end)) is None:
            kind = "Transition quarter" if self.years else "Quarter"
            return Period(start=start, end=end, label=f"{kind} to {end}", calendar=calendar)
        name, number = place
        return Period(
            start=start,
            end=end,
            label=f"Q{number} FY{name}",
            fiscal_year=name,
            fiscal_quarter=number,
            calendar=calendar,
        )

    def _place(self, end: date) -> tuple[int, int] | None:
        """The fiscal year and quarter that end on `end`; None between two calendars."""
        if not self.years:
            return None
        inside = end - timedelta(days=20)
        following = next((year for year in self.years if inside <= year.end), None)
        if following is None:
            return self._after_last_year(end)
        previous = [year for year in self.years if year.end < inside]
        if previous and inside < following.start:
            gap = (following.start - previous[-1].end).days / YEAR_DAYS
            if abs(gap - round(gap)) > 0.05:
                return None
        return _count_from(following.end, following.name, end)

    def _after_last_year(self, end: date) -> tuple[int, int] | None:
        last = self.years[-1]
        if not self._transitions or self._transitions[-1] <= last.end:
            return _count_from(last.end, last.name, end)
        moved = self._transitions[-1]
        return _count_from(moved, closing_year(moved), end) if end > moved else None


def _count_from(year_end: date, name: int, end: date) -> tuple[int, int]:
    years, index = divmod(round((end - year_end).days / QUARTER_DAYS) - 1, 4)
    return name + years + 1, index + 1


def months_in(start: date, end: date) -> int:
    return round(days_in(start, end) / 30.4)


def calendar_quarter_name(end: date) -> str:
    return "{} Q{}".format(*calendar_quarter(end))
