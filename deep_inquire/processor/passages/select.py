"""The passages that best answer a question, within a budget of tokens."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from deep_inquire.processor.passages.corpus import MemoryCorpus, Place, Volume
from deep_inquire.processor.passages.hops import with_hops
from deep_inquire.processor.passages.matching import Matcher, Reading
from deep_inquire.processor.passages.meaning import Closeness, with_meaning
from deep_inquire.processor.passages.overview import overview_scores
from deep_inquire.processor.passages.question import parse_question, vocabulary
from deep_inquire.processor.passages.relevance import names_in_opening, speaks_to_question
from deep_inquire.processor.passages.routing import statement_scores
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Passage

_LEAST_SHARE = 0.2  # of the best score
_SAME_SOURCE, _SAME_SOURCE_FLOOR, _SAME_PAGE = 0.9, 0.7, 0.85
_VOUCHED_WORDS = 3  # of the question, in one passage of a page that a search engine chose
_COPY = 0.9  # the share of word pairs that makes a passage a copy of another


def select_passages(
    question: str,
    passages: Iterable[Passage],
    *,
    token_budget: int,
    source_scores: Mapping[str, float] | None = None,
) -> list[Passage]:
    """Best first, from varied sources; none if the passages do not speak to the question.

    `source_scores` gives each URL's standing from 0 to 1, which can halve its passages' scores.
    Such sources were chosen for the question already, so less is asked of their words.
    """
    by_url = defaultdict(list)
    for passage in passages:
        by_url[passage.url].append(passage)
    standing = source_scores or {}
    sources = [
        (
            Volume(
                group[0].title, len(group), "", (1 + standing.get(url, 1)) / 2, group[0].identity
            ),
            group,
        )
        for url, group in by_url.items()
    ]
    matcher = Matcher(parse_question(question), MemoryCorpus(sources))
    return select_from(matcher, token_budget, vouched=bool(standing))


def select_from(
    matcher: Matcher,
    token_budget: int,
    *,
    vouched: bool = False,
    closeness: Closeness | None = None,
) -> list[Passage]:
    scores = _scores(matcher, vouched)
    if closeness:
        scores = with_meaning(matcher, scores, closeness)
    scores = {place: score for place, score in scores.items() if matcher.is_in_scope(place)}
    return _pick(matcher, scores, token_budget)


def _scores(matcher: Matcher, vouched: bool) -> dict[Place, float]:
    scores = dict(matcher.shortlist)
    if whole := asked_about_as_a_whole(matcher):
        names_an_aspect = matcher.question.weights.keys() & vocabulary("aspects")
        matches = {p: s for p, s in scores.items() if names_an_aspect and p[0] in whole}
        overview = overview_scores(matcher, sorted(whole))
        weight = 0.4 if matches else 1
        return {place: weight * score for place, score in overview.items()} | matches
    for place, score in statement_scores(matcher).items():
        scores[place] = score + 0.1 * scores.get(place, 0)
    answering: set[int] = set()
    for place in scores:
        is_named = matcher.scope.is_closed and place[0] not in matcher.filings
        if place[0] not in answering and (is_named or speaks_to_question(matcher, place)):
            answering.add(place[0])
    if vouched and not answering:
        asked = matcher.question.weights.keys()
        answering = {p[0] for p in scores if len(asked & matcher.read(p).words) >= _VOUCHED_WORDS}
    if not answering:
        return {}
    # A filing that does not answer has another company's figures, or nothing, to offer.
    kept = {p: s for p, s in scores.items() if p[0] in answering or p[0] not in matcher.filings}
    return {place: s for place, s in with_hops(matcher, kept).items() if matcher.prior(place[0])}


def asked_about_as_a_whole(matcher: Matcher) -> set[int]:
    """All sources for "Summarise these", or the filings named in "Summarise Acme's 2024 10-K"."""
    question = matcher.question
    if question.is_broad:
        return set(filter(matcher.scope.is_open, range(len(matcher.titles))))
    rest = question.weights.keys() - vocabulary("aspects") - vocabulary("not_names")
    rest = {term for term in rest if not re.fullmatch(r"\d\d?(?:st|nd|rd|th)?", term)}
    if not rest and question.weights.keys() & vocabulary("not_names"):
        return set(matcher.filings)
    return {
        source
        for source, filing in matcher.filings.items()
        if filing.named_by and rest <= filing.named_by | matcher.titles[source]
        if not any(topic.statement or topic.made_from for topic in question.parts)
    }


def _pick(matcher: Matcher, scores: dict[Place, float], token_budget: int) -> list[Passage]:
    least = _LEAST_SHARE * max(scores.values(), default=0)
    waiting = {place: scores[place] for place in sorted(scores) if scores[place] >= least}
    from_source: Counter[int] = Counter()
    from_page: Counter[tuple[int, int | None]] = Counter()
    picked: list[Reading] = []

    def worth(place: Place) -> float:
        page = matcher.read(place).passage.page
        variety = max(_SAME_SOURCE ** from_source[place[0]], _SAME_SOURCE_FLOOR)
        return waiting[place] * variety * (_SAME_PAGE ** from_page[place[0], page] if page else 1)

    sizes = {place: count_tokens(matcher.read(place).passage.text) for place in waiting}
    while waiting := {place: waiting[place] for place in waiting if sizes[place] <= token_budget}:
        place = max(waiting, key=worth)
        reading, score = matcher.read(place), worth(place)
        del waiting[place]
        if not any(_is_copy(reading, other) for other in picked):
            token_budget -= sizes[place]
            from_source[place[0]] += 1
            from_page[place[0], reading.passage.page] += 1
            about = " ".join(names_in_opening(matcher, place[0]))
            passage = replace(reading.passage, score=round(score, 4), about=about)
            picked.append(replace(reading, passage=passage))
    return [reading.passage for reading in picked]


def _is_copy(reading: Reading, other: Reading) -> bool:
    """A passage with another figure is never a copy: the two may be in conflict."""
    if any(word[0].isdigit() for word in reading.words - other.words):
        return False
    shared = len(reading.pairs & other.pairs)
    return reading.passage.text == other.passage.text or shared > _COPY * len(reading.pairs)
