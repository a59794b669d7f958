"""Tables of figures, recovered from where their cells stand on the page."""

import re
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from deep_inquire.processor.extract.document import UNIT
from deep_inquire.processor.extract.pdf.headings import (
    PERIOD,
    Column,
    column_headings,
    nearest_column,
)
from deep_inquire.processor.extract.pdf.lines import Line
from deep_inquire.processor.extract.pdf.values import is_value
from deep_inquire.types.documents import Row, Table

_STRAY = re.compile(r"[$%)]*|(?:\(?\d\)?,? ?){1,3}(?<!\d\d)")
_NOTE_NUMBER = re.compile(r"\(\d\)")
_LEADERS = re.compile(r"(?: ?\.){3,}")
_UNFINISHED = re.compile(
    r"(?:[,;&/-]|\b(?:and|or|of|to|in|for|from|by|the|on|at|with|before))$", re.I
)
_TITLE = re.compile(r"statements? of|balance sheets?$|subsidiaries", re.IGNORECASE)
_MOST_LABEL_LINES = 5  # between two rows of figures
_MOST_HEADING_LINES = 40  # each cell of a tall heading can be several lines


class Found(NamedTuple):
    """A table, with the range of lines that it replaces."""

    start: int
    end: int
    table: Table
    columns: Sequence[Column]


def find_tables(lines: Sequence[Line]) -> Iterator[Found]:
    floor = 0
    unit: tuple[str, ...] = ()
    for first, end in _bodies(lines):
        columns = _columns(lines[first:end])
        start = _heading_start(lines, floor, first, columns)
        has_heading = any(_over_columns(line, columns) for line in lines[start:first])
        if not columns or (end - first < 2 and not has_heading):
            continue
        below = max(
            (i + 1 for i in range(start, first) if _over_columns(lines[i], columns)), default=first
        )
        if not has_heading:
            start = below = _labels_start(lines, floor, first, columns)
        header, spanning = column_headings(lines[start:below], columns)
        rows = _rows(lines[below:end], columns)
        if len(real := _real_columns(columns, header, rows)) < len(columns):
            columns = [columns[i] for i in real]
            header, spanning = column_headings(lines[start:below], columns)
            rows = tuple((row[0], *(row[1 + i] for i in real)) for row in rows)
        caption = (*_units_above(lines[floor:start]), *spanning)
        stated = (*caption, *header, *(row[0] for row in rows[:2]))
        if units := tuple(text for text in stated if UNIT.search(text)):
            unit = units[:1]
        elif start == floor:  # a further part of the table above
            caption = (*unit, *caption)
        else:
            unit = ()
        yield Found(start, end, Table(header, rows, caption), columns)
        floor = end


def _has_figures(line: Line) -> bool:
    if len(line.cells) < 2:
        return False
    for cell in reversed(line.cells[1:]):
        if is_value(cell.text) and not _NOTE_NUMBER.fullmatch(cell.text):
            return True
    return sum(is_value(cell.text) for cell in line.cells[1:]) > 1


