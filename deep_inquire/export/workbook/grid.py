"""A grid as it is shown, with the inputs of its formulas and each cell's period and source."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from deep_inquire.blocks.places import lineage
from deep_inquire.export.workbook.cells import (
    ASIDE,
    BLUE,
    DECLINED,
    HEADING,
    NOTED,
    Content,
    Look,
    Place,
    Sheet,
    address,
    source_cell,
    source_name,
)
from deep_inquire.export.workbook.figures import (
    figure_cell,
    figures_sheet,
    sources_sheet,
    value_cells,
)
from deep_inquire.export.workbook.numbers import number_format
from deep_inquire.types.figures import Figure
from deep_inquire.types.grids import Cell, split_heading
from deep_inquire.types.runs import Report

_DETAILS = ("row", "column", "shown", "period", "source", "note")
_LEGEND = (
    "Blue is an input, and links to its source. Black is a formula. A shaded cell has a note.",
    "The sheet Cells has each cell's period, source and note.",
)
_NUMBER_WIDTH, _TEXT_WIDTH = 16, 60
_LINE = 15  # points


def grid_sheets(report: Report) -> list[Sheet]:
    cells = report.cells
    by_id = {figure.id: figure for figure in report.figures}
    homes = {cell.figure: _place(cell) for cell in reversed(cells) if cell.figure in by_id}
    used = lineage([by_id[name] for name in reversed(homes)], by_id)
    inputs = [figure for figure in used if figure.id not in homes]
    known = value_cells(inputs, "Inputs") | {name: address(at) for name, at in homes.items()}
    alike: defaultdict[object, list[Decimal]] = defaultdict(list)
    for cell in cells:
        alike[cell.column_number, cell.unit] += [] if cell.value is None else [cell.value]
    grid = _frame(cells)
    for number, cell in enumerate(cells, 2):
        detail = address((number, _DETAILS.index("source") + 1), "Cells")
        format = number_format(cell.unit or "", alike[cell.column_number, cell.unit])
        look = replace(grid.cells[_place(cell)[0], 1].look, format=format, align="right")
        look = replace(look, fill=NOTED * bool(cell.note))
        grid.cells[_place(cell)] = _content(cell, by_id.get(cell.figure), known, look, detail)
    _fit(grid)
    for number, text in enumerate(_LEGEND, grid.length + 2):
        grid.cells[number, 1] = Content(text, ASIDE)
    on_grid = {name: address(at, "Grid") for name, at in homes.items()}
    sheets = [grid, figures_sheet("Inputs", report, inputs, on_grid), _details(cells)]
    return [*sheets, sources_sheet(report)]


def _place(cell: Cell) -> Place:
    return cell.row_number + 2, cell.column_number + 2


def _frame(cells: Sequence[Cell]) -> Sheet:
    sheet = Sheet("Grid", {(1, 1): Content(None, HEADING)}, frozen=(1, 1))
    for cell in cells:
        row, column = _place(cell)
        is_median = cell.kind == "median"
        sheet.cells[row, 1] = Content(
            source_name(cell.row), Look(bold=is_median, ruled=is_median, wrap=True)
        )
        heading, _ = split_heading(cell.column)
        sheet.cells[1, column] = Content(heading, replace(HEADING, align="right", wrap=True))
    return sheet


def _content(
    cell: Cell, figure: Figure | None, known: dict[str, str], look: Look, detail: str
) -> Content:
    if figure:
        return figure_cell(figure, known, look, detail)
    tip = cell.missing or source_name(cell.source or "", cell.page)
    content = Content(cell.value, replace(look, color=BLUE), link=f"#{detail}", tip=tip)
    if cell.value is not None:
        return content
    if cell.text and not cell.missing:
        return replace(content, value=cell.text, look=replace(look, format="General", align=""))
    return replace(content, value="n/a", look=replace(look, color=ASIDE.color, fill=DECLINED))


def _fit(sheet: Sheet) -> None:
    """A spreadsheet program sizes rows to their text when it edits them, but a preview does not."""
    texts = {at: len(c.value) for at, c in sheet.cells.items() if isinstance(c.value, str)}
    for (row, column), length in texts.items():
        width = min(_TEXT_WIDTH, length + 2) if row > 1 else min(length // 2, 30)
        sheet.widths[column] = max(sheet.widths.get(column, _NUMBER_WIDTH), width)
    for (row, column), length in texts.items():
        lines = int(length * 1.1 // sheet.widths[column]) + 1
        sheet.heights[row] = min(400, max(sheet.heights.get(row, 0), lines * _LINE))


def _details(cells: Sequence[Cell]) -> Sheet:
    sheet = Sheet("Cells")
    sheet.add_table(
        _DETAILS,
        (
            [
                c.row,
                c.column,
                c.text,
                c.period,
                source_cell(c.source or "", c.page),
                c.missing or c.note,
            ]
            for c in cells
        ),
    )
    return sheet
