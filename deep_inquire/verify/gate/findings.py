"""What code makes of one figure: it is confirmed, it is contradicted, or code cannot tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import (
    agree,
    as_printed,
    is_taken_by_size,
    same_kind,
    same_size,
    signed_value,
)
from deep_inquire.facts.vocabulary import PHRASING
from deep_inquire.facts.worded import WordedFact
from deep_inquire.types.claims import Finding
from deep_inquire.verify.gate.derivations import (
    Derivation,
    could_give,
    formula_of,
    gives,
    has_size,
    is_comparable,
    shown_result,
)
from deep_inquire.verify.gate.formulas import Candidate, candidates
from deep_inquire.verify.gate.index import EvidenceIndex
from deep_inquire.verify.gate.matching import (
    OTHER_WAY,
    Refused,
    find_match,
    named_facts,
    objection_to,
)
from deep_inquire.verify.gate.naming import ADDS, Fit, asks_for_arithmetic, best_of, fit_of
from deep_inquire.verify.gate.places import shown_value
from deep_inquire.verify.gate.timing import can_be_then, compared_with, is_dated

_TELLING_DIGITS = 3  # with fewer, a figure is too easily met by chance
_NEAR = Decimal("0.01")


@dataclass(frozen=True, kw_only=True)
class Found:
    finding: Finding
    facts: Sequence[WordedFact] = ()  # those that state it, best first, or a formula's inputs
    formula: str = ""
    right: str = ""
    reason: str = ""
    in_doubt: bool = False  # a fact has this number, and only the wording is in question
    moved: bool = True  # false if it is said to have risen or fallen, and nothing shows that


def settle(claimed: Mention, cited: Sequence[str], index: EvidenceIndex) -> Found:
    matches, refused = find_match(claimed, cited, index)
    if matches:
        return _overruled(claimed, matches, index) or _with_trend(claimed, matches, index)
    named = [] if claimed.denied else named_facts(claimed, index)
    formulas = [
        formula
        for formula in ([] if claimed.quantity.in_range else candidates(claimed, named, index))
        if is_comparable(formula.derivation, claimed)
    ]
    formulas.sort(key=lambda formula: formula.derivation.facts[0].key not in cited)
    stated = _contradicting_fact(claimed, named, refused, index)
    for formula in formulas:
        is_sure = formula.is_meant or _is_telling(claimed) or _is_named(claimed, formula)
        if is_sure and gives(formula.derivation, claimed) and (formula.is_meant or not stated):
            derivation = formula.derivation
            written = formula_of(derivation, claimed)
            return Found(finding="confirmed", facts=derivation.facts, formula=written)
    if stated:
        return stated
    if any(
        could_give(f.derivation, claimed) and not has_size(f.derivation, claimed) for f in formulas
    ):
        return Found(finding="open", reason="may have been computed from unrounded figures")
    if any(_lacks_a_scale(formula.derivation, claimed) for formula in formulas):
        return Found(finding="open", reason="has a scale that the table does not state")
    return _contradicting_formula(claimed, formulas) or _unsettled(claimed, refused, cited, index)


def _overruled(claimed: Mention, matches: list[WordedFact], index: EvidenceIndex) -> Found | None:
    """Whether the number stands in a lesser place, and the fact that is named has another."""

    def standing(fit: Fit) -> tuple[int, bool, bool]:
        fact = fit.fact
        # A sentence's name has words to spare. Only the name of a part counts against it.
        unsaid = fit.unsaid & fact.said.names if fact.kind == "prose" else fit.unsaid
        is_undated = is_dated(claimed) and not fact.periods
        is_aside = fact.kind == "cell" and not index.is_in_a_statement(fact)
        return len(fit.left) + len(unsaid), is_undated, is_aside

    own = min(standing(fit_of(claimed, fact)) for fact in matches)
    if not any(own) or matches[0].figure:
        return None
    better = [
        fit
        for fit in named_facts(claimed, index)
        if fit.is_exact
        and fit.fact.kind == "cell"
        and standing(fit) < own
        and index.source_of(fit.fact) == index.source_of(matches[0])
    ]
    return _contradicting_fact(claimed, better, (), index)


def _is_telling(claimed: Mention) -> bool:
    quantity = claimed.quantity
    digits = (abs(quantity.value) / quantity.precision).adjusted() + 1
    return digits >= _TELLING_DIGITS and claimed.bound in ("", "about")


def _lacks_a_scale(derivation: Derivation, claimed: Mention) -> bool:
    """Whether it gives the figure if its table, which does not say, is in thousands or more."""
    result = derivation.result
    if result.unit or any(
        fact.kind != "cell" or fact.readings[0].scale for fact in derivation.facts
    ):
        return False
    scaled = (replace(result, value=result.value.scaleb(power)) for power in (3, 6, 9))
    return any(gives(replace(derivation, result=one), claimed) for one in scaled)


def _is_named(claimed: Mention, formula: Candidate) -> bool:
    first, *others = formula.derivation.facts
    unsaid = (fit_of(claimed, fact).unsaid - {"@revenue"} for fact in others)
    return not (fit_of(claimed, first).unsaid or any(unsaid))


def _with_trend(claimed: Mention, matches: list[WordedFact], index: EvidenceIndex) -> Found:
    """ "Rose to" needs a level that is higher than before."""
    found = Found(finding="confirmed", facts=matches)
    if not claimed.trend or claimed.base:
        return found
    for fact in matches:
        earlier = compared_with(claimed, fact, index.series(fact))
        moves = {move(claimed, old, fact) for old in earlier}
        if moves == {claimed.trend} or (fact.said.trend == claimed.trend and not fact.said.base):
            return found
        if moves == {-claimed.trend}:
            return moved_the_other_way(claimed, earlier[0], fact)
    return replace(found, moved=False)


def settle_movement(claimed: Mention, index: EvidenceIndex) -> Found:
    """For a sentence that says only that a line rose or fell."""
    levels = (fit for fit in named_facts(claimed, index) if not fit.fact.said.is_change)
    facts = [
        fit.fact
        for fit in levels
        if fit.is_exact
        and (fit.fact.readings[0].unit == "%") == ("margin" in claimed.clause.lower())
        and not objection_to(_with_value(claimed, fit.fact), fit.fact, index)
    ]
    facts = list(filter(index.is_in_a_statement, facts)) or facts
    pairs = [(old, new) for new in facts for old in compared_with(claimed, new, index.series(new))]
    moves = {move(claimed, *pair) for pair in pairs}
    if moves == {-claimed.trend}:
        return moved_the_other_way(claimed, *pairs[0])
    if moves == {claimed.trend}:
        return Found(finding="confirmed", facts=pairs[0][::-1])
    return Found(finding="open")


def move(claimed: Mention, old: WordedFact, new: WordedFact) -> int:
    """1 for a rise, and -1 for a fall."""
    before, now = signed_value(old), signed_value(new)
    if is_taken_by_size(claimed, new, old):
        before, now = abs(before), abs(now)
    return (now > before) - (now < before)


def moved_the_other_way(claimed: Mention, old: WordedFact, new: WordedFact) -> Found:
    verb = "rose" if move(claimed, old, new) > 0 else "fell"
    right = f"{verb} from {shown_value(old)} to {shown_value(new)}"
    reason = f"moved the other way: it {right}"
    return Found(finding="contradicted", facts=[new, old], right=right, reason=reason, moved=False)


def _contradicting_fact(
    claimed: Mention, named: Sequence[Fit], refused: Sequence[Refused], index: EvidenceIndex
) -> Found | None:
    """The fact that the claim's words describe, if there is no doubt which that is."""
    if claimed.denied or claimed.bound in ("over", "under") or len(claimed.periods) > 1:
        return None
    alike = [fit for fit in named if _is_alike(claimed, fit.fact)]
    best = [fit for fit in best_of(alike) if _is_meant(claimed, fit, refused)]
    meant = [f.fact for f in best if not objection_to(_with_value(claimed, f.fact), f.fact, index)]
    # Of several, the one whose other period has the claim's number is the one that was misread.
    meant = [fact for fact in meant if any(fact.line == f.line for f, _ in refused)] or meant
    if not all(agree(meant[0], other, 0) for other in meant[1:]):
        meant = [fact for fact in meant if index.is_in_a_statement(fact)]
    if not meant or not all(agree(meant[0], other, 0) for other in meant[1:]):
        return None
    lines = {fact.line for fact in meant}
    if any(
        not o.firm and (f in meant or (f.line in lines and not is_dated(claimed)))
        for f, o in refused
    ):
        return None
    fact = min(meant, key=lambda fact: fact.readings[0].precision)
    if any(o.reason == OTHER_WAY and o.firm and f in meant for f, o in refused):
        right = shown_value(fact, with_direction=True)
        return Found(
            finding="contradicted", facts=[fact], right=right, reason=f"{OTHER_WAY}: {right}"
        )
    if any(
        same_size(claimed, other) or _may_be(claimed, other)
        for other in (meant if is_dated(claimed) else index.series(fact))
    ):
        return None
    right = shown_value(fact, with_direction=True)
    return Found(
        finding="contradicted",
        facts=[fact],
        right=right,
        reason=f"is wrong: the evidence has {right}",
    )


