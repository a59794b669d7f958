"""Workbooks of grids, of guidance and of any report."""

import io
from dataclasses import replace
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from deep_inquire.export.formats import export
from deep_inquire.export.workbook.formulas import formula_of
from deep_inquire.types.figures import Figure
from deep_inquire.types.grids import Cell
from deep_inquire.types.guidance import GuidanceRange
from deep_inquire.types.runs import Report

EMPTY = Report(id="r", question="", markdown="", status="complete")


def figure(name, value, unit="USD", **more):
    return Figure(id=name, value=Decimal(value), unit=unit, entity="Acme", metric=name, **more)


def opened(report):
    data = export(report, "xlsx")
    return [openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (False, True)]


def test_a_grids_formulas_reach_its_own_cells_and_their_inputs():
    figures = [
        figure("a", 4e9, url="https://example.org/10-k"),
        figure("b", 2e9, url="file:///home/ann/b.pdf", page=7),
        figure("profit", 1e9, url="file:///home/ann/a.pdf", page=3),
        figure("margin", 25, "%", expression="x0 / x1 * 100", inputs=("profit", "a")),
        figure("median", 3e9, expression="median(x0, x1)", inputs=("a", "b")),
    ]
    held = {one.id: {"figure": one.id, "value": one.value, "unit": one.unit} for one in figures}
    rows = {
        "Acme": [held["a"], held["margin"]],
        "=1+1": [held["b"] | {"source": "b.pdf, page 7"}, {"missing": "It has no profit."}],
        "Median": [held["median"], {"text": "=SUM(A1)"}],
    }
    cells = [
        Cell(id=f"{r}{c}", row=name, column="xy"[c], row_number=r, column_number=c, **given)
        for r, (name, row) in enumerate(rows.items())
        for c, given in enumerate(row)
    ]
    book, stored = opened(replace(EMPTY, figures=tuple(figures), cells=tuple(cells)))
    grid = book["Grid"]
    assert (grid["C2"].value, stored["Grid"]["C2"].value) == ("='Inputs'!G2/B2*100", 25)
    assert (grid["B4"].value, stored["Grid"]["B4"].value) == ("=MEDIAN(B2,B3)", 3e9)
    assert (grid["B2"].font.color.rgb, grid["B2"].hyperlink.target) == ("FF0000FF", figures[0].url)
    assert grid["B3"].hyperlink.location == "'Cells'!E4" and "b.pdf" in book["Cells"]["E4"].value
    assert grid["B2"].number_format.startswith('"$"#,##0,,') and grid.freeze_panes == "B2"
    assert (grid["C3"].value, grid["C3"].hyperlink.tooltip) == ("n/a", "It has no profit.")
    assert grid["A3"].data_type == grid["C4"].data_type == "s"
    assert (book["Inputs"]["G2"].value, book["Inputs"]["P2"].value) == (1e9, "a.pdf, page 3")


def test_guidance_has_its_midpoint_and_the_result_against_it():
    one = GuidanceRange(
        id="g",
        metric="eps",
        issued=date(2023, 5, 31),
        low=Decimal("1.89"),
        high=Decimal("1.90"),
        actual=Decimal("2.12"),
        unit="USD/shares",
        source="https://example.org/q1",
    )
    book, stored = opened(replace(EMPTY, guidance=(one, GuidanceRange(id="h", metric="sales"))))
    names = next(book["Guidance"].values)
    row, values = (dict(zip(names, each["Guidance"][2], strict=True)) for each in (book, stored))
    assert row["low"].hyperlink.target == one.source and row["midpoint"].data_type == "f"
    assert values["less midpoint"].value == pytest.approx(0.225)


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        ("x0 - (x1 - x0) / (x1 * 2)", "A1-(B1-A1)/(B1*2)"),
        ("-x0 ** 2 + x0 ** x1 ** 2", "(-(A1^2))+A1^(B1^2)"),
        ("growth(x0, x1 + 1)", "(((B1+1)-(A1))/(A1)*100)"),
        ("avg(x0, abs(x1))", "AVERAGE(A1,ABS(B1))"),
        ("x0 + x2", ""),
        ('HYPERLINK("x")', ""),
        ("x0 +", ""),
    ],
)
def test_only_arithmetic_becomes_a_formula_and_it_keeps_its_order(expression, formula):
    made = figure("f", 1, expression=expression, inputs=("a", "b", "gone"))
    assert formula_of(made, {"a": "A1", "b": "B1"}) == formula
