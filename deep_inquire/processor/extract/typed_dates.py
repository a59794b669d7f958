"""Dates typed like 31/01/2024, rewritten as 2024-01-31 where their column shows the order."""

import datetime
import re
from collections import defaultdict

_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})( \d\d?:\d\d.*)?")


def in_iso_form(rows: list[list[str]]) -> None:
    """A column that can be read in both orders, or in neither, stays as it was typed."""
    columns: dict[int, list[tuple[list[str], re.Match[str]]]] = defaultdict(list)
    for row in rows:
        for column, cell in enumerate(row):
            if typed := _DATE.fullmatch(cell):
                columns[column].append((row, typed))
    for column, cells in columns.items():
        dates = [typed for _, typed in cells]
        day_first, month_first = _read(dates, day=1, month=3), _read(dates, day=3, month=1)
        # No country puts the month first between points.
        if not day_first or not month_first or dates[0][2] == "." or day_first == month_first:
            for (row, _), text in zip(cells, day_first or month_first, strict=False):
                row[column] = text


def _read(dates: list[re.Match[str]], *, day: int, month: int) -> list[str]:
    try:
        return [
            f"{datetime.date(int(one[4]), int(one[month]), int(one[day]))}{one[5] or ''}"
            for one in dates
        ]
    except ValueError:
        return []