def _is_alike(claimed: Mention, fact: WordedFact) -> bool:
    said = fact.said
    return (
        same_kind(claimed, fact.readings[0], fact)
        and not (claimed.is_bare and fact.readings[0].currency)  # "ASC 606"
        and claimed.quantity.unit in (fact.readings[0].unit, "", "shares")
        and claimed.is_change == said.is_change
        and claimed.quantity.in_range == said.quantity.in_range
        and said.bound in ("", "about")
        and can_be_then(claimed, fact)
        and not fact.is_doubtful
    )


def _is_meant(claimed: Mention, fit: Fit, refused: Sequence[Refused]) -> bool:
    """It is named in full, or else nearly so and the claim's number points at it too."""
    fact = fit.fact
    if (claimed.base and not is_dated(claimed)) or asks_for_arithmetic(claimed, fact):
        return False
    if is_dated(claimed) and not fact.periods and fact.kind == "cell":
        return False
    if not fit.unsaid and any(
        objection.firm and (other is fact or (other.line == fact.line and _is_telling(claimed)))
        for other, objection in refused
    ):
        return True
    if is_dated(claimed) and not any(when.year or when.part for when in fact.periods):
        return False
    if fit.is_exact:
        return True
    if refused or claimed.label & ADDS:
        return False
    # A sentence's name has words to spare, so most of them must do.
    own = len(fit.own - PHRASING)
    is_retold = fact.kind == "prose" and own >= 2 * max(1, len(fit.left), len(fit.unsaid))
    return is_retold or (own > len(fit.left) and _differs_in_one_digit(claimed, fact))


