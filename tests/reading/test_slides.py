import datetime

import pptx
import pytest
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Inches

from deep_inquire import research
from deep_inquire.cli.printed_figures import figure_rows
from deep_inquire.processor.extract import Unreadable
from deep_inquire.types.documents import Table
from tests.reading.files import edited, read, saved

YEARS = ("FY2023", "FY2024")


@pytest.fixture
def deck():
    return pptx.Presentation()


def slide_in(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[5 if title else 6])
    if title:
        slide.shapes.title.text = title
    return slide


def write(holder, words, left=1, top=2, width=3):
    box = holder.shapes.add_textbox(*map(Inches, (left, top, width, 0.4)))
    box.text = words
    return box


def tabulate(slide, *rows):
    place = map(Inches, (1, 2, 8, 3))
    table = slide.shapes.add_table(len(rows), len(rows[0]), *place).table
    for r, row in enumerate(rows):
        for c, words in enumerate(row):
            table.cell(r, c).text = words
    return table


def plot(slide, categories, series, form="General", kind=XL_CHART_TYPE.COLUMN_CLUSTERED, left=1):
    data = CategoryChartData(number_format=form)
    data.categories = categories
    for name, values in series.items():
        data.add_series(name, values)
    return slide.shapes.add_chart(kind, *map(Inches, (left, 2.5, 3.5, 3)), data).chart


def figures(file):
    rows = figure_rows(read("a.pptx", file))
    return [(row["label"], row["value"], row["unit"]) for row in rows if row["in_table"]]


def tables(deck):
    blocks = read("a.pptx", saved(deck)).blocks
    return [(b.header, *b.rows) for b in blocks if isinstance(b, Table)]


def test_a_slide_is_read_column_by_column_with_its_groups_and_notes(deck):
    slide = slide_in(deck, "Two markets")
    write(slide, "Source: company data", top=7, width=8)
    write(slide, "Prices fell.", left=5, top=3)
    group = slide.shapes.add_group_shape()
    write(group, "Volumes rose.", top=3)
    write(group, "Europe")
    write(slide, "Asia", left=5)
    write(slide, "Both grew", top=1.4, width=8)
    slide.notes_slide.notes_text_frame.text = "Do not promise more."
    write(slide_in(deck, ""), "Thank you")
    document = read("a.pptx", saved(deck))
    assert document.title == "Two markets"
    assert document.text.split("\n\n") == [
        *("# Two markets", "Both grew", "Europe", "Volumes rose.", "Asia", "Prices fell."),
        *("Source: company data", "Speaker notes: Do not promise more.", "# Slide 2", "Thank you"),
    ]
    assert [block.page for block in document.blocks[-3:]] == [1, 2, 2]


def test_what_no_audience_sees_is_left_out_and_named(deck):
    slide = slide_in(deck, "Plan")
    paragraph = write(slide, "Sales of 412").text_frame.paragraphs[0]
    for words, name, value in (("1", "baseline", "30000"), (" or 900", "strike", "sngStrike")):
        run = paragraph.add_run()
        run.text = words
        run.font._rPr.set(name, value)
    write(slide, "Old sales of 300", left=-5)
    slide_in(deck, "Draft").element.set("show", "0")
    document = read("a.pptx", saved(deck))
    assert document.text == "# Plan\n\nSales of 412¹"
    assert document.unread == "what is hidden is left out (slide 1, slide 2)"


def test_a_unit_in_the_foot_holds_for_its_own_slide_alone(deck):
    slide = slide_in(deck, "Results")
    table = tabulate(slide, ("", "Year", ""), ("", *YEARS), ("Revenue", "$1,100", "$1,250"))
    table.cell(0, 1).merge(table.cell(0, 2))
    write(slide, "$ in millions", top=7)
    plot(slide_in(deck, "Reach"), YEARS, {"Stores": (310, 355)})
    found = figures(saved(deck))
    assert found[:2] == [("Revenue", 1_100_000_000, "USD"), ("Revenue", 1_250_000_000, "USD")]
    assert [value in (None, 310, 355) for _, value, _ in found[2:]] == [True, True]


def test_charts_side_by_side_keep_their_own_headings_and_formats(deck):
    slide = slide_in(deck, "Results")
    write(slide, "Revenue ($ in billions)")
    write(slide, "Cash flow ($ in millions)", left=5.5)
    plot(slide, YEARS, {"Revenue": (1.1, 1.25)})
    plot(slide, YEARS, {"Free cash flow": (-40, None)}, "#,##0;(#,##0)", left=5.5)
    plot(slide_in(deck, "Margins"), YEARS, {"Gross margin": (0.41, 0.435)}, "0.0%")
    assert figures(saved(deck)) == [
        ("Revenue", 1_100_000_000, "USD"),
        ("Revenue", 1_250_000_000, "USD"),
        ("Free cash flow", -40_000_000, "USD"),
        ("Gross margin", 41, "%"),
        ("Gross margin", 43.5, "%"),
    ]