def _bodies(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Runs of rows with figures, and the labels between them."""
    first: int | None = None
    last = 0
    edge = 0.0
    for index, line in enumerate(lines):
        if _has_figures(line):
            if first is not None and line.y < lines[index - 1].y - 3 * line.height:
                yield first, last + 1  # the text has moved to another column of the page
                first = None
            left = next(cell.left for cell in line.cells[1:] if is_value(cell.text))
            first, edge = (index, left) if first is None else (first, min(edge, left))
            last = index
        elif first is not None:
            is_alone = len(line.cells) == 1 and is_value(line.cells[0].text) and line.right > edge
            if is_alone or (index == last + 1 and _is_lone_negative(line, lines[last], edge)):
                last = index
            elif index - last > _MOST_LABEL_LINES or not _is_label(lines, index, edge):
                yield first, last + 1
                first = None
    if first is not None:
        yield first, last + 1


def _is_lone_negative(line: Line, above: Line, edge: float) -> bool:
    """A row whose only figure is "(6)" passes for a note's number, but it keeps to a column."""
    if len(line.cells) != 2 or not 0 < line.y - above.y < 2 * line.height:
        return False
    label, figure = line.cells
    is_under = any(
        cell.left < figure.right and figure.left < cell.right for cell in above.cells[1:]
    )
    return label.right < edge and is_under and bool(_NOTE_NUMBER.fullmatch(figure.text))


def _is_label(lines: Sequence[Line], index: int, edge: float) -> bool:
    line = lines[index]
    return line.right < edge and abs(line.y - lines[index - 1].y) < 4 * line.height


def _columns(body: Sequence[Line]) -> list[Column]:
    """The stretches of the page's width that hold values. The fullest rows mark them out."""
    rows = sorted(filter(_has_figures, body), key=lambda line: -len(line.cells))
    labels_end = min(line.cells[0].right for line in rows)
    margin = min(line.left for line in body)
    labels = [line.cells[0].right for line in rows if not is_value(line.cells[0].text)]
    margin = max(margin + 1, median(labels) if labels else margin)  # a label may be a number
    columns: list[Column] = []
    for line in rows:
        has_label = not is_value(line.cells[0].text) or line.left <= margin
        for cell in line.cells[1:] if has_label else line.cells:
            touched = [c for c in columns if c.left < cell.right and cell.left < c.right]
            is_text = not is_value(cell.text)
            if len(touched) == 1 and not is_text:
                shift = abs(touched[0].right - cell.right) - abs(touched[0].left - cell.left)
                touched[0].is_flush_left = shift > 0 if abs(shift) > 2 else touched[0].is_flush_left
                touched[0].left = min(touched[0].left, cell.left)
                touched[0].right = max(touched[0].right, cell.right)
            elif not touched and not (is_text and (line is not rows[0] or cell.left < labels_end)):
                columns.append(Column(cell.left, cell.right, is_text))
    return sorted(columns, key=lambda column: column.left)


def _real_columns(columns: Sequence[Column], header: Row, rows: Sequence[Row]) -> list[int]:
    """Leaves out columns with no heading and nothing but signs or footnote marks."""
    everything = list(range(len(columns)))
    real = [
        index
        for index in everything
        if header[1 + index] or not all(_STRAY.fullmatch(row[1 + index]) for row in rows)
    ]
    return real if real and any(header[1:]) else everything


def _over_columns(line: Line, columns: Sequence[Column]) -> bool:
    return bool(columns) and line.right > columns[0].left


def _heading_start(lines: Sequence[Line], floor: int, first: int, columns: Sequence[Column]) -> int:
    """Walks up from the first figures: past labels, then through the column headings."""
    start = first
    top = lines[first].y
    labels = 0
    left = min(line.left for line in lines[max(first - 1, floor) : first + 1])
    for index in range(first - 1, max(floor, first - _MOST_HEADING_LINES) - 1, -1):
        line = lines[index]
        if top - line.y > 3.5 * line.height or line.y > lines[first].y:
            break
        if _over_columns(line, columns):
            reach = min((columns[0].left - left) / 2, 8 * line.height)
            is_wide = line.left < columns[0].left - reach
            if len(line.cells) == 1 and (is_wide or _is_title(line, lines, left, columns)):
                break
            if _TITLE.search(line.cells[0].text) and line.cells[0].right < columns[0].left:
                break  # the title, level with the company's name
            start = index
        elif (start < first and line.y < top - 0.5 * line.height) or (
            labels := labels + 1
        ) > _MOST_LABEL_LINES:
            break
        elif start < first:
            start = index
        top = min(top, line.y)
    return start


def _is_title(line: Line, lines: Sequence[Line], left: float, columns: Sequence[Column]) -> bool:
    """It is named as one, or is centred on the labels and the columns together."""
    is_central = abs(line.left + line.right - left - columns[-1].right) < 3 * line.height
    is_wide = sum(line.left < c.right and c.left < line.right for c in columns) > 1
    is_heading = PERIOD.search(line.text) or UNIT.search(line.text)
    if is_central and is_wide and not is_heading:
        return sum(abs(other.y - line.y) < 0.5 * line.height for other in lines) == 1
    return bool(_TITLE.search(line.text))


def _labels_start(lines: Sequence[Line], floor: int, first: int, columns: Sequence[Column]) -> int:
    """A table with no headings that opens a page starts with the labels above its figures."""
    labels = lines[:first]
    if floor or len(labels) > _MOST_LABEL_LINES:
        return first
    return 0 if all(is_row_label(line, columns) for line in labels) else first


def is_row_label(line: Line, columns: Sequence[Column]) -> bool:
    is_caption = _TITLE.search(line.text) or UNIT.search(line.text) or line.text.endswith(".")
    return line.right < columns[0].left and not is_caption


def _rows(body: Sequence[Line], columns: Sequence[Column]) -> tuple[Row, ...]:
    rows: list[list[str]] = []
    for above, line, below in zip([body[0], *body], body, [*body[1:], None], strict=False):
        row = [""] * (len(columns) + 1)
        for cell in line.cells:
            is_label = cell.right <= columns[0].left or (
                cell is line.cells[0]
                and not is_value(cell.text)
                and cell.left < columns[0].left - 1
                and cell.right != columns[0].right
            )
            place = 0 if is_label else 1 + nearest_column(cell, columns)
            row[place] = f"{row[place]} {cell.text}".strip()
        row[0] = (_LEADERS.sub("", row[0]) if row[0].count(".") > 2 else row[0]).replace("‐", "-")
        if rows and not any(rows[-1][1:]):
            if _wraps(rows[-1][0], row[0]) or _is_full(above, line, columns):
                row[0] = f"{rows.pop()[0]} {row[0]}".strip()
        elif rows and not any(row[1:]) and _ends_label(rows[-1][0], line, below):
            row = rows.pop()
            row[0] = f"{row[0]} {line.text}".strip()
        rows.append(row)
    return tuple(map(tuple, rows))


def _wraps(above: str, label: str) -> bool:
    is_unfinished = _UNFINISHED.search(above[-8:]) or above.count("(") > above.count(")")
    return not above.endswith(":") and bool(is_unfinished or not label or label[0].islower())


def _is_full(above: Line, line: Line, columns: Sequence[Column]) -> bool:
    """Whether the label above had no room left for the first word of this one."""
    if above.text.endswith(":") or above.bold != line.bold or UNIT.search(above.text):
        return False
    word = 0.45 * line.height * len(line.text.partition(" ")[0])
    return above.right + word > columns[0].left - 2 * line.height and len(above.text) > 30


def _ends_label(label: str, line: Line, below: Line | None) -> bool:
    """Where figures are level with a label's first line or its middle, the rest comes after."""
    if line.text.endswith(":") or (
        below and (below.text[0].islower() or is_value(below.cells[0].text))
    ):
        return False
    return bool(label) and _wraps(label, line.text) and not _UNFINISHED.search(line.text[-8:])


def _units_above(lines: Sequence[Line]) -> list[str]:
    """A unit stated a few lines up, under the title. One in the last line is the caption's."""
    return [line.text for line in lines[-4:] if len(line.text) < 120 and UNIT.search(line.text)][
        -1:
    ]
