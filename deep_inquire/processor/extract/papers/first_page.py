"""What a paper's first page says of it. Where the layout leaves doubt, a field stays empty."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from deep_inquire.facts.authors import authors_of, people_in
from deep_inquire.facts.publications import arxiv_in, dois_in, letters_of, stated, year_in
from deep_inquire.processor.extract.document import Document
from deep_inquire.text.numbers import MONTH
from deep_inquire.types.documents import Table
from deep_inquire.types.publications import Author

_TITLE_BLOCK = 45  # lines, at most
_ABSTRACT = re.compile(r"(?i)(?:abstract|a b s t r a c t|key ?words)(?:$| ?[:.—–] ?\w)")
_BODY = re.compile(r"(?i)[\dI. ]*(?:contents|introduction|summary)$")
_REFERENCES = re.compile(r"(?i)[\d. ]*(?:references|bibliography|literature cited)")
_DAY = r"(?:\d\d?(?:st|nd|rd|th)?,? )?"
_DATE = rf"{_DAY}{MONTH}\.?,? {_DAY}\d{{4}}|\d{{4}}-\d\d-\d\d"
_DATE_LINE = re.compile(
    rf"(?i)\(?(?:(?:dated?|draft|preprint|(?:this )?version)\b\D*)?({_DATE})\)?"
)
_PUBLISHED = re.compile(rf"(?i)\bpublished(?: online)?:? ({_DATE})")
_COPYRIGHT = re.compile(r"(?i)(?:copyright )?(?:©|\(c\)) ?(?:the authors?\S* )?(\d{4})(?![\d–-])")
_VOLUME = re.compile(r"(?i)\bvol(?:ume\b|\.)|\d \(\d{4}\)")
_LETTER_MARK = re.compile(r"(?:^|[;,] )([a-h]) ?(?=[A-Z]|http)")
_MARKS = re.compile(r"[a-z]\)|(?<![^\s,])[a-h](?![^\s,])|[\d⁰¹²³⁴-⁹˒*∗†‡§¶⋆]")
_ACCENTS = dict(zip("´`¨ˆ˜ˇ", "\u0301\u0300\u0308\u0302\u0303\u030c", strict=True))


class Line(NamedTuple):
    text: str  # with a tab at each wide gap
    size: float = 0
    bold: bool = False

    def is_set_like(self, other: "Line") -> bool:
        return self.bold == other.bold and abs(self.size - other.size) <= 0.15 * self.size


def with_publication(document: Document, page: Sequence[Line] = (), subject: str = "") -> Document:
    """Unchanged unless it is a paper. `subject` is the file's own, where publishers put the DOI."""
    texts = [block.text for block in document.blocks if not isinstance(block, Table)]
    page = page or [Line(text) for text in texts[:_TITLE_BLOCK]]
    page = [line._replace(text=line.text.strip()) for line in page]
    page = list(takewhile(lambda line: not _REFERENCES.fullmatch(line.text), page))
    stamps = (line.text for line in page if re.match(r"arXiv:\S+v\d+\s+\[", line.text))
    arxiv, doi = arxiv_in(next(stamps, "")), _own_doi(page, subject)
    has_abstract = any(_ABSTRACT.match(line.text.replace("\t", " ")) for line in page)
    is_paper = arxiv or doi or has_abstract or any(map(_REFERENCES.fullmatch, texts))
    if not is_paper or document.identity.form:
        return document
    above, below = _around_title(page, document.title)
    record = stated(
        title=document.title,
        authors=tuple(_authors(below, document.author)),
        year=_year(page, above, below),
        doi=doi,
        arxiv=arxiv,
        preprint=bool(arxiv),
        retracted=any(line.text in ("RETRACTED", "RETRACTED ARTICLE") for line in page),
    )
    # A list of references alone does not make a paper of a manual or a memo.
    if not (arxiv or doi or has_abstract or record.authors or record.retracted):
        return document
    return replace(document, publication=record)


def with_stated_publication(document: Document) -> Document:
    """As `with_publication`, for a text whose front matter its own author wrote."""
    if (record := with_publication(document).publication) is None:
        return document
    authors = authors_of(document.author) or record.authors
    year = document.date.year if document.date else record.year
    return replace(document, publication=replace(record, authors=authors, year=year))


def described(document: Document) -> Document:
    """A paper's author and date are not those of whoever last saved the file."""
    record = document.publication
    if record is None:
        return document
    day = document.date if document.date and document.date.year == record.year else None
    return replace(document, author=record.byline, date=day)


