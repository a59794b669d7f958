"""PowerPoint decks: each slide is a page, under its title."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from deep_inquire.facts.tables.units import read_units
from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import UNIT, Document, Link, Unreadable, parse_date
from deep_inquire.processor.extract.grids import SpanningCell, spanned_blocks
from deep_inquire.processor.extract.marks import cell_text, listed
from deep_inquire.processor.extract.package import Package, is_on, plain_tree
from deep_inquire.processor.extract.slides.charts import chart_tables
from deep_inquire.processor.extract.slides.order import Frame, in_reading_order
from deep_inquire.processor.extract.slides.text import lines_of
from deep_inquire.types.documents import Block, Heading, Paragraph, Table

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)
_LONGEST_UNIT_LINE = 160
_AN_AMOUNT = re.compile(r"\d[.,]\d|[$€£] ?\d(?!00)|\d ?[mb]illion")


def read_slides(package: Package, data: bytes) -> Document:
    if any("purl.oclc.org" in kind for kind in package.tree("_rels/.rels").xpath("*/@Type")):
        raise Unreadable("it is in Strict Open XML: save it as an ordinary PPTX")
    try:
        deck = pptx.Presentation(io.BytesIO(data))
        reader = _Reader(Frame(0, 0, deck.slide_width or 0, deck.slide_height or 0))
        slides = list(enumerate(deck.slides, 1))
        blocks = tuple(block for number, slide in slides for block in reader.read(slide, number))
    except PythonPptxError as error:
        raise Unreadable(f"it is a broken Office file ({error})") from error
    relations = (one for _, slide in slides for one in slide.part.rels.values())
    targets = dict.fromkeys(one.target_ref for one in relations if one.is_external)
    core = package.related("", "core-properties")
    is_generated = "python-pptx" in core.findtext("description", "")
    details = package.details()
    return replace(
        details,
        # The stated title and the day of creation are mostly those of a template.
        title=reader.first_title or details.title,
        date=None if is_generated else parse_date(core.findtext("modified")),
        blocks=blocks,
        links=tuple(Link(url) for url in targets if re.match("https?://", url)),
        unread="; ".join(
            f"{what} ({listed(list(where))})" for what, where in reader.unread.items()
        ),
    )


class _Reader:
    def __init__(self, page: Frame) -> None:
        self.first_title = ""
        self.unread: dict[str, dict[str, None]] = {}
        self._page = page
        self._number = self._cells = 0

    def read(self, slide: Any, number: int) -> list[Block]:
        self._number = number
        if not is_on(slide.element.get("show", "1")):
            self._leave_out("what is hidden is left out")
            return []
        title = slide.shapes.title
        heading = cell_text(lines_of(title.element)) if title is not None else ""
        self.first_title = self.first_title or heading * (number == 1)
        shapes = [shape for shape in slide.shapes if shape != title and self._is_on_page(shape)]
        body = [*self._shapes(shapes), *self._attached(slide)]
        if not body and any(isinstance(shape, Picture) for shape in shapes):
            self._leave_out("pictures went unread")
        body = _with_unit(body, heading)
        notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
        if notes is not None:
            body += (Paragraph(f"Speaker notes: {line}") for line in lines_of(notes.element))
        if not (heading or body):
            return []
        # Without a heading of its own, a slide would stand under the title of the one before.
        blocks = (Heading(heading or f"Slide {number}"), *body)
        return [replace(block, page=number) for block in blocks]

    def _shapes(self, shapes: list[Any]) -> Iterator[Block]:
        read = [(_frame(shape), list(self._shape(shape))) for shape in shapes]
        for blocks in in_reading_order([one for one in read if one[1]]):
            yield from blocks

    def _shape(self, shape: Any) -> Iterator[Block]:
        if any(map(is_on, shape.element.xpath("./*/p:cNvPr/@hidden"))):
            self._leave_out("what is hidden is left out")
        elif isinstance(shape, GroupShape):
            yield from self._shapes(list(shape.shapes))
        elif not isinstance(shape, GraphicFrame):
            is_furniture = shape.is_placeholder and shape.placeholder_format.type in _FURNITURE
            lines = lines_of(shape.element)
            yield from (Paragraph(line) for line in lines if not is_furniture or UNIT.search(line))
        elif shape.has_table:
            yield from self._counted(_table(shape.table))
        elif shape.has_chart:
            yield from self._chart(shape.chart_part.blob)
        elif shape.element.has_oleobj:
            self._leave_out("embedded files went unread")

    def _attached(self, slide: Any) -> Iterator[Block]:
        """Diagrams, and the newer kinds of chart, such as waterfalls, which python-pptx lacks."""
        for relation in slide.part.rels.values():
            kind = relation.reltype.rpartition("/")[2]
            if kind == "chartEx":
                yield from self._chart(relation.target_part.blob)
            elif kind == "diagramData":
                yield from map(Paragraph, lines_of(plain_tree(relation.target_part.blob)))

    def _chart(self, part: bytes) -> list[Block]:
        if not (tables := chart_tables(plain_tree(part))):
            self._leave_out("charts with no saved data went unread")
        return self._counted(list(tables))

    def _counted(self, blocks: list[Block]) -> list[Block]:
        self._cells += sum(len(b.header) * len(b.rows) for b in blocks if isinstance(b, Table))
        limits.check_cells(self._cells)
        return blocks

    def _is_on_page(self, shape: Any) -> bool:
        """Old figures are often parked beside the slide, where no audience sees them."""
        frame, page = _frame(shape), self._page
        is_off = frame.left > page.right > 0 or frame.top > page.bottom > 0
        if is_off := is_off or min(frame.right, frame.bottom) < 0:
            self._leave_out("what is hidden is left out")
        return not is_off

    def _leave_out(self, what: str) -> None:
        self.unread.setdefault(what, {})[f"slide {self._number}"] = None


def _frame(shape: Any) -> Frame:
    left, top = shape.left or 0, shape.top or 0
    return Frame(left, top, left + (shape.width or 0), top + (shape.height or 0))


def _table(table: Any) -> list[Block]:
    return spanned_blocks(
        [
            [
                SpanningCell(cell_text(lines_of(cell)), cell.gridSpan, cell.rowSpan)
                for cell in row.tc_lst
                if not cell.is_spanned
            ]
            for row in table._tbl.tr_lst
        ]
    )


def _with_unit(blocks: list[Block], heading: str) -> list[Block]:
    """A unit that a slide states once, often in its foot, holds for its own tables alone."""
    places = [number for number, block in enumerate(blocks) if isinstance(block, Table)]
    # Among several, what stands above or between them may be said of just one.
    shared = blocks[places[-1] :] if places[1:] else blocks
    lines = (heading, *(block.text for block in shared if isinstance(block, Paragraph)))
    stated = {
        read_units(line).scale: line
        for line in lines
        if len(line) < _LONGEST_UNIT_LINE and UNIT.search(line) and not _AN_AMOUNT.search(line)
    }
    unit = tuple(stated.values()) if len(stated) == 1 else ()
    return [
        replace(
            block,
            caption=(*unit * (not read_units(" ".join(block.caption)).scale), *block.caption),
            stands_alone=True,
        )
        if isinstance(block, Table)
        else block
        for block in blocks
    ]
