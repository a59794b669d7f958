"""Which of the words above a table belong to which column."""

import re
from collections.abc import Sequence
from itertools import pairwise

from deep_inquire.processor.extract.document import UNIT, Row
from deep_inquire.processor.extract.pdf.lines import Cell, Line

_PERIOD = re.compile(r"\b(?:ended|ending|as of|year|quarter|months|weeks)\b|^\w+ \d\d?,$", re.I)


def column_headings(lines: Sequence[Line], columns: Sequence[Cell]) -> tuple[Row, list[str]]:
    """A heading for the labels and for each column, and the lines that head the whole table."""
    corner: list[str] = []
    headings = [""] * len(columns)
    spanning: list[str] = []
    for level in _levels(lines):
        cells = [cell for cell in level if not _is_in_corner(cell, columns, level)]
        corner[:0] = [cell.text for cell in level if cell not in cells]
        is_distinct = all(headings) and len(set(headings)) == len(headings) > 1
        if len(cells) == 1 and (
            UNIT.search(cells[0].text) or (is_distinct and _spans(cells[0], columns, headings))
        ):
            spanning.insert(0, cells[0].text)
        elif cells:
            texts = _spread(cells, columns, headings)
            headings = [
                f"{text} {below}".strip() for text, below in zip(texts, headings, strict=True)
            ]
    return tuple(text.replace("‐ ", "-") for text in (" ".join(corner), *headings)), spanning


def nearest_column(cell: Cell, columns: Sequence[Cell]) -> int:
    return max(range(len(columns)), key=lambda index: _overlap(cell, columns[index]))


def _overlap(cell: Cell, column: Cell) -> float:
    """Negative for the distance between them."""
    return min(cell.right, column.right) - max(cell.left, column.left)


def _is_in_corner(cell: Cell, columns: Sequence[Cell], level: Sequence[Cell]) -> bool:
    width = max(columns[0].right - columns[0].left, 30)
    reach = 0 if len(level) > len(columns) and cell is level[0] else width
    return cell.right < columns[0].left - reach or cell.middle < columns[0].left - 3 * width


def _levels(lines: Sequence[Line]) -> list[list[Cell]]:
    """The cells at each height, lowest first, in whatever order they were written."""
    levels: list[list[Cell]] = []
    y = float("inf")
    for line in sorted(lines, key=lambda line: -line.y):
        if y - line.y > 0.5 * line.height:
            levels.append([])
            y = line.y
        levels[-1] += line.cells
    return [sorted(level, key=lambda cell: cell.left) for level in levels]


def _spans(cell: Cell, columns: Sequence[Cell], below: Sequence[str]) -> bool:
    """Whether a cell stands over the middle of all the columns, and is not just one's own."""
    left, right = columns[0].left, columns[-1].right
    is_central = abs(cell.middle - (left + right) / 2) < (right - left) / 6
    own = sum(_overlap(cell, column) > 0 for column in columns) == 1
    is_period = bool(_PERIOD.search(cell.text))
    return (is_central and (not own or is_period)) or (is_period and all(map(str.isdigit, below)))


def _heads_group(cell: Cell, group: Sequence[Cell]) -> bool:
    left, right = group[0].left, group[-1].right
    is_central = abs(cell.middle - (left + right) / 2) < (right - left) / 4
    return is_central or cell.left < group[0].right or bool(_PERIOD.search(cell.text))


def _spread(cells: Sequence[Cell], columns: Sequence[Cell], below: Sequence[str]) -> list[str]:
    if len(cells) == len(columns):
        return [cell.text for cell in cells]
    # Headings that repeat, as in 2024 2023 2024 2023, show the groups that the cells stand over.
    starts = [index for index, heading in enumerate(below) if heading and heading == below[0]]
    groups = [columns[start:end] for start, end in pairwise([*starts, len(columns)])]
    if len(groups) == len(cells) > 1 and all(map(_heads_group, cells, groups)):
        return [cell.text for cell, group in zip(cells, groups, strict=True) for _ in group]
    texts = [""] * len(columns)
    for cell in cells:
        covered = [i for i, column in enumerate(columns) if _overlap(cell, column) > 0]
        for index in covered or [nearest_column(cell, columns)]:
            texts[index] = f"{texts[index]} {cell.text}".strip()
    for index, column in enumerate(columns):
        if not texts[index] and below[index] and below.count(below[index]) > 1:
            nearest = min(cells, key=lambda cell: abs(cell.middle - column.middle))
            if _PERIOD.search(nearest.text) or re.search(r"\d{4}", below[index]):
                texts[index] = nearest.text
    return texts
