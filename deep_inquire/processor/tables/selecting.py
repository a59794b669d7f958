"""The rows that pass a rule's filters, with a count of the others."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from difflib import get_close_matches

from deep_inquire.processor.extract.marks import UNKNOWN
from deep_inquire.processor.tables.columns import (
    Column,
    cut_to,
    grain_of,
    read_amount,
    read_date,
)
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.summaries import Summaries
from deep_inquire.processor.tables.words import Declined, folded, quoted
from deep_inquire.types.table_rules import Filter, Grain, LeftOut, Omission

_TESTS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_ERROR = re.compile(r"(?i)#.*|-?inf(?:inity)?")  # as #REF!
_UNIT_HEADING = {"unit", "units", "uom", "of", "measure"}
Passes = Callable[[str], bool | None]  # None for a cell with no value


class Selection:
    def __init__(self, sheet: Sheet, filters: Sequence[Filter]) -> None:
        if sheet.flaw:
            raise Declined(f"Not all rows of {sheet.name} could be read: {sheet.flaw}")
        self.sheet = sheet
        self.rows = list(range(len(sheet.rows)))
        self._left_out = Counter[tuple[Omission, str]]()
        self._by_name = {folded(v) for one in filters if one.test == "=" for v in one.values}
        summaries = Summaries(sheet)
        totals = {n: label for n, label in summaries.totals.items() if not self._is_asked(label)}
        names = quoted(list(dict.fromkeys(totals.values())), "and", 3)
        self.keep([n for n in self.rows if n not in totals], "summary", names)
        self.keep([n for n in self.rows if n not in summaries.labels], "label")
        # Text first, so that a cell that cannot be read matters only in a row that is wanted.
        for one in sorted(filters, key=lambda one: sheet.column(one.column).kind != "text"):
            self._filter(sheet.column(one.column), one)
        wanted = set(self.rows)
        if wanted & summaries.totals.keys() and wanted - summaries.totals.keys():
            raise Declined(f"The rows asked for in {sheet.name} are both totals and their parts")
        for row, label in summaries.doubtful.items():
            if row in wanted and not self._is_asked(label):
                raise self.may_be_a_total(label)

    def may_be_a_total(self, label: str) -> Declined:
        return Declined(
            f"The row “{label}” of {self.sheet.name} may be a total of others, which would count "
            f"them twice. If it is, ask again with “excluding {label}”"
        )

    def keep(self, rows: list[int], why: Omission, naming: str = "") -> None:
        self._left_out[why, naming] += len(self.rows) - len(rows)
        self.rows = rows

    def keep_filled(self, column: Column) -> None:
        self._refuse_outline(column)
        filled = [n for n in self.rows if column.cells[n] not in column.blanks]
        self.keep(filled, "blank", column.name)

    def amounts(self, column: Column) -> dict[str, tuple[Decimal, str]]:
        """Each different cell of the rows that has a number, in whole units and with its unit."""
        stated, found = self.sheet.units(column), {}
        for cell in self._cells(column):
            if amount := column.amount(cell):
                is_money = amount.unit.isupper() and len(amount.unit) == 3
                scale = 0 if amount.scaled or (amount.unit and not is_money) else stated.scale
                # A bare $ is whichever dollar the heading says.
                is_open = not amount.unit or ("$" in cell[:2] and stated.currency.endswith("D"))
                unit = "%" * stated.percent or stated.currency if is_open else ""
                value = amount.value.scaleb(scale) if scale else amount.value
                found[cell] = (value, unit or amount.unit)
            else:
                self._refuse_unread(column, cell, "a number")
        return found

    def period(self, column: Column, cell: str, grain: Grain) -> str:
        """Empty for a cell with no date."""
        when = column.date(cell)
        if not (when and when.year):
            self._refuse_unread(column, cell, "a date")
            return ""
        if not (period := cut_to(when, grain)):
            raise Declined(
                f"The {grain} of “{cell}” in the column “{column.name}” of {self.sheet.name} "
                "cannot be told: write its dates as 2024-03-31"
            )
        return period

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        counts = self._left_out.items()
        return tuple(LeftOut(why=why, naming=naming, count=n) for (why, naming), n in counts if n)

    def _is_asked(self, label: str) -> bool:
        return folded(label) in self._by_name

    def _cells(self, column: Column) -> dict[str, None]:
        return dict.fromkeys(map(column.cells.__getitem__, self.rows))

    def _filter(self, column: Column, one: Filter) -> None:
        if one.test in ("blank", "filled"):
            verdicts: dict[str, bool | None] = {
                cell: (cell in column.blanks) == (one.test == "blank") for cell in column.cells
            }
        elif not one.values or (one.test in _TESTS and one.values[1:]):
            raise Declined(f"The filter “{one}” needs one value")
        else:
            readers = {"amount": self._by_amount, "date": self._by_date}
            reader = readers.get(column.kind) if one.test != "contains" else None
            passes = (reader or self._by_text)(column, one)
            verdicts = {cell: passes(cell) for cell in self._cells(column)}
        cells = column.cells
        self.keep([n for n in self.rows if verdicts[cells[n]] is not None], "blank", column.name)
        self.keep([n for n in self.rows if verdicts[cells[n]]], "filtered")

    def _by_text(self, column: Column, one: Filter) -> Passes:
        if one.test in _TESTS:
            raise Declined(f"The column “{column.name}” holds no amounts or dates to compare")
        self._refuse_outline(column)
        wanted = {folded(value) for value in one.values}
        if one.test == "contains":
            return lambda cell: any(part in folded(cell) for part in wanted)
        held = {folded(cell): cell for cell in dict.fromkeys(column.cells)}
        for value in one.values:
            if folded(value) not in held:
                near = get_close_matches(value, column.values[:2000], 5) or column.values
                raise Declined(
                    f"No row of {self.sheet.name} has “{value}” as its “{column.name}”. "
                    f"It has {quoted(near, 'and')}"
                )
        if one.test == "!=":
            return lambda cell: folded(cell) not in wanted
        return lambda cell: folded(cell) in wanted or (False if cell else None)

    def _by_amount(self, column: Column, one: Filter) -> Passes:
        amounts, stated = self.amounts(column), self.sheet.units(column)
        units = {unit for _, unit in amounts.values()} - {""}
        self.refuse_mixed(column, units | self.row_units(column, self.rows))
        bounds = []
        for value in one.values:
            if not (bound := read_amount(value)):
                raise Declined(f"“{value}” is no number to compare “{column.name}” with")
            is_money = bound.unit.isupper() and not units
            if bound.unit and not (is_money or bound.unit in (*units, *column.words)):
                raise Declined(f"The column “{column.name}” is not given in {bound.unit}")
            if "%" in units and not bound.unit and 0 < abs(bound.value) < 1:
                raise Declined(f"“{column.name}” is in percent: write {value} with a % sign")
            # A bare number is meant as the column prints it.
            bounds.append(bound.value.scaleb(0 if bound.scaled or bound.unit else stated.scale))
        return lambda c: _compare(amounts[c][0], one.test, bounds) if c in amounts else None

    def _by_date(self, column: Column, one: Filter) -> Passes:
        named = [when for when in map(read_date, one.values) if when and when.year]
        grains = set(map(grain_of, named))
        if len(named) < len(one.values) or len(grains) > 1:
            raise Declined(f"The filter “{one}” needs dates with their year, such as 2024-03")
        [grain] = grains
        bounds = [cut_to(when, grain) for when in named]

        def passes(cell: str) -> bool | None:
            period = self.period(column, cell, grain)
            return _compare(period, one.test, bounds) if period else None

        return passes

    def row_units(self, amounts: Column, rows: Sequence[int]) -> set[str]:
        """Those that a column of currencies or of units gives these rows."""
        found: set[str] = set()
        for column in self.sheet.of_kind("text", "identifier"):
            is_currency = column.is_headed("currency") and not amounts.is_headed("counted")
            is_unit = column.is_headed("unit") and set(column.words) <= _UNIT_HEADING
            is_converted = amounts.units.currency or amounts.units.percent
            if (is_currency or (is_unit and _are_units(column))) and not is_converted:
                own = {column.cells[n] for n in rows} - column.blanks
                found |= {cell.upper() if is_currency else cell.lower() for cell in own}
                break
        return found

    def refuse_mixed(self, column: Column, units: set[str]) -> None:
        if len(units) > 1:
            named = quoted([unit or "no unit" for unit in sorted(units)], "and")
            raise Declined(
                f"The column “{column.name}” of {self.sheet.name} mixes {named}, and nothing is "
                "converted. Ask for rows of one of them"
            )

    def _refuse_unread(self, column: Column, cell: str, kind: str) -> None:
        """A word such as "pending" is no value. Anything with digits may be one."""
        is_error = bool(_ERROR.fullmatch(cell)) and cell not in column.blanks
        if cell == UNKNOWN or is_error or any(map(str.isdigit, cell)):
            cause = "".join(self.sheet.notes[:1]) if cell == UNKNOWN else ""
            raise Declined(
                f"“{cell[:80]}” in the column “{column.name}” of {self.sheet.name} cannot be read "
                f"as {kind}, so the result would lack its row. {cause}".strip()
            )

    def _refuse_outline(self, column: Column) -> None:
        """A report may name each group only in its first row."""
        if column.kind != "text" or column not in self.sheet.columns[:2] or not column.cells[0]:
            return
        named = Counter(column.cells)
        if named.pop("", 0) >= max(2, len(named) / 2) and max(named.values()) == 1:
            raise Declined(
                f"The column “{column.name}” of {self.sheet.name} seems to name each group only "
                "in its first row. Fill it in on every row"
            )


def _are_units(column: Column) -> bool:
    """And not the units of a business."""
    return all(len(cell) < 4 or not cell.istitle() for cell in column.values)


def _compare(value: Decimal | str, test: str, bounds: Sequence[Decimal | str]) -> bool:
    if test in _TESTS:
        return bool(_TESTS[test](value, bounds[0]))
    return (value in bounds) == (test == "=")
