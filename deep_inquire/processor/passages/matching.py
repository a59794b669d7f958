"""How well the words of each passage match a question."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from deep_inquire.facts.scope import Scope
from deep_inquire.facts.things import Cover
from deep_inquire.facts.topics import Topic
from deep_inquire.processor.passages.corpus import Corpus, Place
from deep_inquire.processor.passages.question import Question, parse_question
from deep_inquire.processor.passages.subjects import match_filings
from deep_inquire.text.cues import cue
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.words import relatives, terms, terms_once
from deep_inquire.types.evidence import Passage
from deep_inquire.types.requests import Request

_SHORTLIST = 150
_OTHER_WORDING = 0.35
_RELATIVE = 0.5
_OWN_SECTION = 1.5
_EXPLAINS = 2.0  # a table has all of a question's words many times, and never says why
_PAIR = 0.25
_TITLE = 0.5
_OPENING_PASSAGES = 3
_YEAR = re.compile(r"(?:19|20)\d\d")
_BACK_MATTER = re.compile(
    r"(?:^|› )(?:[\d. ]*(?:references|bibliography|works cited|signatures?|(?:table of )?contents)"
    r"|[^›]*(?:exhibits? index|index to|forward-looking)[^›]*)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """A passage with its terms."""

    passage: Passage
    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]

    def says(self, phrase: str) -> bool:
        words = terms_once(phrase)
        return self.words.issuperset(words) and self.pairs.issuperset(pairwise(words))

    def mentions(self, topic: Topic) -> bool:
        return any(map(self.says, topic.printed))


class Matcher:
    """One question against one corpus. It reads each term and passage once."""

    def __init__(self, question: Question, corpus: Corpus, request: Request | None = None) -> None:
        covers = {
            source: Cover(volume.title, volume.file_name, volume.identity.version)
            for source, volume in enumerate(corpus.volumes)
            if not volume.identity.company
        }
        self.scope = Scope(question.text, covers)
        is_whole = self.scope.question == question.text
        self.question = question if is_whole else parse_question(self.scope.question)
        self.corpus = corpus
        self._size = sum(volume.size for volume in corpus.volumes)
        self._postings: dict[str, dict[Place, float]] = {}
        self._readings: dict[Place, Reading] = {}
        self.titles = [
            frozenset(terms(f"{volume.title} {volume.file_name.rpartition('.')[0]}"))
            for volume in corpus.volumes
        ]
        self._titled: dict[str, list[int]] = defaultdict(list)
        for source, title in enumerate(self.titles):
            for term in title:
                self._titled[term].append(source)
        self.filings = match_filings(question.text, request, corpus.volumes)

    def postings(self, term: str) -> dict[Place, float]:
        """The passages with a term. A title's terms count in the passages that open its source."""
        if term not in self._postings:
            found = self._postings[term] = self.corpus.postings(term)
            for source in self._titled.get(term, ()):
                for number in range(min(self.corpus.volumes[source].size, _OPENING_PASSAGES)):
                    found[source, number] = found.get((source, number), 0.5) + _TITLE
        return self._postings[term]

    def rarity(self, term: str) -> float:
        count = len(self.postings(term))
        return math.log(1 + (self._size - count + 0.5) / (count + 0.5))

    def read(self, place: Place) -> Reading:
        if place not in self._readings:
            passage = self.corpus.passage(place)
            words = terms_once(passage.heading) + terms_once(passage.text)
            self._readings[place] = Reading(passage, frozenset(words), frozenset(pairwise(words)))
        return self._readings[place]

    def is_in_scope(self, place: Place) -> bool:
        if self.scope.is_open(place[0]):
            return True
        things = (one.thing for one in self.scope.may_mention(place[0]))
        title = self.titles[place[0]]
        # Only a passage with the thing's words is worth reading.
        is_near = any(all(t in title or place in self.postings(t) for t in x.terms) for x in things)
        return is_near and self.scope.admits(place[0], self.read(place).passage)

    def company_terms(self, source: int) -> frozenset[str]:
        return self.filings[source].named_by if source in self.filings else frozenset()

    def prior(self, source: int) -> float:
        fit = self.filings[source].fit if source in self.filings else 1
        return fit * self.corpus.volumes[source].quality

    def bm25(self, weights: Mapping[str, float]) -> dict[Place, float]:
        scores: dict[Place, float] = defaultdict(float)
        for term, weight in weights.items():
            worth = weight * self.rarity(term)
            # A filing is about its company throughout, so the name tells no passage from another.
            own = {source for source, filing in self.filings.items() if term in filing.named_by}
            for place, strength in self.postings(term).items():
                scores[place] += worth * (0.1 if place[0] in own else strength)
        return scores

    @cached_property
    def shortlist(self) -> dict[Place, float]:
        """The best matches, scored from 0 to 1."""
        printed = (phrase for topic in self.question.parts for phrase in topic.printed)
        weights = {term: _OTHER_WORDING for phrase in printed for term in terms(phrase)}
        for term, weight in self.question.weights.items():
            weights[term] = max(weight, weights.get(term, 0))
            for other in () if self.filings else relatives(term):
                weights.setdefault(other, weight * _RELATIVE)
        if self.filings:  # a filing's own years are on every page
            weights |= {term: weights[term] / 2 for term in weights if _YEAR.fullmatch(term)}
        rough = {p: score for p, score in self.bm25(weights).items() if self.is_in_scope(p)}
        best = heapq.nlargest(_SHORTLIST, rough, key=lambda p: rough[p] * self.prior(p[0]))
        scores = {place: self._refined(place, rough[place]) for place in best}
        top = max(scores.values(), default=0)
        return {place: score / top for place, score in scores.items() if score}

    def _refined(self, place: Place, score: float) -> float:
        """Adds what needs the text itself: phrases, and where in its source a passage stands."""
        reading, weights = self.read(place), self.question.weights
        company = self.company_terms(place[0])
        for pair in self.question.pairs & reading.pairs:
            score += _PAIR * sum(weights[t] * self.rarity(t) for t in pair if t not in company)
        for topic in self.question.topics.values():
            said = filter(reading.says, topic.printed)
            score += _PAIR * max((self._worth(terms_once(phrase)) for phrase in said), default=0)
        heading = reading.passage.heading.lower()
        if any(s.lower() in heading for t in self.question.topics.values() for s in t.sections):
            score *= _OWN_SECTION
        if self.question.wants_cause and place[0] in self.filings and _explains(reading.passage):
            score *= _EXPLAINS
        if _BACK_MATTER.search(reading.passage.heading):
            score /= 2
        return score * self.prior(place[0])

    def _worth(self, words: Iterable[str]) -> float:
        return sum(map(self.rarity, words))


def _explains(passage: Passage) -> bool:
    """Whether it says why something moved, and not only what might move it."""
    sentences = () if passage.table else split_sentences(passage.text)
    return any(
        cue("gives_cause", one) and cue("gives_trend", one) and not cue("may_happen", one)
        for one in sentences
    )
