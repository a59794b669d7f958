"""Whether a figure in a claim is a figure in the evidence, about the same thing."""

from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import same_size
from deep_inquire.facts.vocabulary import METRICS
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.lines import is_another_line
from deep_inquire.verify.gate.figures.naming import Fit, fit_of, subject_of
from deep_inquire.verify.gate.figures.objections import (
    Objection,
    basis_objection,
    entity_objection,
    objection_to,
    same_metric,
)
from deep_inquire.verify.gate.figures.timing import (
    can_be_then,
    is_dated,
    is_latest,
    is_the_latest_meant,
)

_MOST_CANDIDATES = 40  # "5%" can stand in hundreds of places
_MOST_MATCHES = 4


Refused = tuple[WordedFact, Objection]


def find_match(
    claimed: Mention, cited: Sequence[str], index: EvidenceIndex
) -> tuple[list[WordedFact], list[Refused]]:
    """The facts that bear the figure out, cited ones first, and others of its size that do not."""
    words = claimed.words
    same = [fact for fact in index.near(claimed) if fact.key in cited or words & fact.labels]
    same.sort(key=lambda fact: (fact.key not in cited, -len(words & fact.labels)))
    matches, refused = [], []
    for fact in (fact for fact in same[:_MOST_CANDIDATES] if same_size(claimed, fact)):
        if objection := objection_to(claimed, fact, index):
            refused.append((fact, objection))
        elif fact.key in cited or _names(claimed, fact):
            matches.append(fact)
        if len(matches) == _MOST_MATCHES:
            break
    matches.sort(key=lambda fact: (fact.key not in cited, fit_of(claimed, fact).rank[0]))
    return matches, refused


def _names(claimed: Mention, fact: WordedFact) -> bool:
    """Whether the claim says enough to be given evidence that it did not cite."""
    shared = claimed.words & fact.labels - fact.said.owners
    if same_metric(claimed.label & METRICS, fact.labels & METRICS):
        return True
    return bool(shared) and 2 * len(shared) >= min(len(claimed.label), len(fact.core))


def named_facts(claimed: Mention, cited: Sequence[str], index: EvidenceIndex) -> list[Fit]:
    """The facts, of any period, that the sentence names and that are of its company and basis."""
    subject = subject_of(claimed)
    fits = (fit_of(claimed, fact, subject) for fact in index.labelled(claimed.words, cited))
    return [
        fit
        for fit in fits
        if fit.is_named
        and not entity_objection(claimed, fit.fact, index)
        and not basis_objection(claimed, fit.fact)
        and not is_another_line(claimed, fit.fact, index)
    ]


def is_now(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    if claimed.base and not is_dated(claimed):
        return can_be_then(claimed, fact) and not is_latest(fact, index.series(fact))
    return can_be_then(claimed, fact) and is_the_latest_meant(claimed, fact, index.series(fact))


def find_correction(
    claimed: Mention, cited: Sequence[WordedFact], index: EvidenceIndex
) -> WordedFact | None:
    """The one cited figure that the claim is plainly about, if only its number is wrong."""
    if claimed.quantity.in_range or claimed.bound in ("over", "under"):
        return None
    if claimed.base and not is_dated(claimed):
        return None
    if any(same_size(claimed, fact) for fact in cited):
        return None  # it was copied rightly, and its words are in question
    fitting = []
    for fact in (fact for fact in cited if not (claimed.trend and fact.said.is_change)):
        given = fact.readings[0]
        in_words = claimed.change != 0 or (given.value < 0 and "loss" in claimed.clause)
        value = abs(given.value) if in_words else given.value
        put_back = replace(claimed, quantity=replace(claimed.quantity, value=value, signed=False))
        unexplained = claimed.label - fact.said.label - fact.context
        units = {claimed.quantity.unit, given.unit}
        if (
            (len(units) == 1 or not {"%", "pp"} & units)
            and bool(claimed.quantity.currency) <= bool(given.currency)
            and len(unexplained) <= (not claimed.counts)
            and not objection_to(put_back, fact, index)
        ):
            fitting.append(fact)
    return fitting[0] if len(fitting) == 1 else None
