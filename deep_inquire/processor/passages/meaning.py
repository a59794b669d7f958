"""Which passages are compared with a question by meaning, and what their closeness counts for."""

import heapq
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from deep_inquire.processor.passages.corpus import Place
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.relevance import has_a_name_asked_for, may_be_the_filing_meant
from deep_inquire.text.words import terms

_LEAST_FIT = 0.6  # of a filing: the years before and after the one asked for fall short
_CLOSEST = 20
_HALVED_AT = 2  # the closest passage gains 1, as the best by words scores, and this rank half that


@dataclass(frozen=True)
class Closeness:
    cosines: Mapping[Place, float]
    floor: float  # from here up, a passage speaks to the question whatever its words


def worth_comparing(matcher: Matcher) -> Iterator[Place]:
    """All passages that could answer: first the best by words, then the rest of their sources."""
    sources = {
        source: None
        for source in range(len(matcher.titles))
        if source not in matcher.filings
        or (matcher.prior(source) >= _LEAST_FIT and may_be_the_filing_meant(matcher, source))
    }
    scores = matcher.shortlist
    best = [place for place in sorted(scores, key=lambda p: -scores[p]) if place[0] in sources]
    yield from best
    for source in dict.fromkeys(source for source, _ in best) | sources:
        places = ((source, number) for number in range(matcher.corpus.volumes[source].size))
        yield from (place for place in places if place not in scores)


def question_to_embed(matcher: Matcher) -> str:
    """Without a filing's company, whose name would bring every mention of it close."""
    company = {term for filing in matcher.filings.values() for term in filing.named_by}

    def unnamed(word: re.Match[str]) -> str:
        own = terms(word[0])
        return "\0" if own and company.issuperset(own) else word[0]

    marked = re.sub(r"\w+", unnamed, matcher.question.text)
    return re.sub(r"\0(?:\W\0)*", "the company", marked)


def passage_to_embed(matcher: Matcher, place: Place) -> str:
    passage = matcher.corpus.passage(place)
    title = "" if place[0] in matcher.filings else passage.title
    return "\n".join(filter(None, dict.fromkeys((title, passage.heading, passage.text))))


def with_meaning(
    matcher: Matcher, scores: Mapping[Place, float], closeness: Closeness
) -> dict[Place, float]:
    """`scores` are by words, and empty if no passage has enough of them."""
    cosines = closeness.cosines
    near = (place for place in cosines if cosines[place] >= closeness.floor / 2)
    closest = heapq.nlargest(_CLOSEST, near, key=lambda place: (cosines[place], place))
    answering = {source for source, _ in scores} | {
        place[0]
        for place in closest
        if cosines[place] >= closeness.floor and has_a_name_asked_for(matcher, place)
    }
    result = dict(scores)
    for rank, place in enumerate(place for place in closest if place[0] in answering):
        gain = matcher.prior(place[0]) * _HALVED_AT / (_HALVED_AT + rank)
        result[place] = result.get(place, 0) + gain
    return result
