"""The paragraphs of a shape, a cell, a diagram or a chart's title."""

from lxml import etree

from deep_inquire.processor.extract.document import one_line
from deep_inquire.processor.extract.marks import Piece, cell_text, joined
from deep_inquire.processor.extract.package import Element, local, unescaped


def lines_of(holder: Element) -> list[str]:
    texts = (
        joined(map(_piece, paragraph.iterchildren(etree.Element)))
        for paragraph in holder.iter("{*}p")
    )
    return list(filter(None, (cell_text(map(one_line, text.split("\n"))) for text in texts)))


def _piece(run: Element) -> Piece:
    if local(run.tag) == "br":
        return Piece("\n")
    style = run.find("{*}rPr")
    looks = {} if style is None else style.attrib
    if looks.get("strike", "noStrike") != "noStrike":
        return Piece("")
    lift = float(looks.get("baseline", "0").rstrip("%"))
    alignment = "superscript" if lift > 0 else "subscript" if lift < 0 else ""
    return Piece(unescaped(run.findtext("{*}t") or ""), alignment)
