"""A table's rows of figures, each with the headings and group labels that stand over it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from deep_inquire.facts.periods.naming import periods_in, without_periods
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.facts.tables.units import Units, read_units, without_units
from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.numerals import RAISED
from deep_inquire.types.documents import Row, Table
from deep_inquire.types.facts import When

LONGEST_TITLE = 100  # a longer line of a caption is a sentence
TOTAL = re.compile(r"(?i)\W*(?:sub-?)?totals?\b")
_COMPARISON = re.compile(r"(?i)change|variance|increase|decrease|growth|\bvs\b|versus|[∆Δ]")
_IN_WORD = re.compile(r"[\w%&]")
_NOTE_MARK = re.compile(rf"(?i){RAISED}+|\((?:\w|\d\d|(?:see )?notes? \d[^()]*)\)|\*+$|[†‡]")


@dataclass(frozen=True)
class Column:
    heading: str = ""
    name: str = ""  # the heading without its periods and units
    periods: tuple[When, ...] = ()
    units: Units = Units()
    compares: bool = False  # it holds changes, not levels


@dataclass(frozen=True)
class BodyRow:
    number: int  # among the table's rows
    cells: Row
    groups: tuple[str, ...]  # the labels above it that have no figures, outermost first
    dated: str  # the last of those that named a period
    columns: Sequence[Column]
    corner: str  # the headings over the row labels


@while_busy(20_000)
def unmarked(label: str) -> str:
    return " ".join(_NOTE_MARK.sub(" ", label).split())


@while_busy(20_000)
def bare(text: str) -> str:
    """A heading or a label without its note marks, periods and units."""
    text = re.sub(r"(?i)\([^()]*\b(?:except|unaudited)\b[^()]*\)", " ", unmarked(text))
    words = [
        w
        for w in without_units(without_periods(text) if periods_in(text) else text).split()
        if _IN_WORD.search(w)
    ]
    while words and _ends_in_nothing(words):
        words.pop()
    return " ".join(dropwhile(lambda word: not terms_of(word), words)).strip(" ,:;")


def _ends_in_nothing(words: Sequence[str]) -> bool:
    """The last word of "United States" says nothing alone, and must stay."""
    last, before = words[-1], " ".join(words[-2:-1])
    return not terms_of(last) and terms_of(f"{before} {last}") == terms_of(before)


def compares(heading: str) -> bool:
    """Whether a column holds changes, not levels."""
    return bool(_COMPARISON.search(heading))


def label_terms(text: str) -> Terms:
    return terms_of(bare(text))


def body_rows(table: Table) -> Iterator[BodyRow]:
    headings = [table.header] if any(table.header) else []
    columns: list[Column] = []
    groups: list[str] = []
    run = 0  # of group labels, one under the other
    dated = corner = ""
    for number, row in enumerate(table.rows):
        if _has_figures(row, under_heading=bool(headings or columns)):
            if headings or not columns:
                corner = " | ".join(
                    dict.fromkeys(filter(None, (corner, *(h[0] for h in headings))))
                )
                columns = _columns(headings, table.rows[number:], columns)
                headings = []
            yield BodyRow(number, row, tuple(groups), dated, columns, corner)
            if groups and (TOTAL.match(row[0]) or not row[0]):
                groups.pop()
            run = 0
        elif any(row[1:]) and (not columns or headings or _heads_anew(row)):
            headings.append(row)
            if columns:
                groups, dated = [], ""
        elif not any(row[1:]) or read_units(" ".join(row)).scale:
            label = " ".join(dict.fromkeys(filter(None, row)))
            if not columns:
                headings.append((label, *[""] * (len(row) - 1)))
            if any(when.year or when.months for when in periods_in(label)):
                pieces = not any(when.year for when in periods_in(dated))
                dated = f"{dated} {label}" if run and pieces else label
            run += 1
            # Two labels in a row open a new outer group; one replaces the inner group.
            groups = [*groups[len(groups) - run + 1 :], label] if run > 1 else [*groups[:-1], label]


def _heads_anew(row: Row) -> bool:
    """Whether a row of words among the figures starts new column headings."""
    return bool(periods_in(" ".join(row[1:]))) or (not row[0] and sum(map(bool, row)) > 1)


def _has_figures(row: Row, *, under_heading: bool) -> bool:
    if any(map(cell_quantity, row[1:])):
        return under_heading or bool(row[0])
    worded = (cell for cell in row[1:] if re.match(r"\W{0,3}\d", cell) and not periods_in(cell))
    return under_heading and bool(row[0]) and any(map(find_quantities, worded))


def _columns(headings: list[Row], body: Sequence[Row], earlier: list[Column]) -> list[Column]:
    """Each column's headings, top down. An upper heading may span several columns."""
    width = len(body[0])
    used = [p for p in range(1, width) if any(row[p] for row in body[:200])]
    parts: list[list[str]] = [[] for _ in range(width)]
    filled = [[p for p in range(1, width) if row[p]] for row in headings]
    for level, (row, places) in enumerate(zip(headings, filled, strict=True)):
        spans = len(places) < max(map(len, filled[level:]))
        for place in used if places else []:
            if owner := _heading_over(place, places, used, row, spans=spans):
                dated = any(periods_in(other[place]) for other in headings)
                if owner == place or not (
                    dated and re.search(rf"(?i)%|{_COMPARISON.pattern[4:]}", row[owner])
                ):
                    parts[place].append(row[owner])
    corner = " ".join(heading[0] for heading in headings)
    columns = [_column(" ".join(texts), corner) for texts in parts]
    return list(map(_carried_on, columns, earlier)) if earlier else columns


def _heading_over(place: int, places: list[int], used: list[int], row: Row, *, spans: bool) -> int:
    """Which of a heading row's filled cells stands over a column, or 0."""
    alone = row[places[0]] if len(places) == 1 else ""
    is_dated = any(when.year for when in periods_in(alone))
    if alone and not (bare(alone) or read_units(alone).percent or (is_dated and not spans)):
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


@while_busy(4096)
def _column(heading: str, corner: str) -> Column:
    """Its headings may each give a piece of its period, and so may the corner."""
    periods = periods_in(heading)
    dated = [when for when in periods if when.year]
    pieces = [when for when in (*periods, *periods_in(corner)) if not when.year]
    if len({(when.months, when.month) for when in periods_in(corner) if not when.year}) > 1:
        pieces = [when for when in periods if not when.year]
    for piece in pieces:
        dated = [when.completed_by(replace(piece, earlier=False)) for when in dated]
    if (
        len({when.year for when in dated}) == 1
        and len(dated) == 2
        and not _COMPARISON.search(heading)
    ):
        dated = [max(dated, key=lambda w: w.month).completed_by(min(dated, key=lambda w: w.month))]
    name = bare(heading)
    return Column(heading, name, tuple(dated) or periods, read_units(heading), compares(heading))


def _carried_on(column: Column, earlier: Column) -> Column:
    """Headings part of the way down may repeat only the periods, or only the names."""
    if not column.heading:
        return replace(earlier, periods=())
    if not column.name and earlier.name:
        heading = f"{column.heading} {earlier.name}"
        units = column.units if column.units != Units() else earlier.units
        return replace(earlier, heading=heading, periods=column.periods, units=units)
    return column
