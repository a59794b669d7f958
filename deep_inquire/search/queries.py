"""From one question to several queries that differ from each other and from earlier ones."""

from collections.abc import Iterator, Sequence
from datetime import date

from deep_inquire.search.questions import Question
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import SourceFilter

_LONGEST_QUERY = 250  # characters; engines ignore or refuse more
_NEAR_DUPLICATE = 0.9  # the share of their terms that two queries have in common
_MOST_SITES = 8


def make_queries(
    question: Question, count: int, already_asked: Sequence[str], sites: SourceFilter
) -> list[str]:
    """Up to `count` queries. The first is the question itself, unless that very one was asked."""
    own = question.text if len(question.text) <= _LONGEST_QUERY else question.keywords
    own = _within(own[:_LONGEST_QUERY], sites.allow)
    asked = {" ".join(text.casefold().split()) for text in already_asked}
    queries = [] if own.casefold() in asked else [own]
    taken = [set(terms(text)) for text in (own, *already_asked)]
    for variant in _variants(question, sites):
        if len(queries) >= count:
            break
        if "site:" in variant and sites.allow:
            continue
        words = set(terms(query := _within(variant, sites.allow)))
        if all(len(words & other) < _NEAR_DUPLICATE * len(words | other) for other in taken):
            queries.append(query)
            taken.append(words)
    return queries


def _variants(question: Question, sites: SourceFilter) -> Iterator[str]:
    keywords = question.keywords[:_LONGEST_QUERY]
    if sites.prefer:
        yield _within(keywords, sites.prefer)
    if len(question.entities) > 1 and question.kind.name == "comparison":
        for entity in question.entities:
            yield " ".join((entity, *question.concepts, *question.places, *question.times))
    if question.kind.vertical == "news" and not question.times:
        keywords += f" {date.today().year}"
    for angle in question.angles:
        yield f"{keywords} {angle}"


def _within(query: str, sites: Sequence[str]) -> str:
    if not sites or len(sites) > _MOST_SITES:  # the hits are filtered in any case
        return query
    names = (site.split("://")[-1].strip("*./") for site in sites)
    return f"{query} {' OR '.join(f'site:{name}' for name in names)}"
