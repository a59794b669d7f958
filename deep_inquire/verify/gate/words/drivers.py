"""Whether what a sentence calls higher or lower is called the opposite throughout the evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.prose.moves import moves_in
from deep_inquire.facts.vocabulary import PHRASING, Terms, names_in, pattern_of, terms_of
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.evidence.index import EvidenceIndex

_DRIVER = re.compile(
    rf"(?i)(?:({pattern_of('more')})|{pattern_of('less')}) "
    rf"(?=((?:(?!{pattern_of('joins', 'more', 'less')})[\w&-]+ ?){{1,7}}))"
)
_NOT_ASSERTED = re.compile(r"(?i)\b(?:not|no|never|may|might|could|would|will|if|expect\w*)\b")


@dataclass(frozen=True)
class Driver:
    """ "Higher freight costs"."""

    words: str
    thing: Terms
    is_more: bool


def reversed_driver(
    sentence: str, understood: When | None, index: EvidenceIndex
) -> tuple[Driver, Driver, str] | None:
    """The sentence's driver, the evidence's, and its key.

    The same thing goes both ways in different places and years. So the evidence must never agree,
    must be of the sentence's period, and its section must speak of what else the sentence does.
    """
    years = {when.year for when in periods_in(sentence) or [understood or When()]} - {0}
    names = names_in(sentence, starts_sentence=True)[0]
    for mine in _drivers(sentence):
        others = terms_of(sentence) - mine.thing - PHRASING
        alike = [
            (theirs, passage)
            for passage in index.passages.values()
            if len(mine.thing) > 1
            for theirs in _drivers(passage.text)
            if mine.thing <= theirs.thing
        ]
        if any(theirs.is_more == mine.is_more for theirs, _ in alike):
            continue
        near = [
            (theirs, passage)
            for theirs, passage in alike
            if theirs.thing - mine.thing <= names_in(theirs.words)[0]  # not "cash" in "cash taxes"
            if _is_of(years, passage) and _shares_a_line(others, passage, index)
        ]
        if near and not _is_also_said(mine, index):
            # A report speaks of the whole company before its parts.
            theirs, passage = min(
                near, key=lambda one: (len(names - index.terms[one[1].key]), one[1].page or 0)
            )
            return mine, theirs, passage.key
    return None


def _drivers(text: str) -> Iterator[Driver]:
    for sentence in split_sentences(text):
        for found in () if _NOT_ASSERTED.search(sentence) else _DRIVER.finditer(sentence):
            words = f"{found[0]}{found[2]}".strip()
            yield Driver(words, _thing(found[2]), is_more=bool(found[1]))


def _thing(words: str) -> Terms:
    """A compound stays whole: "full-price" is not in "off-price"."""
    return terms_of(words) - PHRASING | set(re.findall(r"\w+-\w+", words.lower()))


def _is_also_said(mine: Driver, index: EvidenceIndex) -> bool:
    """Whether the evidence has it with a verb, as in "freight costs fell"."""
    return any(
        (1 if mine.is_more else -1) in moves_in(clause)
        for passage in index.passages.values()
        for sentence in split_sentences(passage.text)
        for clause in re.split(r"[,;] ", sentence)
        if mine.thing <= _thing(clause)
        and not any(mine.thing <= other.thing for other in _drivers(clause))
    )


def _is_of(years: set[int], passage: Passage) -> bool:
    return not years or years == {passage.identity.fiscal_year}


def _shares_a_line(words: Terms, passage: Passage, index: EvidenceIndex) -> bool:
    lines = {word for word in words if word.startswith("@")}
    return bool(lines) and lines <= index.terms[passage.key]
