"""Whether an excerpt is about what was asked, and does more than share a word with it."""

import re
from collections.abc import Iterable, Sequence, Set
from itertools import pairwise

from deep_inquire.facts.metrics import find_metrics
from deep_inquire.facts.request.signs import is_chain
from deep_inquire.facts.scope import Scope
from deep_inquire.facts.things import Thing, cover_of, find_things
from deep_inquire.generator.quotes.excerpts import Excerpt
from deep_inquire.text.caches import while_busy
from deep_inquire.text.cues import cue, without
from deep_inquire.text.words import is_unspaced, relatives, task_terms, terms, terms_once
from deep_inquire.types.evidence import Passage

_ENOUGH = 0.6  # of the question's other words, in an excerpt's passage
_ENOUGH_ON_IT = 0.5  # where its section or its document is about one of the names
_MOST_NEEDED = 3
_HEADED, _TOPIC, _DEFINITION = 0.6, 1.4, 3.0
_WHAT_IS = re.compile(r"(?i)what (?:is|are) (?:an? |the )?((?:[^\s?]+ ??){1,3}?)(?: for| in|\W*$)")


class Subject:
    """A filing was matched to the question by its company and period, and is not asked again."""

    def __init__(self, question: str, passages: Sequence[Passage], unknown: Iterable[str]) -> None:
        """`unknown` are words that none of the user's documents has."""
        sources = {passage.url: passage for passage in passages if not passage.identity.company}
        places = {url: place for place, url in enumerate(sources)}
        scope = Scope(question, dict(enumerate(map(cover_of, sources.values()))))
        self.question = scope.question
        self._is_named = scope.is_closed
        defined = _WHAT_IS.match(self.question)
        self._defined = terms(defined[1]) if defined else []
        self._wants_amount = cue("wants_amount", question)

        things = (thing for thing in find_things(self.question) if thing.is_proper)
        self._names = [(t.terms - task_terms() or t.terms).union(_dotted(t)) for t in things]
        said = terms(without("light", self.question))
        asked = {t for t in said if not (t[0].isdigit() or is_unspaced(t))}
        self._rest = asked.difference(task_terms(), *self._names)
        if any(metric.strength == "words" for metric in find_metrics(question)):
            self._rest = set()  # a line of the accounts has other wordings, which the ranking knows
        is_a_list = "," in question or " and " in question
        pairs = pairwise(terms(self.question)) if is_a_list else ()
        self._topics = {pair for pair in pairs if self._rest.issuperset(pair)}
        held = frozenset().union(*map(_words, passages))
        self.absent = [word for word in unknown if set(terms(word)) <= asked - held]

        naming = [p for p in passages if self._has_a_name(_words(p))] if is_chain(question) else []
        # What one of those passages names may be the next step towards the answer.
        linked = {
            url
            for url, source in sources.items()
            if (title := set(terms(source.title.partition(" (")[0])))
            if any(other.url != url and title <= _words(other) for other in naming)
        }
        self._on_it = {
            passage.key
            for passage in passages
            if passage.url in places and not self.absent
            if not self._names
            or passage.url in linked
            or self._has_a_name(_words(passage).union(passage.about.split()))
            if scope.admits(places[passage.url], passage)
        }

    def admits(self, excerpt: Excerpt, own: Sequence[str]) -> bool:
        """`own` are the excerpt's terms."""
        passage = excerpt.passage
        if passage.identity.company:
            return True
        if passage.key not in self._on_it:
            return False
        if not self._rest or excerpt.table:
            return True
        if self._wants_amount and not cue("gives_amount", excerpt.text):
            return False
        if passage.origin != "document":  # a search engine chose the page for this question
            return self._met(_words(passage)) > 0
        if not self._topics.isdisjoint(pairwise(own)):
            return True
        share = _ENOUGH_ON_IT if self._is_the_topic(passage) else _ENOUGH
        needed = min(share * len(self._rest), _MOST_NEEDED)
        # The title of a document that is asked about by name is true of all its passages.
        words = _below_the_title(passage) if self._is_named else _words(passage)
        is_near = self._met({*own, *_heading(passage)}) > 0
        return is_near and self._met(words) >= needed

    def standing(self, excerpt: Excerpt, own: Sequence[str]) -> float:
        """More than 1 where a title or a heading says that the passage is about what was asked."""
        passage = excerpt.passage
        if passage.identity.company:
            return 1.0
        if self._defined and list(own[: len(self._defined)]) == self._defined:
            return _DEFINITION
        headed = self._met(_heading(passage)) / max(1, len(self._rest))
        return (1 + _HEADED * headed) * (_TOPIC if self._is_the_topic(passage) else 1)

    def _is_the_topic(self, passage: Passage) -> bool:
        return self._has_a_name({*terms_once(passage.title), *terms_once(passage.heading)})

    def _has_a_name(self, words: Set[str]) -> bool:
        return any(name <= words for name in self._names)

    def _met(self, words: Set[str]) -> int:
        return sum(not words.isdisjoint((term, *relatives(term))) for term in self._rest)


@while_busy(2048)
def _words(passage: Passage) -> frozenset[str]:
    return frozenset(terms(f"{passage.title} {passage.heading} {passage.text}"))


def _below_the_title(passage: Passage) -> frozenset[str]:
    return frozenset(terms_once(f"{passage.section} {passage.text}"))


def _dotted(thing: Thing) -> list[str]:
    """A whole number beside a name may be no version."""
    return [thing.version] * ("." in thing.version)


def _heading(passage: Passage) -> frozenset[str]:
    return frozenset(terms_once(passage.own_heading))
