"""A grid as CSV: a line for each row, and a column for each of the user's."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby

from deep_inquire.export.sheets import as_csv
from deep_inquire.types.grids import Cell
from deep_inquire.types.runs import Report

_DETAILS = ("unit", "period", "note", "source")


def grid_csv(report: Report) -> bytes:
    """The values come first, as in the table. The details of each follow to their right."""
    rows = [list(row) for _, row in groupby(report.cells, lambda cell: cell.row_number)]
    headings = [cell.column for cell in rows[0]]
    details = [f"{heading}: {name}" for heading in headings for name in _DETAILS]
    writer = csv.writer(text := io.StringIO())
    writer.writerows(map(as_csv, row) for row in (["row", *headings, *details], *map(_row, rows)))
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8


def _row(cells: Sequence[Cell]) -> Iterator[object]:
    yield cells[0].row
    yield from (cell.text if cell.value is None else cell.value for cell in cells)
    for cell in cells:
        yield from (cell.unit, cell.period, cell.missing or cell.note, cell.source)
