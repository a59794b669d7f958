"""Finds the tables in a text: pipes, tabs or spaces between the cells, with or without a rule."""

import re
from decimal import Decimal

from deep_inquire.facts.periods.naming import find_periods
from deep_inquire.facts.tables.stacked import unstacked
from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import MONTH, Quantity, parse_quantity
from deep_inquire.text.numerals import RAISED
from deep_inquire.text.tables import markdown_cells, split_row
from deep_inquire.types.documents import Paragraph, Table
from deep_inquire.types.facts import Fact

Row = list[str]

_RULE = re.compile(r"(?=.*---)[\s|:+=-]+|\|[\s|:]*-[\s|:-]*")
_NIL = re.compile(r"[$€£]?\s*(?:[-–—−]+|nil)\s*%?", re.IGNORECASE)
_PLAIN = re.compile(
    r"(?P<dollar>\$)?(?P<open>\()?(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3}){0,5}|0)(?:\.\d{1,6})?)"
    r"(?(open)\))(?(dollar)|(?P<percent>%)?)",
    re.ASCII,
)
_FOOTNOTE = re.compile(rf"(?<=[\d%)])\s*(?:(?:\(\w\))+|\*+|[†‡]|{RAISED}+)$")
_SPACED_CELL = re.compile(
    r"(?:^|\s)((?:[-−(] ?)?(?:[$€£¥] *)?[-−(]?\d(?:[\d,.]*\d)?(?: ?%)?(?: ?\))?(?: ?%)?"
    r"|(?:\$ *)?[-–—]+ ?%?|(?i:n/?[am]|nil)|\*+)$"
)
_COLUMN_WORD = re.compile(
    r"(?i)(?:[$%] ?)?\b(?:change|increase|notes?|variance|total|thereafter)\b"
)
_SUFFIXES = {sign: sign for sign in (")", "%", ")%", "%)")} | {"bps": " bps", "pts": " points"}
_OPENS_FIGURE = re.compile(r"[-−(\s]*\.?\d|[-–—]+$")
_RUN_TOGETHER = re.compile(rf"(?<=[a-z])(?={MONTH} \d)")  # a heading that lost its line break
_COMPARED = re.compile(r"(?i) ?[-–/] ?| (?:to|vs\.?|versus) ")


@while_busy(50_000)
def cell_quantity(cell: str) -> Quantity | None:
    """The number in a cell. A dash is zero, and a bare year is no figure."""
    if plain := _PLAIN.fullmatch(cell):  # as nearly all are, and this is far quicker
        return _plain_quantity(plain)
    cell = cell.strip("*_ ")
    if _NIL.fullmatch(cell):
        return parse_quantity("0")
    if not cell.startswith("10") or not parse_quantity(cell):  # 10⁶ is a power
        cell = _FOOTNOTE.sub("", cell)
    if not re.search(r"\d", cell) or re.fullmatch(r"(?:19|20)\d\d|\W*000s?", cell):
        return None
    return parse_quantity(cell)


def _plain_quantity(plain: re.Match[str]) -> Quantity:
    value = Decimal(plain["digits"].replace(",", ""))
    return Quantity(
        value=-value if plain["open"] else value,
        precision=Decimal(1).scaleb(int(value.as_tuple().exponent)),
        unit=plain["percent"] or "",
        currency="USD" if plain["dollar"] else "",
        signed=bool(plain["open"]),
        span=plain.span(),
        text=plain[0],
    )


def printed_number(fact: Fact) -> Quantity:
    """A fact's number as it stands in its cell, with no scale or unit from around it."""
    number = cell_quantity(fact.printed) or parse_quantity(fact.printed)
    return number or Quantity(
        value=fact.value or Decimal(0), precision=Decimal(1), text=fact.printed
    )


def text_blocks(text: str) -> list[Paragraph | Table]:
    """The tables, and the text between them. The lines above a table are its caption too."""
    text = text.replace("\u200b", "")  # filings pad their empty cells with it
    text = unstacked(_RUN_TOGETHER.sub(" ", text))
    lines = [line for line in text.splitlines() if not _RULE.fullmatch(line)]
    rows = [_cells(line) for line in lines]
    blocks: list[Paragraph | Table] = []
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
        if any("|" in line and not line.lstrip().startswith("|") for line in lines[start:end]):
            # The table has no outer pipes, so one at the edge stands beside an empty cell.
            body = [split_row(f"|{line}|") for line in lines[start:end]]
        above = [line for line in lines[floor:start] if line.strip()][-3:]
        blocks += [Paragraph("\n".join(prose)), _table(_squared(body), above)]
        prose = []
        position = floor = end
    blocks.append(Paragraph("\n".join(prose)))
    return [block for block in blocks if isinstance(block, Table) or block.text.strip()]


def _table(rows: list[Row], caption: list[str]) -> Table:
    width = max(map(len, rows))
    grid = [(*row, *[""] * (width - len(row))) for row in rows]
    is_header = not (_has_figures(rows[0]) and rows[0][0])
    header = grid.pop(0) if is_header else ("",) * width
    return Table(header, tuple(grid), tuple(caption))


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
    """Whether a line can be a heading or a label, rather than prose."""
    longest = 200 if len(find_periods(line[:200])) > 1 else 100
    return 0 < len(line.strip()) < longest and not line.rstrip().endswith((".", "。"))


