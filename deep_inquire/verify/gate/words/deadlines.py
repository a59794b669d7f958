"""When something expires or falls due. Such a date is an assertion, and no figure's period."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.periods.naming import can_be_same, find_periods, periods_in, without_periods
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.vocabulary import NEUTRAL, Terms, pattern_of, term_list, terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.caches import while_busy
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Paragraph, Table
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.evidence.index import EvidenceIndex

_ENDS = re.compile(pattern_of("ends"), re.IGNORECASE)
_BEFORE_THE_DATE = re.compile(rf"(?i){pattern_of('ends')}(?: (?:on|in|by|at|of|date|is))* $")
_MAY_CHANGE = re.compile(
    rf"(?i){pattern_of('unsure', 'amended')}|\b(?:not|no|never|unless)\b|n['’]t\b"
)
_REFERS_BACK = re.compile(r"(?:The|This|These) \w+ $|(?:It|They) $")


@dataclass(frozen=True)
class Deadline:
    when: When
    printed: str
    subject: tuple[str, ...]  # the terms of what ends then, in order
    words: str  # its sentence or row
    around: Terms = frozenset()  # those of the sentence that it refers back to
    rest: str = ""  # what follows the date
    is_row: bool = False


@dataclass(frozen=True)
class Dated:
    """What the evidence has for a claim's deadline."""

    key: str
    given: Deadline
    agrees: bool
    is_whole: bool  # the claim says that, and no more


def without_deadlines(mention: Mention) -> Mention:
    due = {deadline.when for deadline in _in_sentence(mention.wording)}
    periods = tuple(when for when in mention.periods if when not in due)
    return mention if periods == mention.periods else replace(mention, periods=periods)


def is_dated_by_its_end(fact: WordedFact) -> bool:
    """Whether the only date that a sentence gives a figure is the day until which it holds."""
    words = fact.words.replace(" through ", " until ") if fact.kind == "prose" else ""
    return bool(fact.said.periods) and set(fact.said.periods) <= {
        d.when for d in _in_sentence(words)
    }


def settle_deadline(sentence: str, cited: Sequence[str], index: EvidenceIndex) -> Dated | None:
    """None unless the sentence has one deadline, and the evidence one date for that same thing."""
    said = list(_in_sentence(sentence))
    if len(said) != 1 or _MAY_CHANGE.search(sentence):
        return None
    [mine] = said
    found = []
    for passage in (index.passages[key] for key in cited if key in index.passages):
        own = terms_of(" , ".join((passage.identity.company, *passage.identity.aliases)))
        subject = tuple(word for word in mine.subject if word not in own)
        for theirs in _in_blocks(blocks_of(passage)) if len(subject) > 1 else ():
            if set(subject) <= {*theirs.subject, *theirs.around}:
                found.append((passage.key, theirs, subject))
    dates = {theirs.when for _, theirs, _ in found}
    if len(dates) != 1 or any(_MAY_CHANGE.search(theirs.words) for _, theirs, _ in found):
        return None
    key, theirs, subject = found[0]
    if not can_be_same(mine.when, theirs.when):
        # A fiscal year and the calendar's may differ by one.
        is_unsure = not (mine.when.month and theirs.when.month) and "fiscal" in sentence.lower()
        return None if is_unsure else Dated(key, theirs, agrees=False, is_whole=False)
    is_same = subject == theirs.subject or (theirs.is_row and set(subject) == set(theirs.subject))
    is_no_finer = theirs.when.completed_by(mine.when) == theirs.when
    is_whole = is_same and not (terms_of(mine.rest) or terms_of(theirs.rest))
    return Dated(key, theirs, agrees=True, is_whole=is_whole) if is_no_finer else None


def _in_sentence(sentence: str, before: str = "") -> Iterator[Deadline]:
    start = 0
    for named in find_periods(sentence) if _ENDS.search(sentence) else ():
        if named.when.year and (verb := _BEFORE_THE_DATE.search(sentence, start, named.start)):
            subject = sentence[start : verb.start()]
            yield Deadline(
                named.when,
                sentence[named.start : named.end],
                _named_by(subject),
                sentence,
                around=terms_of(before if _REFERS_BACK.fullmatch(subject) else ""),
                rest=sentence[named.end :],
            )
            start = named.end


def _named_by(words: str) -> tuple[str, ...]:
    return tuple(term for term in term_list(without_periods(words)) if term not in NEUTRAL)


@while_busy(1024)
def _in_blocks(blocks: tuple[Paragraph | Table, ...]) -> list[Deadline]:
    found: list[Deadline] = []
    for block in blocks:
        if isinstance(block, Table):
            found += _in_table(block)
        elif _ENDS.search(block.text):
            sentences = split_sentences(block.text)
            for sentence, before in zip(sentences, ["", *sentences], strict=False):
                found += _in_sentence(sentence, before)
    return found


def _in_table(table: Table) -> Iterator[Deadline]:
    for column, heading in enumerate(table.header):
        for row in table.rows if column and _ENDS.search(heading) else ():
            if len(dates := periods_in(row[column])) == 1 and dates[0].year:
                subject = _named_by(f"{row[0]} , {table.header[0]} , {_ENDS.sub('', heading)}")
                words = " | ".join(filter(None, row))
                yield Deadline(dates[0], row[column], subject, words, is_row=True)
