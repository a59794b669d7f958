"""The parts of a source's score, each from 0 to 1."""

import math
from collections.abc import Mapping, Sequence, Set
from datetime import date

from deep_inquire.text.words import terms_once

WEIGHTS = {
    "relevance": 0.35,
    "credibility": 0.25,
    "authority": 0.15,
    "freshness": 0.10,
    "completeness": 0.10,
    "engagement": 0.05,  # counted only where an engine gives it
}
_PREFERRED_BONUS = 0.2
_SPONSORED_FACTOR = 0.5
_RETRACTED_FACTOR = 0.6
_RELIABILITY_SWAY = 0.6  # a site's record under `memory verify` moves its score by up to 30%
_ENOUGH_TERMS = 8  # a long question is never matched in full


def overall(parts: Mapping[str, float]) -> float:
    weights = {name: weight for name, weight in WEIGHTS.items() if name in parts}
    score = sum(parts[name] * weight for name, weight in weights.items()) / sum(weights.values())
    score = min(1.0, score * (1 + _RELIABILITY_SWAY * (parts.get("reliability", 0.5) - 0.5)))
    if "sponsored" in parts:
        score *= _SPONSORED_FACTOR
    if "retracted" in parts:
        score *= _RETRACTED_FACTOR
    return min(1.0, score + _PREFERRED_BONUS) if "preferred" in parts else score


def coverage(wanted: Set[str], *texts: str) -> float:
    """The share of the question's terms that the texts hold."""
    found = len(wanted & set().union(*map(terms_once, texts)))
    return min(1.0, found / min(len(wanted), _ENOUGH_TERMS)) if wanted else 0.0


def relevance(
    wanted: Set[str], title: str, texts: Sequence[str], positions: tuple[int, ...]
) -> float:
    """From the question's words, and from how high and how often engines placed the page."""
    placing = 1 - math.prod(1 - 0.9 / math.sqrt(max(1, position)) for position in positions)
    if not wanted:
        return placing
    words = 0.75 * coverage(wanted, title, *texts) + 0.25 * coverage(wanted, title)
    return 0.75 * words + 0.25 * placing


def freshness(published: date | None) -> float:
    """Halves in two years. An undated page counts as one of that age."""
    if published is None:
        return 0.5
    return math.pow(0.5, max(0, (date.today() - published).days) / 730)


def completeness(text: str, *, title: str, author: str, published: date | None) -> float:
    details = sum(map(bool, (title, author, published))) / 3
    return 0.7 * min(1.0, math.sqrt(len(text) / 3000)) + 0.3 * details


def engagement(count: int) -> float:
    return min(1.0, math.log10(1 + count) / 4)
