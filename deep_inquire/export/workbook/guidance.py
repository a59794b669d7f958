"""Each range of guidance, with its midpoint and the result against that as formulas."""

from dataclasses import replace
from decimal import Decimal

from deep_inquire.export.workbook.cells import (
    BLUE,
    Content,
    Look,
    Sheet,
    Value,
    address,
    source_cell,
    source_name,
    web_link,
)
from deep_inquire.export.workbook.figures import SOURCE, figure_cell, value_cells
from deep_inquire.export.workbook.numbers import number_format
from deep_inquire.types.guidance import GuidanceRange
from deep_inquire.types.runs import Report

_NAME = "Guidance"
_HEADER = (
    *("metric", "basis", "period", "issued", "unit", "low", "high", "midpoint", "move"),
    *("actual", "less midpoint", "outcome", "source"),
)


def guidance_sheet(report: Report) -> Sheet:
    """The results refer to the sheet Figures, which must be in the workbook too."""
    cells = value_cells(report.figures, "Figures")
    rows = {figure.id: (number, figure) for number, figure in enumerate(report.figures, 2)}

    def actual(one: GuidanceRange, look: Look) -> Content:
        if one.actual_figure not in rows:
            return Content(one.actual, replace(look, color=BLUE))
        number, figure = rows[one.actual_figure]
        return figure_cell(figure, cells, look, address((number, SOURCE), "Figures"))

    table = []
    for number, one in enumerate(report.guidance, 2):
        numbers = [value for value in (one.low, one.high, one.actual) if value is not None]
        look = Look(format=number_format(one.unit or "", numbers))
        table.append(_row(one, number, look, actual(one, look)))
    sheet = Sheet(_NAME, frozen=(1, 1))
    sheet.add_table(_HEADER, table)
    return sheet


def _row(one: GuidanceRange, number: int, look: Look, actual: Content) -> list[Value | Content]:
    def at(name: str) -> str:
        return address((number, _HEADER.index(name) + 1))

    source = one.source or "", one.page
    link = web_link(*source) or f"#'{_NAME}'!{at('source')}"
    low, high = (
        Content(
            end, replace(look, color=BLUE), link=link * (end is not None), tip=source_name(*source)
        )
        for end in (one.low, one.high)
    )
    middle = beyond = Content()
    if one.low is not None and one.high is not None:
        halfway = (one.low + one.high) / 2
        middle = Content(halfway, look, formula=f"({at('low')}+{at('high')})/2")
        if isinstance(actual.value, Decimal):
            formula = f"{at('actual')}-{at('midpoint')}"
            beyond = Content(actual.value - halfway, look, formula=formula)
    named = (one.label or one.metric, one.basis, one.period, one.issued, one.unit)
    return [*named, low, high, middle, one.move, actual, beyond, one.outcome, source_cell(*source)]
