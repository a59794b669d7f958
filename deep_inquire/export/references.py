"""The list of sources in a citation style, and as BibTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import quote

from deep_inquire.generator.language import in_every_language
from deep_inquire.generator.markdown import inert, line
from deep_inquire.generator.report.citations import origins_of
from deep_inquire.text.safety import strip_controls
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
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
    passages = {passage.key: passage for passage in report.evidence}
    figures = {figure.key: figure for figure in report.figures}
    by_id = {figure.id: figure for figure in report.figures}
    accessed = report.created.date() if report.created else date.today()
    found: list[Reference] = []
    for citation in report.citations:
        if passage := next((passages[key] for key in citation.keys if key in passages), None):
            found.append(_of_passage(citation.number, passage, accessed))
        elif cited := [figures[key] for key in citation.keys if key in figures]:
            # A formula is cited by the filings of its inputs, which are among the keys too.
            reported = next((f for f in cited if origins_of(f, by_id) == [f]), cited[0])
            found.append(_of_figure(citation.number, reported, accessed))
    return found


def _of_passage(number: int, passage: Passage, accessed: date) -> Reference:
    site = site_of(passage.url)
    title = passage.title or site or passage.origin
    return Reference(
        number, title, passage.url, passage.author, site, passage.published, accessed, passage.page
    )


def _of_figure(number: int, figure: Figure, accessed: date) -> Reference:
    title = f"Form {figure.form}" if figure.form else figure.metric_label or figure.metric
    site = site_of(figure.url) or figure.provider
    return Reference(
        number, title, figure.url, figure.entity, site, figure.filed, accessed, figure.page
    )


def restyled(report: Report, style: str) -> Report:
    """The report with its list of sources in `style`. The numbers in the text stay."""
    starts = [report.markdown.rfind(f"## {name}\n") for name in in_every_language("sources")]
    if style == "simple" or max(starts) < 0:
        return report
    head = report.markdown[: report.markdown.index("\n", max(starts))]
    escaped = (
        replace(r, title=inert(r.title), author=inert(r.author), site=inert(r.site))
        for r in references(report)
    )
    entries = "".join(f"{r.number}. {line(STYLES[style](r))}\n" for r in escaped)
    return replace(report, markdown=f"{head}\n\n{entries}")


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