def _cells(line: str) -> Row:
    if "|" in line:
        return markdown_cells(line) if line.lstrip().startswith("| ") else split_row(line)
    if "\t" in line:
        return [cell.strip() for cell in line.split("\t")]
    rest = line.strip()
    cells: Row = []
    while found := _SPACED_CELL.search(rest, max(0, len(rest) - 40)):
        before = rest[: found.start()].rstrip()
        is_day = re.fullmatch(r"[0-3]?\d", found[1]) and re.search(rf"{MONTH}\.?$", before)
        if is_day or (re.search(r"\d", found[1]) and not cell_quantity(found[1])):
            break
        cells.insert(0, found[1])
        rest = before
    if cells and re.fullmatch(r"\(\d\)", cells[0]) and len(cells) == 1:
        return []  # a footnote
    sentence_like = re.search(r"\b(?:was|were|is|are|of|to|by|at|and)$|[.。] ", rest[-60:])
    row = [rest, *cells]
    return row if _has_figures(row) and (len(cells) > 1 or not sentence_like) else []


def _heading_cells(line: str) -> Row:
    """A line among rows of figures, cut into columns if it names some."""
    line = line.strip()
    dated = [(named.start, named.end) for named in find_periods(line) if named.when.year]
    if len(dated) < 2:
        cells = re.split(r" {2,}", line)
        return cells if len(cells) == 1 else ["", *cells]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(dated + [word.span() for word in _COLUMN_WORD.finditer(line)]):
        comparing = spans and "change" in line[slice(*spans[-1])].lower() and line[start].isdigit()
        joins_next = comparing and _COMPARED.match(line, end)
        if spans and (joins_next or _COMPARED.fullmatch(line, spans[-1][1], start)):
            start = spans.pop()[0]
        spans.append((start, end))
    return [line[: spans[0][0]], *(line[start:end] for start, end in spans)]


def _has_figures(row: Row) -> bool:
    return any(map(cell_quantity, row[1:]))


def _squared(rows: list[Row]) -> list[Row]:
    """Rows of one width, with each heading over its figures."""
    rows = [_signs_joined(row) for row in rows]
    if len({len(row) for row in rows}) == 1:
        return rows
    rows = [["", *row] if _lacks_label(row, rows) else row for row in rows]
    figures = [row for row in rows if _has_figures(row)]
    if len({len(row) for row in figures}) > 1 or _is_padded_alike(figures):
        # Empty cells are then only padding, and say nothing of a figure's column.
        rows = [[row[0], *filter(None, row[1:])] for row in rows]
    lengths = {len(row) for row in rows if len(row) > 1}
    rows = [
        [row[0], *row[2:]] if len(row) - 1 in lengths and re.fullmatch(r"\(\d\)", row[1]) else row
        for row in rows
    ]  # a footnote after the label
    body = [row for row in rows if _has_figures(row)] or rows
    widths = [len(row) for row in body]
    model = max(body, key=lambda row: (widths.count(len(row)), len(row)))
    squared = []
    for number, row in enumerate(rows, 1):
        below = next((other for other in rows[number : number + 2] if other[1:]), model)
        extra = len(row) - len(model)
        if not _has_figures(row):
            row = _placed(row, model, has_subheadings=len(below) > len(row) and below not in body)
        elif extra > 0 and all(re.fullmatch(r"\(?\d\d?\)?", cell) for cell in row[1 : extra + 1]):
            row = [row[0], *row[extra + 1 :]]  # the number of a note
        squared.append([*row, *[""] * (len(model) - len(row))])
    return squared


def _is_padded_alike(rows: list[Row]) -> bool:
    """Whether each row has empty cells, and as many figures as the others."""
    counts = {sum(map(bool, row[1:])) for row in rows}
    return len(counts) == 1 and all("" in row[1:] for row in rows) and _has_signs(rows)


def _has_signs(rows: list[Row]) -> bool:
    return any(re.search(r"[$€£%)]", cell) for row in rows for cell in row[1:])


def _lacks_label(row: Row, rows: list[Row]) -> bool:
    """A total has no label, and its empty cell may have been dropped."""
    if not (row[1:] and cell_quantity(row[0])):
        return False
    return 2 * sum(bool(other and cell_quantity(other[0])) for other in rows) < len(rows) - 1


def _placed(heading: Row, model: Row, *, has_subheadings: bool) -> Row:
    """A heading row whose cells are not as many as those of `model`, a row of figures."""
    if len(heading) in (1, len(model)):
        return heading
    dated = [any(named.when.year for named in find_periods(cell)) for cell in heading]
    one_short = len(heading) == len(model) - 1 > 2 and heading[0] and not any(dated)
    all_periods = all(map(find_periods, heading))
    columns = len(model) - 1
    spans_evenly = all(heading) and not columns % len(heading) and columns % (len(heading) - 1)
    is_grouping = spans_evenly and has_subheadings
    if len(heading) < len(model) and (dated[0] or one_short or all_periods or is_grouping):
        heading = ["", *heading]  # there was no cell over the labels
    if len(heading) > len(model):
        named = [cell for cell in heading if not cell.lower().startswith("note")]
        return named[1:] if named[:2] == ["", ""] else named
    each, remainder = divmod(len(model) - 1, len(heading) - 1)
    alternates = len(model) > 3 and ["%" in cell for cell in model[1:4]] == [False, True, False]
    if not remainder and all(heading[1:]) and (has_subheadings or alternates):
        return [heading[0], *(cell for cell in heading[1:] for _ in range(each))]
    return heading


def _signs_joined(row: Row) -> Row:
    """Filings put "$", ")" and "%" in cells of their own."""
    row = ["", *row] if row[:1] == ["$"] and row[1:] and cell_quantity(row[1]) else list(row)
    for index in range(1, len(row)):
        if row[index] in ("$", "€", "£") and _OPENS_FIGURE.match(
            "".join(row[index + 1 : index + 2])
        ):
            row[index], row[index + 1] = "", row[index] + row[index + 1]
        elif row[index] in _SUFFIXES and re.search(r"\d ?\)?$", row[index - 1]):
            row[index - 1], row[index] = row[index - 1] + _SUFFIXES[row[index]], ""
    return row
