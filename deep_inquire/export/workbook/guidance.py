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
)
from deep_inquire.export.workbook.numbers import number_format
from deep_inquire.types.guidance import GuidanceRange
from deep_inquire.types.runs import Report

_NAME = "Guidance"
_WORKED = ("midpoint", "actual less midpoint")


def guidance_sheet(report: Report) -> Sheet:
    names = list(report.guidance[0].to_dict())
    sheet = Sheet(_NAME, frozen=(1, 1))
    rows = [_row(one, names, number) for number, one in enumerate(report.guidance, 2)]
    sheet.add_table([name.replace("_", " ") for name in (*names, *_WORKED)], rows)
    return sheet


def _row(one: GuidanceRange, names: list[str], number: int) -> list[Value | Content]:
    def at(name: str) -> str:
        return address((number, [*names, *_WORKED].index(name) + 1))

    numbers = [value for value in (one.low, one.high, one.actual) if value is not None]
    look = Look(format=number_format(one.unit or "", numbers))
    source = source_cell(one.source or "")
    link = source.link or f"#'{_NAME}'!{at('source')}"
    guided = Content(None, replace(look, color=BLUE), link=link, tip=str(source.value or ""))
    cells: dict[str, Value | Content] = {
        name: replace(guided, value=value) if isinstance(value, Decimal) else value
        for name, value in one.to_dict().items()
    }
    cells |= {"source": source, "actual": Content(one.actual, guided.look)}
    if one.low is not None and one.high is not None:
        middle = (one.low + one.high) / 2
        cells[_WORKED[0]] = Content(middle, look, formula=f"({at('low')}+{at('high')})/2")
        if one.actual is not None:
            formula = f"{at('actual')}-{at(_WORKED[0])}"
            cells[_WORKED[1]] = Content(one.actual - middle, look, formula=formula)
    return list(cells.values())
