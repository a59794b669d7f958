"""A question about a metric goes to the statements that hold it, whatever its words match."""

from collections import defaultdict

from deep_inquire.facts.topics import Topic
from deep_inquire.processor.passages.corpus import Place, term_for
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.question import vocabulary

_AHEAD, _ALONGSIDE = 1.5, 0.8  # the best match by words scores 1
_LEAST_FIT = 0.5
_MOST_FILINGS = 12


def statement_scores(matcher: Matcher) -> dict[Place, float]:
    question = matcher.question
    asked = {term for term, weight in question.weights.items() if weight == 1}
    wants_more = asked & vocabulary("beyond_statements") or question.wants_cause
    score = _ALONGSIDE if wants_more else _AHEAD
    scores: dict[Place, float] = {}
    for topic in question.parts:
        if topic.statement:
            for place in _best_places(matcher, topic):
                scores[place] = score * matcher.prior(place[0])
    return scores


def _best_places(matcher: Matcher, topic: Topic) -> list[Place]:
    """In each filing that suits, the part of the statement with the topic's row."""
    sureness = matcher.postings(term_for(topic.statement))
    by_source = defaultdict(list)
    for place in sorted(sureness):
        if matcher.prior(place[0]) >= _LEAST_FIT:
            by_source[place[0]].append(place)

    def merit(place: Place) -> float:
        reading = matcher.read(place)
        words = len(reading.words & matcher.question.weights.keys())
        return sureness[place] + 0.25 * reading.mentions(topic) + 0.005 * words

    sources = sorted(by_source, key=matcher.prior, reverse=True)[:_MOST_FILINGS]
    return [max(by_source[source], key=merit) for source in sources]
