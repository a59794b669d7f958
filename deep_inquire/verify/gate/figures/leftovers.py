"""Which of a sentence's words a confirmed figure accounts for, and which it leaves to a judge."""

import re

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.moves import further_moves
from deep_inquire.facts.vocabulary import (
    ADDS,
    AVERAGES,
    CHANGES,
    DIVIDES,
    PROFITS,
    SUBTRACTS,
    Terms,
    listed,
    terms_of,
)
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.naming import company_words, fit_of
from deep_inquire.verify.gate.figures.timing import is_dated
from deep_inquire.verify.gate.index import EvidenceIndex

_GIVES_A_REASON = re.compile(r"due to|driven|reflect|result of|because|attribut")
_BECAUSE, _PAID = (terms_of(" ".join(listed(name))) for name in ("because", "paid"))
_SAID_BY = {
    "difference": SUBTRACTS | {"margin"},
    "share": DIVIDES | {"margin"},
    "ratio": DIVIDES,
    "sum": ADDS,
    "average": AVERAGES,
}
_FUTURE = re.compile(r"\b(?:will|would)\b")


def explained_words(claimed: Mention, found: Found, index: EvidenceIndex) -> Terms:
    first = found.facts[0]
    words = {word for f in found.facts for word in f.said.words | f.labels | f.context | f.entity}
    if index.is_anonymous(first.key):
        words |= company_words(claimed)  # citing it says whose it is
    elif not first.entity:
        words |= index.sole_company(first.key)
    words |= _SAID_BY.get(found.operation or "", frozenset())
    if first.readings[0].unit in ("%", "x"):
        words |= DIVIDES
    if claimed.is_change or claimed.trend or claimed.base or first.said.is_change:
        words |= CHANGES
    if first.said.quantity.value < 0:
        words |= _PAID
    if _GIVES_A_REASON.search(first.words):
        words |= _BECAUSE
    if words & PROFITS:
        words.add("@profit")
    if claimed.is_change:
        words |= {"net", "rate"}
    return index.with_aliases(frozenset(words))


def unchecked_parts(claimed: Mention, found: Found) -> Terms:
    """What the fact is silent on. These are in brackets, so that no word explains them."""
    first = found.facts[0]
    has_period = first.periods or (first.years and first.kind == "prose")
    own_moves = int(bool(claimed.is_change or claimed.trend or claimed.denied))
    source = " ".join(fact.words for fact in found.facts)
    silent = {
        "(period)": is_dated(claimed) and not has_period,
        "(tense)": _FUTURE.search(claimed.clause)
        and not (_FUTURE.search(source) or "@forecast" in first.labels | first.context),
        "(row)": first.kind == "cell" and fit_of(claimed, first).unsaid - first.metrics,
        "(direction)": not found.moved or further_moves(claimed.clause, source, after=own_moves),
    }
    return frozenset(part for part, is_silent in silent.items() if is_silent)
