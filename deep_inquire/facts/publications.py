"""Bibliographic records: their identifiers, whether two are of one work, and joining those."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any
from urllib.parse import unquote

from deep_inquire.text.safety import defuse
from deep_inquire.types.publications import Author, Publication

_DOI = re.compile(r"(?<![\w.])10\.\d{4,9}/[^\s\"“”{}]{1,200}")
_ARXIV = re.compile(
    r"arxiv(?:\.org/(?:abs|pdf|html)/|: ?|\.)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?!\d)",
    re.IGNORECASE,
)
_ARXIV_DOI = "10.48550/arxiv."
# How publishers retitle a paper. "Retraction: …" is the notice, which stands.
_RETRACTED = re.compile(r"\[?(?:retracted|withdrawn)(?: article| chapter)?(?: ?:|\]) *", re.I)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_TELLING_WORDS = 4  # a shorter title, such as "Editorial", names many works
_ALIKE = 80  # of 100
_TEXTS = ("title", "venue", "volume", "issue", "pages", "publisher")
_OF_ONE_FORM = ("year", "venue", "volume", "issue", "pages", "publisher")


def dois_in(text: str) -> list[str]:
    found = []
    for doi in _DOI.findall(unquote(text)):
        while doi[-1] in ".,;:'" or any(
            doi[-1] == close and doi.count(close) > doi.count(opener)
            for opener, close in ("()", "[]", "<>")
        ):
            doi = doi[:-1]
        found.append(doi.lower())
    return [doi for doi in dict.fromkeys(found) if not doi.endswith("/")]


def arxiv_in(text: str) -> str:
    found = _ARXIV.search(text)
    return found[1].lower() if found else ""


def year_in(text: str) -> int | None:
    """None if it has several, or none."""
    years = set(_YEAR.findall(text))
    return int(years.pop()) if len(years) == 1 else None


def stated(**values: Any) -> Publication:
    """A record from outside, in one spelling and harmless. `doi` may be any text that holds one."""
    given = Publication(**values)
    texts: dict[str, Any] = {name: _line(getattr(given, name)) for name in _TEXTS}
    mark = _RETRACTED.match(" ".join(given.title.split()))
    if mark:
        texts["title"] = _line(" ".join(given.title.split())[mark.end() :])
    first, _, last = re.sub(r" ?[-‐–—]+ ?", "–", texts["pages"]).partition("–")
    texts["pages"] = "–".join(filter(None, dict.fromkeys((first, last))))
    doi = _line(next(iter(dois_in(given.doi)), ""))
    arxiv = given.arxiv or arxiv_in(doi) or arxiv_in(given.venue)
    if texts["venue"].lower().startswith(("arxiv", "corr ")) or texts["venue"] == "CoRR":
        arxiv = arxiv or arxiv_in(given.volume.replace("abs/", "arxiv:"))
        texts |= {"venue": "", "volume": "", "pages": "", "kind": "", "preprint": True}
    names = (Author(*map(_line, (a.family, a.given, a.generation))) for a in given.authors)
    return replace(
        given,
        **texts,
        authors=tuple(author for author in names if author.family),
        doi="" if doi.startswith(_ARXIV_DOI) else doi,
        arxiv=arxiv,
        retracted=given.retracted or bool(mark),
    )


def names_of(record: Publication) -> list[str]:
    """Two records of one work share at least one of these."""
    names = {"doi": record.doi, "arxiv": record.arxiv, "title": letters_of(record.title)}
    return [f"{kind} {name}" for kind, name in names.items() if name]


def is_one_work(one: Publication, other: Publication) -> bool:
    """By an identifier, or by title and first author. Editions and namesakes stay apart."""
    if one.arxiv and one.arxiv == other.arxiv:
        return True
    if one.doi and one.doi == other.doi:
        return not _are_plainly_two(one, other)
    if not (_has_same_title(one, other) and one.authors and other.authors):
        return False
    if _surname(one.authors[0]) != _surname(other.authors[0]):
        return False
    if _is_unpublished(one) != _is_unpublished(other):
        return True
    pairs = ((one.doi, other.doi), (one.arxiv, other.arxiv), (one.year, other.year))
    return not any(first and second and first != second for first, second in pairs)


def record_for(own: Publication, records: Iterable[Publication]) -> Publication | None:
    """All that `records` say of the paper. None unless those that fit it are of one work."""
    fitting = [
        record
        for record in records
        if is_one_work(own, record)
        or (not (own.authors or own.doi) and _has_same_title(own, record))
    ]
    if not fitting or not all(is_one_work(one, other) for one in fitting for other in fitting):
        return None
    for record in fitting:
        own = completed(own, record)
    return own


def completed(own: Publication, record: Publication) -> Publication:
    """`record` is believed first, unless only `own` is of the published form."""
    first, second = (own, record) if own.kind and not record.kind else (record, own)
    lent = {
        field.name: getattr(second, field.name)
        for field in fields(first)
        if not getattr(first, field.name)
        if not (field.name in _OF_ONE_FORM and first.kind and _is_unpublished(second))
    }
    more_authors = (first if first.authors else second).more_authors
    kept: dict[str, Any] = {
        "preprint": own.preprint,
        "entry": own.entry,
        "more_authors": more_authors,
    }
    return replace(first, **lent | kept)


def letters_of(text: str) -> str:
    """What is left of a title or a name however it was set: no case, accents or spaces."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _has_same_title(one: Publication, other: Publication) -> bool:
    tells = len(one.title.split()) >= _TELLING_WORDS or len(one.title.encode()) > 30
    return tells and letters_of(one.title) == letters_of(other.title)


def _are_plainly_two(one: Publication, other: Publication) -> bool:
    """Drafts share their template's DOI, and a first page may print another paper's."""
    from rapidfuzz.fuzz import partial_ratio

    if not (one.title and other.title and one.authors and other.authors):
        return False
    if list(map(_surname, one.authors)) == list(map(_surname, other.authors)):
        return False
    return partial_ratio(letters_of(one.title), letters_of(other.title)) < _ALIKE


def _is_unpublished(record: Publication) -> bool:
    return record.preprint and not record.kind


def _surname(author: Author) -> str:
    return letters_of(author.family.rpartition(" ")[2])


def _line(text: str) -> str:
    return " ".join(defuse(text).split())
