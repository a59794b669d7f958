"""Whether a question is about a statement, as far as their words can tell.

A statement is held against the others of its source: "The crane fee is $90" shares a word with a
question on the berth fee, but another sentence shares more.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.planner.changes.statements import Statement
from deep_inquire.planner.changes.wording import WORDS
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.words import terms

_SYNONYMS = {t: f"={name}" for name, words in WORDS["synonyms"].items() for t in terms(words)}
_VAGUE = frozenset(terms(WORDS["vague"]))
_PRONOUNS = frozenset(WORDS["pronouns"].split())
_WORD = re.compile(r"[^\W\d_]+")
_INNER_WORD = re.compile(rf"(?<=[\w,] ){_WORD.pattern}")
_BESIDE_A_BETTER = 0.75  # of the weight of a statement that has all its words and more
_BESIDE_THE_BEST = 0.55
_LIST = re.compile(r"[,;?，、？]|\b(?:and|or|und|et|y)\b")


class Topic:
    def __init__(self, question: str) -> None:
        self.terms = frozenset(terms(question))
        words = _WORD.findall(question.lower())
        self.spelled = frozenset((*words, *(f"{word}s" for word in words)))
        self.words = _words_of(question)
        if question.lower().startswith("when "):
            self.words |= {"=time"}
        self.names = _capitalised(question) & self.words
        # One part of a list of questions may have far fewer words than another.
        parts = [own for part in _LIST.split(question) if (own := _words_of(part))]
        self.parts = [self.words, *parts] if len(parts) > 1 else [self.words]

    def found_in(self, text: str) -> Terms:
        found = {_SYNONYMS.get(term, term) for term in terms(text)}
        if any(word[0] == "@" for word in self.words):
            found |= terms_of(text)
        if "=price" in self.words and any(one.currency for one in find_quantities(text)):
            found.add("=price")
        if "=time" in self.words and periods_in(text):
            found.add("=time")
        return self.words & found


class Relevance:
    """Of the statements of one source, in both its versions."""

    def __init__(self, topic: Topic, title: str, statements: Sequence[Statement]) -> None:
        self._topic = topic
        tops = {one.unit.path[0] for one in statements if len(one.unit.path) > len(one.headings)}
        self._titled = topic.found_in(" , ".join((title, *tops)))
        prose = [one.unit.text for one in statements if one.unit.kind == "text"]
        # All of a source is about the names in its title, whether or not it repeats them.
        self.subject = self._titled & (topic.names | _capitalised("\n".join(prose)))
        self.wanted = topic.words - self.subject
        contexts = {one: _context(one) for one in statements}
        found = {text: topic.found_in(text) - self.subject for text in set(contexts.values())}
        self._found = {one: found[text] for one, text in contexts.items()}
        # In "The berth fee is set each spring. Boats pay $410.", the figure is the berth fee.
        self._beside: dict[Statement, Terms] = {}
        for pair in pairwise(statements):
            for one, other in (pair, pair[::-1]):
                if one.paragraph == other.paragraph and _has_figure(one) > _has_figure(other):
                    lent = self._beside.get(one, frozenset())
                    self._beside[one] = max(lent, self._found[other], key=len)
        counts = Counter(word for own in self._found.values() for word in own)
        self._weights = {
            word: math.log(1 + len(statements) / counts.get(word, len(statements)))
            for word in self.wanted
        }
        rivals = [one for one in statements if self._found[one] and one.unit.kind != "heading"]
        self._rivals = {self._found[one] for one in rivals}
        self._with_figures = {self._found[one] for one in rivals if _has_figure(one)}

    @property
    def is_silent(self) -> bool:
        """Whether the source has no word of the question, but for the names in its title."""
        return not (self._titled & self.wanted or any(self._found.values()))

    def weight(self, statement: Statement) -> float:
        return self._weight(self._found[statement])

    def covers(self, statement: Statement) -> bool:
        """For a source that the user did not name, and that may be about something else."""
        shared = self._found[statement] | self.subject
        return len(shared) >= min(2, len(self._topic.words)) and self.holds(statement)

    def holds(self, statement: Statement) -> bool:
        if not self.wanted:
            return True
        found = self._found[statement]
        rivals = self._with_figures if _has_figure(statement) else self._rivals
        beside = self._beside.get(statement, frozenset())
        if len(beside) > 1 and not any(beside <= one for one in rivals):
            found |= beside
        titled = self._titled & self.wanted
        # Under the title "Berth fees", "Yachts pay $10" is one, unless a sentence says which is.
        is_implied = statement.unit.kind == "row" or not any(titled <= one for one in rivals)
        if is_implied and (found or titled == self.wanted):
            found |= titled
        if not found:
            return False
        # One that names nothing else goes on about what the question names.
        names = {word for word in _WORD.findall(_context(statement)) if word[0].isupper()}
        if found - self._topic.names and self._topic.terms.issuperset(terms(" ".join(names))):
            found |= self._topic.names & self.wanted
        better = max((self._weight(one) for one in rivals if one > found), default=0)
        return self._weight(found) >= _BESIDE_A_BETTER * better and any(
            self._weight(found & part) >= _BESIDE_THE_BEST * best
            for part in self._topic.parts
            if (best := max(self._weight(one & part) for one in (found, *self._rivals)))
        )

    def _weight(self, words: Terms) -> float:
        return sum(self._weights[word] for word in words)


def _words_of(question: str) -> Terms:
    """A metric's own words give way to the one term for all its names."""
    concepts = terms_of(question)
    plain = (t for t in terms(question) if t in concepts or t in _SYNONYMS or not t.isascii())
    words = frozenset(_SYNONYMS.get(term, term) for term in plain if term not in _VAGUE)
    return words | {term for term in concepts if term[0] == "@"}


def _context(statement: Statement) -> str:
    unit = statement.unit
    goes_on = unit.kind == "row" or unit.keys[0] in _PRONOUNS if unit.keys else False
    around = (*statement.names, *unit.columns, statement.previous * goes_on)
    return " ; ".join((*around, statement.text))


def _has_figure(statement: Statement) -> bool:
    return "#" in statement.unit.shape


def _capitalised(text: str) -> Terms:
    """But for the first word of a sentence."""
    words = {word for word in _INNER_WORD.findall(text) if word[0].isupper()}
    return frozenset(terms(" ".join(words)))
