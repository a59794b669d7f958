"""The things that a question names, and the documents that are those things in that version."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from deep_inquire.facts.metrics import find_metrics
from deep_inquire.text.sites import site_of
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage

_KIND = "document|file|pdf|paper|article|manual|guide|licen[cs]e|spec|specification|memo|transcript"
# These may be things in the world too: "an American contract killer".
KINDS_OF_DOCUMENT = (
    f"{_KIND}|doc|report|contract|agreement|polic(?:y|ie)|standard|stud(?:y|ie)|filing"
)
_WORD = re.compile(r"[^\W_]+(?:[-+][^\W\d_][^\W_]*)*")
_JOINED_VERSION = re.compile(r"(?<=[A-Z])v(?=\d)")
_NUMBER = r"(\d{1,3}(?:\.\d+){0,3})(?![\w%]|[-.,]\w)"
_VERSION_AFTER = re.compile(
    rf"(?: (?i:{_KIND}))?(?:,? (?i:version |release |v\.? ?)|[ -]|v){_NUMBER}"
)
_VERSION_BEFORE = re.compile(rf"(?i:version|release) {_NUMBER} of (?:the )?$")
_KIND_AFTER = re.compile(rf" (?:{_KIND})\b")
_THE = re.compile(r"(?i)\b(?:the|this|that|my|our) $")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.?!:] )[^\w(]*$")
_AFTER_THE_NAME = re.compile(r"(?i)[,:(]| (?:version|release)\b| v?\d")


@dataclass(frozen=True)
class Thing:
    """A name in a question, with the version that goes with it."""

    name: str
    version: str
    start: int
    end: int
    is_proper: bool  # else it is an ordinary word that a version or "paper" follows
    is_a_document: bool  # "the zoo paper"

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.name))

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()


@dataclass(frozen=True)
class Cover:
    """What a document or page is called."""

    title: str
    file_name: str = ""
    version: str = ""

    @cached_property
    def _stem(self) -> str:
        return re.sub(r"\.[A-Za-z]\w*$", "", self.file_name.rpartition("/")[2])

    @cached_property
    def _name(self) -> list[str]:
        return terms(_AFTER_THE_NAME.split(self.title)[0])

    @cached_property
    def _short_names(self) -> set[str]:
        """Its first word, its file's, and its initials: GPL for the GNU General Public License."""
        initials = "".join(word[0] for word in self._name)
        short = (initials, initials[1:]) if len(initials) > 3 else (initials,) * (len(initials) > 2)
        return {*self._name[:1], *terms(self._stem)[:1], *terms(" ".join(short))}

    @cached_property
    def words(self) -> set[str]:
        return {*terms(f"{self.title} {self._stem}"), *self._short_names}

    def distance(self, thing: Thing) -> int | None:
        """How many words of its name are left unsaid, or None if it is not called so."""
        if not thing.terms or not thing.terms <= self.words:
            return None
        is_short, unsaid = thing.terms & self._short_names, len(set(self._name) - thing.terms)
        if is_short and (len(thing.terms) == 1 or not thing.terms <= set(self._name)):
            return 0
        return unsaid if is_short or 2 * unsaid < len(self._name) else None

    def is_itself(self, thing: Thing, question: str) -> bool:
        """Whether a file is the thing, as a licence or a manual is, rather than about it."""
        stem = {term for term in terms(self._stem) if not term[0].isdigit()}
        is_called = stem == thing.terms and not find_metrics(question)  # else it is a company
        return bool(self.file_name and (self.version or thing.is_a_document or is_called))

    def version_of(self, thing: Thing) -> str:
        """It may be given only beside the name: "What's new in Python 3.11", or lua-5.2.html."""
        if self.version:
            return self.version
        named = (*find_things(self.title), *find_things(self._stem.replace("-", " ")))
        said = (one.version for one in named if one.terms >= thing.terms)
        return next(filter(None, said), "")


@dataclass(frozen=True)
class Named:
    """The documents that have a thing's name, by their positions."""

    thing: Thing
    own: frozenset[int]  # in the version asked for
    rivals: dict[int, str]  # each with its other version
    is_settled: bool  # the question is about these very documents, and not just their topic