def test_one_charts_unit_is_not_its_neighbours(deck):
    slide = slide_in(deck, "Results")
    write(slide, "Revenue ($ in millions)")
    plot(slide, YEARS, {"Revenue": (1100, 1250)})
    plot(slide, YEARS, {"Backlog": (310, 355)}, left=5.5)
    assert [value for _, value, _ in figures(saved(deck))] == [11 * 10**8, 125 * 10**7, None, None]


def test_an_axis_in_millions_is_not_scaled_twice_and_a_typed_label_wins(deck):
    chart = plot(slide_in(deck, "Sales"), YEARS, {"Series 1": (1.1e9, 1.3e9)})
    chart.chart_title.text_frame.text = "Revenue"
    chart.value_axis.axis_title.text_frame.text = "$ in millions"
    chart.series[0].points[1].data_label.text_frame.text = "1,250"
    unit = '<c:dispUnits><c:builtInUnit val="millions"/></c:dispUnits></c:valAx>'
    file = edited(saved(deck), lambda xml: xml.replace("</c:valAx>", unit))
    assert [value for _, value, _ in figures(file)] == [1_100_000_000, 1_250_000_000]


def test_each_kind_of_category_becomes_a_heading_or_a_label(deck):
    slide = slide_in(deck, "Charts")
    plot(slide, ("Europe", "Asia"), {"FY2024": (7, 3)}, kind=XL_CHART_TYPE.PIE)
    plot(slide_in(deck, "Days"), [datetime.date(2024, 3, 31)], {"Cash": (5,)})
    nested, points = CategoryChartData(), XyChartData()
    year = nested.add_category("2024")
    year.add_sub_category("Q1"), year.add_sub_category("Q2")
    nested.add_series("Orders", (8, 9))
    points.add_series("Yield").add_data_point(2.5, 4)
    for kind, data in ((XL_CHART_TYPE.LINE, nested), (XL_CHART_TYPE.XY_SCATTER, points)):
        slide_in(deck, "More").shapes.add_chart(kind, 0, 0, 99, 99, data)
    assert tables(deck) == [
        (("", "FY2024"), ("Europe", "7"), ("Asia", "3")),
        (("", "2024-03-31"), ("Cash", "5")),
        (("", "Q1 2024", "Q2 2024"), ("Orders", "8", "9")),
        (("", "Yield"), ("2.5", "4")),
    ]


def test_a_waterfall_is_read(deck):
    xml = b"""<chartSpace xmlns="x"><chartData><data id="0">
    <strDim><lvl><pt idx="0">Price</pt><pt idx="1">Volume</pt></lvl></strDim>
    <numDim><lvl formatCode="0.0"><pt idx="0">12</pt><pt idx="1">-3.5</pt></lvl></numDim>
    </data></chartData><chart><plotArea><plotAreaRegion><series><tx><txData><v>Bridge</v></txData>
    </tx><dataId val="0"/></series></plotAreaRegion></plotArea></chart></chartSpace>"""
    part = Part(PackURI("/ppt/charts/chartEx1.xml"), "application/xml", deck.part.package, xml)
    slide_in(deck, "Bridge").part.relate_to(part, "http://example.org/relationships/chartEx")
    assert tables(deck) == [(("", "Bridge"), ("Price", "12.0"), ("Volume", "-3.5"))]


def test_a_broken_or_empty_deck_is_refused(deck):
    with pytest.raises(Unreadable, match="no text"):
        read("a.pptx", saved(deck))
    slide_in(deck, "Plan")
    with pytest.raises(Unreadable, match="broken Office file"):
        read("a.pptx", edited(saved(deck), lambda xml: xml.replace("</p:sld>", "")))


def test_a_question_is_answered_from_a_chart(deck, tmp_path):
    slide_in(deck, "Norvik investor day")
    slide = slide_in(deck, "Growth")
    write(slide, "$ in millions", top=7)
    plot(slide, YEARS, {"Revenue": (1100, 1250)})
    deck.save(tmp_path / "day.pptx")
    question = "What was Norvik's revenue growth in FY2024?"
    report = research(question, docs=[str(tmp_path / "day.pptx")], no_web=True)
    assert "13.6%" in report.markdown
    assert {figure.page for figure in report.figures if not figure.formula} == {2}
