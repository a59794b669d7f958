"""Settles one figure: by a fact that states it, by a formula, or not at all."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import (
    as_printed,
    is_telling,
    same_kind,
)
from deep_inquire.facts.vocabulary import AVERAGES, METRICS, PHRASING, terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import shown_value
from deep_inquire.verify.gate.figures.contradictions import (
    contradicting_fact,
    contradicting_formula,
    overruled,
)
from deep_inquire.verify.gate.figures.found import Candidate, Found
from deep_inquire.verify.gate.figures.matching import (
    Refused,
    find_match,
    is_now,
    named_facts,
)
from deep_inquire.verify.gate.figures.naming import Fit, fit_of
from deep_inquire.verify.gate.figures.objections import objection_to, segment_objection
from deep_inquire.verify.gate.figures.timing import is_dated
from deep_inquire.verify.gate.figures.trends import with_trend
from deep_inquire.verify.gate.formulas.candidates import candidates
from deep_inquire.verify.gate.formulas.derivations import (
    Derivation,
    could_give,
    formula_of,
    gives,
    has_size,
    is_comparable,
)
from deep_inquire.verify.gate.formulas.ratios import by_catalogue
from deep_inquire.verify.gate.words.deadlines import without_deadlines

_PARTS = terms_of("segment division")


def settle(claimed: Mention, cited: Sequence[str], index: EvidenceIndex) -> Found:
    """The words as they stand come first. Another reading may confirm, but contradicts nothing."""
    if claimed.is_way_unsure and (claimed.change or claimed.trend):
        found = settle(without_its_way(claimed), cited, index)
        is_said_so = any("improv" in fact.words for fact in found.facts)
        return replace(found, moved=is_said_so) if found.finding == "confirmed" else found
    found = _settle_as_read(claimed, cited, index)
    if found.finding == "contradicted" and _may_mean_another(claimed, found.facts[0], index):
        found = Found(finding="open", reason="is not in the evidence for what the claim names")
    if found.finding != "open" or found.is_superseded:
        return found
    undated = without_deadlines(claimed)
    if (reread := _in_full(in_points(undated))) != claimed:
        again = _settle_as_read(reread, cited, index)
        if again.finding == "confirmed":
            return replace(again, has_deadline=undated != claimed)
    return found


def _may_mean_another(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    """The whole company's figure cannot refute a part's, nor an amount a change in points."""
    if in_points(claimed) != claimed and fact.readings[0].currency:
        return True
    if not fact.entity or index.segment_of(fact):
        return False
    known = fact.labels.union(terms_of(fact.words), *index.sections_of(fact))
    strangers = claimed.owners - index.with_aliases(fact.entity) - known
    parts = (index.segments_in(claimed.label) | claimed.label & _PARTS) - (known - fact.entity)
    return bool(strangers or parts - METRICS)


def without_its_way(claimed: Mention) -> Mention:
    return replace(claimed, change=0, trend=0, compares=claimed.is_change)


def in_points(claimed: Mention) -> Mention:
    """ "Points" are an index's or a team's too, so the parser gives them no unit."""
    quantity = claimed.quantity
    is_plain = not (quantity.unit or quantity.currency or quantity.scale)
    if not (is_plain and re.search(r"  -?(?:points?|pts?)\b", claimed.clause)):
        return claimed
    return replace(claimed, quantity=replace(quantity, unit="pp"), counts=False)


def _in_full(claimed: Mention) -> Mention:
    """ "Cash" alone is the line "Cash and cash equivalents"."""
    is_cash = claimed.label - PHRASING == {"cash"}
    return replace(claimed, label=claimed.label - {"cash"} | {"@cash"}) if is_cash else claimed


def _settle_as_read(claimed: Mention, cited: Sequence[str], index: EvidenceIndex) -> Found:
    matches, refused = find_match(claimed, cited, index)
    if matches:
        if wrong := overruled(claimed, matches, index):
            return wrong
        # An average may equal one of its terms, and a column of changes may have no date.
        is_undated = claimed.is_change and is_dated(claimed) and not matches[0].periods
        if is_undated or (claimed.label & AVERAGES - matches[0].labels):
            computed = _computed(claimed, [], cited, index)
            if computed.finding == "confirmed":
                return computed
        return with_trend(claimed, matches, index)
    if (old := next((o for _, o in refused if o.later), None)) and old.later:
        return Found(
            finding="open",
            facts=[old.later],
            right=shown_value(old.later),
            reason=old.reason,
            in_doubt=True,
            is_superseded=True,
        )
    return _computed(claimed, refused, cited, index)


def _computed(
    claimed: Mention, refused: Sequence[Refused], cited: Sequence[str], index: EvidenceIndex
) -> Found:
    named = [] if claimed.denied else named_facts(claimed, cited, index)
    formulas = _formulas(claimed, named, cited, index)
    stated = contradicting_fact(claimed, named, refused, index)
    giving = (formula for formula in formulas if gives(formula.derivation, claimed))
    for formula in sorted(giving, key=lambda f: index.has_a_twin(f.derivation.facts[0], claimed)):
        is_sure = formula.is_meant or is_telling(claimed) or _is_named(claimed, formula, index)
        if is_sure and (formula.is_meant or not stated):
            derivation = formula.derivation
            written = formula_of(derivation, claimed)
            return Found(
                finding="confirmed",
                facts=derivation.facts,
                formula=written,
                operation=derivation.operation,
                metric=derivation.metric,
                rivals=[f.derivation for f in formulas if _is_a_rival(claimed, formula, f, index)],
                moved=_moved_as_said(claimed, derivation, named, cited, index),
            )
    if stated:
        return stated
    if any(
        could_give(f.derivation, claimed) and not has_size(f.derivation, claimed) for f in formulas
    ):
        return Found(finding="open", reason="may have been computed from unrounded figures")
    if any(_lacks_a_scale(formula.derivation, claimed) for formula in formulas):
        return Found(finding="open", reason="has a scale that the table does not state")
    # A change that is printed for the line, such as the quarter's, may be the one that is meant.
    is_printed = claimed.quantity.currency and any(
        claimed.change == fact.said.change != 0
        and fact.metrics & claimed.label
        and fact.kind == "cell"
        and is_now(claimed, fact, index)
        for fact, _ in refused
    )
    sure = [formula for formula in formulas if not (formula.is_a_guess or is_printed)]
    return contradicting_formula(claimed, sure) or _unsettled(claimed, refused, cited, index)


def _formulas(
    claimed: Mention, named: Sequence[Fit], cited: Sequence[str], index: EvidenceIndex
) -> list[Candidate]:
    if claimed.quantity.in_range or claimed.denied:
        return []
    # People define a ratio in several ways, so the catalogue's is never surely the one meant.
    ratios = (Candidate(one, is_meant=False) for one in by_catalogue(claimed, cited, index))
    formulas = (*candidates(claimed, named, cited, index), *ratios)
    comparable = (formula for formula in formulas if is_comparable(formula.derivation, claimed))
    return sorted(comparable, key=lambda formula: formula.derivation.facts[0].key not in cited)


def _moved_as_said(
    claimed: Mention,
    level: Derivation,
    named: Sequence[Fit],
    cited: Sequence[str],
    index: EvidenceIndex,
) -> bool:
    """ "The margin rose to" needs the same formula to give less for the period before."""
    if not claimed.trend or claimed.base:
        return True
    change = replace(claimed, change=claimed.trend, trend=0)
    changes = (formula.derivation for formula in _formulas(change, named, cited, index))
    return any(
        set(level.facts) < set(one.facts) and one.result.value * claimed.trend > 0
        for one in changes
    )


def _lacks_a_scale(derivation: Derivation, claimed: Mention) -> bool:
    """Whether it gives the figure if its table, which does not say, is in thousands or more."""
    result = derivation.result
    if result.unit or any(
        fact.kind != "cell" or fact.readings[0].scale for fact in derivation.facts
    ):
        return False
    scaled = (replace(result, value=result.value.scaleb(power)) for power in (3, 6, 9))
    return any(gives(replace(derivation, result=one), claimed) for one in scaled)


def _is_named(claimed: Mention, formula: Candidate, index: EvidenceIndex) -> bool:
    if formula.derivation.metric:
        return True
    first, *others = formula.derivation.facts
    if any(segment_objection(claimed, fact, index) for fact in formula.derivation.facts):
        return False
    unsaid = (fit_of(claimed, fact).unsaid - {"@revenue"} for fact in others)
    return not (fit_of(claimed, first).unsaid or any(unsaid))


def _is_a_rival(
    claimed: Mention, formula: Candidate, other: Candidate, index: EvidenceIndex
) -> bool:
    """The catalogue's several definitions of one ratio are no rivals."""
    mine, theirs = formula.derivation, other.derivation
    if mine.metric or set(mine.facts) == set(theirs.facts) or could_give(theirs, claimed):
        return False
    return other.is_meant or (not formula.is_meant and _is_named(claimed, other, index))


def _unsettled(
    claimed: Mention, refused: Sequence[Refused], cited: Sequence[str], index: EvidenceIndex
) -> Found:
    objections = [objection for fact, objection in refused if fact.key in cited or not cited]
    if objection := min(objections, key=lambda objection: objection.firm, default=None):
        return Found(finding="open", reason=objection.reason, in_doubt=not objection.firm)
    for fact in (fact for key in cited for fact in index.facts[key] if fact.kind == "cell"):
        if as_printed(claimed.quantity, fact) and not objection_to(claimed, fact, index):
            given = fact.readings[0]
            if not given.scale and claimed.quantity.scale and same_kind(claimed, given, fact):
                reason = "has a scale that the table does not state"
                return Found(finding="open", reason=reason, in_doubt=True)
            return Found(
                finding="open", reason="has another scale, unit or currency in the evidence"
            )
    return Found(finding="open", reason=f"is not in the {'cited ' if cited else ''}evidence")
