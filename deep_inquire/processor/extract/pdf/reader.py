"""A PDF, or an image of a page, to a document."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.identity import read_cover
from deep_inquire.processor import processes
from deep_inquire.processor.extract.document import Document, Link, Unreadable, one_line, parse_date
from deep_inquire.processor.extract.ocr import Ocr
from deep_inquire.processor.extract.papers import first_page
from deep_inquire.processor.extract.pdf.breaks import with_tables
from deep_inquire.processor.extract.pdf.cover import find_title
from deep_inquire.processor.extract.pdf.furniture import without_furniture, without_loose_marks
from deep_inquire.processor.extract.pdf.lines import Line, Pages
from deep_inquire.processor.extract.pdf.order import in_rows
from deep_inquire.processor.extract.pdf.prose import ProseReader
from deep_inquire.processor.extract.pdf.tables import Found
from deep_inquire.types.documents import Block, Scan


def read_pdf(data: bytes, ocr: Ocr) -> Document:
    return _document(processes.call(f"{__package__}.file:read_pages", data), data, ocr)


def read_image(data: bytes, ocr: Ocr) -> Document:
    count = processes.call("deep_inquire.processor.extract.ocr.images:count_frames", data)
    numbers = list(range(1, count + 1))
    return _document(Pages([[] for _ in numbers], {}, numbers, []), data, ocr)


def _document(read: Pages, data: bytes, ocr: Ocr) -> Document:
    pages, details = [in_rows(without_loose_marks(lines)) for lines in read.lines], read.details
    seen, unread = ocr.read(data, read.scanned)
    scans = dict.fromkeys(read.overlaid, Scan())
    for number, (lines, scan) in seen.items():
        pages[number - 1], scans[number] = _with_stamps(lines, pages[number - 1]), scan
    if not any(pages):
        raise Unreadable(f"it has no text: {unread}" if unread else "it has no text")
    prose, bodies = ProseReader(pages), without_furniture(pages)
    furniture = sum(map(len, pages)) - sum(map(len, bodies))
    blocks = prose.mend_page_breaks(
        [
            _page_blocks(lines, tables, number, scans.get(number), prose)
            for number, (lines, tables) in enumerate(with_tables(bodies), 1)
        ]
    )
    text = "\n".join(line.text for lines in pages for line in lines)
    addresses = dict.fromkeys(re.findall(r"https?://[^\s<>\"“”]+[\w/]", text))
    filed = re.search(r"filed on (\S+)", details.get("Subject", ""))
    document = Document(
        title=find_title(pages, one_line(details.get("Title"))),
        author=one_line(details.get("Author")),
        date=parse_date(filed[1] if filed else details.get("CreationDate")),
        identity=read_cover(text.split("\n")),  # paragraphs would run its lines together
        blocks=tuple(blocks),
        links=tuple(map(Link, addresses)),
        unread=unread,
        furniture=furniture,
    )
    first = [
        first_page.Line("\t".join(cell.text for cell in line.cells), line.height, line.bold)
        for line in next(filter(None, read.lines), None) or next(filter(None, pages))
    ]
    return first_page.with_publication(document, first, details.get("Subject", ""))


def _with_stamps(seen: list[Line], stamps: Sequence[Line]) -> list[Line]:
    """The page's own few words stay, unless they only repeat what the picture says."""
    said = "".join("".join(line.text for line in seen).lower().split())
    new = [line for line in stamps if "".join(line.text.lower().split()) not in said]
    above = [line for line in new if line.y <= seen[0].y]
    return [*above, *seen, *(line for line in new if line.y > seen[0].y)]


def _page_blocks(
    lines: Sequence[Line], tables: Sequence[Found], page: int, scan: Scan | None, prose: ProseReader
) -> list[Block]:
    blocks: list[Block] = []
    position = 0
    for start, end, table, _ in tables:
        blocks += [*prose.read(lines[position:start]), table]
        position = end
    blocks += prose.read(lines[position:])
    return [replace(block, page=page, scan=scan) for block in blocks]
