"""Which of a sentence's words a confirmed figure accounts for, and which it leaves to a judge."""

import re
from dataclasses import replace

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.moves import further_moves
from deep_inquire.facts.values import is_telling
from deep_inquire.facts.vocabulary import (
    ADDS,
    AVERAGES,
    CHANGES,
    DIVIDES,
    METRICS,
    PHRASING,
    PROFITS,
    QUALIFIERS,
    SUBTRACTS,
    Terms,
    listed,
    metric_term,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.lines import unsaid
from deep_inquire.verify.gate.figures.naming import COSTS, company_words, fit_of, subject_of
from deep_inquire.verify.gate.figures.timing import is_dated

_GIVES_A_REASON = re.compile(r"due to|driven|reflect|result of|because|attribut")
_BECAUSE, _PAID = (terms_of(" ".join(listed(name))) for name in ("because", "paid"))
_SAID_BY = {
    "difference": SUBTRACTS | {"margin"},
    "share": DIVIDES | terms_of("margin attributed held"),
    "ratio": DIVIDES,
    "product": terms_of("total gross proceeds cost"),
    "sum": ADDS,
    "average": AVERAGES,
}
_RANKS = {"largest": max, "biggest": max, "smallest": min}
_WEIGHTY = terms_of(" , ".join(listed("weighty", "unsure", "because", "loss", "gain")))
_FEW_WORDS = 2
_GOES_ON = re.compile(r"\W*to\b")
_FUTURE = re.compile(r"\b(?:will|would)\b")


def explained_words(claimed: Mention, found: Found, index: EvidenceIndex) -> Terms:
    first = found.facts[0]
    words = {word for f in found.facts for word in f.said.words | f.labels | f.context | f.entity}
    if index.is_anonymous(first.key):
        words |= company_words(claimed)  # citing it says whose it is
    elif not first.entity:
        words |= index.sole_company(first.key)
    if found.metric:
        words |= metric_term(found.metric) | DIVIDES | {"margin", "day"}
    if found.operation in ("sum", "average"):
        words |= {"all", str(len(found.facts))}
    if _is_ranked(claimed, found, index):
        words |= claimed.words & _RANKS.keys()
    words |= _incidental_words(claimed, found, index)
    words |= _SAID_BY.get(found.operation or "", frozenset())
    if first.readings[0].unit in ("%", "x"):
        words |= DIVIDES
    if claimed.is_change or claimed.trend or claimed.base or first.said.is_change:
        words |= CHANGES
    if first.said.quantity.value < 0:
        words |= _PAID
    if _GIVES_A_REASON.search(first.words):
        words |= _BECAUSE
    if words & COSTS or "@operating_expenses" in words:
        words |= COSTS
    if found.operation == "ratio" and first.readings[0].currency and claimed.quantity.currency:
        words |= terms_of("average price")
    if "@profit" in words and "profit margin" in claimed.wording:
        words.add("@net_income")  # by which the catalogue knows it
    if "@cash" in words:
        words.add("cash")
    if words & PROFITS:
        words.add("@profit")
    if claimed.is_change:
        words |= {"net", "rate"}
    return index.with_aliases(frozenset(words))


def _is_ranked(claimed: Mention, found: Found, index: EvidenceIndex) -> bool:
    """Whether it is the largest, or the smallest, of the rows that add up to a total."""
    ranks, fact = claimed.words & _RANKS.keys(), found.facts[0]
    if len(ranks) != 1 or found.formula or claimed.base or claimed.is_change:
        return False
    for column in index.columns(fact.key):
        values = [cell.readings[0].value for cell in column]
        for total in index.totals_of(fact) if fact in column else ():
            whole = total.readings[0]
            if abs(sum(values) - whole.value) <= whole.precision * len(values) / 2:
                return min(values) >= 0 and fact.readings[0].value == _RANKS[min(ranks)](values)
    return False


def _incidental_words(claimed: Mention, found: Found, index: EvidenceIndex) -> Terms:
    """A few that the passage has too, where they could not point to another of its figures."""
    first = found.facts[0]
    own = frozenset().union(*(fact.said.words | fact.labels | fact.context for fact in found.facts))
    extra = claimed.label - own - PHRASING
    if len(extra) > _FEW_WORDS or not claimed.label & own - PHRASING or not is_telling(claimed):
        return frozenset()
    extra = extra & index.terms[first.key] - claimed.names - METRICS - QUALIFIERS - _WEIGHTY
    others = (fact for fact in index.neighbours(first) if fact.line != first.line)
    return extra.difference(*(fact.labels for fact in others)) if extra else extra


def _is_another_row(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    """Whether the words of its row that the claim leaves out could matter."""
    fit = fit_of(claimed, fact)
    unsaid = fit.unsaid - fact.metrics
    if not unsaid or unsaid & (_WEIGHTY | fact.segment) or len(fit.own - PHRASING) <= len(unsaid):
        return bool(unsaid)
    return any(
        other.name != fact.name and fit.own <= other.labels for other in index.neighbours(fact)
    )


def _is_of_another_thing(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    """The claim's words may all be in a sentence, and still be said of another of its figures."""
    if fact.kind != "prose" or not fact.fact:
        return False
    if "@cash" in fact.labels and "cash" in claimed.label:
        claimed = replace(claimed, label=claimed.label - {"cash"} | {"@cash"})
    own, left_out = fit_of(claimed, fact).own - PHRASING, unsaid(claimed, fact, index)
    is_vague = left_out and len(own) <= min(len(left_out), _FEW_WORDS)
    # The sentence before, or the claim's other figures, may have words that this one's lacks.
    known = terms_of(fact.words).union(fact.labels, fact.entity, *index.sections_of(fact))
    added = subject_of(claimed) - index.with_aliases(known) - PHRASING - company_words(claimed)
    return bool(is_vague or left_out & _WEIGHTY or added & index.terms[fact.key] - PROFITS)


def unchecked_parts(claimed: Mention, found: Found, index: EvidenceIndex) -> Terms:
    """What the fact is silent on. These are in brackets, so that no word explains them."""
    first = found.facts[0]
    has_period = any(when.year or when.earlier or when.part for when in first.periods)
    has_period |= bool(first.years) and first.kind == "prose"
    # In "$9 million and $8 million at the end of 2024 and 2023", code gives each figure both.
    is_one_of_a_list = len({when.year for when in first.periods}) > len(claimed.periods) == 1
    is_one_of_a_list &= first.kind == "prose"
    # In "rose 5% to $6 million", the rise stands in the clause of the first figure.
    is_moved = claimed.is_change or (claimed.trend and not _GOES_ON.match(claimed.clause))
    own_moves = int(bool(is_moved or claimed.denied))
    is_a_column = found.operation in ("sum", "average") and not any(
        fact.core & claimed.words for fact in found.facts
    )
    names_a_row = first.kind == "cell" and not (found.metric or is_a_column)
    source = " ".join(fact.words for fact in found.facts)
    named = found.facts[:1] if found.operation == "share" else found.facts  # a whole goes unsaid
    segment = not first.segment and index.segment_over(first) - first.entity
    silent = {
        "(period)": is_dated(claimed) and (not has_period or is_one_of_a_list),
        "(date)": found.has_deadline,
        "(tense)": (_FUTURE.search(claimed.clause) or "@forecast" in claimed.words)
        and not (_FUTURE.search(source) or "@forecast" in first.labels | first.context),
        "(row)": names_a_row and _is_another_row(claimed, first, index),
        "(subject)": not found.formula and _is_of_another_thing(claimed, first, index),
        "(segment)": segment and not (segment | first.initials) & (claimed.words | claimed.owners),
        "(column)": any(index.has_a_twin(fact, claimed) for fact in named),
        "(direction)": not found.moved or further_moves(claimed.clause, source, after=own_moves),
    }
    return frozenset(part for part, is_silent in silent.items() if is_silent)
