"""What follows from two figures of one sentence, which no row or column labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import is_telling
from deep_inquire.facts.vocabulary import (
    PHRASING,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Candidate
from deep_inquire.verify.gate.figures.naming import (
    MOST_NAMED,
    subject_of,
)
from deep_inquire.verify.gate.figures.objections import basis_objection, entity_objection
from deep_inquire.verify.gate.figures.timing import (
    can_be_then,
)
from deep_inquire.verify.gate.formulas.derivations import Operation, derive

_PER = re.compile(r"\b(?:per|each)\b")


def within_sentences(
    claimed: Mention, cited: Sequence[str], index: EvidenceIndex
) -> Iterator[Candidate]:
    """A share, a price or a product of two figures of a sentence that the claim is about."""
    subject = subject_of(claimed) - PHRASING
    sentences: defaultdict[str, list[WordedFact]] = defaultdict(list)
    for fact in (fact for key in cited if is_telling(claimed) for fact in index.facts[key]):
        is_level = fact.kind == "prose" and not (fact.said.is_change or fact.said.quantity.in_range)
        if is_level and len(subject & terms_of(fact.words)) >= max(2, len(subject) / 2):
            sentences[fact.words].append(fact)
    for facts in (facts for facts in sentences.values() if len(facts) <= MOST_NAMED):
        fitting = [fact for fact in facts if _can_be_an_input(claimed, fact, index)]
        for one, other in permutations(fitting, 2):
            said = one.labels | other.labels
            if one.periods != other.periods or any(subject & f.labels - said for f in facts):
                continue
            operation = _operation_between(claimed, one, other)
            if result := operation and derive(operation, [one, other]):
                yield Candidate(result, is_meant=False)


def _can_be_an_input(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    objection = entity_objection(claimed, fact, index) or basis_objection(claimed, fact)
    return can_be_then(claimed, fact) and not (fact.said.denied or objection)


def _operation_between(claimed: Mention, one: WordedFact, other: WordedFact) -> Operation | None:
    first, second = one.readings[0], other.readings[0]
    is_rate = second.unit == "%" or (second.currency and _PER.search(other.said.clause))
    if claimed.quantity.unit == "%":
        is_part = first.currency == second.currency and 0 < first.value < second.value
        return "share" if is_part and not (is_rate or first.unit == "%") else None
    if _PER.search(claimed.clause):
        return "ratio" if first.currency and not (second.currency or is_rate) else None
    is_priced = bool(first.currency) == (second.unit == "%")
    return "product" if is_rate and is_priced and first.unit != "%" else None
