"""Follows a name in a good passage to the passage that says more about it."""

import heapq
import re
from collections.abc import Mapping

from deep_inquire.processor.passages.corpus import Place
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.question import find_names
from deep_inquire.text.caches import while_busy
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import HEADING_SEPARATOR

_STARTS = 3
_MOST_MENTIONS = 40  # a name in more passages than this leads nowhere in particular
_LINK, _REST, _MERE_MENTION = 0.55, 0.5, 0.45
_NAMED_IN_QUESTION = 0.25


def with_hops(matcher: Matcher, scores: Mapping[Place, float]) -> dict[Place, float]:
    asked, names = matcher.question.weights.keys(), matcher.question.names
    result = dict(scores)
    for place in scores:
        subject = _subject(matcher, place)
        if place[0] not in matcher.filings and subject <= asked and subject & names:
            result[place] += _NAMED_IN_QUESTION
    followed: set[Place] = set()
    for _ in range(_STARTS):
        start = max(result.keys() - followed, key=lambda p: (result[p], p), default=None)
        if start is None or start[0] in matcher.filings:
            break
        followed.add(start)
        for place, strength in _leads(matcher, start).items():
            result[place] = max(result.get(place, 0), min(strength, 0.99) * result[start])
    return result


def _leads(matcher: Matcher, start: Place) -> dict[Place, float]:
    reading, weights = matcher.read(start), matcher.question.weights
    rest = matcher.bm25({t: w for t, w in weights.items() if t not in reading.words})
    best_rest = max(rest.values(), default=1)
    own = _subject(matcher, start)
    links: dict[Place, float] = {}
    for name in [*find_names(reading.passage.text), tuple(sorted(own))]:
        if not name or weights.keys() >= set(name):
            continue
        places = set.intersection(*(set(matcher.postings(term)) for term in name)) - {start}
        for place in heapq.nlargest(_MOST_MENTIONS, sorted(places), key=lambda p: rest.get(p, 0)):
            subject = _subject(matcher, place)
            if subject == own:
                continue
            if subject and subject <= reading.words and subject & set(name):
                link = 1.0 if subject == set(name) or len(subject) > 1 else 0.7
            elif place in rest and len(places) <= _MOST_MENTIONS:
                link = _MERE_MENTION * min(1, (3 / len(places)) ** 0.3)
            else:
                continue
            links[place] = max(links.get(place, 0), link)
    return {
        place: (_LINK * link + _REST * rest.get(place, 0) / best_rest) * matcher.prior(place[0])
        for place, link in links.items()
    }


def _subject(matcher: Matcher, place: Place) -> frozenset[str]:
    """What a passage is about: its nearest heading, or else its title, less any qualifier."""
    passage = matcher.read(place).passage
    return _unqualified(passage.heading.rpartition(HEADING_SEPARATOR)[2] or passage.title)


@while_busy(2000)
def _unqualified(name: str) -> frozenset[str]:
    return frozenset(terms(re.split(r" \(|, | [-–|] ", name)[0]))
