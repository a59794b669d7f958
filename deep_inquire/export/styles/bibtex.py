"""The works that a report cites, as BibTeX."""

import re

from deep_inquire.export.references import References, Work
from deep_inquire.export.styles.authors import Author
from deep_inquire.export.styles.entries import quoted_url, title_of
from deep_inquire.export.styles.labels import folded, letters
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.runs import Report

_LATEX = {c: f"\\{c}" for c in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "@": r"\char64{}",
}


def bibtex(report: Report) -> str:
    references = References(report)
    entries: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for work in references.works:
        fields = {
            "author": " and ".join(map(_name, work.authors)),
            "title": f"{{{_latex(title_of(work))}}}",
            "howpublished": _latex(work.site),
            "note": work.accession and f"Accession no. {_latex(work.accession)}",
            "year": work.year,
            "date": work.published,
            "url": quoted_url(work.url),
            "urldate": work.url and references.accessed,
        }
        key = stem = _key(work)
        while key in entries:
            repeats[stem] = repeats.get(stem, 0) + 1
            key = f"{stem}-{letters(repeats[stem])}"
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries[key] = f"@misc{{{key},\n{body}}}\n"
    return "\n".join(entries.values())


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
