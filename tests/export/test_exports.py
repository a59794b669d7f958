import csv
import io
import json
import re
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import docx
import openpyxl
import pypdfium2
import pytest

from deep_inquire import Claim, Figure, Passage, Report, UsageError
from deep_inquire.blocks.building import heading, line, paragraph
from deep_inquire.blocks.claims import keyed, tied
from deep_inquire.blocks.markdown import markdown
from deep_inquire.export.formats import export
from deep_inquire.types.blocks import ReportBlock, Span
from deep_inquire.types.writing import Citation
from deep_inquire.verify.gate.marks import mark_of

HOSTILE = '=cmd|" /c calc"!A1 <script>x()</script> #read("/etc/hostname") \\input{x} }@misc{'


def small_report(
    text="Sales rose to $5 million, and costs were $3 million.", title="Acme's year", doubt=None
):
    passage = Passage(
        key="E1",
        text=f"It was a good year. {text}",
        url="https://www.example.com/acme",
        title=title,
        author="Ada Byron",
        published=date(2025, 3, 4),
    )
    claim = Claim(
        text=text, verdict="supported", method="quotation", evidence=("E1",), support=(text,)
    )
    missed = Claim(text="Profit tripled.", verdict="unsupported", method="none", reason="Not found")
    claim, doubt = keyed(claim), keyed(doubt or missed)
    [cited] = tied([line(text, " ", Span(keys=("E1",), numbers=(1,)))], claim)
    [marked] = tied([line(doubt.text, " ", Span(mark=mark_of(doubt)))], doubt)
    blocks = (
        heading("Answer"),
        paragraph(cited, " ", marked),
        replace(heading("Sources"), part="sources"),
        ReportBlock(kind="source", part="sources", number=1, line=line("x")),
    )
    return Report(
        id="abc",
        question=title,
        status="complete",
        created=datetime(2025, 9, 1),
        markdown=markdown(blocks)[:-1],
        blocks=blocks,
        evidence=(passage,),
        citations=(Citation(number=1, keys=("E1",)),),
        claims=(claim, doubt),
    )


def pdf_text(data):
    pages = pypdfium2.PdfDocument(data)
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pages)


def word_text(data):
    return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)


def test_an_unchecked_sentence_stands_out_in_every_format():
    why = "The judge did not read it"
    left = Claim(
        text="Profit tripled.", verdict="unchecked", method="none", reason=why, judge_failure="late"
    )
    report = small_report(doubt=left)

    assert "Profit tripled. [unchecked]" in pdf_text(export(report, "pdf"))
    paragraphs = docx.Document(io.BytesIO(export(report, "docx"))).paragraphs
    assert [r.text for p in paragraphs for r in p.runs if r.font.highlight_color] == ["[unchecked]"]
    sheet = openpyxl.load_workbook(io.BytesIO(export(report, "xlsx")))["Claims"]
    assert ("Profit tripled.", "unchecked") in [row[:2] for row in sheet.values]


def test_dollar_amounts_are_never_formulas():
    report = small_report()
    assert b"<math" not in export(report, "html")
    assert "$5 million, and costs were $3 million" in pdf_text(export(report, "pdf"))


def test_figures_get_charts_formulas_and_their_inputs_in_every_document(figures_report):
    assert "by calendar period" in pdf_text(export(figures_report, "pdf"))
    document = docx.Document(io.BytesIO(export(figures_report, "docx")))
    assert document.inline_shapes and document.tables and "<m:f>" in document.element.xml


def test_a_workbooks_formulas_give_the_reports_values(figures_report):
    sheet = openpyxl.load_workbook(io.BytesIO(export(figures_report, "xlsx")))["Figures"]

    def value(cell):
        written = sheet[cell].value
        if not isinstance(written, str):
            return written
        return eval(re.sub(r"G\d+", lambda name: f"({value(name[0])})", written[1:]))

    for row, figure in enumerate(figures_report.figures, 2):
        assert str(sheet[f"G{row}"].value).startswith("=") == (figure.origin == "formula")
        assert value(f"G{row}") == pytest.approx(float(figure.value), abs=1e-5)
        assert sheet[f"P{row}"].hyperlink.target == figure.url


def test_csv_and_json_lose_no_digit():
    exact = Decimal("12345678901234567890.123456")
    figure = Figure(id="a", key="F1", value=-exact, unit="USD", entity="Acme", metric="debt")
    report = replace(small_report(), figures=(figure,))
    (row,) = csv.DictReader(io.StringIO(export(report, "csv").decode("utf-8-sig")))
    in_json = json.loads(export(report, "json"))["figures"][0]["value"]
    assert row["value"] == in_json == "-12345678901234567890.123456"


def test_outside_text_stays_text_in_every_format():
    report = small_report(HOSTILE + " ![x](http://127.0.0.1/x) [y](javascript:z())", HOSTILE)
    figure = Figure(
        id="a",
        key="F1",
        value=Decimal(1),
        unit="",
        entity=HOSTILE,
        metric="m",
        expression='HYPERLINK("x")',
    )
    math = '$$\\text{<script>x()</script>") + read("} \\frac{1}$$\n\n'
    report = replace(report, figures=(figure,), markdown=math + report.markdown)

    page = export(report, "html", "apa").decode()
    assert not re.search(r"<script|<img|href=\"javascript", page)
    assert '#read("/etc/hostname")' in pdf_text(export(report, "pdf"))
    assert "<script>x()</script>" in word_text(export(report, "docx"))
    assert next(csv.DictReader(io.StringIO(export(report, "csv").decode())))["entity"][0] == "'"
    book = openpyxl.load_workbook(io.BytesIO(export(report, "xlsx")))
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    bibtex = export(report, "bibtex").decode()
    assert bibtex.count("@") == 1 and "\\input" not in bibtex
    assert bibtex.count("{") == bibtex.count("}")


def test_a_chinese_pdf_has_its_characters():
    data = export(small_report("公司收入增长了百分之十。", "苹果公司的收入如何？"), "pdf")
    assert "公司收入增长了百分之十" in pdf_text(data)


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(UsageError, match="bibtex"):
        export(small_report(), "rtf")
