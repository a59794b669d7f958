"""A grid of cells, as people lay it out, to a table with one heading row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from deep_inquire.processor.extract import limits
from deep_inquire.text.numerals import RAISED
from deep_inquire.types.documents import Block, Paragraph, Row, Table, Tag

_FIGURE = re.compile(
    r"[-+−–~(]*(?:[A-Z]{0,2}[$€£¥]|[A-Z]{3} )? ?[-−(]? ?\.?\d[\d.,]*(?:[ \u00a0\u202f]\d{3})*"
    rf" ?(?:%|x|bps|pts?)? ?\)? ?%? ?{RAISED}*"
)
_YEAR = re.compile(r"(?:[A-Z]{3} )?(?:19|20)\d\d")  # "EPS 2026" is no amount in a currency


class TaggedText(str):
    """A cell's text, which keeps its filer's tags while the grid around it is rearranged."""

    tags: tuple[Tag, ...] = ()


def tagged(text: str, tags: Iterable[Tag]) -> str:
    if not (held := tuple(tags)):
        return text
    cell = TaggedText(text)
    cell.tags = held
    return cell


def tags_of(*texts: str) -> list[Tag]:
    return [tag for text in texts if isinstance(text, TaggedText) for tag in text.tags]


def _joined(left: str, right: str) -> str:
    return tagged(left + right, tags_of(left, right))


class SpanningCell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def is_figure(cell: str) -> bool:
    """Whether a cell holds a number other than a year, which is more likely to be a heading."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def sheet_blocks(grid: Iterable[Sequence[str]]) -> list[Block]:
    """The tables of a sheet. A new one starts where a gap is followed by new headings."""
    parts: list[list[Sequence[str]]] = [[]]
    after_gap = has_figures = False
    for row in grid:
        if not any(row):
            after_gap = True
            continue
        figures = any(map(is_figure, row))
        if after_gap and has_figures and not figures and sum(map(bool, row)) > 1:
            title = [parts[-1].pop()] if _is_title(parts[-1][-1]) else []
            parts.append(title)
            has_figures = False
        parts[-1].append(row)
        has_figures |= figures
        after_gap &= _is_title(row)
    return [block for part in parts for block in grid_blocks(part)]


