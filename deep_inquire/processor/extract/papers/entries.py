"""A bibliography as a document: a section for each entry, which is cited as that work."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.types.documents import Block, Heading, Paragraph
from deep_inquire.types.publications import Publication


class Entry(NamedTuple):
    record: Publication
    abstract: str


def bibliography(entries: Sequence[Entry], faults: Sequence[str]) -> Document:
    """`faults` name the entries that could not be read."""
    unread = "; ".join(faults[:5]) + (f"; and {len(faults) - 5} more" if faults[5:] else "")
    if not entries:
        raise Unreadable(unread or "it has no entries")
    blocks: list[Block] = []
    listed: dict[str, Publication] = {}
    for number, (record, abstract) in enumerate(entries, 1):
        name = record.title[:200] or f"Entry {number}"
        name = f"{name} (entry {number})" if name in listed else name
        listed[name] = replace(record, entry=name)
        where = (record.venue, record.publisher, str(record.year or ""))
        parts = (record.byline, record.title, ", ".join(filter(None, where)))
        described = " ".join(f"{part.rstrip('.')}." for part in parts if part)
        blocks += [Heading(name), Paragraph(described or name)]
        blocks += [Paragraph(one_line(abstract))] * bool(abstract.strip())
    return Document(blocks=tuple(blocks), listed=tuple(listed.values()), unread=unread)
