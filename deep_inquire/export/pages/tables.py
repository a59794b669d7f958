"""Fits a table to the page: at a smaller size, on a turned page, or else in several parts."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from deep_inquire.blocks.building import lines_of, text_of
from deep_inquire.blocks.layout import is_numeric
from deep_inquire.export.pages.notes import Notes, TableNotes
from deep_inquire.export.pages.text import Raised, Text, printed
from deep_inquire.export.scripts import runs_backward
from deep_inquire.types.blocks import ReportBlock, Span

UPRIGHT, TURNED = 481.0, 728.0  # points between the margins of A4
PADDING = 4.0  # points, on each side of a cell
# Widths are in ems from here on.
_LONGEST_WORD = 13.0
_NARROWEST_PROSE = 10.0
_WIDEST_MARKERS = 3.0
_BOLD, _RAISED = 1.07, 0.64
_SETTINGS = (
    *((UPRIGHT, size) for size in (8.5, 8.0, 7.5)),
    *((TURNED, size) for size in (8.5, 8.0, 7.5, 7.0)),
)
_SIZE_IN_PARTS, _SIZE_IN_APPENDIX = 8.0, 7.5
_TALLEST_ROW, _TALLEST_WHOLE = 20, 18  # lines that are kept on one page
_BETWEEN_FIGURES = re.compile(r"(?<=;) | (?=[(\[])")


@dataclass(frozen=True)
class Cell:
    text: Text
    indent: float = 0.0  # points from the right, so that digits line up whatever marker follows


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    lines: int

    @property
    def may_break(self) -> bool:
        return self.lines > _TALLEST_ROW


@dataclass(frozen=True, kw_only=True)
class Grid:
    title: Text
    header: Row
    rows: tuple[Row, ...]
    sources: Text
    widths: tuple[float, ...]  # points
    numeric: tuple[bool, ...]
    size: float
    turned: bool
    backward: bool

    @property
    def may_break(self) -> bool:
        return sum(row.lines for row in (self.header, *self.rows)) > _TALLEST_WHOLE


@dataclass(frozen=True)
class _Column:
    place: int
    numeric: bool
    least: float  # in which it is easy to read
    most: float  # in which no cell takes a second line


def grids(table: ReportBlock, notes: Notes) -> Iterator[Grid]:
    if not table.header:
        return
    cited = TableNotes(notes)
    rows = [[cited.cell(cell) for cell in row] for row in (table.header, *table.rows)]
    columns = [
        _measured(place, cells, numeric=is_numeric(table, place))
        for place, cells in enumerate(zip(*rows, strict=True))
    ]
    largest = _SIZE_IN_APPENDIX if table.part == "appendix" else math.inf
    fitting = (s for s in _SETTINGS if s[1] <= largest and _need(columns, s[1]) <= s[0])
    page, size = next(fitting, (UPRIGHT, _SIZE_IN_PARTS))
    backward = runs_backward(" ".join(map(text_of, lines_of(table))), usually=notes.backward)
    for part in _parts(columns, page, size):
        cited = TableNotes(notes)  # each part has its own line of sources
        rows = [[cited.cell(row[c.place]) for c in part] for row in (table.header, *table.rows)]
        widths = _widths(part, page, size, fill=backward or notes.backward)
        header, *body = _rows(rows, part, widths, size)
        yield Grid(
            title=cited.caption(table.line),
            header=header,
            rows=tuple(body),
            sources=cited.under(table.line),
            widths=widths,
            numeric=tuple(column.numeric for column in part),
            size=size,
            turned=page == TURNED,
            backward=backward,
        )


def _measured(place: int, cells: Sequence[Text], *, numeric: bool) -> _Column:
    top, *body = cells
    gutter = max(map(_hanging, body), default=0) if numeric else 0

    def widest(pieces: Sequence[str]) -> float:
        return max(map(ems, pieces), default=0)

    most = max((_length(cell) - _hanging(cell) * numeric for cell in body), default=0) + gutter
    if numeric:
        figures = (
            widest(_BETWEEN_FIGURES.split(_words(cell))) * _weight(cell) + gutter for cell in body
        )
        least = max(figures)
    else:
        longest = min(widest([w for cell in body for w in _words(cell).split()]), _LONGEST_WORD)
        least = min(most, max(longest * _BOLD, _NARROWEST_PROSE, min(most / 8, 20)))
    heading = min(widest(_words(top).split()) * _BOLD + max(_hanging(top), gutter), _LONGEST_WORD)
    least = max(least, heading, 1, min(most, _LONGEST_WORD) if place == 0 else 0)
    return _Column(place, numeric, least, max(least, most, min(_length(top) * _BOLD + gutter, 16)))


def _need(columns: Sequence[_Column], size: float) -> float:
    return sum(column.least * size + 2 * PADDING for column in columns)


def _parts(columns: list[_Column], page: float, size: float) -> list[list[_Column]]:
    """Each has the first column, which names the rows."""
    first, *others = columns

    def filled(most: int) -> list[list[_Column]]:
        parts = [[first]]
        for column in others:
            last = parts[-1]
            if last[1:] and (len(last) > most or _need([*last, column], size) > page):
                parts.append([first])
            parts[-1].append(column)
        return parts

    return filled(math.ceil(len(others) / len(filled(len(others)))))


def _widths(
    columns: Sequence[_Column], page: float, size: float, *, fill: bool
) -> tuple[float, ...]:
    """`fill` the page where word processors disagree on the side that a narrow table keeps to."""
    least = [column.least * size + 2 * PADDING for column in columns]
    wants = [(column.most - column.least) * size for column in columns]
    spare = max(0, page - sum(least))
    if sum(wants) > spare:
        # Those that want little get all of it first, or one long cell would take the whole page.
        given = [0.0] * len(columns)
        for turn, place in enumerate(sorted(range(len(columns)), key=wants.__getitem__)):
            given[place] = min(wants[place], spare / (len(columns) - turn))
            spare -= given[place]
        wants = given
    widths = [a + b for a, b in zip(least, wants, strict=True)]
    # A narrow table is not stretched until the eye loses its rows.
    whole = page if fill or sum(widths) > 0.55 * page else max(0.55 * page, sum(widths) * 1.25)
    return tuple(round(width * whole / sum(widths), 1) for width in widths)


def _rows(
    rows: list[list[Text]], columns: Sequence[_Column], widths: Sequence[float], size: float
) -> Iterator[Row]:
    gutters = [max(map(_hanging, cells[1:]), default=0) for cells in zip(*rows, strict=True)]
    rooms = [(width - 2 * PADDING) / size for width in widths]
    for number, row in enumerate(rows):
        cells, lines = [], 1
        for text, column, gutter, room in zip(row, columns, gutters, rooms, strict=True):
            indent = max(0, gutter - _hanging(text)) if column.numeric else 0
            needs = math.ceil((_length(text) + indent) / room - 0.001)
            is_tight = column.numeric and number > 0 and needs > 1
            cells.append(Cell(_unbroken(text) if is_tight else text, round(indent * size, 1)))
            lines = max(lines, needs)
        yield Row(tuple(cells), lines)


def _unbroken(text: Text) -> Text:
    """A cell of two figures breaks between them, and never inside "412 million"."""

    def tied(span: Span) -> Span:
        return replace(span, text=re.sub(r"(?<!;) (?![(\[]|$)", "\xa0", span.text))

    return replace(text, pieces=tuple(tied(p) if isinstance(p, Span) else p for p in text.pieces))


def _words(text: Text) -> str:
    return "".join(printed(piece) for piece in text.pieces if not isinstance(piece, Raised))


def _weight(text: Text) -> float:
    return _BOLD if any(isinstance(p, Span) and (p.bold or p.warns) for p in text.pieces) else 1


def _length(text: Text) -> float:
    markers = (ems(printed(piece)) * _RAISED for piece in text.pieces if isinstance(piece, Raised))
    return ems(_words(text)) * _weight(text) + sum(markers)


def _hanging(text: Text) -> float:
    """The width of the markers at its end."""
    if not (text.pieces and isinstance(text.pieces[-1], Raised)):
        return 0
    return min(ems(printed(text.pieces[-1])) * _RAISED, _WIDEST_MARKERS)


def ems(text: str) -> float:
    """No less than its width in any of the fonts that the documents ask for."""
    return sum(map(_em, text))


@cache
def _em(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW%@—…":
        return 0.95 if character.isascii() else 1
    if character in " \xa0.,:;'’ijlI|·":
        return 0.28
    if character in "()[]-/!ftr":
        return 0.38
    return 0.72 if character.isupper() else 0.58
