"""Passages for a question that asks about its sources as a whole."""

from collections.abc import Sequence

from deep_inquire.processor.passages.corpus import Place
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.question import vocabulary
from deep_inquire.text.words import terms

_MOST_PASSAGES = 120
_LOOKED_AT = 60  # in each source


def overview_scores(matcher: Matcher, sources: Sequence[int]) -> dict[Place, float]:
    """Each source's own summaries, then its opening, then passages spread over the rest."""
    sources = sorted(sources, key=matcher.prior, reverse=True)[:_MOST_PASSAGES]
    share = _MOST_PASSAGES // max(len(sources), 1)
    cued = {place for term in vocabulary("overview") for place in matcher.postings(term)}
    scores = {}
    for source in sources:
        size = matcher.corpus.volumes[source].size
        summaries = [
            place
            for place in sorted(place for place in cued if place[0] == source)[:_LOOKED_AT]
            if vocabulary("overview").intersection(terms(matcher.read(place).passage.heading))
        ]
        spread = [(source, number) for number in _coarse_to_fine(size, share)]
        places = list(dict.fromkeys([*summaries[: share // 4 + 1], *spread]))
        if source in matcher.filings:  # these open with a cover and a list of contents
            places.sort(key=lambda place: place not in summaries and place[1] < size / 100)
        for rank, place in enumerate(places[:share]):
            is_scrap = len(matcher.read(place).words) < 8
            scores[place] = matcher.prior(source) * 0.99**rank * (0.5 if is_scrap else 1)
    return scores


def _coarse_to_fine(size: int, count: int) -> list[int]:
    """Positions such that any first few of them are spread evenly: 0, 1/2, 1/4, 3/4, …"""
    fractions = (int(f"{n:08b}"[::-1], 2) / 256 for n in range(256))
    return (
        list(dict.fromkeys(int(size * fraction) for fraction in fractions))[:count] if size else []
    )
