"""Which of the words above a table belong to which column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from deep_inquire.processor.extract.document import UNIT
from deep_inquire.processor.extract.pdf.lines import Cell, Line
from deep_inquire.types.documents import Row

PERIOD = re.compile(r"\b(?:ended|ending|as of|year|quarter|months|weeks)\b|\b\w+ \d\d?,$", re.I)
_DAY = re.compile(r"\w+\.? \d\d?,")
_DATE = re.compile(r"(?i)\b(?:[a-z]{3,9}\.? \d\d?, |\d\d?/\d\d?/|fiscal )?(?:19|20)\d\d\b")


@dataclass(slots=True)
class Column:
    left: float
    right: float
    is_flush_left: bool = False


@dataclass
class _Span:
    """Columns under one heading, which stay together under those above it."""

    first: int
    end: int
    left: float
    right: float
    is_flush_left: bool


@dataclass
class _Stack:
    """The lines of one heading."""

    whole: Cell
    top: Cell
    y: float  # of its top line
    foot: float
    height: float


def column_headings(lines: Sequence[Line], columns: Sequence[Column]) -> tuple[Row, list[str]]:
    """A heading for the labels and for each column, and the lines that head the whole table."""
    corner: list[str] = []
    headings = [""] * len(columns)
    spanning: list[str] = []
    spans = [_Span(n, n + 1, c.left, c.right, c.is_flush_left) for n, c in enumerate(columns)]
    for level in _levels(lines, columns):
        cells = [cell for cell in level if not _is_in_corner(cell, columns, level)]
        corner[:0] = [cell.text for cell in level if cell not in cells]
        if len(cells) == 1 and _heads_all(cells[0], spans, headings):
            text = cells[0].text
            if spanning and PERIOD.search(spanning[0]) and PERIOD.search(text):
                text = f"{text} {spanning.pop(0)}"
            spanning.insert(0, text)
        elif cells:
            for cell, under in reversed(list(_spread(cells, spans, headings))):
                for index in range(under[0].first, under[-1].end):
                    headings[index] = f"{cell.text} {headings[index]}".strip()
                spans = _joined(spans, under, cell)
    return tuple(text.replace("‐ ", "-") for text in (" ".join(corner), *headings)), spanning


def nearest_column(cell: Cell, columns: Sequence[Column]) -> int:
    for index, column in enumerate(columns):
        if column.left <= cell.left and cell.right <= column.right:
            return index
    return max(range(len(columns)), key=lambda index: _overlap(cell, columns[index]))


def _overlap(cell: Cell, column: Column | _Span) -> float:
    """Negative for the distance between them."""
    return min(cell.right, column.right) - max(cell.left, column.left)


def _is_in_corner(cell: Cell, columns: Sequence[Column], level: Sequence[Cell]) -> bool:
    width = max(columns[0].right - columns[0].left, 30)
    if len(level) > len(columns) and cell is level[0]:
        return cell.right < columns[0].left or cell.middle < columns[0].left - 3 * width
    # A heading is centred in its column, which may be far wider than its figures are.
    pitch = columns[1].right - columns[0].right if columns[1:] else 0
    if cell.left > columns[0].right - pitch and not UNIT.search(cell.text):
        return False
    if cell.right < columns[0].left and cell.middle < columns[0].right - max(pitch, 2 * width):
        return True
    return cell.right < columns[0].left - width or cell.middle < columns[0].left - 3 * width


def _levels(lines: Sequence[Line], columns: Sequence[Column]) -> list[list[Cell]]:
    """The headings that end at each height, lowest first, in whatever order they were written."""
    stacks = [
        _Stack(part, part, line.y, line.y, line.height)
        for line in sorted(lines, key=lambda line: -line.y)
        for cell in line.cells
        for part in _parts(cell, line.height, columns)
    ]
    levels: list[list[Cell]] = []
    y = float("inf")
    for stack in _unwrapped(stacks):
        if y - stack.foot > 0.5 * stack.height:
            levels.append([])
            y = stack.foot
        levels[-1].append(stack.whole)
    return [sorted(level, key=lambda cell: cell.left) for level in levels]


def _unwrapped(stacks: Sequence[_Stack]) -> list[_Stack]:
    """Joins each line to the one heading that stands close under it and lines up with it."""
    whole: list[_Stack] = []
    for upper in stacks:
        cell, height = upper.top, upper.height
        under = [
            lower
            for lower in whole
            if 0.5 * height < lower.y - upper.y < 1.15 * height
            and lower.top.left < cell.right
            and cell.left < lower.top.right
        ]
        if len(under) != 1 or not _lines_up(cell, under[0].top, height):
            whole.append(upper)
            continue
        lower, below = under[0], under[0].whole
        if _DATE.fullmatch(below.text) and not _is_its_day(cell, lower, stacks):
            whole.append(upper)
            continue
        left, right = min(cell.left, below.left), max(cell.right, below.right)
        lower.whole = Cell(f"{cell.text} {below.text}", left, right)
        lower.top, lower.y = cell, upper.y
    return whole


def _is_its_day(upper: Cell, year: _Stack, stacks: Sequence[_Stack]) -> bool:
    """What is centred over the middle one of three years is for them all."""
    beside = [s.whole.text for s in stacks if abs(s.foot - year.foot) < 0.5 * year.height]
    return bool(_DAY.fullmatch(upper.text)) and len(set(beside)) < len(beside)


def _lines_up(upper: Cell, lower: Cell, height: float) -> bool:
    if lower.text.startswith("(") and UNIT.search(lower.text):
        return False
    shifts = (upper.middle - lower.middle, upper.left - lower.left, upper.right - lower.right)
    return min(map(abs, shifts)) < 0.5 * height


def _parts(cell: Cell, height: float, columns: Sequence[Column]) -> Iterator[Cell]:
    """Close headings look like one, but for a wide space where a column ends or starts."""
    start, left = 0, cell.left
    for place, before, after in cell.spaces:
        edges = (column.left if column.is_flush_left else column.right for column in columns)
        if after - before > 0.45 * height and any(before - height < x < after + 1 for x in edges):
            yield Cell(cell.text[start:place], left, before)
            start, left = place + 1, after
    yield Cell(cell.text[start:], left, cell.right)


def _heads_all(cell: Cell, spans: Sequence[_Span], below: Sequence[str]) -> bool:
    """Whether a lone cell stands over all the columns, and is not just one's own."""
    is_own = sum(_overlap(cell, span) > 0 for span in spans) == 1
    if UNIT.search(cell.text) or (cell.text.startswith("(") and not is_own and not any(below)):
        return True
    if len(set(below)) < 2 or not all(below):
        return False
    left, right = spans[0].left, spans[-1].right
    is_central = abs(cell.middle - (left + right) / 2) < (right - left) / 6
    if PERIOD.search(cell.text) and all(map(_DATE.fullmatch, below)):
        return is_central or (len(set(below)) == len(below) and all(map(str.isdigit, below)))
    if _names_period(cell):
        return is_central and (len(set(below)) == len(below) or not is_own)
    return is_central and not is_own and len(set(below)) == len(below)


