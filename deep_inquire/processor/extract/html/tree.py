"""A tree of elements, from a page or from trafilatura, to blocks."""

import re
from collections.abc import Iterable, Iterator

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import (
    Block,
    Heading,
    Paragraph,
    Unreadable,
    one_line,
    printable,
)
from deep_inquire.processor.extract.grids import SpanningCell, spanned_blocks

_BLOCKS = re.compile(
    r"p|div|h[1-6]|head|li|item|[uod]l|list|d[td]|t[rdh]|row|cell|table|pre|(block)?quote|section"
    r"|article|main|body|figure|figcaption|caption|header|footer|address|summary|hr"
)
_UNSEEN = frozenset(("script", "style", "template", "title", "select", "textarea", "ix:header"))
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_html(text: str) -> HtmlElement:
    """The page without comments, or the parts that its markup hides from readers."""
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Character references can spell control codes too, and lxml refuses to move such text.
    text = re.sub(
        r"&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?:[0-8bcef]|1[\da-f]);", "", text, flags=re.I
    )
    markup = _NOT_XML.sub(" ", printable(text) if "\x1b" in text else text)
    try:
        tree = lxml.html.document_fromstring(markup.encode("utf-8", "replace"), parser)
    except etree.ParserError:  # nothing but comments
        return lxml.html.Element("html")
    if tree.xpath("/*" * (limits.HTML_DEPTH + 1)):
        raise Unreadable(f"it is nested deeper than the limit of {limits.HTML_DEPTH} elements")
    half = len(tree.text_content()) / 2  # a page may hide all of itself until it has loaded
    drop(
        element
        for element in tree.xpath("//body//*[@hidden or @style]")
        if ("hidden" in element.attrib or _HIDING_STYLE.search(element.get("style")))
        and (len(element.text_content()) < max(half, 1000))
    )
    return tree


def drop(elements: Iterable[HtmlElement]) -> None:
    for element in list(elements):
        if element.getparent() is not None:
            element.drop_tree()


def tree_blocks(root: HtmlElement) -> Iterator[Block]:
    pieces: list[str] = []
    open_blocks = [root]

    def flush() -> Iterator[Block]:
        lines = re.split(r"\n\s*\n", "".join(pieces))
        pieces.clear()
        for text in filter(None, map(one_line, lines)):
            yield _text_block(text, open_blocks)

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if _BLOCKS.fullmatch(tag):
            yield from flush()
            open_blocks.append(element) if event == "start" else open_blocks.pop()
        if event == "end":
            pieces.append(_flat(element.tail) if element is not root else "")
        elif tag in _UNSEEN:
            walk.skip_subtree()
        elif tag == "table" and is_data_table(element):
            yield from table_blocks(element)
            walk.skip_subtree()
        elif tag == "pre":
            if code := printable("".join(element.itertext())).strip("\n").rstrip():
                yield Paragraph(code)
            walk.skip_subtree()
        else:
            pieces.append("\n" if tag in ("br", "lb") else _flat(element.text))
    yield from flush()


def is_data_table(table: HtmlElement) -> bool:
    """Whether a table holds data rather than the layout of the page."""
    rows = _rows(table)
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return False
    cells = [cell for row in rows for cell in row]
    longest = max((len(one_line("".join(cell.itertext()))) for cell in cells), default=0)
    linked = sum(len("".join(link.itertext())) for link in table.iter("a"))
    is_menu = table.find(".//th") is None and linked > 0.6 * len(
        one_line("".join(table.itertext()))
    )
    return len(rows) > 1 and len(cells) > len(rows) and longest < 1000 and not is_menu


def table_blocks(table: HtmlElement) -> list[Block]:
    rows = [
        [SpanningCell(_cell_text(c), _span(c, "colspan"), _span(c, "rowspan")) for c in cells]
        for row in _rows(table)
        if (cells := [cell for cell in row if cell.tag in ("td", "th")])
    ]
    caption = filter(None, map(_cell_text, table.findall("caption")))
    return spanned_blocks(rows, list(caption), len(table.findall("thead/tr")) or None)


def _rows(table: HtmlElement) -> list[HtmlElement]:
    return list(table.iter("tr"))


def _cell_text(cell: HtmlElement) -> str:
    pieces = []
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if element.tag == "br" or _BLOCKS.fullmatch(element.tag):
            pieces.append(" ")
        if event == "start" and element.tag not in _UNSEEN:
            # A raised footnote mark must not become the last digit of a figure.
            is_mark = element.tag == "sup" and (element.text or "").isdigit()
            pieces.append(f"^{element.text}" if is_mark else element.text or "")
        elif event == "end" and element is not cell:
            pieces.append(element.tail or "")
    return one_line("".join(pieces))


def _span(cell: HtmlElement, name: str) -> int:
    digits = re.match(r"\s*([1-9]\d{0,2})", cell.get(name, ""))
    return int(digits[1]) if digits else 1


def _flat(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _text_block(text: str, open_blocks: list[HtmlElement]) -> Block:
    element = open_blocks[-1]
    name = element.get("rend", "h2") if element.tag == "head" else element.tag
    if re.fullmatch("h[1-6]", name) and len(text) < 300:
        return Heading(text, int(name[1]))
    if any(block.tag in ("li", "item") for block in open_blocks[-2:]):
        return Paragraph(f"- {text}")
    return Paragraph(text)
