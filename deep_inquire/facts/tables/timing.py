"""The period of each cell, from its column, its row, its group or the table's caption."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import DAY, months_in, near
from deep_inquire.facts.periods.dating import Calendar
from deep_inquire.facts.periods.naming import day_of, periods_in
from deep_inquire.facts.tables.layout import LONGEST_TITLE, BodyRow, Column, bare
from deep_inquire.facts.tables.records import Keys
from deep_inquire.text.caches import while_busy
from deep_inquire.types.documents import Table
from deep_inquire.types.facts import Basis, When

Timed = tuple[tuple[When, ...], date | None, date | None]

_OPENING = re.compile(r"(?i)\bbeginning\b|\bopening\b|\bstart of\b|\bjan(?:uary|\.)? 1\b(?!,? \d)")
_CLOSING = re.compile(r"(?i)\bend(?:ing)?\b|\bclosing\b|^\W*balances?\b|\b(?:at|as of) \w+\.? \d")
_BALANCE = re.compile(r"(?i)balance|outstanding|vested|\b(?:at|as of)\b|, \w+\.? \d\d?, \d{4}$")


class Timing:
    def __init__(
        self, table: Table, rows: Sequence[BodyRow], keys: Keys, calendar: Calendar
    ) -> None:
        self._statement, self._rows, self._keys = table.statement, rows, keys
        self._calendar = calendar
        self._labels = [keys.label(row) for row in rows]
        self._own = [
            self._row_period(row, text) for row, text in zip(rows, self._labels, strict=True)
        ]
        self._between = self._movements()
        likenesses: dict[object, int] = {}
        self._alike = [likenesses.setdefault(self._likeness(n), n) for n in range(len(rows))]
        self._bases: dict[int, Basis] = {}
        self._timed: dict[object, Timed] = {}
        said = [periods_in(text) for text in (rows[0].corner, *reversed(table.caption))]
        # A sentence may mention a quarter in passing. It does not speak of "years ended" so.
        titles = [
            periods
            for text, periods in zip((rows[0].corner, *reversed(table.caption)), said, strict=True)
            if len(text) < LONGEST_TITLE or not any(when.part for when in periods)
        ]
        dated = next((periods for periods in said[1:] if _dated(periods)), ())
        self._caption = tuple(dict.fromkeys(dated))
        self._piece = next(filter(None, map(_shared_piece, titles)), When())
        if self._piece == When(months=12) and not calendar.is_annual:
            self._piece = When()  # an "annual rate" in an interim report
        # A year of 52 weeks starts the day after the one in the row above ended.
        self._ends = {
            (keys.owner(row), day_of(keys.period(row))) for row in rows[:500] if keys.times
        }

    def basis(self, column: Column) -> Basis:
        if id(column) not in self._bases:
            is_ahead = len(column.periods) == 1 and self._calendar.is_ahead(column.periods[0])
            self._bases[id(column)] = "forecast" if is_ahead else ""
        return self._bases[id(column)]

    def of(self, index: int, column: Column, metric: Metric | None) -> Timed:
        key = (self._alike[index], id(column), metric and metric.kind)
        if key not in self._timed:
            self._timed[key] = self._work_out(index, column, metric)
        return self._timed[key]

    def _likeness(self, index: int) -> object:
        """Rows whose labels say nothing of time are dated alike, a column at a time."""
        row, label = self._rows[index], self._labels[index]
        if self._keys.times or periods_in(label) or any(_edges_in(label)):
            return index
        return row.dated, row.corner, self._between.get(index)

    def _work_out(self, index: int, column: Column, metric: Metric | None) -> Timed:
        row, label, own = self._rows[index], self._labels[index], self._own[index]
        grouped = periods_in(row.dated)
        given = [column.periods, grouped[-1:] if len(grouped) == 1 else _dated(grouped)]
        dated = next((_dated(periods) for periods in given if _dated(periods)), ())
        pieces = [*given, periods_in(label) if not own and not bare(label) else ()]
        if own and (not dated or (own.day and _BALANCE.search(label))):
            dated = (own,)
            if own.day and not own.months:
                return self._dated(row, own, metric, is_balance=True)
        elif between := not _dated(column.periods) and self._between.get(index):
            start, closing = between
            months = months_in(start, day_of(closing) or start)
            when, _, end = self._calendar.date(replace(closing, months=months), False)
            return (when,), start, end
        dated = dated or _dated(periods_in(row.corner))[-1:]
        dated = dated or (self._caption if len(self._caption) == 1 else ())
        if len(dated) != 1 or self._calendar.is_ahead(dated[0]):
            return dated or column.periods, None, None
        when = self._completed(dated[0], pieces)
        is_opening, is_closing = map(
            any, zip(_edges_in(label), _edges_in(column.name), strict=True)
        )
        if is_opening:
            return self._opening(when)
        return self._dated(row, when, metric, is_balance=is_closing and not own)

    def _completed(self, when: When, given: Sequence[Sequence[When]]) -> When:
        for periods in given:
            if len(periods) == 1 and not periods[0].year:
                when = when.completed_by(replace(periods[0], earlier=False))
        # Under "as of September 30, 2023 and December 31, 2022", a year stands for its day.
        same_year = [other for other in self._caption if other.year == when.year and other.day]
        if (
            len(same_year) == 1
            and when == When(year=when.year)
            and self._calendar.ends_period(same_year[0])
        ):
            return same_year[0].completed_by(When(months=self._piece.months))
        differs = when.month and self._piece.month and when.month != self._piece.month
        return when if differs or when.part else when.completed_by(self._piece)

    def _dated(self, row: BodyRow, when: When, metric: Metric | None, *, is_balance: bool) -> Timed:
        is_balance |= self._statement == "balance" or bool(metric and metric.kind == "balance")
        is_flow = self._statement in ("income", "cash") or bool(metric and metric.kind != "ratio")
        if is_flow and not when.months and not is_balance and self._calendar.is_annual:
            ends_year = self._calendar.date(when, True).when.part == 4 or not when.month
            when = replace(when, months=12 * ends_year)
        when, start, end = self._calendar.date(when, is_balance)
        if end and when.months and self._keys.times:
            owner, length = self._keys.owner(row), DAY * round(when.months * 30.44)
            ends = (day for name, day in self._ends if day and name == owner)
            start = next((day + DAY for day in ends if near(day, end - length)), start)
        return (when,), start, end

    def _opening(self, when: When) -> Timed:
        """An opening balance is dated the day before its period, whose name it keeps."""
        months = when.months or 12 * self._calendar.is_annual
        named, start, _ = self._calendar.date(replace(when, months=months), False)
        return (
            (When(year=named.year, part=named.part, months=named.months),),
            None,
            start and start - DAY,
        )

    def _row_period(self, row: BodyRow, label: str) -> When | None:
        """A year in a row's label may be only part of a name, as in "Notes due 2027"."""
        if self._keys.times:
            when = self._keys.period(row)
            return when if when.year and not self._calendar.is_ahead(when) else None
        periods = _dated(periods_in(label))
        if len(periods) != 1 or self._calendar.is_ahead(periods[0]):
            return None
        when, day = periods[0], day_of(periods[0])
        if bare(label) and not (_BALANCE.search(label) or when.months or when.part):
            return None
        if day and day.day == 1 and _BALANCE.search(label) and not self._calendar.is_printed(day):
            day -= DAY  # a period's opening balance is the closing one of the period before
            return When(year=day.year, month=day.month, day=day.day)
        return when

    def _movements(self) -> dict[int, tuple[date, When]]:
        """The rows between two dated balances: each covers the days from one to the other."""
        marks = [
            (n, when) for n, when in enumerate(self._own) if when and when.day and not when.months
        ]
        found: dict[int, tuple[date, When]] = {}
        for (first, opening), (last, closing) in pairwise(marks):
            before, end = day_of(opening), day_of(closing)
            if before and end and 0 < (end - before).days < 380:
                found |= dict.fromkeys(range(first + 1, last), (before + DAY, closing))
        return found


@while_busy(20_000)
def _edges_in(label: str) -> tuple[bool, bool]:
    """Whether it speaks of a period's opening, and of its close."""
    return bool(_OPENING.search(label)), bool(_CLOSING.search(label))


def _dated(periods: Sequence[When]) -> tuple[When, ...]:
    return tuple(when for when in periods if when.year)


def _shared_piece(periods: Sequence[When]) -> When | None:
    """What all of a caption's periods have in common: "years ended May 31, 2025 and 2024"."""
    pieces = {(w.months, w.part, w.month, w.day) for w in periods if w.months or w.month}
    if len(pieces) != 1:
        return None
    months, part, month, day = pieces.pop()
    # With years of 52 or 53 weeks, one year's last day is not another's.
    is_shared = len(periods) > 1 or not periods[0].year
    return When(months=months, part=part, month=month * is_shared, day=day * is_shared)
