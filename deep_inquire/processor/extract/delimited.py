"""CSV and its relatives, as spreadsheets save them in any country."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.processor.extract.grids import sheet_blocks

_NUMBER = re.compile(r"([-+−(]?[$€£]? ?-?)(\d[\d., ]*\d)( ?(?:[%€$£)]|[eE][-+]?\d+)?)")
_COMMA_DECIMAL = re.compile(r"(?:\d+|\d{1,3}(?:[. ]\d{3})+)(?:,\d+)?")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}|\d+")
_POINT_DECIMAL = re.compile(r"(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?")


def read_delimited(text: str) -> Document:
    text = re.sub(r"(?m)^```\w*$\n?", "", text)  # pasted from a chat
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name the delimiter
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = max("\t;|,", key=lambda candidate: _regularity(text[:50_000], candidate))
    limits.check_cells(text.count(delimiter))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[one_line(cell) for cell in row] for row in reader]
    except csv.Error as error:
        raise Unreadable(f"line {reader.line_num} is not valid CSV: {error}") from error
    limits.check_cells(len(rows) * max(map(len, rows), default=0))
    return Document(blocks=tuple(sheet_blocks(_with_decimal_points(rows))))


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows the delimiter cuts into the same number of cells."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, 100) if len(row) > 1)
    return max(widths.values(), default=0)


def _with_decimal_points(rows: list[list[str]]) -> list[list[str]]:
    """Rewrites 1.234,5 as 1234.5, if some number shows that the file writes decimals so.

    A column with a number like 12.5 is left alone, and so is a file with nothing but 1,234.
    """
    commas, points = set(), set()
    for row in rows:
        for column, cell in enumerate(row):
            if (number := _NUMBER.fullmatch(cell)) and not _EITHER_WAY.fullmatch(number[2]):
                if _POINT_DECIMAL.fullmatch(number[2]):
                    points.add(column)
                elif _COMMA_DECIMAL.fullmatch(number[2]) and "," in number[2]:
                    commas.add(column)
    if not commas - points:
        return rows
    return [
        [
            _rewrite(cell) if column not in points and (column in commas or not points) else cell
            for column, cell in enumerate(row)
        ]
        for row in rows
    ]


def _rewrite(cell: str) -> str:
    number = _NUMBER.fullmatch(cell)
    if not number or not _COMMA_DECIMAL.fullmatch(number[2]):
        return cell
    return number[1] + re.sub("[. ]", "", number[2]).replace(",", ".") + number[3]