def _names_period(cell: Cell) -> bool:
    return bool(PERIOD.search(cell.text) or _DATE.fullmatch(cell.text))


def _spread(
    cells: Sequence[Cell], spans: Sequence[_Span], below: Sequence[str]
) -> Iterator[tuple[Cell, list[_Span]]]:
    """Each cell of a level, with the spans that it stands over."""
    covered = [_covered(cell, spans) for cell in cells]
    if len(cells) == len(spans) and all(
        span in under or _overlap(cell, under[0]) <= 0
        for cell, span, under in zip(cells, spans, covered, strict=True)
    ):
        yield from ((cell, [span]) for cell, span in zip(cells, spans, strict=True))
        return
    groups = _groups(spans, below)
    has_lead = below.count(below[0]) == 1 and cells[0].left > groups[0][-1].right
    headed = groups[has_lead:]
    if len(headed) == len(cells) > 1 and all(
        _heads_group(cell, group, below) for cell, group in zip(cells, headed, strict=True)
    ):
        yield from zip(cells, headed, strict=True)
        return
    # A span that two cells reach into is the one's that covers more of it.
    for span in spans:
        rivals = [n for n, under in enumerate(covered) if span in under]
        for number in sorted(rivals, key=lambda n: _overlap(cells[n], span))[:-1]:
            if covered[number][1:]:
                covered[number].remove(span)
    free = [span for span in spans if not any(span in under for under in covered)]
    for span in free:
        text = below[span.first]
        number = min(range(len(cells)), key=lambda n: -_overlap(cells[n], span))
        is_dated = PERIOD.search(cells[number].text) or re.search(r"\d{4}", text)
        repeats = text and below.count(text) > span.end - span.first
        group = next(group for group in groups if span in group)
        is_in_group = covered[number][0] in group or not groups[1:]
        if is_dated and repeats and is_in_group and _may_head(cells[number], covered[number]):
            covered[number] = sorted([*covered[number], span], key=lambda span: span.first)
    yield from zip(cells, covered, strict=True)


def _may_head(cell: Cell, under: Sequence[_Span]) -> bool:
    return len(under) > 1 or _names_period(cell) or _overlap(cell, under[0]) <= 0


def _covered(cell: Cell, spans: Sequence[_Span]) -> list[_Span]:
    if covered := [span for span in spans if _overlap(cell, span) > 0]:
        return covered
    # Figures keep to the right of their column, so the room before them is theirs.
    after = next((span for span in spans if span.left >= cell.right), None)
    if after and not after.is_flush_left:
        return [after]
    return [max(spans, key=lambda span: _overlap(cell, span))]


def _groups(spans: Sequence[_Span], below: Sequence[str]) -> list[list[_Span]]:
    """Headings that repeat, as in 2024 2023 2024 2023, show the groups that cells stand over."""
    texts = [below[span.first] for span in spans]
    opening = next((text for text in texts if text and texts.count(text) > 1), None)
    starts = [number for number, text in enumerate(texts) if not number or text == opening]
    return [list(spans[start:end]) for start, end in pairwise([*starts, len(spans)])]


def _heads_group(cell: Cell, group: Sequence[_Span], below: Sequence[str]) -> bool:
    left, right = group[0].left, group[-1].right
    if _names_period(cell):
        return cell.left < right
    own = [span for span in group if _overlap(cell, span) > 0]
    if len(own) == 1 and not _DATE.fullmatch(below[own[0].first]) and cell.left > group[0].right:
        # It may be the first line of that column's own heading.
        return abs(cell.middle - (left + right) / 2) < (right - left) / 12
    return abs(cell.middle - (left + right) / 2) < (right - left) / 4 or cell.left < group[0].right


def _joined(spans: list[_Span], under: Sequence[_Span], cell: Cell) -> list[_Span]:
    """The spans, with those under `cell` as one that reaches as far as it does."""
    first, end = under[0].first, under[-1].end
    before = [span for span in spans if span.end <= first]
    after = [span for span in spans if span.first >= end]
    left = min(under[0].left, max(cell.left, before[-1].right) if before else cell.left)
    right = max(under[-1].right, min(cell.right, after[0].left) if after else cell.right)
    return [*before, _Span(first, end, left, right, under[0].is_flush_left), *after]
