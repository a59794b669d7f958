"""The works that a report cites, as BibTeX."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from deep_inquire.export.references import References, Work
from deep_inquire.export.styles.entries import marked_title, quoted_url
from deep_inquire.export.styles.labels import folded, letters
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.publications import Author, Publication
from deep_inquire.types.runs import Report

_LATEX = {c: f"\\{c}" for c in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "@": r"\char64{}",
}


# Each kind's entry, and its fields for the venue and the publisher.
_ENTRIES = {
    "article-journal": ("article", "journal", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "report": ("techreport", "series", "institution"),
}


def bibtex(report: Report) -> str:
    references = References(report)
    entries = []
    for key, work in keyed(references.works).items():
        record = work.publication or Publication()
        entry, venue, publisher = _ENTRIES.get(record.kind, ("misc", "howpublished", "publisher"))
        fields = {
            "author": " and ".join(
                [*map(_name, work.authors), *["others"] * work.has_more_authors]
            ),
            "title": f"{{{_latex(marked_title(work))}}}",
            venue: _latex(work.site if entry == "misc" else record.venue),
            "volume": _latex(record.volume),
            "number": _latex(record.issue),
            "pages": _latex(record.pages).replace("–", "--"),
            publisher: _latex(record.publisher),
            "note": work.accession and f"Accession no. {_latex(work.accession)}",
            "year": work.year,
            "date": work.published,
            "doi": quote(record.doi, safe="/():;<>"),
            "eprint": _latex(record.arxiv),
            "archiveprefix": record.arxiv and "arXiv",
            "url": quoted_url(work.url),
            "urldate": work.url and references.accessed,
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@{entry}{{{key},\n{body}}}\n")
    return "\n".join(entries)


def keyed(works: Sequence[Work]) -> dict[str, Work]:
    """Each under a key of its own, which is the same in every format."""
    found: dict[str, Work] = {}
    repeats: dict[str, int] = {}
    for work in works:
        key = stem = _key(work)
        while key in found:
            repeats[stem] = repeats.get(stem, 0) + 1
            key = f"{stem}-{letters(repeats[stem])}"
        found[key] = work
    return found


def _key(work: Work) -> str:
    """As berg2023sediment, or nike2023-10k. BibTeX takes only ASCII here."""

    def words(text: str) -> list[str]:
        return re.findall("[a-z0-9]+", folded(text))

    first = "".join(words(work.authors[0].family)[:3]) if work.authors else ""
    name = first or "".join(words(work.site.rpartition(".")[0] or work.site)[:3]) or "source"
    topic = next((word for word in words(work.title) if len(word) > 3), "")
    if work.form or work.title == work.site:
        topic = "".join(words(work.form))
    apart = "-" if topic and (topic[0].isdigit() or not work.year) else ""
    return f"{name[:30]}{work.year or ''}{apart}{topic[:30]}"


def _name(author: Author) -> str:
    """Braces keep the name of a body whole."""
    name = ", ".join(map(_latex, filter(None, (author.family, author.generation, author.given))))
    return name if author.given else f"{{{name}}}"


def _latex(text: str) -> str:
    words = " ".join(strip_controls(text).split())
    return "".join(_LATEX.get(character, character) for character in words)
