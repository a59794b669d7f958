"""RIS, as reference managers and publishers export it."""

import re
from collections.abc import Mapping

import rispy

from deep_inquire.facts.publications import arxiv_in, stated, year_in
from deep_inquire.processor.extract.document import Document, one_line, printable
from deep_inquire.processor.extract.papers.entries import Entry, bibliography
from deep_inquire.types.publications import Author, PublicationKind

_KINDS: dict[str, PublicationKind] = {
    "JOUR": "article-journal",
    "EJOUR": "article-journal",
    "CONF": "paper-conference",
    "CPAPER": "paper-conference",
    "BOOK": "book",
    "CHAP": "chapter",
    "THES": "thesis",
    "RPRT": "report",
}
_TAG = re.compile(r"^[^\S\n]*([A-Z][A-Z\d])[^\S\n]+[-–—](?:[^\S\n]+|$)", re.MULTILINE)


def read_ris(text: str) -> Document:
    # The parser knows a tag only by its exact spacing, and drops a record that has no end.
    parts = _TAG.split(printable(text))
    records: list[list[str]] = []
    for tag, value in zip(parts[1::2], parts[2::2], strict=True):
        if tag == "TY":
            records.append([])
        if records and tag != "ER":
            records[-1].append(f"{tag}  - {one_line(value)}\n")
    tags = {tag: tag for tag in (*parts[1::2], "TY", "UK")}
    whole = "".join(f"{''.join(lines)}ER  - \n" for lines in records)
    found = rispy.loads(whole, mapping=tags, list_tags=[tag for tag in tags if tag != "TY"])
    return bibliography([_entry(record.pop("TY").upper(), record) for record in found], ())


def _entry(kind: str, values: Mapping[str, list[str]]) -> Entry:
    def field(*tags: str) -> str:
        return next((value for tag in tags for value in values.get(tag, ()) if value), "")

    addresses = values.get("UR", [])
    arxiv = arxiv_in(" ".join(addresses))
    names = values.get("AU") or values.get("A1", [])
    record = stated(
        title=field("TI", "T1", "CT"),
        authors=tuple(Author(*name.split(",", 2)) for name in names),
        year=year_in(field("PY", "Y1", "DA")),
        kind=_KINDS.get(kind, ""),
        venue=field("T2", "JF", "JO", "BT", "JA", "J2"),
        volume=field("VL"),
        issue=field("IS"),
        pages=f"{field('SP')}-{field('EP')}" if kind != "BOOK" else "",  # a book's is its length
        publisher=field("PB"),
        doi=field("DO") or next((url for url in addresses if "doi.org/" in url), ""),
        arxiv=arxiv,
        preprint=bool(arxiv) and kind not in _KINDS,
    )
    return Entry(record, field("AB", "N2"))
