"""The sheets that any report has: its figures, its claims and its sources."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from deep_inquire.blocks.places import Place
from deep_inquire.export.references import References
from deep_inquire.export.sheets import COLUMNS, figure_rows
from deep_inquire.export.workbook.cells import (
    BLUE,
    Content,
    Look,
    Sheet,
    address,
    source_cell,
    source_name,
    web_link,
)
from deep_inquire.export.workbook.formulas import formula_of
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report

VALUE, SOURCE = COLUMNS.index("value") + 1, COLUMNS.index("source") + 1


def report_sheets(report: Report) -> list[Sheet]:
    claims = Sheet("Claims")
    claims.add_table(
        ("claim", "verdict", "method", "confidence", "evidence", "reason"),
        (
            [c.text, c.verdict, c.method, c.confidence, " ".join(c.evidence), c.reason]
            for c in report.claims
        ),
    )
    return [figures_sheet("Figures", report, report.figures), claims, sources_sheet(report)]


def sources_sheet(report: Report) -> Sheet:
    sheet, references = Sheet("Sources"), References(report)
    sheet.add_table(
        ("number", "title", "page", "published", "source"),
        (
            [
                number,
                r.work.marked(r.work.name),
                _pages(references.cited_in(number)),
                r.work.published,
                source_cell(r.work.url or r.work.site),
            ]
            for number, r in references.numbered.items()
        ),
    )
    return sheet


def _pages(places: Sequence[Place]) -> int | str | None:
    pages = sorted({place.page for place in places if place.page and place.copy == place.work})
    return ", ".join(map(str, pages)) if pages[1:] else next(iter(pages), None)


def figures_sheet(
    name: str, report: Report, figures: Sequence[Figure], elsewhere: Mapping[str, str] = {}
) -> Sheet:
    """`elsewhere` has the cells of the figures that are on another sheet."""
    cells = {**elsewhere, **value_cells(figures)}
    rows = []
    for number, (figure, row) in enumerate(
        zip(figures, figure_rows(report, figures), strict=True), 2
    ):
        look = Look(format="#,##0" if figure.value == int(figure.value) else "#,##0.00##")
        row[VALUE - 1] = figure_cell(figure, cells, look, address((number, SOURCE), name))
        source = source_cell(figure.url)
        if not source.link:
            source = replace(source, value=source_name(figure.url, figure.page))
        rows.append([*row[:-1], source])
    sheet = Sheet(name)
    sheet.add_table(COLUMNS, rows)
    return sheet


def value_cells(figures: Sequence[Figure], sheet: str = "") -> dict[str, str]:
    return {figure.id: address((row, VALUE), sheet) for row, figure in enumerate(figures, 2)}


def figure_cell(figure: Figure, cells: Mapping[str, str], look: Look, named_at: str) -> Content:
    """A formula, or else an input. One from a file links to `named_at`, where that is named."""
    if formula := formula_of(figure, cells):
        return Content(figure.value, look, formula=formula)
    link = web_link(figure.url, figure.page) or (f"#{named_at}" if figure.url else "")
    tip = source_name(figure.url, figure.page)
    return Content(figure.value, replace(look, color=BLUE), link=link, tip=tip)
