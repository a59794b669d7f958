"""Excel workbooks: the values last saved, with the percent and currency signs that they show."""

import io
import re
from contextlib import closing
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import openpyxl

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Block, Document, Heading, one_line
from deep_inquire.processor.extract.grids import sheet_blocks


def read_workbook(data: bytes) -> Document:
    blocks: list[Block] = []
    cells = 0
    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # some programs state them wrongly
            grid = []
            for row in sheet.iter_rows():
                cells += len(row) or 1
                limits.check_cells(cells)
                grid.append([_shown(cell) for cell in row])
            if tables := sheet_blocks(grid):
                blocks += [Heading(one_line(sheet.title)), *tables]
        details = book.properties
    return Document(
        title=one_line(details.title),
        author=one_line(details.creator),
        date=details.created.date() if details.created else None,
        blocks=tuple(blocks),
    )


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else one_line(str(value))
    number = Decimal(f"{value:.15g}")  # Excel's own precision, which hides binary noise
    style = cell.number_format or ""
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", style):
        return f"{(number * 100).normalize():f}%"
    currency = re.search("[$€£¥]", style.replace("[$", "["))
    return f"{'-' if number < 0 else ''}{currency[0] if currency else ''}{abs(number):f}"
