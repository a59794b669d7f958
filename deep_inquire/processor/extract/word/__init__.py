"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Link, one_line
from deep_inquire.processor.extract.grids import SpanningCell, is_figure, spanned_blocks
from deep_inquire.processor.extract.marks import cell_text, raised
from deep_inquire.processor.extract.package import Element, Package, is_on, value_of
from deep_inquire.processor.extract.word.numbering import Numbering, numeral
from deep_inquire.processor.extract.word.runs import NOT_SHOWN, Runs
from deep_inquire.processor.extract.word.styles import Styles
from deep_inquire.types.documents import Block, Heading, Paragraph

_NOTE_NUMERALS = {"footnote": "decimal", "endnote": "lowerRoman"}
_NOT_READ = {"chart": "charts", "relIds": "diagrams", "OLEObject": "embedded files"}
_NOT_READ |= {"altChunk": "embedded files"}


def read_word(package: Package, main: str) -> Document:
    root = package.tree(main)
    reader = _Reader(package, main)
    blocks = tuple(reader.blocks(root))
    details = package.details()
    first_heading = next((block.text for block in blocks[:3] if isinstance(block, Heading)), "")
    parts = filter(None, (main, *(package.part(main, f"{kind}s") for kind in _NOTE_NUMERALS)))
    targets = (one.target for part in parts for one in package.relations(part))
    left_out = ["hidden text"] * reader.runs.met_hidden_text
    left_out += dict.fromkeys(_NOT_READ[element.tag] for element in root.iter(*_NOT_READ))
    return replace(
        details,
        title=details.title or first_heading,
        blocks=blocks,
        links=tuple(Link(url) for url in targets if re.match("https?://", url)),
        unread=f"its {' and '.join(left_out)} went unread" if left_out else "",
    )


class _Reader:
    """Notes, comments, text boxes and inner tables follow the block that they belong to."""

    def __init__(self, package: Package, main: str) -> None:
        self._styles = Styles(package.related(main, "styles"))
        self._numbering = Numbering(package.related(main, "numbering"), self._styles)
        self._notes = {
            (note.tag, note.get("id")): note
            for kind in ("footnotes", "endnotes", "comments")
            for note in package.related(main, kind)
        }
        self._counts = dict.fromkeys(_NOTE_NUMERALS, 0)
        self._asides: list[Block] = []
        self.runs = Runs(self._styles, self._set_aside)

    def blocks(self, parent: Element) -> list[Block]:
        outer_asides, self._asides = self._asides, []
        blocks: list[Block] = []
        for element, text in self._contents(parent):
            if element.tag == "tbl":
                blocks += self._table(element)
            elif text and (level := self._styles.heading_level(element)):
                blocks.append(Heading(text, level))
            elif text:
                blocks.append(Paragraph(text))
            blocks += self._asides
            self._asides = []
        self._asides = outer_asides
        return blocks

    def _contents(self, parent: Element) -> Iterator[tuple[Element, str]]:
        """Each table, and each paragraph with its text."""
        carried = ""
        elements = list(_inside(parent, "p", "tbl"))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if element.tag == "tbl":
                yield element, ""
                continue
            written = carried + self.runs.text(element)
            is_gone = any(element.find(f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom"))
            is_gone |= is_on(value_of(element, "pPr/rPr/vanish")) and not written
            if is_gone and following is not None and following.tag == "p":
                carried = written  # without its end, a paragraph runs into the next
                continue
            carried, text = "", cell_text(map(one_line, written.split("\n")))
            label = self._numbering.next_label(element) if text or not is_gone else ""
            if label[-1:].isdigit() and text[:1].isdigit():
                label += "."
            yield element, text and f"{label} {text}".lstrip()

    def _table(self, table: Element) -> list[Block]:
        rows: list[list[SpanningCell]] = []
        above: dict[int, tuple[int, int]] = {}  # by column, where the cell that is open there began
        headings = size = 0
        for row in _inside(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            headings += headings == len(rows) and is_on(value_of(row, "trPr/tblHeader"))
            column = max(int(value_of(row, "trPr/gridBefore", "0")), 0)
            rows.append([SpanningCell("", column)] if column else [])
            before, above = above, {}
            for cell in _inside(row, "tc"):
                width = max(int(value_of(cell, "tcPr/gridSpan", "1")), 1)
                limits.check_cells(size := size + width)
                if _continues(cell, "vMerge") and column in before:
                    top, place = above[column] = before[column]
                    rows[top][place] = rows[top][place]._replace(rows=len(rows) - top)
                elif _continues(cell, "hMerge") and rows[-1]:
                    rows[-1][-1] = rows[-1][-1]._replace(columns=rows[-1][-1].columns + width)
                else:
                    rows[-1].append(SpanningCell(self._cell_text(cell), width))
                    if not is_figure(rows[-1][-1].text):  # repeated, it would be counted twice
                        above[column] = len(rows) - 1, len(rows[-1]) - 1
                column += width
        return spanned_blocks(rows, header_rows=headings if headings > 1 else None)

    def _cell_text(self, cell: Element) -> str:
        lines = []
        for element, text in self._contents(cell):
            lines.append(text)
            if element.tag == "tbl":
                inner = self._table(element)
                self._asides += inner
        return cell_text(lines)

    def _set_aside(self, element: Element) -> str:
        """Reads a text box, or what a reference points at. Gives the mark that stands for it."""
        kind, mark = element.tag.removesuffix("Reference"), ""
        content = element if kind == "txbxContent" else None
        content = self._notes.pop((kind, element.get("id")), content)
        if content is None:
            return ""
        if kind in _NOTE_NUMERALS and not is_on(element.get("customMarkFollows")):
            self._counts[kind] += 1
            mark = raised(numeral(self._counts[kind], _NOTE_NUMERALS[kind]))
        blocks = self.blocks(content)
        if kind == "comment":
            author = one_line(content.get("author"))
            opening = f"Comment by {author}:" if author else "Comment:"
            blocks = [Paragraph(f"{opening} {block.markdown}") for block in blocks]
        elif mark and blocks and isinstance(blocks[0], Paragraph):
            blocks[0] = Paragraph(f"{mark.strip()} {blocks[0].text}")
        self._asides += blocks
        return mark


def _inside(parent: Element, *tags: str) -> Iterator[Element]:
    """Children with these tags, also through the content controls and changes that wrap them."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in NOT_SHOWN:
            yield from _inside(child, *tags)


def _continues(cell: Element, merge: str) -> bool:
    return value_of(cell, f"tcPr/{merge}", "restart") != "restart"
