"""The periods that were asked for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.calendars import DAY
from deep_inquire.facts.periods.ranges import order_of, periods_back, read_when
from deep_inquire.finance.statements.assembly import without_empty_rows
from deep_inquire.finance.statements.reading import period_of_column
from deep_inquire.finance.statements.rows import columns_of
from deep_inquire.types.jobs import Job
from deep_inquire.types.requests import Point, Timeframe
from deep_inquire.types.statements import Column, StatementRow

MOST_YEARS, MOST_QUARTERS = 15, 24
USUAL_YEARS, USUAL_QUARTERS = 5, 8  # from the SEC. The user's own filings are shown whole


class Periods:
    """Raises `UsageError` for words that name no period, or too many."""

    def __init__(self, job: Job, today: date) -> None:
        self.when = when = read_when(job.period, today) if job.period.strip() else Timeframe()
        self.quarterly = job.quarterly or when.frequency == "quarterly"
        self.count = periods_back(when, "quarterly" if self.quarterly else "annual")
        self.years = [year for p in when.points if (year := p.day.year if p.day else p.year)]
        is_plain = not (when.calendar or when.frequency == "ttm")
        if job.period.strip() and not (is_plain and (self.years or self.count)):
            raise UsageError(
                f"Statements are for fiscal years or quarters, and {job.period!r} names none. "
                'Try "2021 to 2024", "Q2 FY2024" or "last 8 quarters".'
            )
        if self.years and when.since:
            self.years.append(today.year)
        span = max(self.years) - min(self.years) + 1 if self.years else 0
        self.usual = USUAL_QUARTERS if self.quarterly else USUAL_YEARS
        self.most = MOST_QUARTERS if self.quarterly else MOST_YEARS
        if (self.count or span * (4 if self.quarterly else 1)) > self.most:
            raise UsageError(
                f"Statements are for at most {MOST_YEARS} years or {MOST_QUARTERS} quarters, "
                f"and {job.period!r} is more."
            )

    def chosen(self, rows: Sequence[StatementRow], usual: int | None) -> list[StatementRow]:
        """With the columns that the derived ones need. `usual` is how many if none are named."""
        columns = columns_of(rows)
        interim = [c.end - DAY * 28 * c.months for c in columns if 0 < c.months < 12]
        first = min(interim) if interim and not self.years else date.min  # years before are no use
        ends = sorted({c.end for c in columns if c.end > first and self._is_named(c)})
        ends = ends if self.years else ends[-(self.count or usual or self.most) :]
        entries = ((row, e) for row in rows for e in row.entries if e.column.end in ends)
        kept = {
            (row.statement, key)
            for row, entry in entries
            for key in (entry.column.key, *(addend.column for addend in entry.addends))
        }
        return without_empty_rows(
            [
                replace(
                    r, entries=tuple(e for e in r.entries if (r.statement, e.column.key) in kept)
                )
                for r in rows
            ]
        )

    def unmet(self, rows: Sequence[StatementRow]) -> list[Point]:
        columns = columns_of(rows)
        return [p for p in self.when.points if all(_order(p, column) for column in columns)]

    def _is_named(self, column: Column) -> bool:
        when = self.when
        if not self.years:
            return True
        if when.between or when.since:
            is_after = _order(when.points[0], column) >= 0
            return is_after and (when.since or _order(when.points[-1], column) <= 0)
        return any(not _order(point, column) for point in when.points)


def _order(point: Point, column: Column) -> int:
    return order_of(point, replace(period_of_column(column), fiscal_quarter=column.quarter), False)
