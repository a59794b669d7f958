"""A report as a Word document."""

import io
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from deep_inquire.blocks.building import text_of
from deep_inquire.blocks.layout import is_numeric, plain_text
from deep_inquire.export.formulas import omml
from deep_inquire.export.masthead import byline
from deep_inquire.export.pdf import png
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report

_ACCENT = RGBColor(0x1D, 0x5A, 0x9E)
_INDENT_CM = 0.7
_PAGE_CM = 16.5


def word(report: Report) -> bytes:
    document = docx.Document()
    title = strip_controls(report.question)
    document.core_properties.title = title[:255]
    document.core_properties.author = "Deep Inquire"
    document.core_properties.comments = ""
    section = document.sections[0]
    section.left_margin = section.right_margin = Cm(2.3)
    for style, size in (("Normal", 10.5), ("Title", 19)):
        font = document.styles[style].font
        font.name, font.size = "Calibri", Pt(size)
    document.add_heading(title, 0)
    document.add_paragraph(strip_controls(byline(report)), "Caption")
    for block in report.blocks:
        _add(document, block)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _add(document: Any, block: ReportBlock) -> None:
    match block.kind:
        case "heading":
            _fill(document.add_heading(level=max(1, block.level - 1)), block.line)
        case "paragraph" | "note":
            _fill(
                document.add_paragraph(style="Quote" if block.kind == "note" else None), block.line
            )
        case "item" | "source":
            _add_item(document, block)
        case "table":
            if block.line:
                _fill(document.add_paragraph(style="Caption"), block.line)
            _add_table(document, block)
        case "code":
            _fill(document.add_paragraph(), (Span(block.text, code=True),))
        case "formula":
            document.add_paragraph()._p.append(parse_xml(omml(block.text)))
        case "chart":
            document.add_picture(io.BytesIO(png(block)), width=Cm(_PAGE_CM))


def _add_item(document: Any, item: ReportBlock) -> None:
    # Numbers are written out: Word would carry one list's count on into the next.
    paragraph = document.add_paragraph("•\t" if item.number is None else f"{item.number}.\t")
    layout = paragraph.paragraph_format
    layout.left_indent, layout.first_line_indent = (
        Cm(_INDENT_CM * (item.level + 1)),
        Cm(-_INDENT_CM),
    )
    layout.space_after = Pt(4)
    _fill(paragraph, item.line)


def _add_table(document: Any, table: ReportBlock) -> None:
    grid = document.add_table(rows=0, cols=len(table.header), style="Light List Accent 1")
    grid._tbl.tblPr.find(qn("w:tblLook")).attrib.update(
        {qn("w:firstColumn"): "0", qn("w:val"): "0420"}
    )
    numeric = [is_numeric(table, column) for column in range(len(table.header))]
    rows = (table.header, *table.rows)
    # Word would make the columns equal. Each gets its longest word, and a little more.
    texts = [[text_of(cell) for cell in cells] for cells in zip(*rows, strict=True)]
    wants = [
        4 + max(map(len, " ".join(column).split()), default=0) + max(map(len, column)) / 8
        for column in texts
    ]
    for column, want in zip(grid.columns, wants, strict=True):
        column.width = Cm(_PAGE_CM * want / sum(wants))
    for row in rows:
        for cell, line, is_number in zip(grid.add_row().cells, row, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_number else None
            _fill(paragraph, line, size=8.5)
    document.add_paragraph()


def _fill(paragraph: Paragraph, line: Line, size: float | None = None) -> None:
    for span in line:
        run = paragraph.add_run(plain_text(span))
        run.bold, run.italic = span.bold or span.warns or None, span.italic or None
        run.font.size = Pt(size) if size else None
        run.font.name = "Consolas" if span.code else None
        if span.warns:
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        if span.href or span.keys:
            run.font.color.rgb = _ACCENT
        if span.href:
            target = paragraph.part.relate_to(span.href, RELATIONSHIP_TYPE.HYPERLINK, True)
            hyperlink = OxmlElement("w:hyperlink", {qn("r:id"): target})
            paragraph._p.append(hyperlink)
            hyperlink.append(run._r)
