"""What rules can tell from the words of a question or a passage."""

import re
from collections.abc import Iterable

from deep_inquire.text.words import terms, terms_once
from deep_inquire.types.evidence import Passage

NEAR_DUPLICATE = 0.85


def passage_terms(passage: Passage) -> set[str]:
    return {*terms_once(passage.title), *terms_once(passage.heading), *terms_once(passage.text)}


def coverage(question: str, passages: Iterable[Passage]) -> float:
    """The share of the question's terms that the passages hold between them."""
    wanted = set(terms(question))
    held = set[str]().union(*map(passage_terms, passages))
    return len(wanted & held) / len(wanted) if wanted else float(bool(held))


def words_not_in(question: str, held: set[str]) -> list[str]:
    """The question's own words, as they were typed, that carry a term which `held` lacks."""
    words = (word.strip('?!.,;:"“”()') for word in question.split())
    return [word for word in words if set(terms(word)) - held]


def repeats(question: str, earlier: Iterable[str]) -> bool:
    own = _signature(question)
    return any(
        len(own & other) >= NEAR_DUPLICATE * len(own | other) for other in map(_signature, earlier)
    )


def _signature(question: str) -> set[str]:
    # Bare digits and references count too: "Q1" or "#1" is all that tells some questions apart.
    return {*terms(question), *re.findall(r"#?\d+", question)}
