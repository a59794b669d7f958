"""A report as a workbook. Its sheets are plain values (`cells.py`), which one writer saves."""

from deep_inquire.export.workbook.figures import report_sheets
from deep_inquire.export.workbook.grid import grid_sheets
from deep_inquire.export.workbook.guidance import guidance_sheet
from deep_inquire.export.workbook.statements import statement_sheets
from deep_inquire.export.workbook.writing import saved
from deep_inquire.types.runs import Report


def workbook(report: Report) -> bytes:
    if report.statement_rows:
        return saved(statement_sheets(report))
    if report.cells:
        return saved(grid_sheets(report))
    if report.guidance:
        return saved([guidance_sheet(report), *report_sheets(report)])
    return saved(report_sheets(report), active=0 if report.figures else 1)
