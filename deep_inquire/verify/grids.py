"""Finds the tables in a text: pipes, tabs or spaces between the cells, with or without a rule."""

import re
from dataclasses import dataclass

from deep_inquire.text.numbers import Quantity, parse_quantity
from deep_inquire.verify.periods import find_periods

Row = list[str]

_RULE = re.compile(r"(?=.*---)[\s|:+=-]+|\|[\s|:]*-[\s|:-]*")
_NIL = re.compile(r"[$€£]?\s*(?:[-–—−]+|nil)\s*%?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?<=[\d%)])\s*(?:\(\w\)|\*+|[†‡¹²³])$")
_SPACED_CELL = re.compile(
    r"(?:^|\s)((?:[-−(] ?)?(?:[$€£¥] *)?[-−(]?\d[\d,.]*(?: ?%)?(?: ?\))?(?: ?%)?|(?:\$ *)?[-–—]+)$"
)
_COLUMN_WORD = re.compile(r"(?i)(?:[$%] ?)?\b(?:change|notes?|variance)\b(?: ?%)?")


@dataclass(frozen=True)
class Grid:
    caption: str
    rows: list[Row]


def cell_quantity(cell: str) -> Quantity | None:
    """The number in a cell. A dash is zero, and a bare year is no figure."""
    cell = cell.strip("*_ ")
    if _NIL.fullmatch(cell):
        return parse_quantity("0")
    cell = _FOOTNOTE.sub("", cell)
    if not re.search(r"\d", cell) or re.fullmatch(r"(?:19|20)\d\d|\W*000s?", cell):
        return None
    return parse_quantity(cell)


def split_row(line: str) -> Row:
    """The cells of a line with pipes."""
    line = line.strip()
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]


def find_grids(text: str) -> tuple[list[Grid], str]:
    """The tables, and the text that is left."""
    lines = [line for line in text.splitlines() if not _RULE.fullmatch(line)]
    rows = [_cells(line) for line in lines]
    grids: list[Grid] = []
    prose: list[str] = []
    position = floor = 0
    while position < len(lines):
        end = _table_end(lines, rows, position)
        if end is None:
            prose.append(lines[position])
            position += 1
            continue
        start = position
        if not re.search(r"[|\t]", lines[start]):
            while start > max(floor, position - 5) and _is_short(lines[start - 1]):
                start -= 1
        body = [rows[i] or _heading_cells(lines[i]) for i in range(start, end)]
        above = [line for line in lines[floor:start] if line.strip()][-3:]
        grids.append(Grid("\n".join(above), _squared(body, lines[start:end])))
        prose.append("")
        position = floor = end
    return grids, "\n".join(prose)


def _table_end(lines: list[str], rows: list[Row], start: int) -> int | None:
    if not rows[start]:
        return None
    end = start + 1
    for index in range(start + 1, len(lines)):
        if rows[index]:
            end = index + 1
        elif index - end >= 2 or not _is_short(lines[index]) or lines[start].startswith("|"):
            break
    figures = [sum(bool(cell_quantity(cell)) for cell in row[1:]) for row in rows[start:end]]
    delimited = bool(re.search(r"[|\t]", lines[start]))
    if not delimited and end - start == 1 and figures[0] < 2:
        return None
    has_digits = any(re.search(r"\d", cell) for row in rows[start:end] for cell in row[1:])
    return end if any(figures) or (delimited and end - start > 1 and has_digits) else None


def _is_short(line: str) -> bool:
    return 0 < len(line.strip()) < 100 and not line.rstrip().endswith((".", "。"))


