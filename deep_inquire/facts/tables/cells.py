"""Reads each figure of a table with its row, column, section, period and unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from deep_inquire.facts.periods.naming import When, periods_in, without_periods
from deep_inquire.facts.tables.plain import Grid, Row, cell_quantity
from deep_inquire.facts.tables.units import Units, read_units, readings, without_units
from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.numbers import Quantity, find_quantities

_COMPARISON = re.compile(r"(?i)change|variance|increase|%")


@dataclass(frozen=True, kw_only=True)
class Cell:
    printed: Quantity
    readings: tuple[Quantity, ...]
    row: str
    column: str
    section: str
    corner: str  # the headings over the row labels
    periods: tuple[When, ...]
    row_is_dated: bool  # the row's label gives the period
    line: str


def label_terms(text: str) -> Terms:
    """The words of a heading or row label, without its footnotes, units and dates."""
    return terms_of(without_units(without_periods(re.sub(r"\(\w\)", " ", text))))


def read_cells(grid: Grid, unit_line: str = "") -> Iterator[Cell]:
    headings: list[Row] = []
    columns: list[str] = []
    section, dated = "", ""
    in_body = False
    currencies = {q.currency for row in grid.rows for c in row if (q := cell_quantity(c))} - {""}
    table = Units()
    for index, row in enumerate(grid.rows):
        if not _has_figures(row, under_heading=bool(headings), first=index == 0):
            if any(row[1:]) and (not in_body or periods_in(" ".join(row[1:]))):
                headings, in_body = [*([] if in_body else headings), row], False
                columns = []
            elif not any(row[1:]) or read_units(" ".join(row)).scale:
                section = " ".join(filter(None, row))
                dated = section if any(when.year for when in periods_in(section)) else dated
                if not in_body:
                    headings.append([section, *[""] * (len(row) - 1)])
            continue
        if not columns:
            columns = _columns(headings, len(row), grid.rows[index:])
            corner = " ".join(heading[0] for heading in headings)
            table = _table_units([corner, grid.caption, unit_line], columns, currencies, table)
            column_units = [read_units(column) for column in columns]
            column_periods = [_column_periods(column, corner) for column in columns]
        in_body = True
        label = " ".join(cell for cell in row[:2] if cell is row[0] or not re.search(r"\d", cell))
        label = label if len(label) > len(row[0]) + 4 else row[0]
        row_periods = tuple(when for when in periods_in(label) if when.year or when.part)
        row_units, section_units = read_units(label), read_units(section)
        for place, text in enumerate(row[1 : len(columns)], 1):
            periods = _periods(column_periods[place], row_periods, periods_in(dated))
            near = [row_units, column_units[place], section_units]
            for quantity in _quantities(text):
                yield Cell(
                    printed=quantity,
                    readings=readings(quantity, f"{section} {label} {columns[place]}", near, table),
                    row=label,
                    column=columns[place],
                    section=section,
                    corner=corner,
                    periods=periods,
                    row_is_dated=not any(when.year for when in column_periods[place]),
                    line=" | ".join(filter(None, row)),
                )
        if re.match(r"(?i)\W*total", label):
            section = ""


def _quantities(cell: str) -> list[Quantity]:
    whole = cell_quantity(cell)
    return [whole] if whole else find_quantities(cell)


def _has_figures(row: Row, *, under_heading: bool, first: bool) -> bool:
    whole = [quantity for cell in row[1:] if (quantity := cell_quantity(cell))]
    if whole:
        spaced_years = all(re.fullmatch(r"2 0 \d \d", quantity.text) for quantity in whole)
        return not spaced_years and not (first and not row[0])
    worded = [cell for cell in row[1:] if re.match(r"\W{0,3}\d", cell) and find_quantities(cell)]
    return under_heading and bool(row[0]) and bool(worded)


def _columns(headings: list[Row], width: int, body: list[Row]) -> list[str]:
    """Each column's headings, top down, joined. An upper heading spans several columns."""
    used = [p for p in range(1, width) if any(p < len(row) and row[p] for row in body)]
    columns: list[list[str]] = [[] for _ in range(width)]
    filled = [[p for p in range(1, min(width, len(row))) if row[p]] for row in headings]
    widest = max(map(len, filled), default=0)
    for row, places in zip(headings, filled, strict=True):
        for place in used if places else []:
            if owner := _heading_over(place, places, used, row, spans=len(places) < widest):
                dated = any(periods_in(other[place]) for other in headings if other[place:])
                if owner != place and dated and _COMPARISON.search(row[owner]):
                    continue
                columns[place].append(re.sub(r"\b2 0 (\d) (\d)\b", r"20\1\2", row[owner]))
    return [" ".join(parts) for parts in columns]


def _heading_over(place: int, places: list[int], used: list[int], row: Row, *, spans: bool) -> int:
    """Which of a heading row's filled cells stands over a column, or 0."""
    if (
        len(places) == 1
        and not label_terms(row[places[0]])
        and not read_units(row[places[0]]).percent
    ):
        return places[0]  # "Years ended June 30," wherever it was centred
    if not spans and set(places) <= set(used):
        return place if place in places else 0
    size, remainder = divmod(len(used), len(places))
    if size and not remainder:
        groups = [used[start : start + size] for start in range(0, len(used), size)]
        if all(group[0] - 1 <= p <= group[-1] for p, group in zip(places, groups, strict=True)):
            centred = len(places) > 1 or places[0] != used[-1]
            if centred:
                return places[used.index(place) // size]
    return max((p for p in places if p <= place), default=0)


def _table_units(texts: list[str], columns: list[str], cells: set[str], last: Units) -> Units:
    stated = [read_units(text) for text in texts]
    scales = {read_units(column).scale for column in columns if not label_terms(column)} - {0}
    chosen = next((units for units in stated if units.scale), last)
    # A unit centred over the columns is in one of them, and holds for all.
    scale = chosen.scale or (scales.pop() if len(scales) == 1 else 0)
    only = next(iter(cells)) if len(cells) == 1 else ""
    currency = chosen.currency or stated[0].currency or only
    return replace(chosen, scale=scale, currency=currency, percent=any(u.percent for u in stated))


def _column_periods(column: str, corner: str) -> tuple[When, ...]:
    """A column's periods. Its headings may each give a piece of one, and so may the corner."""
    periods = periods_in(column)
    dated = [when for when in periods if when.year]
    pieces = [when for when in (*periods, *periods_in(corner)) if not when.year]
    if len(dated) > 1 and "ended" in column.lower():
        dated = dated[-1:]
    for piece in pieces:
        dated = [when.completed_by(replace(piece, earlier=False)) for when in dated]
    return tuple(dated) or periods


def _periods(
    column: tuple[When, ...], row: tuple[When, ...], section: tuple[When, ...]
) -> tuple[When, ...]:
    given = [periods for periods in (column, row, section) if periods]
    dated = next((periods for periods in given if any(when.year for when in periods)), None)
    if dated is None:
        return given[0] if given else ()
    piece = next((periods[0] for periods in given if not periods[0].year), When())
    return tuple(when.completed_by(piece) for when in dated)
