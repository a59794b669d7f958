"""The works that a report cites, for a reference manager such as Zotero: CSL JSON and RIS."""

import json
from datetime import date
from typing import Any

from deep_inquire.export.references import References, Work
from deep_inquire.export.styles.bibtex import keyed
from deep_inquire.export.styles.entries import marked_title, quoted_url
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.publications import Author, Publication
from deep_inquire.types.runs import Report

_RIS_TYPES = {
    "article-journal": "JOUR",
    "paper-conference": "CONF",
    "book": "BOOK",
    "chapter": "CHAP",
    "thesis": "THES",
    "report": "RPRT",
    "article": "UNPB",
    "webpage": "ELEC",
    "document": "GEN",
}
_RIS_TAGS = {
    "id": "ID",
    "title": "TI",
    "container-title": "T2",
    "volume": "VL",
    "issue": "IS",
    "publisher": "PB",
    "DOI": "DO",
    "URL": "UR",
    "number": "M1",
    "note": "N1",
}


def csl_json(report: Report) -> str:
    references = References(report)
    items = [_item(key, work, references.accessed) for key, work in keyed(references.works).items()]
    return json.dumps(items, ensure_ascii=False, indent=2) + "\n"


def ris(report: Report) -> str:
    references = References(report)
    lines = []
    for key, work in keyed(references.works).items():
        item = _item(key, work, references.accessed)
        first, _, last = item.get("page", "").partition("-")
        fields = (
            ("TY", _RIS_TYPES[item["type"]]),
            *(("AU", _ris_name(author)) for author in work.authors),
            *((tag, item.get(name)) for name, tag in _RIS_TAGS.items()),
            ("PY", work.year),
            ("DA", work.published and f"{work.published:%Y/%m/%d}/"),
            ("SP", first),
            ("EP", last),
            ("Y2", work.url and f"{references.accessed:%Y/%m/%d}/"),
        )
        lines += [f"{tag}  - {_one_line(value)}" for tag, value in fields if value]
        lines += ["ER  - ", ""]
    return "".join(f"{line}\r\n" for line in lines)


def _item(key: str, work: Work, accessed: date) -> dict[str, Any]:
    record = work.publication or Publication()
    is_page = bool(work.url) and not (work.form or work.publication)
    unpublished = "article" if record.preprint else "webpage" if is_page else "document"
    day = work.published
    issued = [day.year, day.month, day.day] if day else [work.year] if work.year else None
    notes = (
        "Retracted." * record.retracted,
        "It has more authors than are listed." * record.more_authors,
        f"File: {work.site}" * (not work.url and not work.publication),
    )
    item = {
        "id": key,
        "type": record.kind or ("report" if work.form else unpublished),
        "title": _one_line(marked_title(work)),
        "author": list(map(_csl_name, work.authors)),
        "issued": issued and {"date-parts": [issued]},
        "container-title": record.venue or work.site * is_page,
        "volume": record.volume,
        "issue": record.issue,
        "page": record.pages.replace("–", "-"),
        "publisher": record.publisher,
        "number": work.accession or (record.arxiv and not record.kind and f"arXiv:{record.arxiv}"),
        "DOI": record.doi,
        "URL": quoted_url(work.url),
        "accessed": work.url and {"date-parts": [[accessed.year, accessed.month, accessed.day]]},
        "note": " ".join(filter(None, notes)),
    }
    return {name: value for name, value in item.items() if value}


def _csl_name(author: Author) -> dict[str, str]:
    if not author.given:
        return {"literal": author.family}
    name = {"family": author.family, "given": author.given, "suffix": author.generation}
    return {part: value for part, value in name.items() if value}


def _ris_name(author: Author) -> str:
    """A comma in a body's name would make a person of it."""
    return author.inverted() if author.given else author.family.replace(",", "")


def _one_line(value: object) -> str:
    return " ".join(strip_controls(str(value)).split())
