"""The body of the document: its sections, lists, tables and charts."""

from collections.abc import Iterator
from dataclasses import replace

from docx.image.image import Image
from docx.oxml.shape import CT_Inline
from docx.shared import Cm
from lxml import etree

from deep_inquire.blocks.building import text_of
from deep_inquire.export.charts import svg
from deep_inquire.export.formulas import omml
from deep_inquire.export.masthead import imprint
from deep_inquire.export.pages.paper import Chart, Listing, Paper, Paragraph, Section, paper_of
from deep_inquire.export.pages.tables import TURNED, UPRIGHT, Grid, Row
from deep_inquire.export.pages.text import Text
from deep_inquire.export.pdf.compiling import pictures_of
from deep_inquire.export.word.package import Package
from deep_inquire.export.word.paragraphs import Format, Paragraphs, Side, anchor, run
from deep_inquire.export.word.styles import BRACKETS, BULLETS, NUMBERS
from deep_inquire.export.word.xml import allowed, flag, twips, w
from deep_inquire.types.blocks import Span
from deep_inquire.types.runs import Report

_A4, _MARGIN = (11906, 16838), 1134  # twips
_CHART_WIDTH = Cm(15.5)
_LARGER = 0.5  # points: Calibri is narrow, and a table has room for that much more


def word(report: Report, *, footnotes: bool = True) -> bytes:
    paper, package = paper_of(report, footnotes=footnotes), Package()
    body = "".join(_Writer(paper, package, imprint(report)).body())
    return package.saved(body, paper.question, paper.language, report.created)


