"""What one run's evidence says that earlier runs' evidence did not.

Only what is there now can be a change, so a source that could not be read is none.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from deep_inquire.facts.passages import prose_of
from deep_inquire.facts.periods.naming import can_be_same, periods_in
from deep_inquire.facts.values import is_negative, same_size
from deep_inquire.facts.vocabulary import METRICS, Terms, names_in, terms_of
from deep_inquire.facts.worded import WordedFact, passage_facts
from deep_inquire.text.numbers import format_figure
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report
from deep_inquire.verify.audit.wording import opposes

_KINDS = ("Reversed", "Moved", "New")
_READ = ("web", "document")
_ALIKE = 0.7  # of their words, for two sentences to be one claim
_KNOWN = 0.5  # of a sentence's words, for it to be old news
_LEAST_WORDS = 3
_LONGEST_QUOTE = 300
_FURNITURE = re.compile(
    r"(?i)\b(?:last (?:updated|modified|edited|reviewed)|(?:minutes?|hours?|days?) ago|min read)\b"
    r"|^\W*(?:updated|published|posted|retrieved|generated|copyright|©)"
)


@dataclass(frozen=True)
class _Sentence:
    text: str
    words: Terms  # without numbers


class _Source:
    """What one page or document said in one run."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self.facts: list[WordedFact] = []
        self.sentences: dict[_Sentence, str] = {}  # with the key of each
        self.words: set[str] = set()
        for passage in passages:
            self.facts += [f for f in passage_facts(passage) if not _FURNITURE.search(f.words)]
            self.words |= terms_of(f"{passage.title} , {passage.heading} , {passage.text}")
            for line in split_sentences(prose_of(passage)):
                text = " ".join(line.split())
                words = frozenset(term for term in terms_of(text) if not term[0].isdigit())
                if len(words) >= _LEAST_WORDS and not _FURNITURE.search(text):
                    self.sentences.setdefault(_Sentence(text, words), passage.key)


def differences(
    question: str, passages: Sequence[Passage], figures: Sequence[Figure], earlier: Sequence[Report]
) -> tuple[str, ...]:
    """Lines that begin `Reversed:`, `Moved:` or `New:`. `earlier` is newest first."""
    last_said: dict[str, list[Passage]] = {}
    for report in earlier:
        for url, found in _by_url(report.evidence).items():
            last_said.setdefault(url, found)
    ever_said = {(p.url, p.text): p for report in earlier for p in report.evidence}
    ever = _Source(ever_said.values())
    lines = list(_of_figures(figures, earlier))
    for url, found in _by_url(passages).items():
        now, before = _Source(found), _Source(last_said.get(url, ()))
        # A page met for the first time says much that is new and beside the point.
        about = frozenset() if url in last_said else terms_of(question)
        lines += _of_facts(now, before, ever, about)
        lines += _of_sentences(now, before, ever, about)
    return tuple(sorted(dict.fromkeys(lines), key=lambda line: _KINDS.index(line.split(":")[0])))


def _by_url(passages: Iterable[Passage]) -> dict[str, list[Passage]]:
    """Not snippets: one stands in for an unread page, and is cut anew for each search."""
    grouped = defaultdict(list)
    for passage in passages:
        if passage.origin != "snippet":
            grouped[passage.url].append(passage)
    return grouped


def _of_figures(figures: Sequence[Figure], earlier: Sequence[Report]) -> Iterator[str]:
    def identity(figure: Figure) -> object:
        days = figure.period and (figure.period.start, figure.period.end)
        return figure.entity, figure.metric, figure.segment, figure.basis, figure.unit, days

    known = {identity(figure): figure for report in reversed(earlier) for figure in report.figures}
    by_id = {figure.id: figure for figure in figures}

    def is_from_passages(figure: Figure) -> bool:
        inputs = [by_id[name] for name in figure.inputs if name in by_id]
        return all(map(is_from_passages, inputs)) if inputs else figure.origin in _READ

    for figure in figures:
        # A figure read from a passage changes with the passage, which is compared too.
        if not figure.headline or figure.origin in _READ:
            continue
        period = (figure.period.label or str(figure.period.end)) if figure.period else ""
        metric = figure.metric_label or figure.metric.replace("_", " ")
        name = " ".join(filter(None, (figure.entity, figure.segment, metric, period)))
        if (old := known.get(identity(figure))) is None:
            if not is_from_passages(figure):  # or else its inputs are the news, if any is
                yield f"New: {name}: {format_figure(figure)} [{figure.key}]"
        elif format_figure(old) != format_figure(figure):
            yield f"Moved: {name}: {format_figure(old)} → {format_figure(figure)} [{figure.key}]"


