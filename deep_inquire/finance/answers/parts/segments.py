"""A part of a company, under the name that an asker has for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.companies.directory import name_key
from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.answers.library import Library
from deep_inquire.finance.answers.parts.listing import of_part
from deep_inquire.finance.answers.series import series_for
from deep_inquire.finance.compute.analysis import Series
from deep_inquire.types.requests import Asked, Breakdown, Request

_KINDS: tuple[Breakdown, ...] = ("segment", "product")
_MOST_OPENED = 3  # companies, whose filings are read for the names of their parts
_HOME = re.compile(r"(?i) (?:U\.?S\.?|United States|North America)$")


def segments_of(books: Books) -> list[str]:
    """And products. Each is named once, however its tables spell it."""
    lines = (catalogue()[name] for name in ("operating_income", "revenue"))
    names = (n for line in lines for by in _KINDS for n in books.breakdowns.parts(line, by))
    return list({name_key(name): name for name in names}.values())


def as_a_part(asked: Asked, books: Books) -> Series | None:
    """For a line that was not found by its words, which may have a segment's short name."""
    if not any(term.words for term in asked.terms):
        return None
    names = segments_of(books)
    terms = tuple(replace(t, words=_spelled_out(t.words, names, books)) for t in asked.terms)
    spelled = replace(asked, terms=terms)
    if spelled != asked and (series := series_for(spelled, books)) and series.figures:
        return series
    said = name_key(re.sub(r"(?i) (?:segment|division)$", "", terms[0].words))
    name = next((name for name in names if name_key(name) == said), "")
    return of_part(name, asked, books) if name and not asked.formula else None


def with_owner(question: str, request: Request, library: Library) -> str:
    """With "Walmart's" before "Sam's Club", if no other company here has such a part."""
    unknown = [name for name in request.companies if not library.named(name)]
    if not unknown:
        return question
    found = [
        (company, place)
        for company, names in _parts(question, library)
        for name in names
        for spelling in (name, *_short(name, names))
        if (place := _find(spelling, question))
        if any(name_key(place[1]).startswith(name_key(one)) for one in unknown)
    ]
    if len({company for company, _ in found}) != 1:
        return question
    company, place = max(found, key=lambda pair: len(pair[1][1]))
    return f"{question[: place.start()]}{company}'s {place[1]}{question[place.end() :]}"


def whole_name(name: str, question: str) -> str:
    """ "Dick" is only the start of "Dick's Sporting Goods"."""
    found = re.search(rf"{re.escape(name)}['’]s(?: (?:& )?[A-Z][a-z]+\b)+", question)
    return found[0] if found else name


def _parts(question: str, library: Library) -> Iterator[tuple[str, list[str]]]:
    """Among many companies, only of those with a section that the question seems to name."""
    for company in library.companies:
        sections = (name for one in library.identities(company) for name in one.segments)
        if len(library.companies) <= _MOST_OPENED or any(
            _find(_HOME.sub("", name), question) for name in sections
        ):
            yield company, segments_of(Books(library.of(company)))


def _spelled_out(words: str, names: Sequence[str], books: Books) -> str:
    if any(_find(name, words) for name in names):
        return words
    for name in names:
        # "Walmart" is the company, though it has a segment "Walmart U.S."
        short = [
            one for one in _short(name, names) if name_key(one) != name_key(books.holdings.name)
        ]
        if short and (found := _find(short[0], words)):
            return f"{words[: found.start()]}{name}{words[found.end() :]}"
    initialled = [name for name in names if _initials(name) == words]
    return initialled[0] if words and len(initialled) == 1 else words


def _short(name: str, names: Sequence[str]) -> list[str]:
    """ "Frito-Lay" is "Frito-Lay North America", unless there is a "Frito-Lay Europe" too."""
    short = _HOME.sub("", name)
    rivals = [other for other in {*names} if name_key(other).startswith(name_key(short))]
    return [short] if short != name and len(rivals) == 1 else []


def _initials(name: str) -> str:
    letters = "".join(re.findall(r"\b[A-Z]", name))
    return letters if len(letters) > 2 else ""


def _find(name: str, question: str) -> re.Match[str] | None:
    """A tag's name has no apostrophes."""
    letters = r"[\W_]{0,3}".join(map(re.escape, re.findall(r"[^\W_]", name)))
    return re.search(rf"(?i)\b({letters}\b\.?)(?:['’]s?(?!\w))?", question) if letters else None