def cover_of(passage: Passage) -> Cover:
    file_name = site_of(passage.url) if passage.origin == "document" else ""
    return Cover(passage.title, file_name, passage.identity.version)


def find_things(text: str) -> list[Thing]:
    things: list[Thing] = []
    for start, end, is_proper in _names(text):
        after = _VERSION_AFTER.match(text, end)
        before = _VERSION_BEFORE.search(text, max(0, start - 40), start)
        kind = _KIND_AFTER.match(text, end) if _THE.search(text, max(0, start - 6), start) else None
        if is_proper or after or kind:
            version = after[1] if after else before[1] if before else ""
            first = before.start() if before and not after else start
            last = after.end() if after else kind.end() if kind else end
            if not things or first >= things[-1].end:
                things.append(Thing(text[start:end], version, first, last, is_proper, bool(kind)))
    return things


def _names(text: str) -> list[tuple[int, int, bool]]:
    """Runs of capitalised words, and each other word on its own."""
    found: list[tuple[int, int, bool]] = []
    for word in _WORD.finditer(text):
        said, start = _JOINED_VERSION.split(word[0])[0], word.start()
        is_small = not terms(said) and not (said.isupper() and said[1:])  # BY is of "CC BY"
        if said.isdigit() or is_small or said.lower() == "version":
            continue
        is_coined = said[1:] != said[1:].lower() or (said[0].isalpha() and said[-1].isdigit())
        is_owner = text.startswith((":", "'s", "’s"), word.end())
        opens = not is_owner and _OPENS_A_SENTENCE.search(text, max(0, start - 5), start)
        is_proper = is_coined or (said[0].isupper() and not opens)
        if is_proper and found and found[-1][2] and text[found[-1][1] : start] == " ":
            start = found.pop()[0]
        found.append((start, word.start() + len(said), is_proper))
    return found


def documents_named(question: str, covers: Mapping[int, Cover]) -> list[Named]:
    """For each thing in the question that some document is called."""
    named = []
    for thing in find_things(question) if covers else ():
        distances = {n: d for n, c in covers.items() if (d := c.distance(thing)) is not None}
        least = min(distances.values(), default=0)
        versions = {n: covers[n].version_of(thing) for n, d in distances.items() if d == least}
        own = _in_version(versions, thing.version)
        opening = set(terms(question[: thing.start]))
        if opening and versions and all(opening <= covers[n].words for n in versions):
            thing = replace(thing, start=0)  # its first word's capital was taken for the sentence's
        if versions:
            rivals = {n: version for n, version in versions.items() if n not in own}
            is_settled = all(covers[n].is_itself(thing, question) for n in versions)
            named.append(Named(thing, frozenset(own), rivals, is_settled))
    return named


def _in_version(versions: dict[int, str], wanted: str) -> set[int]:
    """Version 2 is 2.0 if that is there, and else any 2.x. One that gives none may be any."""
    if not wanted:
        return set(versions)
    exact = {n for n, version in versions.items() if _plain(version) == _plain(wanted)}
    later = {n for n, version in versions.items() if version.startswith(f"{wanted}.")}
    return exact or later or {n for n, version in versions.items() if not version}


def _plain(version: str) -> str:
    return re.sub(r"(?:\.0)+$", "", version)


def mentions(text: str, thing: Thing) -> bool:
    """Whether `text` names the thing, in its version if one is asked for."""
    if not thing.terms <= set(terms(text)):
        return False
    said = (one for one in find_things(text) if one.version and one.terms & thing.terms)
    return not thing.version or bool(
        _in_version(dict(enumerate(o.version for o in said)), thing.version)
    )


def under_heading(question: str, heading: str) -> str:
    """What to look for, for one section of a report on the question."""
    things = (t for t in find_things(question) if t.is_proper or t.is_a_document)
    named = " and ".join(question[thing.start : thing.end] for thing in things)
    return f"{heading[0].lower()}{heading[1:]} in {named or question.rstrip('?？. ')}"


def without(question: str, things: Iterable[Thing]) -> str:
    for thing in sorted(things, key=lambda thing: -thing.start):
        question = f"{question[: thing.start]} {question[thing.end :]}"
    return question
