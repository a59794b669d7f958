"""A report's figures as CSV, and as a workbook in which computed figures are live formulas."""

import csv
import io
import re
from decimal import Decimal
from typing import Any

from deep_inquire.blocks.building import is_web_link
from deep_inquire.blocks.naming import metric_name
from deep_inquire.blocks.places import file_name
from deep_inquire.export.references import Reference, References
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report

_COLUMNS = (
    "key",
    "entity",
    "metric",
    "period",
    "start",
    "end",
    "value",
    "unit",
    "origin",
    "formula",
    "inputs",
    "note",
    "tag",
    "accession",
    "filed",
    "source",
)
_VALUE_COLUMN = "G"
_FUNCTIONS = {
    "abs": "ABS",
    "avg": "AVERAGE",
    "ln": "LN",
    "max": "MAX",
    "min": "MIN",
    "sqrt": "SQRT",
    "sum": "SUM",
}
_ARITHMETIC = re.compile(rf"(?:x\d+|(?:{'|'.join(_FUNCTIONS)})\(|[\d\s.,()*/+-])+")
_LONGEST_FORMULA = 8000  # Excel's limit


def figures_csv(report: Report) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(_COLUMNS)
    writer.writerows(map(as_csv, row) for row in _rows(report))
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8


def as_csv(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    acts = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if acts else value


def workbook(report: Report) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    sheet = _add_sheet(book, "Figures", _COLUMNS, _rows(report))
    cells = {figure.id: f"{_VALUE_COLUMN}{row}" for row, figure in enumerate(report.figures, 2)}
    for figure in report.figures:
        cell = sheet[cells[figure.id]]
        cell.value = _formula(figure, cells) or figure.value
        cell.number_format = "#,##0" if figure.value == int(figure.value) else "#,##0.00##"
    _add_sheet(
        book,
        "Claims",
        ("claim", "verdict", "method", "confidence", "evidence", "reason"),
        [
            [c.text, c.verdict, c.method, c.confidence, " ".join(c.evidence), c.reason]
            for c in report.claims
        ],
    )
    _add_sheet(
        book,
        "Sources",
        ("number", "title", "page", "published", "source"),
        [_source_row(*numbered) for numbered in References(report).numbered.items()],
    )
    book.active = 0 if report.figures else 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _rows(report: Report) -> list[list[Any]]:
    keys = {each.id: each.key for each in report.figures}
    return [_row(figure, keys) for figure in report.figures]


def _row(figure: Figure, keys: dict[str, str]) -> list[Any]:
    period = figure.period
    row = [
        figure.key,
        figure.entity,
        metric_name(figure),
        period and period.label,
        *((period.start, period.end) if period and period.dated else (None, None)),
        figure.value,
        figure.unit,
        figure.origin,
        figure.formula,
        " ".join(keys[name] for name in figure.inputs if name in keys),
        figure.note,
        figure.tag,
        figure.accession,
        figure.filed,
        file_name(figure.url) or figure.url,
    ]
    return [strip_controls(value) if isinstance(value, str) else value for value in row]


def _source_row(number: int, reference: Reference) -> list[Any]:
    work = reference.work
    return [number, work.name, reference.page, work.published, work.url or work.site]


def _formula(figure: Figure, cells: dict[str, str]) -> str | None:
    """Only plain arithmetic over cells of this sheet ever becomes a formula."""
    inputs = {f"x{n}": cells[name] for n, name in enumerate(figure.inputs) if name in cells}
    expression = figure.expression
    if not _ARITHMETIC.fullmatch(expression) or set(re.findall(r"x\d+", expression)) - set(inputs):
        return None
    names = inputs | _FUNCTIONS
    formula = re.sub(r"[a-z]+\d*", lambda name: names[name[0]], expression.replace("**", "^"))
    return f"={formula}" if len(formula) < _LONGEST_FORMULA else None


def _add_sheet(book: Any, name: str, columns: tuple[str, ...], rows: list[list[Any]]) -> Any:
    from openpyxl.styles import Font

    sheet = book.create_sheet(name)
    for number, row in enumerate([list(columns), *rows], 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(
                number, column, strip_controls(value) if isinstance(value, str) else value
            )
            if isinstance(value, str):
                cell.data_type = "s"  # text that begins with = stays text
            if number == 1:
                cell.font = Font(bold=True)
            elif columns[column - 1] == "source" and is_web_link(value):
                cell.hyperlink, cell.style = value, "Hyperlink"
    for cells in sheet.columns:
        longest = max(len(str(cell.value or "")) for cell in cells)
        sheet.column_dimensions[cells[0].column_letter].width = min(70, longest * 1.2 + 3)
    sheet.freeze_panes = "A2"
    return sheet