def _around_title(page: Sequence[Line], title: str) -> tuple[Sequence[Line], Sequence[Line]]:
    """The lines above the title, and those between it and the text."""

    def is_front(line: Line) -> bool:
        text = line.text.replace("\t", " ")
        return not (_ABSTRACT.match(text) or _BODY.match(text) or _is_prose(text))

    wanted, top = letters_of(title), page[:_TITLE_BLOCK]
    own = [n for n, line in enumerate(top) if (it := letters_of(line.text)) and it in wanted]
    if not own:
        return (), ()
    first = last = max(own, key=lambda n: (round(top[n].size), -n))
    while last + 1 in own:
        last += 1
    return top[:first], list(takewhile(is_front, top[last + 1 :]))


def _authors(below: Sequence[Line], in_details: str) -> Sequence[Author]:
    """The file's details often name a typist, or the first author alone."""
    seen = _byline(below)
    named = people_in(in_details.replace(";", ",")) or authors_of(in_details)
    shown = letters_of(" ".join(line.text for line in below))
    if len(seen) >= len(named) or not all(letters_of(one.family) in shown for one in named):
        return seen
    if named[1:]:
        return named
    own = next((one for one in below if letters_of(named[0].family) in letters_of(one.text)), None)
    others = (line for line in below if own and line is not own and line.is_set_like(own))
    has_more = not own or re.search(r",|\t|·| and | & ", own.text)
    return () if has_more or any(_people(line.text, set()) for line in others) else named


def _byline(below: Sequence[Line]) -> list[Author]:
    """The first line of names, and the others that are set like it. Empty rather than partial."""
    marks = {mark for line in below for mark in _LETTER_MARK.findall(line.text)}
    lines = [line for line in below if not _DATE_LINE.fullmatch(line.text)]
    first = next((n for n, line in enumerate(lines[:2]) if _people(line.text, marks)), None)
    if first is None or (first and lines[0].is_set_like(lines[1]) and "," in lines[0].text):
        return []
    found = _people(lines[first].text, marks)
    for before, line in pairwise(lines[first:]):
        runs_on = before.text.endswith((",", " and", "&")) or line.text.startswith(("and ", "& "))
        if not line.is_set_like(lines[first]):
            continue
        people = _people(line.text, marks)
        if people and (runs_on or line.bold):
            found += people
        elif any(_people(part, marks) for part in re.split(r",|\t| and ", line.text)):
            return []  # "Palo Alto" and "Tam Neil" look alike
    return found


def _people(text: str, letter_marks: set[str]) -> list[Author]:
    text = re.sub("([´`¨ˆ˜ˇ])([A-Za-z])", lambda found: found[2] + _ACCENTS[found[1]], text)
    bare = _MARKS.sub("", re.sub(r"\t| [·•|] ", ", ", unicodedata.normalize("NFC", text)))
    names = re.sub(r"^(?:and|&|by) |,? (?:and|&)$", "", " ".join(bare.split()).strip(" ,"))
    people = people_in(re.sub(r"(?: ?,)+", ",", names))
    # A raised "a" that points at an address is read as the name's last letter.
    if people and "a" in letter_marks and not re.search(r"\w [a-h]\b", text):
        is_marked = all(person.family[-1] in letter_marks for person in people)
        return [replace(one, family=one.family[:-1]) for one in people] if is_marked else []
    return people


def _year(page: Sequence[Line], above: Sequence[Line], below: Sequence[Line]) -> int | None:
    """The issue's, else that of publication, of the copyright or of the draft."""
    apart = [line.text for line in page if not _is_prose(line.text)]
    sources: tuple[Iterable[str], ...] = (
        (line.text.partition("10.")[0] for line in above if _VOLUME.search(line.text)),
        (day for text in apart for day in _PUBLISHED.findall(text)),
        (found[1] for line in page if (found := _COPYRIGHT.match(line.text))),
        (found[1] for line in (*above, *below) if (found := _DATE_LINE.fullmatch(line.text))),
        (text.partition("]")[2] for text in apart if text.startswith("arXiv:")),
    )
    return next(filter(None, (year_in(" ".join(source)) for source in sources)), None)


def _own_doi(page: Sequence[Line], subject: str) -> str:
    """One that stands apart. In a sentence it is another work's, or cut by the line's end."""
    found = set(dois_in(subject))
    for before, line in pairwise((Line(""), *page)):
        goes_on = _is_prose(before.text) and line.is_set_like(before) and before.text[-1] != "."
        if not (goes_on or _is_prose(line.text, 3) or line.text.endswith(tuple(".,;)-"))):
            found.update(dois_in(line.text))
    return found.pop() if len(found) == 1 else ""


def _is_prose(text: str, words: int = 6) -> bool:
    return sum(word.isalpha() and word.islower() for word in text.split()) >= words