def spanned_blocks(
    rows: Sequence[Sequence[SpanningCell]],
    caption: Sequence[str] = (),
    header_rows: int | None = None,
) -> list[Block]:
    """A table with merged cells. A heading is repeated over all the columns that it spans.

    Filings put `$`, `)` and `%` in columns of their own; these go back to their figures.
    """
    limits.check_cells(sum(cell.columns * cell.rows for row in rows for cell in row))
    places: list[dict[int, SpanningCell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in _with_signs_attached(row):
            while column in places[number]:
                column += 1
            for covered in places[number : number + cell.rows]:
                covered.update(dict.fromkeys(range(column, column + cell.columns), cell))
            column += cell.columns
    # The fewest columns that pass through every cell with text; the rest are spacers.
    extents = {extent for place in places for extent in _extents(place)}
    columns: list[int] = []
    for first, last in sorted(extents, key=lambda extent: extent[::-1]):
        if not columns or columns[-1] < first:
            columns.append(last)
    limits.check_cells(len(columns) * len(rows))
    grid = [_texts([place.get(column) for column in columns]) for place in places]
    for cells in grid:
        if cells and cells[0] and _is_title(cells):
            cells[1:] = [""] * (len(cells) - 1)
    return grid_blocks(grid, caption, header_rows)


def _texts(cells: Sequence[SpanningCell | None]) -> list[str]:
    """A figure stands once, in its last column, and a row's label once, in its first."""
    texts = [cell.text if cell else "" for cell in cells]
    has_figures = any(map(is_figure, texts))
    for index, (cell, following) in enumerate(pairwise(cells)):
        if cell and cell is following and has_figures:
            texts[index if is_figure(cell.text) else index + 1] = ""
    return texts


def _with_signs_attached(row: Sequence[SpanningCell]) -> list[SpanningCell]:
    cells = list(row)
    for index in range(len(cells) - 1):
        left, right = cells[index : index + 2]
        if left.text in ("$", "€", "£", "¥") and (is_figure(right.text) or right.text == "—"):
            cells[index : index + 2] = (
                left._replace(text=""),
                right._replace(text=_joined(left.text, right.text)),
            )
        elif right.text in (")", "%", ")%", "%)") and is_figure(left.text):
            cells[index : index + 2] = (
                left._replace(text=_joined(left.text, right.text)),
                right._replace(text=""),
            )
    return cells


def _extents(place: dict[int, SpanningCell]) -> Iterator[tuple[int, int]]:
    column, end = 0, max(place, default=-1)
    while column <= end:
        cell = place.get(column, SpanningCell(""))
        if cell.text:
            yield column, column + cell.columns - 1
        column += cell.columns


def grid_blocks(
    grid: Iterable[Sequence[str]], caption: Sequence[str] = (), header_rows: int | None = None
) -> list[Block]:
    """One table, or paragraphs if there is a single row or column.

    Titles above the headings join the caption. Unless `header_rows` says how many rows of headings
    there are, it is one, and any more that are needed to tell the columns apart.
    """
    rows = _without_blanks(grid)
    if len(rows) < 2 or len(rows[0]) < 2:
        lines = (*caption, *(" ".join(filter(None, row)) for row in rows))
        return [Paragraph(line) for line in lines] if rows else []
    titles = _count_titles(rows)
    caption = [*caption, *(" ".join(dict.fromkeys(filter(None, row))) for row in rows[:titles])]
    rows = _without_blanks(rows[titles:])
    depth = _count_header_rows(rows) if header_rows is None else max(header_rows - titles, 1)
    depth = min(depth, len(rows) - 1)
    header = tuple(
        " ".join(dict.fromkeys(filter(None, (row[column] for row in rows[:depth]))))
        for column in range(len(rows[0]))
    )
    tags = tuple(
        replace(tag, row=row, column=column)
        for row, cells in enumerate(rows[depth:])
        for column, cell in enumerate(cells)
        if isinstance(cell, TaggedText)
        for tag in cell.tags
    )
    body = tuple(tuple(map(str, row)) for row in rows[depth:]) if tags else tuple(rows[depth:])
    return [Table(header, body, tuple(caption), tags=tags)]


def _is_title(row: Sequence[str]) -> bool:
    return len(set(row) - {""}) == 1 and not any(map(is_figure, row))


def _without_blanks(grid: Iterable[Sequence[str]]) -> list[Row]:
    rows = [row for row in grid if any(row)]
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    return [tuple(row[column] if column < len(row) else "" for column in used) for row in rows]


def _count_titles(rows: Sequence[Row]) -> int:
    usual = Counter(sum(map(bool, row)) for row in rows).most_common(1)[0][0]
    for count, row in enumerate(rows[:-1]):
        is_note = bool(row[0]) and sum(map(bool, row)) == 2 and usual > 3 and not any(row[2:])
        if not (is_note or (_is_title(row) and (row[0] or len(row) > 2))):
            return count
    return 0


def _holds_amounts(row: Row) -> bool:
    """Headings can be numbers too, such as 1, 2, 3, but those have no separators or signs."""
    return len(row) == 2 or not all(cell.isdigit() or not is_figure(cell) for cell in row)


def _count_header_rows(rows: Sequence[Row]) -> int:
    if any(map(is_figure, rows[0][1:])) and rows[0][0] and _holds_amounts(rows[0]):
        return 0  # a list of names and values, or a table carried on from the page before
    depth = 1
    while depth < min(4, len(rows) - 1):
        columns = list(zip(*rows[:depth], strict=True))[1:]
        is_heading = any(rows[depth][1:]) and not any(map(is_figure, rows[depth]))
        is_units = not rows[depth][0] and all(len(cell) < 16 for cell in rows[depth])
        if not is_heading or (len(set(columns)) == len(columns) and not is_units):
            break
        depth += 1
    return depth if any(is_figure(cell) for row in rows[depth:] for cell in row) else 1
