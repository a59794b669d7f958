"""Which sentences and table rows answer a question, judged from their words alone."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from deep_inquire.generator.cues import cue
from deep_inquire.generator.excerpts import Excerpt, excerpts_of
from deep_inquire.generator.markdown import has_address
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.vocabulary import term_list

_ASIDE = 0.35  # the weight of words outside the sentence that asks
_AROUND = 0.5  # the worth of a word in the heading, caption or title, and not in the excerpt
_SENTENCE_END = tuple(".!?。！？…\"”')）")


@dataclass(frozen=True)
class Match:
    excerpt: Excerpt
    score: float
    own: frozenset[str]  # the question's words that it holds itself
    borrowed: frozenset[str]  # those that only its heading or title supplies


@dataclass(frozen=True)
class _Entry:
    excerpt: Excerpt
    words: tuple[str, ...]
    around: frozenset[str]
    title: frozenset[str]
    has_figure: bool
    form: float


def _words(text: str) -> list[str]:
    """Its terms, then one such as "@revenue" for each metric that it names in any wording."""
    return [*terms(text), *(term for term in term_list(text) if term.startswith("@"))]


class Ranker:
    """Ranks the excerpts of some passages, which are given best first."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._entries = [_entry(excerpt) for p in passages for excerpt in excerpts_of(p)]
        self._frequency = Counter(word for entry in self._entries for word in set(entry.words))

    def rank(self, question: str, keys: Sequence[str] = ()) -> list[Match]:
        """The excerpts of the passages `keys`, or of all, best first."""
        places = {key: place for place, key in enumerate(keys or [p.key for p in self._passages])}
        entries = [entry for entry in self._entries if entry.excerpt.passage.key in places]
        asked = _Asked(question, self._weights(question, entries))
        matches = [asked.match(entry, places[entry.excerpt.passage.key]) for entry in entries]
        return sorted(matches, key=lambda match: -match.score)

    def _weights(self, question: str, entries: Sequence[_Entry]) -> dict[str, float]:
        """Rare words weigh more. One in every title, such as a company's name, tells little."""
        titles = {entry.title for entry in entries}
        present = set(self._frequency).union(*(entry.around for entry in entries))
        sentences = split_sentences(question)
        asking = [s for s in sentences if s.endswith(("?", "？"))] or sentences
        central = set(_words(" ".join(asking)))
        return {
            word: math.log(2 + len(self._entries) / (2 + self._frequency[word]))
            * (1 if word in central else _ASIDE)
            * (0.5 if all(word in title for title in titles) else 1)
            for word in _words(question)
            if word in present
        }


class _Asked:
    def __init__(self, question: str, weights: dict[str, float]) -> None:
        self._weights = weights
        self._total = sum(weights.values()) or 1.0
        self._pairs = set(pairwise(terms(question)))
        self._named = set(term_list(question))
        self._wants_cause = cue("wants_cause", question)
        self._wants_number = cue("wants_number", question) and not self._wants_cause

    def match(self, entry: _Entry, place: int) -> Match:
        excerpt = entry.excerpt
        own = self._weights.keys() & entry.words
        columns = set(_words(" ".join(excerpt.table.header))) if excerpt.table and own else set()
        beside = self._weights.keys() & columns - own
        borrowed = (self._weights.keys() & entry.around) - own - beside
        score = self._share(own | beside) + _AROUND * self._share(borrowed)
        score *= 1 + 0.2 * min(2, len(self._pairs.intersection(pairwise(entry.words))))
        if excerpt.table:
            # "Net sales" answers a question on net sales better than "Cost of sales" does.
            label = {word for word in term_list(excerpt.label) if not word.isdigit()}
            score *= 0.6 + 0.9 * len(self._named & label) / max(1, len(label))
        if self._wants_number:
            score *= 1.15 if entry.has_figure else 0.65
        if self._wants_cause:
            score *= 1.4 if cue("gives_cause", excerpt.text) else 0.6 if excerpt.table else 0.9
        if not own:
            score *= 0.5
        # The small constant orders excerpts that share no word with the question by their passage.
        score = (score + 0.01) * entry.form / (1 + 0.12 * math.log2(1 + place))
        return Match(excerpt, score, frozenset(own), frozenset(borrowed))

    def _share(self, words: set[str]) -> float:
        return math.fsum(self._weights[word] for word in words) / self._total


def _entry(excerpt: Excerpt) -> _Entry:
    passage, table = excerpt.passage, excerpt.table
    around = [passage.title, passage.heading, excerpt.heading]
    if table:
        around += [table.caption, *table.header]
    return _Entry(
        excerpt,
        tuple(_words(excerpt.text)),
        frozenset(_words(" ".join(around))),
        frozenset(terms(passage.title)),
        bool(table or find_quantities(excerpt.text)),
        1.0 if table else _form(excerpt),
    )


def _form(excerpt: Excerpt) -> float:
    """How well a sentence stands on its own as a quotation, from 0 to 1."""
    text, size = excerpt.text, count_tokens(excerpt.text)
    flaws = (
        (0.3, cue("filler", text) or text.endswith((":", "：", "?", "？"))),
        (0.5, has_address(text)),
        (0.7, not text.endswith(_SENTENCE_END) and excerpt.passage.origin != "snippet"),
        (0.7, re.match(r"[a-z]+\b", text)),
        (0.5, size < 7),
    )
    # A long sentence meets more of any question by chance.
    return math.prod(cost for cost, flawed in flaws if flawed) * min(1.0, math.sqrt(65 / size))
