"""A table that was written a column at a time, put back into rows."""

import re
from collections.abc import Sequence

from deep_inquire.processor.extract.pdf.lines import Line, line_of
from deep_inquire.processor.extract.pdf.values import is_value

_LONGEST_LABEL = 90


def in_rows(lines: list[Line]) -> list[Line]:
    """Each column of bare figures joins the lines that stand level with it, to its left."""
    runs = _runs(lines)
    columns = [run for run in runs if runs[1:] and _is_column(run)]
    for column in sorted(columns, key=lambda run: run[-1].left):
        own = set(map(id, column))
        others = [line for line in lines if id(line) not in own]
        places = [_row_of(line, others) for line in column]
        found = [place for place in places if place is not None]
        if len(set(found)) < max(2, 0.6 * len(column)):
            continue
        first, last = min(found), max(found)
        rows, loose = others[first : last + 1], []
        for line, place in zip(column, places, strict=True):
            if place is None:
                loose.append(line)
            else:
                row = rows[place - first]
                rows[place - first] = line_of(row.cells + line.cells, row.y, row.height, row.bold)
        lines = [*others[:first], *sorted(rows + loose, key=lambda r: r.y), *others[last + 1 :]]
    return lines


def _runs(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that follow one another down the page, in one column of it."""
    runs: list[list[Line]] = []
    for line in lines:
        above = runs[-1][-1] if runs else None
        if not above or line.y <= above.y or line.right < above.left or line.left > above.right:
            runs.append([])
        elif len(line.text) > 40 > len(above.text) and is_value(above.cells[0].text):
            runs.append([])  # prose under the last column
        runs[-1].append(line)
    return runs


def _is_column(run: Sequence[Line]) -> bool:
    if len(run) < 2 or sum(is_value(line.cells[0].text) for line in run) < 2:
        return False
    figures = sum(all(is_value(cell.text) for cell in line.cells) for line in run)
    return figures >= max(2, 0.5 * len(run))


def _row_of(line: Line, others: Sequence[Line]) -> int | None:
    level = [
        (other.right, place)
        for place, other in enumerate(others)
        if abs(other.y - line.y) < 0.25 * line.height and other.right < line.left
    ]
    if not level:
        return None
    place = max(level)[1]
    label = others[place].cells[0].text
    # A chart's scale may stand beside prose, or beside another scale.
    return place if len(label) < _LONGEST_LABEL and re.search(r"[^\W\d]|^\d{4}$", label) else None