def _of_facts(now: _Source, before: _Source, ever: _Source, about: Terms) -> Iterator[str]:
    gone = [old for old in before.facts if not any(_unmoved(old, fact) for fact in now.facts)]
    come = [fact for fact in now.facts if not any(_unmoved(old, fact) for old in before.facts)]
    pairs = [(old, fact) for old in gone for fact in come if _likeness(old, fact)]
    was: dict[WordedFact, WordedFact] = {}
    for one, fact in sorted(pairs, key=lambda pair: -_likeness(*pair)):
        if one in gone and fact not in was:
            was[fact] = one
            gone.remove(one)
    for fact in come:
        if old := was.get(fact):
            if _same_value(old, fact, rounded=False):
                continue  # put in other words
            if is_negative(old) != is_negative(fact) and fact.kind == "prose":
                yield f"Reversed: {_quote(old.words)} → {_quote(fact.words)} [{fact.key}]"
            else:
                move = f"{old.said.quantity.text} → {fact.said.quantity.text}"
                name = _cell_name(fact) if fact.kind == "cell" else _quote(fact.words)
                yield f"Moved: {name}: {move} [{fact.key}]"
        elif _bears_on(about, fact.said.words | fact.context) and not _was_known(fact, gone, ever):
            cell = f"{_cell_name(fact)}: {fact.said.quantity.text}"
            yield f"New: {cell if fact.kind == 'cell' else _quote(fact.words)} [{fact.key}]"


def _was_known(fact: WordedFact, gone: Sequence[WordedFact], ever: _Source) -> bool:
    """The same source had this figure in quite other words, or any source had it in like ones."""
    return any(_same_value(old, fact, rounded=True) for old in gone) or any(
        _same_value(old, fact, rounded=True) and _likeness(old, fact) for old in ever.facts
    )


def _unmoved(old: WordedFact, fact: WordedFact) -> bool:
    named_alike = old.said.label == fact.said.label and (
        fact.kind == "prose" or old.said.inherited == fact.said.inherited
    )
    return named_alike and _same_value(old, fact, rounded=False)


def _comparable(old: WordedFact, fact: WordedFact) -> bool:
    one, other = old.readings[0], fact.readings[0]
    periods = [can_be_same(a, b) for a in old.said.periods for b in fact.said.periods]
    # A table often leaves its currency unsaid.
    unsaid = any(f.kind == "cell" and not f.readings[0].currency for f in (old, fact))
    same_units = one.unit == other.unit and (unsaid or one.currency == other.currency)
    return same_units and (not periods or any(periods))


def _same_value(old: WordedFact, fact: WordedFact, *, rounded: bool) -> bool:
    """A source that writes 5% and then 5.25% has moved it. One that changes its scale has not."""
    if not _comparable(old, fact) or is_negative(old) != is_negative(fact):
        return False
    one, other = old.said, fact.said
    if rounded or one.bound != other.bound or one.quantity.scale != other.quantity.scale:
        return same_size(one, fact) or same_size(other, old)
    return abs(old.readings[0].value) == abs(fact.readings[0].value)


def _likeness(old: WordedFact, fact: WordedFact) -> float:
    """Above 0 if the two may be figures of one entity, metric and period."""
    one, other = old.said, fact.said
    if not _comparable(old, fact) or bool(one.change) != bool(other.change):
        return 0
    if old.kind == fact.kind == "cell":
        return float((one.label, one.inherited) == (other.label, other.inherited))
    for mine, theirs in ((one.owners, other.owners), (one.label & METRICS, other.label & METRICS)):
        if mine and theirs and not mine & theirs:
            return 0
    mine, theirs = (said.label - said.owners or said.words for said in (one, other))
    if not mine & theirs:
        return 0
    # The same words count for most, and then the same value.
    same_words, same_value = one.label == other.label, _same_value(old, fact, rounded=False)
    return 2 * same_words + same_value + _overlap(one.label, other.label)


def _of_sentences(now: _Source, before: _Source, ever: _Source, about: Terms) -> Iterator[str]:
    with_figures = {fact.words for fact in now.facts}
    gone = [old for old in before.sentences if old not in now.sentences]
    for sentence, key in now.sentences.items():
        if sentence in before.sentences:
            continue
        old = max(gone, key=lambda old: _overlap(old.words, sentence.words), default=None)
        kind = _turn(old, sentence) if old else ""
        # A figure for another date is a new fact, and is told as one.
        if old and kind and not (kind == "Moved" and sentence.text in with_figures):
            yield f"{kind}: {_quote(old.text)} → {_quote(sentence.text)} [{key}]"
        elif sentence.text not in with_figures and _bears_on(about, sentence.words):
            names = names_in(sentence.text, starts_sentence=True)[0]
            known = max((len(sentence.words & old.words) for old in ever.sentences), default=0)
            if known < _KNOWN * len(sentence.words) or names - ever.words:
                yield f"New: {_quote(sentence.text)} [{key}]"


def _turn(old: _Sentence, new: _Sentence) -> str:
    """How a claim that is still recognisably the same has turned, if it has."""
    shared = len(old.words & new.words)
    if shared < _ALIKE * min(len(old.words), len(new.words)) - 1 or shared < 2:
        return ""
    if opposes(old.text, new.text):
        return "Reversed"
    was, now = periods_in(old.text), periods_in(new.text)
    postponed = was and now and not any(can_be_same(a, b) for a in was for b in now)
    return "Moved" if postponed else ""


def _bears_on(about: Terms, words: Terms) -> bool:
    return len(about & words) >= min(2, len(about))


def _overlap(one: Terms, other: Terms) -> float:
    return (1 + len(one & other)) / (1 + len(one | other))


def _cell_name(fact: WordedFact) -> str:
    return fact.said.clause.replace(" , ", ", ").strip(", ")


def _quote(text: str) -> str:
    return f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”"
