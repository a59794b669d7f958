"""The quarters that no filing prints: one year to date less another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from deep_inquire.facts.periods.calendars import DAY, is_quarter
from deep_inquire.finance.statements.rows import (
    SUM,
    by_column,
    columns_of,
    in_order,
    standing,
    unit_name,
    usual_unit,
)
from deep_inquire.types.statements import Addend, Column, Entry, StatementRow

_CATCH_ALL = re.compile(r"(?i)\bother\b")


def with_quarters(rows: Sequence[StatementRow]) -> list[StatementRow]:
    rows = list(rows)
    columns = columns_of(rows)
    known = {column.key for column in columns}
    for quarter, whole, part in _remainders(columns):
        if quarter.key not in known:
            known.add(quarter.key)
            entry = _Subtraction(rows, quarter, whole, part).entry
            rows = [replace(r, entries=in_order([*r.entries, *entry(r)])) for r in rows]
    return rows


def _remainders(columns: Sequence[Column]) -> Iterator[tuple[Column, Column, Column]]:
    for whole in (column for column in columns if column.months > 3):
        for part in (column for column in columns if column.months == whole.months - 3):
            if not whole.quarter or part.fiscal_year != whole.fiscal_year:
                continue
            start: date | None
            if part.quarter == whole.quarter - 1:
                start, end, number = part.end + DAY, whole.end, whole.quarter
            elif part.end == whole.end and part.start and whole.months == 6:
                start, end, number = whole.start, part.start - DAY, whole.quarter - 1
            else:
                continue
            if start is None or is_quarter(start, end):
                quarter = Column(
                    label=f"Q{number} FY{whole.fiscal_year}",
                    start=start,
                    end=end,
                    months=3,
                    fiscal_year=whole.fiscal_year,
                    quarter=number,
                )
                yield quarter, whole, part


class _Subtraction:
    """Two filings may not mean the same by a line. At any sign of that, it is declined."""

    def __init__(
        self, rows: Sequence[StatementRow], quarter: Column, whole: Column, part: Column
    ) -> None:
        self._rows, self._quarter, self._whole, self._part = rows, quarter, whole, part
        self._entries = {row.id: by_column(row) for row in rows}
        self._unit = usual_unit(rows)
        self._feeds = {  # the total that a line is part of, and its sign there
            (addend.row, addend.column): (entry.addends[0].row, -addend.sign)
            for row in rows
            for entry in (row.entries if row.id.startswith(SUM) else ())
            for addend in entry.addends[1:]
        }
        self._unpaired = [
            row
            for row in rows
            if row.kind == "line"
            and whole.url != part.url
            and None in (pair := [self._value(row, whole), self._value(row, part)])
            and any(pair)
        ]

    def entry(self, row: StatementRow) -> list[Entry]:
        own = self._entries[row.id]
        both = [own[column.key] for column in (self._whole, self._part) if column.key in own]
        if row.kind == "check":
            return [self._check(both)] if both else []
        if all(entry.value is None for entry in both):
            return []
        addends = self._addends(row)
        if objection := self._objection(row, addends):
            return [Entry(column=self._quarter, note=objection)]
        values = [a.sign * (self._entries[a.row][a.column].value or Decimal(0)) for a in addends]
        return [Entry(column=self._quarter, value=sum(values, Decimal(0)), addends=addends)]

    def _value(self, row: StatementRow, column: Column) -> object:
        entry = self._entries[row.id].get(column.key)
        return entry.value if entry else None

    def _addends(self, row: StatementRow) -> tuple[Addend, ...]:
        whole, part = (Addend(row=row.id, column=c.key) for c in (self._whole, self._part))
        if not row.timing and self._whole.url == self._part.url:  # there an empty cell is nil
            both = whole, replace(part, sign=-1)
            return tuple(addend for addend in both if addend.column in self._entries[row.id])
        if not row.timing:
            return whole, replace(part, sign=-1)
        if self._quarter.end != self._whole.end or row.timing == "unknown":
            return ()
        if row.timing == "closing":
            return (whole,)
        # A quarter opens with the cash that the one before it closed with.
        total, _ = self._feeds.get((row.id, self._part.key), ("", 0))
        closes = any(other.id == total and other.timing == "closing" for other in self._rows)
        return (replace(part, row=total),) if closes else ()

    def _objection(self, row: StatementRow, addends: Sequence[Addend]) -> str:
        whole, part = self._whole, self._part
        if not row.is_amount:
            return "No filing prints it, and shares and figures per share cannot be subtracted."
        is_apart = row.kind != "total" and not self._totals(row.id)
        if is_apart and not row.tags and unit_name(row) != self._unit:
            return "No filing prints it, and it may be a rate, which cannot be subtracted."
        if not addends:
            return "No filing prints it, and it may be a balance, which cannot be subtracted."
        for addend in addends:
            entry = self._entries[addend.row].get(addend.column)
            if entry is None or entry.value is None:
                label = whole.label if addend.column == whole.key else part.label
                return f"It cannot be derived, since this line has no value for {label}."
        if whole.url == part.url or row.timing:
            return ""
        earlier, later = sorted((whole, part), key=standing)
        if self._is_recast_by(row, later) and not self._is_recast_by(row, earlier):
            return f"It is not derived: this line was recast after {earlier.label} was printed."
        signs = {self._sign(row.id, column) for column in (whole, part)}
        if signs == {1, -1} and self._value(row, whole) and self._value(row, part):
            return f"It is not derived: {whole.label} and {part.label} print it with other signs."
        if row.kind == "line" and _CATCH_ALL.search(row.label) and (lost := self._lost_in(row.id)):
            return f"It is not derived: one of the two filings may count {lost} in this line."
        return ""

    def _is_recast_by(self, row: StatementRow, column: Column) -> bool:
        return any(e.earlier is not None and e.column.url == column.url for e in row.entries)

    def _sign(self, name: str, column: Column) -> int:
        """Of a line in the last total that it reaches; 0 if it is part of none."""
        sign, seen = 0, set()
        while (name, column.key) in self._feeds and name not in seen:
            seen.add(name)
            name, own = self._feeds[name, column.key]
            sign = (sign or 1) * own
        return sign

    def _totals(self, name: str) -> set[str]:
        keys = ((name, column.key) for column in (self._whole, self._part))
        return {self._feeds[key][0] for key in keys if key in self._feeds}

    def _lost_in(self, name: str) -> str:
        """The lines beside this one that only one of the two filings prints."""
        totals = self._totals(name)
        return ", ".join(f"“{r.label}”" for r in self._unpaired if totals & self._totals(r.id))

    def _check(self, both: Sequence[Entry]) -> Entry:
        key = self._quarter.key
        # A subtotal that one filing lacks would count its lines twice.
        addends = tuple(replace(addend, column=key) for addend in both[0].addends)
        return Entry(
            column=self._quarter,
            addends=addends,
            note=both[0].note or "Some of its lines could not be derived." * self._lacks(addends),
        )

    def _lacks(self, addends: Sequence[Addend]) -> bool:
        named = {addend.row for addend in addends}
        rows = [row for row in self._rows if row.id in named]
        is_lost = any(addends[0].row in self._totals(row.id) for row in self._unpaired)
        return is_lost or any(self._objection(row, self._addends(row)) for row in rows)
