"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Mapping

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from deep_inquire.facts.publications import arxiv_in, stated, year_in
from deep_inquire.processor.extract.document import Document, printable
from deep_inquire.processor.extract.papers.entries import Entry, bibliography
from deep_inquire.processor.extract.papers.tex_text import plain
from deep_inquire.types.publications import Author, PublicationKind

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # its faults are reported here

_KINDS: dict[str, PublicationKind] = {
    "article": "article-journal",
    "inproceedings": "paper-conference",
    "conference": "paper-conference",
    "book": "book",
    "inbook": "chapter",
    "incollection": "chapter",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
    "thesis": "thesis",
    "techreport": "report",
    "report": "report",
}
_FROM_THE_VOLUME = ("year", "date", "booktitle", "journal", "publisher", "volume")
_PART_OF_A_VALUE = re.compile(r'\\.|[{}"#]|[^\\{}"#]+', re.DOTALL)


def read_bibtex(text: str) -> Document:
    library = parse_string(printable(text), parse_stack=[])
    strings: dict[str, str] = {}
    found: list[tuple[model.Entry, dict[str, str]]] = []
    faults = []
    for given in library.blocks:
        # A key or a field that is used twice spoils nothing here.
        block = given.ignore_error_block if isinstance(given, model.ParsingFailedBlock) else given
        if isinstance(block, model.String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, model.Entry):
            values = {f.key.lower(): _value(str(f.value), strings) for f in block.fields[::-1]}
            found.append((block, values))
        elif block is None:
            faults.append(f"the entry on line {(given.start_line or 0) + 1} is broken")
    by_key = {entry.key.lower(): values for entry, values in found}
    entries = []
    for entry, values in found:
        volume = by_key.get(values.get("crossref", "").lower(), {})
        lent = {name: volume[name] for name in _FROM_THE_VOLUME if name in volume}
        lent = (
            {"booktitle": volume.get("title", "")}
            | lent
            | ({"year": ""} if "date" in values else {})
        )
        if values.keys() & {"title", "author", "doi"}:
            entries.append(_entry(entry.entry_type.lower(), lent | values))
    return bibliography(entries, faults)


def _value(raw: str, strings: Mapping[str, str]) -> str:
    """The parser leaves `jss # " (online)"` as it is. A string defined elsewhere is unknown."""
    parts, depth, is_quoted = [], 0, False
    for token in _PART_OF_A_VALUE.findall(raw):
        depth -= token == "}"
        if token == '"' and not depth:
            is_quoted = not is_quoted
        elif depth or is_quoted:
            parts.append(token)
        elif (name := token.strip().lower()) and name not in "{}#":
            if not name.isdigit() and name not in strings:
                return ""
            parts.append(strings.get(name, name))
        depth += token == "{"
    return "".join(parts)


def _entry(kind: str, values: Mapping[str, str]) -> Entry:
    def field(*names: str) -> str:
        return plain(next(filter(None, map(values.get, names)), ""))

    names = split_multiple_persons_names(" ".join(values.get("author", "").split()))
    archive = values.get("archiveprefix") or values.get("eprinttype") or "arxiv"
    arxiv = arxiv_in(f"{archive}:{values.get('eprint', '')} {values.get('url', '')}")
    address = values.get("url", "")
    doi = values.get("doi") or (address if "doi.org/" in address else "")
    record = stated(
        title=": ".join(filter(None, (field("title"), field("subtitle")))),
        authors=tuple(_author(name) for name in names if name != "others"),
        more_authors="others" in names,
        year=year_in(field("year") or field("date").partition("-")[0]),
        kind=_KINDS.get(kind, ""),
        venue=field("journal", "journaltitle", "booktitle"),
        volume=field("volume"),
        issue=field("number", "issue"),
        pages=field("pages"),
        publisher=field("publisher", "school", "institution"),
        doi=re.sub(r"[\\{}]", "", doi),
        arxiv=arxiv,
        preprint=bool(arxiv) and kind not in _KINDS,
    )
    return Entry(record, field("abstract"))


def _author(name: str) -> Author:
    name = re.sub(r"\\~(\w|\{\w\})", r"{\g<0>}", name)  # or the accent is taken for a space
    parts = parse_single_name_into_parts(name, strict=False)
    return Author(*(plain(" ".join(p)) for p in (parts.von + parts.last, parts.first, parts.jr)))
