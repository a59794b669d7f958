"""Applies a rule to every row of its table, in exact arithmetic."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple

from deep_inquire.processor.tables.columns import Column
from deep_inquire.processor.tables.selecting import Selection
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.words import Declined, folded, quoted
from deep_inquire.types.table_rules import TableRule

MOST_LINES = 100
_MOST_CELLS = 8  # of a row that is listed
_MEAN_DIGITS = 6  # decimal places, or significant digits if that is more


def _mean(values: Sequence[Decimal]) -> Decimal:
    mean = sum(values, Decimal(0)) / len(values)
    places = 2 if abs(mean) >= 100_000 else max(_MEAN_DIGITS, _MEAN_DIGITS - 1 - mean.adjusted())
    return mean.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


_OF_AMOUNTS: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "sum": lambda values: sum(values, Decimal(0)),
    "average": _mean,
    "median": statistics.median,
    "min": min,
    "max": max,
}


class Line(NamedTuple):
    cells: tuple[str, ...]
    value: Decimal | None = None
    unit: str = ""
    name: str = ""
    rows: int = 1  # that it is of


@dataclass
class Outcome:
    rule: TableRule
    selection: Selection
    header: tuple[str, ...] = ()
    lines: list[Line] = field(default_factory=list)
    overall: Line | None = None
    notes: list[str] = field(default_factory=list)


def compute(sheet: Sheet, rule: TableRule) -> Outcome:
    """Raises `Declined` if the rule does not fit the table, or its result could mislead."""
    with localcontext(prec=200):
        return _Computation(sheet, _checked(sheet, rule)).outcome()


def _checked(sheet: Sheet, rule: TableRule) -> TableRule:
    """With the columns named as the table names them."""
    column = sheet.column(rule.column) if rule.column else None
    group = sheet.column(rule.group) if rule.group else None
    if not column and (rule.aggregate not in ("count", "rows") or (rule.order and not group)):
        raise Declined(f"The question names no column of {sheet.name}. {sheet.listing}")
    is_measured = rule.aggregate in _OF_AMOUNTS or (rule.aggregate == "rows" and rule.order)
    if column and is_measured and column.kind != "amount":
        held = {"text": "text", "date": "dates or years", "identifier": "identifiers"}[column.kind]
        raise Declined(f"The column “{column.name}” of {sheet.name} holds {held}, not amounts")
    if group and rule.aggregate == "rows":
        raise Declined("Rows can be listed for the whole table, but not for each group")
    if rule.limit < 0 or (rule.limit and not rule.order):
        raise Declined("A number of lines needs an order: ask for the highest or the lowest")
    dated = group or (column if rule.aggregate == "distinct" else None)
    if rule.grain and not (dated and dated.kind == "date"):
        raise Declined(f"Only a column of dates can be taken by {rule.grain}")
    return replace(
        rule,
        table=sheet.name,
        column=column.name if column and (rule.aggregate != "rows" or rule.order) else "",
        group=group.name if group else "",
        order=rule.order if group or rule.aggregate == "rows" else "",
        filters=tuple(replace(f, column=sheet.column(f.column).name) for f in rule.filters),
    )


class _Computation:
    def __init__(self, sheet: Sheet, rule: TableRule) -> None:
        self._sheet, self._rule = sheet, rule
        self._selection = Selection(sheet, rule.filters)
        self._column = sheet.column(rule.column) if rule.column else None
        self._amounts: dict[str, tuple[Decimal, str]] = {}
        self._outcome = Outcome(rule, self._selection, notes=list(sheet.notes))

    def outcome(self) -> Outcome:
        rule, selection, outcome = self._rule, self._selection, self._outcome
        if self._column and rule.aggregate in ("count", "distinct"):
            selection.keep_filled(self._column)
        elif self._column:
            self._read_amounts(self._column)
        groups = self._groups(self._sheet.column(rule.group)) if rule.group else {}
        if not selection.rows and (rule.group or self._column) and rule.aggregate != "count":
            where = " and ".join(map(str, rule.filters))
            value = f"a value for “{rule.column}”" if rule.column else "a value"
            raise Declined(f"No row of {rule.table} has {value}{where and ' where '}{where}")
        if rule.aggregate == "rows":
            self._list_rows()
        elif rule.group:
            outcome.header = (f"{rule.group} ({rule.grain})" if rule.grain else rule.group,)
            outcome.lines = self._ranked([self._line(r, name) for name, r in groups.items()])
            is_one_unit = len({line.unit for line in outcome.lines}) == 1
            if rule.aggregate in ("sum", "count") and is_one_unit and not rule.limit:
                outcome.overall = self._line(selection.rows) if outcome.lines[1:] else None
        else:
            outcome.lines = [self._line(selection.rows)]
        if len(outcome.lines) > MOST_LINES:
            raise Declined(
                f"The result has {len(outcome.lines):,} lines, and a report shows {MOST_LINES}. "
                "Ask for the top few, or add a condition"
            )
        return outcome

    def _read_amounts(self, column: Column) -> None:
        selection, sheet = self._selection, self._sheet
        self._amounts = amounts = selection.amounts(column)
        filled = [n for n in selection.rows if column.cells[n] in amounts]
        selection.keep(filled, "blank", column.name)
        if sheet.title_units.scale and not sheet.units(column).scale:
            title = quoted(list(sheet.caption), "and", 2)
            self._outcome.notes.append(f"“{column.name}” is as printed, not scaled by {title}")
        # A total may have any label, such as the company's name.
        values = [amounts[column.cells[n]][0] for n in filled]
        whole = sum(values)
        for end in (0, -1) if len(values) > 3 and self._rule.aggregate != "min" else ():
            is_at_an_end = filled[end] in (0, len(sheet.rows) - 1)
            if is_at_an_end and whole and 2 * values[end] == whole and sum(map(bool, values)) > 3:
                raise selection.may_be_a_total(next(filter(None, sheet.rows[filled[end]])))

    def _groups(self, column: Column) -> dict[str, list[int]]:
        """Spellings that fold alike are one group, under the first of them."""
        self._selection.keep_filled(column)
        keys = self._keys(column, self._selection.rows)
        dated = [n for n in self._selection.rows if keys[column.cells[n]]]
        self._selection.keep(dated, "blank", column.name)
        groups: dict[str, list[int]] = defaultdict(list)
        for row in dated:
            groups[keys[column.cells[row]]].append(row)
        return dict(sorted(groups.items())) if column.kind == "date" else groups

    def _keys(self, column: Column, rows: Sequence[int]) -> dict[str, str]:
        cells = dict.fromkeys(column.cells[n] for n in rows)
        if self._rule.grain and column.name == (self._rule.group or self._rule.column):
            return {cell: self._selection.period(column, cell, self._rule.grain) for cell in cells}
        first: dict[str, str] = {}
        if column.kind == "identifier":  # in which case may matter
            return {cell: cell for cell in cells}
        return {cell: first.setdefault(folded(cell), cell) for cell in cells}

    def _line(self, rows: Sequence[int], name: str = "") -> Line:
        cells = (name,) if name else ()
        column, aggregate = self._column, self._rule.aggregate
        if column is None or aggregate == "count":
            return Line(cells, Decimal(len(rows)), name=name, rows=len(rows))
        if aggregate == "distinct":
            different = set(self._keys(column, rows).values()) - {""}
            return Line(cells, Decimal(len(different)), name=name, rows=len(rows))
        values = [self._amounts[column.cells[n]][0] for n in rows]
        return Line(
            cells, _OF_AMOUNTS[aggregate](values), self._unit(column, rows), name, len(rows)
        )

    def _unit(self, column: Column, rows: Sequence[int]) -> str:
        units = {self._amounts[column.cells[n]][1] for n in rows}
        if beside := self._selection.row_units(column, rows):
            units = (units - {""}) | beside
        # A sheet may print its currency on one row only. But 0.5 beside 50% could be either.
        if "" in units and all(len(unit) == 3 and unit.isupper() for unit in units - {""}):
            units = units - {""} or units
        self._selection.refuse_mixed(column, units)
        return units.pop()

    def _list_rows(self) -> None:
        sheet, rule, rows, outcome = self._sheet, self._rule, self._selection.rows, self._outcome
        named = {one.column for one in rule.filters}
        others = [column for column in sheet.columns if column is not self._column]
        wanted = sorted(others, key=lambda c: (c.name not in named, c.kind == "amount"))
        shown = [column for column in others if column in wanted[:_MOST_CELLS]]
        outcome.header = tuple(column.name for column in shown)
        naming = [column for column in shown if column.kind != "amount"][:2]

        def line(row: int, value: Decimal | None = None, unit: str = "") -> Line:
            name = ", ".join(filter(None, (column.cells[row][:200] for column in naming)))
            return Line(tuple(column.cells[row][:200] for column in shown), value, unit, name)

        if column := self._column:
            unit = self._unit(column, rows)
            lines = [line(row, self._amounts[column.cells[row]][0], unit) for row in rows]
            outcome.lines = self._ranked(lines)
            return
        outcome.overall = Line((), Decimal(len(rows)), rows=len(rows))
        if len(rows) <= MOST_LINES:
            outcome.lines = list(map(line, rows))
        else:
            outcome.notes.append(
                f"They are not listed, since a report shows {MOST_LINES}. "
                "Ask for a total or the top few, or add a condition"
            )

    def _ranked(self, lines: list[Line]) -> list[Line]:
        rule = self._rule
        if not rule.order:
            return lines
        if self._column:
            self._selection.refuse_mixed(self._column, {line.unit for line in lines} - {""})
        lines.sort(key=lambda line: line.value or 0, reverse=rule.order == "highest")
        end = min(rule.limit or len(lines), len(lines))
        tied = [line for line in lines[end:] if line.value == lines[end - 1].value]
        if tied:
            self._outcome.notes.append(
                f"There is a tie for place {end}, so {end + len(tied):,} lines are shown"
            )
        return [*lines[:end], *tied]
