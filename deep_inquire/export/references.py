"""The list of sources in a citation style, and as BibTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import quote

from deep_inquire.blocks.building import harmless
from deep_inquire.blocks.markdown import inline, markdown
from deep_inquire.blocks.places import Places
from deep_inquire.blocks.reading import stored_blocks
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Span
from deep_inquire.types.runs import Report

_MONTHS = "January February March April May June July August September October November December"
_NOT_A_PERSON = re.compile(r"(?i:\b(?:and|of|inc|ltd|corp|co|plc)\b)|\b[A-Z]{2}|, L\.?P")
_LATEX = {c: f"\\{c}" for c in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "@": r"\char64{}",
}


@dataclass(frozen=True)
class Reference:
    number: int
    title: str
    url: str
    author: str
    site: str
    published: date | None
    accessed: date
    page: int | None = None


def references(report: Report) -> list[Reference]:
    places = Places(report.evidence, report.figures)
    accessed = report.created.date() if report.created else date.today()
    cited = ((citation.number, places.behind(citation)) for citation in report.citations)
    return [
        Reference(
            number, p.title or p.origin, p.url, p.author, p.site, p.published, accessed, p.page
        )
        for number, p in cited
    ]


def restyled(report: Report, style: str) -> Report:
    """The report with its list of sources in `style`. The numbers in the text stay."""
    if style == "simple":
        return report

    def inert(text: str) -> str:
        return inline((Span(harmless(text)),))

    escaped = (
        replace(r, title=inert(r.title), author=inert(r.author), site=inert(r.site))
        for r in references(report)
    )
    entries = {r.number: stored_blocks(STYLES[style](r), {})[0].line for r in escaped}
    blocks = tuple(
        replace(block, line=entries[block.number or 0]) if block.kind == "source" else block
        for block in report.blocks
    )
    text = markdown(block for block in blocks if block.part != "appendix")[:-1]
    return replace(report, blocks=blocks, markdown=text)


def _apa(r: Reference) -> str:
    when = (
        f"({r.published.year}, {_month(r.published)} {r.published.day})"
        if r.published
        else "(n.d.)"
    )
    title = f"*{r.title}*" + (f" (p. {r.page})" if r.page else "")
    opening = (r.author, when, title) if r.author else (title, when)
    retrieved = "" if r.published or not r.url else f"Retrieved {_long(r.accessed)}, from "
    return f"{_sentences(*opening, r.site)} {retrieved}{_address(r)}".strip()


def _mla(r: Reference) -> str:
    def day_first(day: date) -> str:
        return f"{day.day} {_month(day, short=True)} {day.year}"

    where = (_italic(r.site), r.published and day_first(r.published), _page(r), _address(r))
    return _sentences(
        r.author, f"“{_stop(r.title)}”", _commas(*where), f"Accessed {day_first(r.accessed)}"
    )


def _chicago(r: Reference) -> str:
    when = _long(r.published) if r.published else f"accessed {_long(r.accessed)}"
    return _sentences(r.author, f"“{_stop(r.title)}”", _commas(r.site, when, r.page), _address(r))


def _ieee(r: Reference) -> str:
    def abbreviated(day: date) -> str:
        return f"{_month(day, short=True)} {day.day}, {day.year}"

    where = _commas(_italic(r.site), r.published and abbreviated(r.published), _page(r))
    cited = _sentences(
        _commas(r.author, f"“{r.title},” {where}"), f"Accessed: {abbreviated(r.accessed)}"
    )
    return f"{cited} \\[Online\\]. Available: {_address(r)}" if r.url else cited


STYLES: dict[str, Callable[[Reference], str]] = {
    "apa": _apa,
    "mla": _mla,
    "chicago": _chicago,
    "ieee": _ieee,
}


def bibtex(report: Report) -> str:
    entries = []
    for r in references(report):
        fields = {
            "author": " and ".join(map(_bibtex_name, _authors(r.author))),
            "title": f"{{{_latex(r.title)}}}",
            "howpublished": _latex(r.site),
            "year": r.published and r.published.year,
            "date": r.published,
            "pages": r.page,
            "url": _quoted(r.url),
            "urldate": r.url and r.accessed,
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@misc{{{report.id}-{r.number},\n{body}}}\n")
    return "\n".join(entries)


def _authors(author: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, author.split(";")))))


def _bibtex_name(name: str) -> str:
    """BibTeX takes "Berg, Ada" apart. Braces keep any other name whole: it may be a company's."""
    is_inverted = re.fullmatch(r"[^,&]+, [^,&]+", name) and not _NOT_A_PERSON.search(name)
    return _latex(name) if is_inverted else f"{{{_latex(name)}}}"


def _latex(text: str) -> str:
    return "".join(
        _LATEX.get(character, character) for character in " ".join(strip_controls(text).split())
    )


def _quoted(url: str) -> str:
    return quote(strip_controls(url), safe="%/:?#!&=+,;~")


def _address(r: Reference) -> str:
    return f"<{_quoted(r.url)}>" if r.url else ""


def _page(r: Reference) -> str:
    return f"p. {r.page}" if r.page else ""


def _italic(text: str) -> str:
    return text and f"*{text}*"


def _month(day: date, *, short: bool = False) -> str:
    name = _MONTHS.split()[day.month - 1]
    return f"{name[:3]}." if short and len(name) > 4 else name


def _long(day: date) -> str:
    return f"{_month(day)} {day.day}, {day.year}"


def _stop(text: str) -> str:
    return text if re.search(r"[.?!。]”?$", text) else f"{text}."


def _sentences(*parts: str) -> str:
    return " ".join(_stop(part) for part in parts if part)


def _commas(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)
