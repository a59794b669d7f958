"""Numbers typed with any country's separators, rewritten in English form: 1,234.5."""

import re
from collections import defaultdict
from typing import NamedTuple

from deep_inquire.processor.extract.marks import UNKNOWN

_CELL = re.compile(
    r"(?P<before>[-+−–(<>~ ]*(?:[A-Z]{0,3}[$€£¥₹₩₺₽]|[A-Z]{3} |kr\.? |Fr\. )?[-−( ]*)"
    r"(?P<digits>\d[\d.,'’ ]*\d)"
    r"(?P<after>[eE][-+]?\d+|\D{0,12})"
)
_NARROW = str.maketrans("０１２３４５６７８９．，－％", "0123456789.,-%")
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_WITH_POINT = re.compile(
    rf"(?:\d+|{_GROUPED.format('''[,'’ ]''')}|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d+)?"
)
_WITH_COMMA = re.compile(rf"(?:\d+|{_GROUPED.format('''[.'’ ]''')})(?:,\d+)?")
# A list such as 1,2 or a version such as 3.1 looks like a decimal, but says little of the file.
_SHORT_PAIR = re.compile(r"([1-9]\d?)[.,]([1-9]\d?)")


class _Number(NamedTuple):
    row: int
    parts: re.Match[str]
    marks: str  # the decimal marks with which it can be read

    @property
    def is_telling(self) -> bool:
        pair = _SHORT_PAIR.fullmatch(self.parts[0])
        return not pair or (self.marks == "," and int(pair[1]) >= int(pair[2]))


def in_english_form(rows: list[list[str]], delimiter: str) -> list[tuple[int, str]]:
    """Rewrites the numbers in `rows`. Gives the row and text of those that it left out.

    1.234 is read as the rest of its column is, or else as the rest of the file. When neither
    shows a decimal mark, only commas between the cells prove that the file is English.
    """
    columns: dict[int, list[_Number]] = defaultdict(list)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if not cell.isascii() and _CELL.fullmatch(narrow := cell.translate(_NARROW)):
                cell = row[column] = narrow
            if not cell.isdigit() and (parts := _CELL.fullmatch(cell)):
                marks = "." * bool(_WITH_POINT.fullmatch(parts["digits"]))
                marks += "," * bool(_WITH_COMMA.fullmatch(parts["digits"]))
                columns[column] += [_Number(number, parts, marks)] if marks else []
    clear = [one for numbers in columns.values() for one in numbers if len(one.marks) == 1]
    of_file = {one.marks for one in clear if one.is_telling}
    if delimiter != ";":
        of_file = of_file or {one.marks for one in clear} - {","}
    doubts = []
    for column, numbers in columns.items():
        of_column = {one.marks for one in numbers if len(one.marks) == 1}
        if of_column == {","} and delimiter != ";" and "," not in of_file:
            continue  # every cell could be a list
        for one in numbers:
            if mark := _decimal_mark(one, of_column or of_file, delimiter):
                rows[one.row][column] = _rewritten(one.parts, mark)
            else:
                rows[one.row][column] = UNKNOWN
                doubts.append((one.row, one.parts[0]))
    return sorted(doubts, key=lambda doubt: doubt[0])


def doubt_about(cell: str, place: str, count: int) -> str:
    return (
        f"{cell} {place} is ambiguous, as its separator could mark thousands or decimals, "
        f"so numbers like it are left out ({count:,} in all)"
    )


def _decimal_mark(number: _Number, shown: set[str], delimiter: str) -> str:
    """Empty if it cannot be told."""
    digits = number.parts["digits"]
    if len(number.marks) == 1 or not re.search("[.,]", digits):
        return number.marks[0]
    if len(shown) == 1:
        return next(iter(shown))
    # Semicolons are used where the comma is decimal; tabs are used everywhere.
    is_english = delimiter == "," or (delimiter != ";" and "," in digits)
    return "." if is_english and not shown else ""


def _rewritten(parts: re.Match[str], mark: str) -> str:
    whole, _, fraction = parts["digits"].partition(mark)
    if not whole.isdigit():
        whole = re.sub(r"\B(?=(?:\d{3})+$)", ",", re.sub(r"\D", "", whole))
    before, after = parts["before"], parts["after"]
    if after in ("-", "−"):  # as ledgers print a negative amount
        before, after = f"-{before}", ""
    return before + whole + (f".{fraction}" if fraction else "") + after