def _differs_in_one_digit(claimed: Mention, fact: WordedFact) -> bool:
    mine, theirs = claimed.quantity, fact.readings[0]
    if mine.precision != theirs.precision or not _is_telling(claimed):
        return False
    one, other = (str(int(abs(q.value) / q.precision)) for q in (mine, theirs))
    return len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) == 1


def _with_value(claimed: Mention, fact: WordedFact) -> Mention:
    """The claim as it would be with the fact's own number and direction."""
    quantity = replace(fact.readings[0], in_range=claimed.quantity.in_range)
    said = fact.said
    return replace(
        claimed, quantity=quantity, change=said.change, trend=0, bound="", clause=said.clause
    )


def _may_be(claimed: Mention, fact: WordedFact) -> bool:
    """Whether the claim only has more digits than the fact, or a scale that it leaves unsaid."""
    given = fact.readings[0]
    if abs(abs(claimed.quantity.value) - abs(given.value)) <= given.precision / 2:
        return True
    unscaled = fact.kind == "cell" and not (given.scale or given.unit)
    return unscaled and any(
        same_size(claimed, replace(fact, readings=(replace(given, value=given.value.scaleb(n)),)))
        for n in (3, 6, 9)
    )


def _contradicting_formula(claimed: Mention, formulas: Sequence[Candidate]) -> Found | None:
    """One that the words name in full, or that the figure just misses or gives the other way."""
    if claimed.bound in ("over", "under") or any(gives(f.derivation, claimed) for f in formulas):
        return None
    size = abs(claimed.quantity.value)

    def miss(formula: Candidate) -> Decimal:
        return abs(abs(formula.derivation.result.value) - size)

    # Sums of neighbouring lines or years lie close together, so those must miss by less.
    near = size * (_NEAR if claimed.quantity.unit in ("%", "x") else _NEAR / 10)
    close = [f for f in formulas if _is_telling(claimed) and miss(f) <= near]
    meant = [formula for formula in formulas if formula.is_meant]
    chosen = min(
        close or [f for f in meant if has_size(f.derivation, claimed)], key=miss, default=None
    )
    if not (chosen := chosen or next(iter(meant), None)):
        return None
    derivation = chosen.derivation
    written, right = formula_of(derivation, claimed), shown_result(derivation, claimed)
    reason = f"does not follow from the evidence: {written}"
    return Found(
        finding="contradicted", facts=derivation.facts, formula=written, right=right, reason=reason
    )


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
