"""Each figure of a table as a fact: its labels, period, unit and scale."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.periods.dating import Calendar
from deep_inquire.facts.tables.labels import Naming, basis_of, name_rows
from deep_inquire.facts.tables.layout import (
    LONGEST_TITLE,
    BodyRow,
    Column,
    bare,
    body_rows,
    unmarked,
)
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.facts.tables.records import Keys, key_columns
from deep_inquire.facts.tables.timing import Timing
from deep_inquire.facts.tables.units import LARGEST_RATE, Setting, Units, measure, read_units
from deep_inquire.facts.tags import with_tag
from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import Quantity, find_quantities, parse_quantity
from deep_inquire.types.documents import Identity, Table
from deep_inquire.types.facts import Basis, Fact


@dataclass(frozen=True)
class Surroundings:
    """What the document says that holds for one of its tables."""

    identity: Identity
    calendar: Calendar
    units: Units = Units()  # stated for all tables, or for the one that this follows
    states_scales: bool = False  # so a table with none has left its scale unsaid


def read_cells(table: Table, around: Surroundings) -> list[Fact]:
    rows = list(body_rows(table))
    if not rows:
        return []
    keys = key_columns(rows)
    numbers = [list(_numbers(row, keys)) for row in rows]
    units = table_units(table, rows, numbers, around.units)
    timing = Timing(table, rows, keys, around.calendar)
    namings = name_rows(table, rows, keys)
    tags = {(tag.row, tag.column): tag for tag in reversed(table.tags)}
    basis = basis_of(" ".join(table.caption[-1:]), titles=True)
    facts = []
    first: dict[tuple[object, ...], Quantity] = {}
    for index, (row, found, naming) in enumerate(zip(rows, numbers, namings, strict=True)):
        near = [read_units(label) for label in reversed(naming.path)] or [Units()]
        entity = keys.owner(row) or around.identity.company
        label, group = "".join(naming.path[-1:]), " | ".join(naming.path[:-1])
        for place, number in found:
            column = row.columns[place] if place else _first_column(row.corner)
            path, metric, segment = _named(naming, column)
            setting = Setting(
                label=label if naming.path else "".join(path),
                group=group,
                heading=column.heading,
                near=(near[0], column.units, *near[1:]),
                table=units,
                above=first.setdefault((id(row.columns), row.groups, place), number),
                unstated=around.states_scales,
                metric=metric,
            )
            value, unit, scale = measure(number, setting)
            if metric and unit is None and not metric.unit and around.identity.currency:
                unit = metric.unit_in(around.identity.currency)
            if metric and (unit == "%") != (metric.unit == "%"):
                metric = _as_percentage(metric, path) if unit == "%" else None
            periods, start, end = timing.of(index, column, metric)
            fact = Fact(
                printed=number.text,
                value=value,
                unit=unit,
                scale=scale,
                entity=entity,
                segment=segment.replace("/ ", "/"),  # where a heading was wrapped
                path=path,
                heading=column.heading,
                metric=metric.name if metric and not column.compares else "",
                basis=_basis(path, column) or timing.basis(column) or basis,
                periods=periods,
                start=start,
                end=end,
                row=row.number,
                column=place,
            )
            tag = tags.get((row.number, place))
            is_its = tag and (
                len(found) == len({p for p, _ in found}) or tag.printed in number.text
            )
            facts.append(with_tag(fact, tag, around.calendar) if tag and is_its else fact)
    return facts


@while_busy(64)
def _first_column(corner: str) -> Column:
    """It holds figures only where the columns that name the rows stand to its right."""
    heading = corner.rpartition(" | ")[2]
    return Column(heading, bare(heading), units=read_units(heading))


def _numbers(row: BodyRow, keys: Keys) -> Iterator[tuple[int, Quantity]]:
    named = keys.places
    for place, text in enumerate(row.cells):
        if text and place not in named:
            # Among amounts, 2019 is one too.
            if whole := cell_quantity(text) or (text.isdigit() and parse_quantity(text)):
                yield place, whole
            else:
                yield from ((place, number) for number in find_quantities(text))


def _named(naming: Naming, column: Column) -> tuple[tuple[str, ...], Metric | None, str]:
    """The path, the metric and the segment, whichever of the row and the column names each."""
    if not naming.path:
        return (unmarked(column.name),) if column.name else (), *naming.of_column(column)
    if naming.metric:
        parts = (naming.segment, naming.part_in(column))
        return naming.path, naming.metric, ", ".join(filter(None, parts))
    return naming.path, *naming.of_column(column)


def _basis(path: Sequence[str], column: Column) -> Basis:
    """A forecast of an adjusted figure is a forecast."""
    said = (basis_of(" ".join(path)), basis_of(column.name))
    return "forecast" if "forecast" in said else said[0] or said[1]


def _as_percentage(metric: Metric, path: Sequence[str]) -> Metric | None:
    """Some companies print their gross profit and its margin under one name."""
    is_margin = metric.name == "gross_profit" and re.search("(?i)margin", path[-1])
    return catalogue()["gross_margin"] if is_margin else None


def table_units(
    table: Table,
    rows: Sequence[BodyRow],
    numbers: Sequence[Sequence[tuple[int, Quantity]]],
    inherited: Units,
) -> Units:
    columns = rows[0].columns
    stated = [read_units(text) for text in (rows[0].corner, *reversed(table.caption))]
    # A unit centred over the columns is in one of them, and holds for all.
    centred = {column.units for column in columns if column.units.scale and not column.name}
    own = [*stated, *(centred if len({units.scale for units in centred}) == 1 else ())]
    signs = {number.currency for found in numbers for _, number in found} - {""}
    # A table of statistics has no money in it, and each row says its own unit.
    is_by_row = not signs and any(read_units(row.cells[0]).scale for row in rows)
    chosen = next((units for units in own if units.scale), Units() if is_by_row else inherited)
    # A sentence above the table may speak of "pounds" of chicken, or of some "percentage".
    titles = [read_units(text) for text in table.caption if len(text) < LONGEST_TITLE]
    worded = next((u.currency for u in (chosen, stated[0], *titles) if u.currency), "")
    currency = worded or (signs.pop() if len(signs) == 1 else "")
    is_large = any(abs(number.value) >= LARGEST_RATE for found in numbers for _, number in found)
    in_percent = any(units.percent for units in ((stated[0], *titles) if is_large else stated))
    return replace(chosen, currency=currency, percent=in_percent)
