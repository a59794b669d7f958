"""A PDF to a document."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from deep_inquire.facts.identity import read_cover
from deep_inquire.processor import processes
from deep_inquire.processor.extract.document import Document, Link, Unreadable, one_line, parse_date
from deep_inquire.processor.extract.pdf.breaks import with_tables
from deep_inquire.processor.extract.pdf.cover import find_title
from deep_inquire.processor.extract.pdf.furniture import without_furniture
from deep_inquire.processor.extract.pdf.lines import Line, Pages
from deep_inquire.processor.extract.pdf.order import in_rows
from deep_inquire.processor.extract.pdf.prose import ProseReader
from deep_inquire.processor.extract.pdf.tables import Found
from deep_inquire.types.documents import Block


def read_pdf(data: bytes) -> Document:
    read: Pages = processes.call(f"{__package__}.file:read_pages", data)
    pages, details = list(map(in_rows, read.lines)), read.details
    if not any(pages):
        raise Unreadable("it has no text: it may be scanned, and would need OCR")
    prose = ProseReader(pages)
    blocks = prose.mend_page_breaks(
        [
            _page_blocks(lines, tables, number, prose)
            for number, (lines, tables) in enumerate(with_tables(without_furniture(pages)), 1)
        ]
    )
    text = "\n".join(line.text for lines in pages for line in lines)
    addresses = dict.fromkeys(re.findall(r"https?://[^\s<>\"“”]+[\w/]", text))
    filed = re.search(r"filed on (\S+)", details.get("Subject", ""))
    return Document(
        title=find_title(pages, one_line(details.get("Title"))),
        author=one_line(details.get("Author")),
        date=parse_date(filed[1] if filed else details.get("CreationDate")),
        identity=read_cover(text.split("\n")),  # paragraphs would run its lines together
        blocks=tuple(blocks),
        links=tuple(map(Link, addresses)),
        unread=_unread(read.scanned),
    )


def _unread(scanned: Sequence[int]) -> str:
    if not scanned:
        return ""
    runs = (
        [page for _, page in run] for _, run in groupby(enumerate(scanned), lambda p: p[1] - p[0])
    )
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{'pp.' if scanned[1:] else 'p.'} {spans} may be scanned, and would need OCR"


def _page_blocks(
    lines: Sequence[Line], tables: Sequence[Found], page: int, prose: ProseReader
) -> list[Block]:
    blocks: list[Block] = []
    position = 0
    for start, end, table, _ in tables:
        blocks += [*prose.read(lines[position:start]), table]
        position = end
    return [replace(block, page=page) for block in (*blocks, *prose.read(lines[position:]))]
