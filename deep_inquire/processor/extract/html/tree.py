"""A tree of elements, from a page or from trafilatura, to blocks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import (
    Unreadable,
    one_line,
    printable,
    reads_as_heading,
)
from deep_inquire.processor.extract.grids import (
    SpanningCell,
    is_figure,
    spanned_blocks,
    tagged,
    tags_of,
)
from deep_inquire.processor.extract.html.styles import BOLD, as_seen, emphasis_of
from deep_inquire.processor.extract.marks import cell_text
from deep_inquire.types.documents import Block, Heading, Paragraph, Tag

Tags = Mapping[HtmlElement, Tag]

_BLOCKS = re.compile(
    r"p|div|h[1-6]|head|li|item|[uod]l|list|d[td]|t[rdh]|row|cell|table|pre|(block)?quote|section"
    r"|article|main|body|figure|figcaption|caption|header|footer|address|summary|hr"
)
_UNSEEN = frozenset(("script", "style", "template", "title", "select", "textarea", "ix:header"))
_UNSTYLED = 9  # more than any emphasis
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_html(text: str) -> HtmlElement:
    """The page as a reader sees it."""
    return as_seen(parse_markup(text))


def parse_markup(text: str) -> HtmlElement:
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
    return tree


def tree_blocks(root: HtmlElement, tags: Tags | None = None) -> Iterator[Block]:
    pieces: list[str] = []
    found: list[Tag] = []
    open_blocks = [root]
    emphasis = [0]  # of each open element
    least = _UNSTYLED  # the least emphasis on any word since the last block
    leading = 0  # how many of `pieces` stand out before any word that does not

    def add(text: str | None) -> None:
        nonlocal least, leading
        if text:
            pieces.append(text.replace("\n", " "))
            least = least if text.isspace() else min(least, emphasis[-1])
            leading = len(pieces) if least else leading

    def flush() -> Iterator[Block]:
        nonlocal least, leading
        lines = re.split(r"\n\s*\n", "".join(pieces)) if pieces else ()
        lead = len(one_line("".join(pieces[:leading]))) if leading else 0
        for text in filter(None, map(one_line, lines)):
            block = _text_block(text, open_blocks, least, [t for t in found if t.printed in text])
            if lead > 0 and isinstance(block, Paragraph) and block.text == text:
                block = replace(block, lead=min(lead, len(text)))
            yield block
            lead -= len(text) + 1
        pieces.clear()
        found.clear()
        least, leading = _UNSTYLED, 0

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = element.tag
        if _BLOCKS.fullmatch(name):
            yield from flush()
            open_blocks.append(element) if event == "start" else open_blocks.pop()
        if event == "end":
            emphasis.pop()
            add(element.tail if element is not root else "")
            continue
        emphasis.append(emphasis_of(element, emphasis[-1]))
        if name in _UNSEEN:
            walk.skip_subtree()
        elif name == "table" and is_data_table(element):
            yield from table_blocks(element, tags)
            walk.skip_subtree()
        elif name == "pre":
            if code := printable("".join(element.itertext())).strip("\n").rstrip():
                yield Paragraph(code)
            walk.skip_subtree()
        elif name in ("br", "lb"):
            pieces.append("\n")
        else:
            found += [tags[element]] if tags and element in tags else []
            add(element.text)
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


def table_blocks(table: HtmlElement, tags: Tags | None = None) -> list[Block]:
    rows = [[cell for cell in row if cell.tag in ("td", "th")] for row in _rows(table)]
    # An empty row counts too, where a cell above it spans it.
    spanned = [row for cells in rows for row in _lines_as_rows(cells, tags or {})]
    caption = filter(None, (cell_text(_lines(one, {})) for one in table.findall("caption")))
    return spanned_blocks(spanned, list(caption), len(table.findall("thead/tr")) or None)


def _lines_as_rows(cells: Sequence[HtmlElement], tags: Tags) -> list[list[SpanningCell]]:
    """One row; or several, where each line of its label has its own line of figures."""
    lines = [_lines(cell, tags) for cell in cells]
    filled = list(filter(None, lines))
    count = len(filled[0]) if len(filled) > 1 else 1
    stacked = count > 1 and all(len(f) == count and all(map(is_figure, f)) for f in filled[1:])
    if stacked and all(_span(cell, "rowspan") == 1 for cell in cells):
        texts = [[own[number] if own else "" for own in lines] for number in range(count)]
    else:
        texts = [[tagged(cell_text(own), tags_of(*own)) if own else "" for own in lines]]
    return [
        [
            SpanningCell(text, _span(cell, "colspan"), _span(cell, "rowspan"))
            for cell, text in zip(cells, row, strict=True)
        ]
        for row in texts
    ]


def _rows(table: HtmlElement) -> list[HtmlElement]:
    return list(table.iter("tr"))


def _lines(cell: HtmlElement, tags: Tags) -> list[str]:
    if not len(cell):
        return [text] if (text := one_line(cell.text)) else []
    lines: list[tuple[list[str], list[Tag]]] = [([], [])]
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if element.tag == "br" or _BLOCKS.fullmatch(element.tag):
            lines.append(([], []))
        pieces, found = lines[-1]
        if event == "start" and element.tag not in _UNSEEN:
            pieces.append(element.text or "")
            found += [tags[element]] if element in tags else []
        elif event == "end" and element is not cell:
            pieces.append(element.tail or "")
    return [tagged(text, found) for pieces, found in lines if (text := one_line("".join(pieces)))]


def _span(cell: HtmlElement, name: str) -> int:
    digits = re.match(r"\s*([1-9]\d{0,2})", cell.get(name, ""))
    return int(digits[1]) if digits else 1


def _text_block(text: str, open_blocks: list[HtmlElement], emphasis: int, tags: list[Tag]) -> Block:
    element = open_blocks[-1]
    name = element.get("rend", "h2") if element.tag == "head" else element.tag
    if re.fullmatch("h[1-6]", name) and len(text) < 300:
        return Heading(text, int(name[1]))
    if any(block.tag in ("li", "item") for block in open_blocks[-2:]):
        return Paragraph(f"- {text}", tags=tuple(tags))
    # Filings have no heading elements: a short line in bold or italics stands for one.
    if emphasis and not tags and reads_as_heading(text):
        return Heading(text, 4 if emphasis == BOLD else 5)
    return Paragraph(text, tags=tuple(tags))
