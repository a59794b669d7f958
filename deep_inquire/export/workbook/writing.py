"""Sheets saved as a new workbook."""

import io
import zipfile
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from deep_inquire.errors import UsageError
from deep_inquire.export.workbook.cells import Content, Look, Sheet

_SEAL = b"As written by Deep Inquire"  # the file's comment, which no spreadsheet program keeps


def saved(sheets: Sequence[Sheet], active: int = 0) -> bytes:
    book = Workbook(data := io.BytesIO(), {"in_memory": True})
    style = cache(lambda look: book.add_format(_properties(look)))
    for sheet in sheets:
        page = book.add_worksheet(sheet.name)
        for (row, column), content in sheet.cells.items():
            _write(page, row - 1, column - 1, content, style(content.look))
        for column, width in sheet.widths.items():
            options = {"hidden": not width, "level": int(column in sheet.folds)}
            page.set_column(column - 1, column - 1, width or None, None, options)
        for row, height in sheet.heights.items():
            page.set_row(row - 1, height or None, None, {"hidden": not height})
        page.freeze_panes(*sheet.frozen)
        page.hide_gridlines(1 if sheet.gridlines else 2)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        if sheet.hidden:
            page.hide()
    book.worksheets()[active].activate()
    book.close()
    with zipfile.ZipFile(data, "a") as archive:
        archive.comment = _SEAL
    return data.getvalue()


def refuse_to_replace(path: Path) -> None:
    """Raises `UsageError` for a workbook that anyone else has saved, and so may have worked in."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
    if data and not data.endswith(_SEAL):
        raise UsageError(f"{path} may have your work in it, so it is not replaced. Use a new name.")


def _write(page: Any, row: int, column: int, content: Content, style: Any) -> None:
    value = content.value
    if link := content.link:  # the value is then written over the link's own text
        target = f"internal:{link[1:]}" if link.startswith("#") else link
        page.write_url(row, column, target, style, " ", content.tip or None)
    if value is None:
        page.write_blank(row, column, None, style)
    elif isinstance(value, str):
        # XlsxWriter takes such text for its own markup, and would not escape it.
        is_markup = value.startswith("<r>") and value.endswith("</r>")
        page.write_string(row, column, value + " " * is_markup, style)
    elif isinstance(value, date):
        page.write_datetime(row, column, value, style)
    elif content.formula:
        page.write_formula(row, column, content.formula, style, float(value))
    else:
        page.write_number(row, column, float(value), style)


def _properties(look: Look) -> dict[str, object]:
    properties = {
        "font_color": f"#{look.color}",
        "font_size": look.size,
        "bg_color": look.fill and f"#{look.fill}",
        "bold": look.bold,
        "italic": look.italic,
        "underline": look.underline,
        "top": int(look.ruled),
        "align": look.align,
        "indent": look.indent,
        "text_wrap": look.wrap,
        "num_format": look.format,
    }
    return {name: value for name, value in properties.items() if value}
