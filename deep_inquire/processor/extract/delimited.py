"""CSV and its relatives, as spreadsheets save them in any country."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.processor.extract.grids import is_figure, sheet_blocks
from deep_inquire.processor.extract.marks import cell_text, listed
from deep_inquire.processor.extract.separators import doubt_about, in_english_form
from deep_inquire.processor.extract.typed_dates import in_iso_form


def read_delimited(text: str) -> Document:
    text = re.sub(r"(?m)^```\w*$", "", text)  # pasted from a chat
    if hint := re.match(r'\s*"?sep=(.)"?$', text, re.MULTILINE):  # Excel's way to name it
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = max("\t;|,", key=lambda candidate: _regularity(text[:50_000], candidate))
    limits.check_cells(text.count(delimiter) + text.count("\n") // 2)
    records = {line: list(map(_cell, row)) for line, row in _records(text, delimiter)}
    limits.check_cells(len(records) * max(map(len, records.values()), default=0))
    notices = []
    if too_wide := _too_wide(records):
        notices.append(
            f"rows with more cells than the heading are left out (line {listed(too_wide)}): "
            f'put quotes around a value that holds "{delimiter}"'
        )
    lines, rows = list(records), list(records.values())
    if doubts := in_english_form(rows, delimiter):
        row, cell = doubts[0]
        doubt = doubt_about(cell, f"on line {lines[row]}", len(doubts))
        notices.append(f"{doubt}: save it without thousands separators, or as XLSX")
    in_iso_form(rows)
    blocks, short = tuple(sheet_blocks(rows)), ("",) if too_wide else ()
    return Document(blocks=blocks, unread="; ".join(notices), short_of_rows=short)


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows the delimiter cuts into the same number of cells."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, 100) if len(row) > 1)
    return max(widths.values(), default=0)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line's number. A stray quote must not swallow the rows after it."""
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = width = 0
    try:
        for row in reader:
            own = lines[start : reader.line_num]
            if len(own) > 1 and (apart := _as_rows(own, delimiter, width)):
                yield from enumerate(apart, start + 1)
            else:
                if len(own) > 1:
                    trimmed = (line.rstrip() + "\n" for line in own)
                    next(csv.reader(trimmed, reader.dialect, strict=True))
                yield start + 1, row
                width = len(row) or width
            start = reader.line_num
    except csv.Error as error:
        reason = f"line {start + 1} opens a quote that is not closed, or has too long a cell"
        raise Unreadable(f"{reason} ({error})") from error


def _as_rows(lines: list[str], delimiter: str, width: int) -> list[list[str]]:
    """The lines, if each is a whole row and they have figures in the same column."""
    rows = [line.split(delimiter) for line in lines]
    filled = [row for row in rows if "".join(row).strip()]
    if any(len(row) != width for row in filled):
        return []
    columns = zip(*filled, strict=True)
    has_figures = any(all(is_figure(cell.strip()) for cell in column) for column in columns)
    return rows if has_figures or len(filled) > 2 else []


def _cell(text: str) -> str:
    if text.startswith('="') and text.endswith('"'):  # keeps Excel from dropping leading zeros
        text = text[2:-1]
    return cell_text(map(one_line, text.split("\n"))) if "\n" in text else one_line(text)


def _too_wide(records: dict[int, list[str]]) -> list[str]:
    """Removes rows of figures that run past their table: their cells have slid to the right."""
    removed = []
    width = 0
    for line, row in list(records.items()):
        # A remark beside a row moves nothing, unlike 1,234 without quotes.
        has_slid = any(map(is_figure, row[width:])) or (
            any(row[width:]) and re.search(r"\d\n\d{3}\b", "\n".join(row))
        )
        if width > 1 and has_slid:
            removed.append(str(line))
            del records[line]
        else:
            width = max(width, len(row)) if any(row) else 0  # after a gap, another table may begin
    return removed
