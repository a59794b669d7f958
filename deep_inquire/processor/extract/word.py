"""Word documents."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.exceptions import PythonDocxError
from docx.opc.exceptions import OpcError
from docx.oxml.exceptions import XmlchemyError
from docx.oxml.ns import qn

from deep_inquire.processor.extract.document import (
    Block,
    Document,
    Heading,
    Link,
    Paragraph,
    Unreadable,
    one_line,
)
from deep_inquire.processor.extract.grids import SpanningCell, spanned_blocks

_TEXT = qn("w:t")
_SPACES = (qn("w:tab"), qn("w:br"), qn("w:p"))
_COPIES = (
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)


def read_word(data: bytes) -> Document:
    try:
        file = docx.Document(io.BytesIO(data))
        body = file.element.body
    except (PythonDocxError, OpcError, XmlchemyError) as error:
        raise Unreadable(f"it is a broken Word file ({error})") from error
    for copy in list(body.iter(*_COPIES)):
        copy.getparent().remove(copy)
    styles = {style.style_id: (style.name or "").lower() for style in file.styles}
    blocks = tuple(_blocks(body, styles))
    details = file.core_properties
    first_heading = next((block.text for block in blocks[:3] if isinstance(block, Heading)), "")
    targets = (rel.target_ref for rel in file.part.rels.values() if rel.is_external)
    return Document(
        title=one_line(details.title) or first_heading,
        author=one_line(details.author),
        date=details.created.date() if details.created else None,
        blocks=blocks,
        links=tuple(Link(url) for url in targets if re.match("https?://", url)),
    )


def _blocks(parent: Any, styles: dict[str, str]) -> Iterator[Block]:
    for element in parent:
        if element.tag == qn("w:tbl"):
            yield from spanned_blocks([_cells(row) for row in element.findall(qn("w:tr"))])
        elif element.tag != qn("w:p"):
            yield from _blocks(element, styles)  # content controls wrap paragraphs
        elif text := _text(element):
            style = styles.get(element.style, "")
            if heading := re.fullmatch(r"title|heading (\d)", style):
                yield Heading(text, min(int(heading[1] or 1), 6))
            elif style.startswith("list") or element.xpath("w:pPr/w:numPr"):
                yield Paragraph(f"- {text}")
            else:
                yield Paragraph(text)


def _cells(row: Any) -> list[SpanningCell]:
    skipped = [SpanningCell("", row.grid_before)] if row.grid_before else []
    return skipped + [SpanningCell(_text(cell), cell.grid_span) for cell in row.tc_lst]


def _text(element: Any) -> str:
    """With tracked insertions and text boxes, which python-docx's own `text` leaves out."""
    parts = element.iter(_TEXT, *_SPACES)
    return one_line("".join(part.text or "" if part.tag == _TEXT else " " for part in parts))
