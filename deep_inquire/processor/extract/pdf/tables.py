"""Tables of figures, recovered from where their cells stand on the page."""

import re
from collections.abc import Iterator, Sequence

from deep_inquire.processor.extract.document import UNIT, Row, Table
from deep_inquire.processor.extract.grids import is_figure
from deep_inquire.processor.extract.pdf.headings import column_headings, nearest_column
from deep_inquire.processor.extract.pdf.lines import Cell, Line

_NIL = re.compile(r"[$€£]?[—–-]+ ?%?|N/?[MA]", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r" ?\((?:[a-z]|\d)\)$|\*+$")
_STRAY = re.compile(r"[$%)]*|(?:\(?\d\)?,? ?){1,3}(?<!\d\d)")
_TITLE = re.compile(r"statements? of|balance sheets?$|subsidiaries", re.IGNORECASE)
_MOST_LABEL_LINES = 5  # between two rows of figures
_MOST_HEADING_LINES = 40  # each cell of a tall heading can be several lines


def find_tables(lines: Sequence[Line]) -> Iterator[tuple[int, int, Table]]:
    """Each table, with the range of lines that it replaces."""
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
        start = start if has_heading else first
        header, spanning = column_headings(lines[start:below], columns)
        rows = _rows(lines[below:end], columns)
        if len(real := _real_columns(columns, header, rows)) < len(columns):
            header, spanning = column_headings(lines[start:below], [columns[i] for i in real])
            rows = tuple((row[0], *(row[1 + i] for i in real)) for row in rows)
        caption = (*_units_above(lines[floor:start]), *spanning)
        stated = (*caption, *header, *(row[0] for row in rows[:2]))
        if units := tuple(text for text in stated if UNIT.search(text)):
            unit = units[:1]
        elif start == floor:  # a further part of the table above
            caption = (*unit, *caption)
        else:
            unit = ()
        yield start, end, Table(header, rows, caption)
        floor = end


def _is_value(cell: Cell) -> bool:
    text = cell.text
    return is_figure(text) or is_figure(_FOOTNOTE_MARK.sub("", text)) or bool(_NIL.fullmatch(text))


def _has_figures(line: Line) -> bool:
    if len(line.cells) < 2:
        return False
    values = [cell for cell in line.cells[1:] if _is_value(cell)]
    return any(not re.fullmatch(r"\(\d\)", cell.text) for cell in values) or len(values) > 1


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
            left = next(cell.left for cell in line.cells[1:] if _is_value(cell))
            first, edge = (index, left) if first is None else (first, min(edge, left))
            last = index
        elif first is not None:
            if len(line.cells) == 1 and _is_value(line.cells[0]) and line.right > edge:
                last = index
            elif index - last > _MOST_LABEL_LINES or not _is_label(lines, index, edge):
                yield first, last + 1
                first = None
    if first is not None:
        yield first, last + 1


def _is_label(lines: Sequence[Line], index: int, edge: float) -> bool:
    line = lines[index]
    return line.right < edge and abs(line.y - lines[index - 1].y) < 4 * line.height


def _columns(body: Sequence[Line]) -> list[Cell]:
    """The stretches of the page's width that hold values. The fullest rows mark them out."""
    rows = sorted(filter(_has_figures, body), key=lambda line: -len(line.cells))
    labels_end = min(line.cells[0].right for line in rows)
    columns: list[Cell] = []
    for line in rows:
        has_label = not _is_value(line.cells[0]) or line.left <= min(row.left for row in body) + 1
        for cell in line.cells[1:] if has_label else line.cells:
            touched = [c for c in columns if c.left < cell.right and cell.left < c.right]
            is_text = not _is_value(cell)
            if len(touched) == 1 and not is_text:
                touched[0].left = min(touched[0].left, cell.left)
                touched[0].right = max(touched[0].right, cell.right)
            elif not touched and not (is_text and (line is not rows[0] or cell.left < labels_end)):
                columns.append(Cell("", cell.left, cell.right))
    return sorted(columns, key=lambda column: column.left)


def _real_columns(columns: Sequence[Cell], header: Row, rows: Sequence[Row]) -> list[int]:
    """Leaves out columns with no heading and nothing but signs or footnote marks."""
    everything = list(range(len(columns)))
    real = [
        index
        for index in everything
        if header[1 + index] or not all(_STRAY.fullmatch(row[1 + index]) for row in rows)
    ]
    return real if real and any(header[1:]) else everything


def _over_columns(line: Line, columns: Sequence[Cell]) -> bool:
    return bool(columns) and line.right > columns[0].left


def _heading_start(lines: Sequence[Line], floor: int, first: int, columns: Sequence[Cell]) -> int:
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
            if len(line.cells) == 1 and (is_wide or _TITLE.search(line.text)):
                break
            start = index
        elif (start < first and line.y < top - 0.5 * line.height) or (
            labels := labels + 1
        ) > _MOST_LABEL_LINES:
            break
        elif start < first:
            start = index
        top = min(top, line.y)
    return start


def _rows(body: Sequence[Line], columns: Sequence[Cell]) -> tuple[Row, ...]:
    rows: list[list[str]] = []
    for line in body:
        row = [""] * (len(columns) + 1)
        for cell in line.cells:
            is_label = cell.right <= columns[0].left or (
                cell is line.cells[0] and not _is_value(cell)
            )
            place = 0 if is_label else 1 + nearest_column(cell, columns)
            row[place] = f"{row[place]} {cell.text}".strip()
        row[0] = re.sub(r"(?: ?\.){3,}", "", row[0]).replace("‐", "-")
        if rows and not any(rows[-1][1:]) and _wraps(rows[-1][0], row[0]):
            row[0] = f"{rows.pop()[0]} {row[0]}".strip()
        rows.append(row)
    return tuple(map(tuple, rows))


def _wraps(above: str, label: str) -> bool:
    is_unfinished = re.search(r"(?:[,-]|\b(?:and|of|to|in|for|from|by|the|on))$", above)
    return not above.endswith(":") and bool(is_unfinished or not label or label[0].islower())


def _units_above(lines: Sequence[Line]) -> list[str]:
    """A unit stated a few lines up, under the title. One in the last line is the caption's."""
    return [line.text for line in lines[-4:] if len(line.text) < 120 and UNIT.search(line.text)][
        -1:
    ]