def _cells(line: str) -> Row:
    if "|" in line:
        return split_row(line)
    if "\t" in line.rstrip() or line.endswith("\t"):
        return [cell.strip() for cell in line.split("\t")]
    rest = line.strip()
    cells: Row = []
    while found := _SPACED_CELL.search(rest, max(0, len(rest) - 40)):
        footnote = re.fullmatch(r"\(\d\)", found[1]) and rest[: found.start()][-1:].isalpha()
        day = re.search(
            r"(?i)\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*\.?$",
            rest[: found.start()],
        )
        if found[1][-1] in ".," or not cell_quantity(found[1]) or (footnote and len(cells) > 1):
            break
        if day and re.fullmatch(r"[0-3]?\d", found[1]) and find_periods(day[0]):
            break
        cells.insert(0, found[1])
        rest = rest[: found.start()].rstrip()
    sentence_like = re.search(r"\b(?:was|were|is|are|of|to|by|at|and)$|[.。] ", rest[-60:])
    return [rest, *cells] if cells and (len(cells) > 1 or not sentence_like) else []


def _heading_cells(line: str) -> Row:
    """A line among rows of figures, cut into columns if it names some."""
    line = line.strip()
    spans = [(p.start, p.end) for p in find_periods(line)]
    if len(spans) > 1 or (spans and spans[0][1] == len(line) and len(line) < 12):
        spans = sorted(spans + [word.span() for word in _COLUMN_WORD.finditer(line)])
        return [line[: spans[0][0]], *(line[start:end] for start, end in spans)]
    cells = re.split(r" {2,}", line)
    return cells if len(cells) == 1 else ["", *cells]


def _squared(rows: list[Row], lines: list[str]) -> list[Row]:
    """Rows of one width, with each heading over its figures."""
    if len({len(row) for row in rows}) == 1:
        return [_signs_joined(row) for row in rows]
    rows = (
        [[row[0], *filter(None, _signs_joined(row)[1:])] for row in rows] if _ragged(rows) else rows
    )
    widths = [len(row) for row in rows if any(map(cell_quantity, row[1:]))]
    width = max(widths, key=lambda w: (widths.count(w), w), default=max(map(len, rows)))
    squared = []
    for row, line in zip(rows, lines, strict=True):
        figures = any(map(cell_quantity, row[1:]))
        if not figures and len(row) > 1:
            if len(row) == width - 1 and row[0] and (find_periods(row[0]) or line[:1].isspace()):
                row = ["", *row]
            elif len(row) == width + 1 and not row[0]:
                row = row[1:]
            elif len(row) > width:
                row = [" ".join(row[: len(row) - width + 1]), *row[len(row) - width + 1 :]]
            elif len(row) < width and (width - 1) % (len(row) - 1) == 0 and all(row[1:]):
                each = (width - 1) // (len(row) - 1)
                repeated = (
                    each > 1
                    and len(squared) + 1 < len(rows)
                    and len(rows[len(squared) + 1]) >= width - 1
                    and not any(map(cell_quantity, rows[len(squared) + 1][1:]))
                )
                row = [row[0], *(c for c in row[1:] for _ in range(each))] if repeated else row
        elif len(row) > width:
            extra = len(row) - width
            if all(re.fullmatch(r"\(?\d\d?\)?", cell) for cell in row[1 : extra + 1]):
                row = [row[0], *row[extra + 1 :]]  # the number of a note
        squared.append([*row, *[""] * (width - len(row))])
    return squared


def _ragged(rows: list[Row]) -> bool:
    """Whether empty cells are only padding, so that they say nothing of a figure's column."""
    return len({len(row) for row in rows if any(map(cell_quantity, row[1:]))}) > 1


def _signs_joined(row: Row) -> Row:
    """Filings put "$", ")" and "%" in cells of their own."""
    row = list(row)
    for index in range(1, len(row)):
        if row[index] in ("$", "€", "£") and row[index + 1 :] and cell_quantity(row[index + 1]):
            row[index], row[index + 1] = "", row[index] + row[index + 1]
        elif row[index] in (")", "%", ")%") and row[index - 1][-1:].isdigit():
            row[index - 1], row[index] = row[index - 1] + row[index], ""
    return row
