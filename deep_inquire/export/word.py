"""A report as a Word document."""

import io
from collections.abc import Iterable
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from deep_inquire.export import blocks as b
from deep_inquire.export.charts import Chart
from deep_inquire.export.formulas import omml
from deep_inquire.export.masthead import byline
from deep_inquire.export.pdf import png
from deep_inquire.text.safety import strip_controls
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
    _add(document, b.blocks_of(report))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _add(
    document: Any, blocks: Iterable[b.Block], depth: int = 0, style: str | None = None
) -> None:
    for block in blocks:
        match block:
            case b.Heading(level, line):
                _fill(document.add_heading(level=max(1, level - 1)), line)
            case b.Paragraph(line):
                paragraph = document.add_paragraph(style=style)
                paragraph.paragraph_format.left_indent = Cm(_INDENT_CM * depth)
                _fill(paragraph, line)
            case b.Quote(inner):
                _add(document, inner, depth, "Quote")
            case b.Items():
                _add_items(document, block, depth + 1)
            case b.Table():
                _add_table(document, block)
            case b.Code(text):
                _fill(document.add_paragraph(), (b.Span(text, code=True),))
            case b.Math(latex):
                document.add_paragraph()._p.append(parse_xml(omml(latex)))
            case Chart():
                document.add_picture(io.BytesIO(png(block)), width=Cm(_PAGE_CM))


def _add_items(document: Any, items: b.Items, depth: int) -> None:
    # Numbers are written out: Word would carry one list's count on into the next.
    for index, item in enumerate(items.items):
        marker = "•" if items.start is None else f"{items.start + index}."
        first = item[0] if item and isinstance(item[0], b.Paragraph) else b.Paragraph(())
        paragraph = document.add_paragraph(f"{marker}\t")
        layout = paragraph.paragraph_format
        layout.left_indent, layout.first_line_indent = Cm(_INDENT_CM * depth), Cm(-_INDENT_CM)
        layout.space_after = Pt(4)
        _fill(paragraph, first.line)
        _add(document, (block for block in item if block is not first), depth)


def _add_table(document: Any, table: b.Table) -> None:
    grid = document.add_table(rows=0, cols=len(table.header), style="Light List Accent 1")
    grid._tbl.tblPr.find(qn("w:tblLook")).attrib.update(
        {qn("w:firstColumn"): "0", qn("w:val"): "0420"}
    )
    numeric = [table.is_numeric(column) for column in range(len(table.header))]
    rows = (table.header, *table.rows)
    # Word would make the columns equal. Each gets its longest word, and a little more.
    texts = [[b.text_of(cell) for cell in cells] for cells in zip(*rows, strict=True)]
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


def _fill(paragraph: Paragraph, line: b.Line, size: float | None = None) -> None:
    for span in line:
        run = paragraph.add_run(span.text)
        run.bold, run.italic = span.bold or span.warns or None, span.italic or None
        run.font.size = Pt(size) if size else None
        run.font.name = "Consolas" if span.code else None
        if span.warns:
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        if span.href or span.cites is not None:
            run.font.color.rgb = _ACCENT
        if span.href:
            target = paragraph.part.relate_to(span.href, RELATIONSHIP_TYPE.HYPERLINK, True)
            hyperlink = OxmlElement("w:hyperlink", {qn("r:id"): target})
            paragraph._p.append(hyperlink)
            hyperlink.append(run._r)
