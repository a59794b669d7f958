"""Whether what is said to have risen or fallen did."""

from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import (
    is_taken_by_size,
    signed_value,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import shown_value
from deep_inquire.verify.gate.figures.contradictions import (
    with_value,
)
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.matching import (
    named_facts,
)
from deep_inquire.verify.gate.figures.objections import objection_to
from deep_inquire.verify.gate.figures.timing import compared_with, is_dated


def with_trend(claimed: Mention, matches: list[WordedFact], index: EvidenceIndex) -> Found:
    """ "Rose to" needs a level that is higher than before."""
    found = Found(finding="confirmed", facts=matches)
    if not claimed.trend or claimed.base:
        return found
    for fact in matches:
        earlier = compared_with(claimed, fact, index.series(fact))
        moves = {_move(claimed, old, fact) for old in earlier}
        if moves == {claimed.trend} or (fact.said.trend == claimed.trend and not fact.said.base):
            return found
        if moves == {-claimed.trend} and index.is_surely_one_line(earlier[0], fact):
            return _moved_the_other_way(claimed, earlier[0], fact)
    return replace(found, moved=False)


def settle_movement(claimed: Mention, cited: Sequence[str], index: EvidenceIndex) -> Found:
    """For a sentence that says only that a line rose or fell."""
    if not (cited or claimed.owners or is_dated(claimed)):
        return Found(finding="open")
    levels = (fit for fit in named_facts(claimed, cited, index) if not fit.fact.said.is_change)
    facts = [
        fit.fact
        for fit in levels
        if fit.is_exact
        and (fit.fact.readings[0].unit == "%") == ("margin" in claimed.clause.lower())
        and not objection_to(with_value(claimed, fit.fact), fit.fact, index)
    ]
    facts = list(filter(index.is_in_a_statement, facts)) or facts
    pairs = [(old, new) for new in facts for old in compared_with(claimed, new, index.series(new))]
    moves = {_move(claimed, *pair) for pair in pairs}
    if len({fact.entity for fact in facts}) > 1:
        return Found(finding="open")
    if moves == {-claimed.trend} and index.is_surely_one_line(*pairs[0]):
        return _moved_the_other_way(claimed, *pairs[0])
    if moves == {claimed.trend}:
        return Found(finding="confirmed", facts=pairs[0][::-1])
    return Found(finding="open")


def _move(claimed: Mention, old: WordedFact, new: WordedFact) -> int:
    """1 for a rise, and -1 for a fall."""
    before, now = signed_value(old), signed_value(new)
    if is_taken_by_size(claimed, new, old):
        before, now = abs(before), abs(now)
    return (now > before) - (now < before)


def _moved_the_other_way(claimed: Mention, old: WordedFact, new: WordedFact) -> Found:
    verb = "rose" if _move(claimed, old, new) > 0 else "fell"
    right = f"{verb} from {shown_value(old)} to {shown_value(new)}"
    reason = f"moved the other way: it {right}"
    return Found(finding="contradicted", facts=[new, old], right=right, reason=reason, moved=False)