class _Writer:
    def __init__(self, paper: Paper, package: Package, footer: str) -> None:
        self._paper, self._package = paper, package
        self._paragraph = Paragraphs(package, package.body, paper.language).paragraph
        self._side: Side = "right" if paper.backward else ""
        self._footers = {
            turned: package.footer(_footer(footer, TURNED if turned else UPRIGHT))
            for turned in sorted({section.turned for section in paper.sections})
        }
        charts = [e for section in paper.sections for e in section.elements if isinstance(e, Chart)]
        drawings = [svg(chart.block) for chart in charts]
        self._pictures = iter(pictures_of(drawings, paper.language) if charts else ())

    def body(self) -> Iterator[str]:
        paper = self._paper
        size = 13 if paper.has_long_title else None
        yield self._paragraph(paper.title, Format(style="Title", side=self._side, size=size))
        yield self._paragraph(paper.byline, Format(style="Subtitle", side=self._side))
        for section in paper.sections:
            for element in section.elements:
                match element:
                    case Paragraph():
                        yield self._prose(element, section)
                    case Listing():
                        yield from self._list(element, section)
                    case Grid():
                        yield from self._table(element)
                    case Chart():
                        yield from self._chart(element)
            layout = self._layout(section)
            yield layout if section is paper.sections[-1] else _spacer(layout)

    def _layout(self, section: Section) -> str:
        width, height = reversed(_A4) if section.turned else _A4
        margins = dict.fromkeys(("top", "right", "bottom", "left"), _MARGIN)
        return w(
            "sectPr",
            f'<w:footerReference w:type="default" r:id="{self._footers[section.turned]}"/>',
            w("pgSz", w=width, h=height, orient="landscape" if section.turned else "portrait"),
            w("pgMar", **margins, header=567, footer=567, gutter=0),
            flag("bidi", self._paper.backward),
        )

    def _prose(self, paragraph: Paragraph, section: Section) -> str:
        block, text = paragraph.block, paragraph.text
        match block.kind:
            case "heading":
                style, quiet = f"Heading{block.level}", section.appendix
                return self._paragraph(text, Format(style=style, side=self._side, quiet=quiet))
            case "note":
                return self._paragraph(text, Format(style="Note"))
            case "code":
                return self._paragraph(
                    replace(text, pieces=(Span(block.text),)), Format(style="Code")
                )
            case "formula":
                return w("p", w("pPr", w("pStyle", val=_plain(section))), omml(allowed(block.text)))
        return self._paragraph(text, Format(style=_plain(section), with_next=paragraph.leads))

    def _list(self, listing: Listing, section: Section) -> Iterator[str]:
        first = listing.items[0].block
        format = Format(style="AppendixText" if section.appendix else "ListParagraph")
        kind = BULLETS if first.number is None else NUMBERS
        if is_sources := first.kind == "source":
            format = Format(style="Bibliography")
            kind = BRACKETS
        if first.number is not None or not is_sources:
            number = self._package.new_list(kind, first.level, first.number)
            numbering = w("numPr", w("ilvl", val=first.level), w("numId", val=number))
            format = replace(format, numbering=numbering)
        for item in listing.items:
            bookmark = anchor(item.block.number) if is_sources and item.block.number else ""
            yield self._paragraph(item.text, replace(format, bookmark=bookmark))

    def _table(self, grid: Grid) -> Iterator[str]:
        side: Side = "right" if grid.backward else ""
        if grid.title:
            yield self._paragraph(grid.title, Format(style="Caption", side=side))
        widths = [twips(width) for width in grid.widths]
        properties = w(
            "tblPr",
            w("tblStyle", val="ReportTable"),
            flag("bidiVisual", grid.backward),
            w("tblW", w=sum(widths), type="dxa"),
            w("tblLayout", type="fixed"),
            w("tblLook", val="0620", firstRow=1, noHBand=1, noVBand=1),
        )
        columns = w("tblGrid", *(w("gridCol", w=width) for width in widths))
        yield w(
            "tbl", properties, columns, *(self._row(r, grid) for r in (grid.header, *grid.rows))
        )
        yield self._under(grid.sources)

    def _row(self, row: Row, grid: Grid) -> str:
        is_header = row is grid.header
        is_last = row is (grid.header, *grid.rows[-1:])[-1]
        cells = []
        for cell, width, numeric in zip(row.cells, grid.widths, grid.numeric, strict=True):
            format = Format(
                style="TableHeading" if is_header else "TableText",
                side="right" if numeric or grid.backward else "left",
                size=grid.size + _LARGER,
                with_next=bool(grid.sources) if is_last else not grid.may_break,
                right_indent=cell.indent,
            )
            low = w("vAlign", val="bottom") if is_header else ""
            properties = w("tcPr", w("tcW", w=twips(width), type="dxa"), low)
            cells.append(w("tc", properties, self._paragraph(cell.text, format)))
        properties = flag("cantSplit", not row.may_break) + flag("tblHeader", is_header)
        return w("tr", properties and w("trPr", properties), *cells)

    def _chart(self, chart: Chart) -> Iterator[str]:
        picture = Image.from_blob(next(self._pictures))
        inline = CT_Inline.new_pic_inline(
            next(self._package.ids),
            self._package.picture(picture.blob),
            "chart.png",
            *picture.scaled_dimensions(_CHART_WIDTH),
        )
        inline.docPr.set("descr", allowed(text_of(chart.block.line)))
        drawing = w("r", w("drawing", etree.tostring(inline, encoding="unicode")))
        yield self._paragraph(
            replace(chart.sources, pieces=()), Format(style="Figure", side=self._side), drawing
        )
        yield self._under(chart.sources)

    def _under(self, sources: Text) -> str:
        """There is always a paragraph, or Word would join two tables into one."""
        return self._paragraph(sources, Format(style="TableNote")) if sources else _spacer()


def _plain(section: Section) -> str:
    return "AppendixText" if section.appendix else "Normal"


def _spacer(layout: str = "") -> str:
    return w("p", w("pPr", w("pStyle", val="Spacer"), layout))


def _footer(words: str, width: float) -> str:
    page, pages = (w("fldSimple", run("1"), instr=name) for name in ("PAGE", "NUMPAGES"))
    tabs = w("tabs", w("tab", val="right", pos=twips(width)))
    return w(
        "p", w("pPr", w("pStyle", val="Footer"), tabs), run(f"{words}\t"), page, run(" / "), pages
    )
