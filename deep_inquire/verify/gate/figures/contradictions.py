"""The fact or the formula that a figure is meant to be, when it is not."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.tables.layout import compares
from deep_inquire.facts.values import (
    agree,
    as_printed,
    is_taken_by_size,
    is_telling,
    same_kind,
    same_size,
    says_loss,
    signed_value,
)
from deep_inquire.facts.vocabulary import ADDS, PHRASING, PROFITS, terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import shown_value
from deep_inquire.verify.gate.figures.found import Candidate, Found
from deep_inquire.verify.gate.figures.matching import (
    Refused,
    named_facts,
)
from deep_inquire.verify.gate.figures.naming import (
    Fit,
    asks_for_arithmetic,
    best_of,
    fit_of,
    is_outranked,
    subject_of,
)
from deep_inquire.verify.gate.figures.objections import OTHER_WAY, Objection, objection_to
from deep_inquire.verify.gate.figures.timing import can_be_then, is_dated, may_be_named_otherwise
from deep_inquire.verify.gate.formulas.derivations import (
    derive,
    formula_of,
    gives,
    has_size,
    shown_result,
)

_NEAR = Decimal("0.01")


def overruled(claimed: Mention, matches: list[WordedFact], index: EvidenceIndex) -> Found | None:
    """Whether the number stands in a lesser place, and the fact that is named has another."""

    def standing(fit: Fit) -> tuple[int, bool, bool]:
        fact = fit.fact
        # A sentence's name has words to spare. Only the name of a part counts against it.
        unsaid = fit.unsaid & fact.said.names if fact.kind == "prose" else fit.unsaid
        is_undated = is_dated(claimed) and not fact.periods
        is_aside = fact.kind == "cell" and not index.is_in_a_statement(fact)
        return len(fit.left) + len(unsaid), is_undated, is_aside

    own = min(standing(fit_of(claimed, fact)) for fact in matches)
    if not any(own) or any(fact.figure for fact in matches):
        return None
    better = [
        fit
        for fit in named_facts(claimed, [matches[0].key], index)
        if fit.is_exact
        and fit.fact.kind == "cell"
        and standing(fit) < own
        and index.source_of(fit.fact) == index.source_of(matches[0])
    ]
    return contradicting_fact(claimed, better, (), index)


def contradicting_fact(
    claimed: Mention, named: Sequence[Fit], refused: Sequence[Refused], index: EvidenceIndex
) -> Found | None:
    """The fact that the claim's words describe, if there is no doubt which that is."""
    if claimed.denied or claimed.bound in ("over", "under") or len(claimed.periods) > 1:
        return None
    alike = [fit for fit in named if _is_alike(claimed, fit.fact)]
    best = [fit for fit in best_of(alike) if _is_meant(claimed, fit, refused)]
    best = [fit for fit in best if refused or not _is_one_of_several(fit, alike)]
    best = [fit for fit in best if not is_outranked(fit, alike, index)]
    facts = [o.instead for _, o in refused if o.instead] or [fit.fact for fit in best]
    meant = [fact for fact in facts if not objection_to(with_value(claimed, fact), fact, index)]
    # Of several, the one whose other period has the claim's number is the one that was misread.
    meant = [fact for fact in meant if any(fact.line == f.line for f, _ in refused)] or meant
    if not all(agree(meant[0], other, 0) for other in meant[1:]):
        meant = [fact for fact in meant if index.is_in_a_statement(fact)]
    if not meant or not all(agree(meant[0], other, 0) for other in meant[1:]):
        return None
    if any(index.has_a_twin(fact, claimed) for fact in meant):
        return None
    lines = {fact.line for fact in meant}
    if any(
        not o.firm and (f in meant or (f.line in lines and not is_dated(claimed)))
        for f, o in refused
    ):
        return None
    if claimed.is_period_guessed and any(
        f.line in lines and is_telling(claimed) for f, _ in refused
    ):
        return None
    if any(f.line not in lines and _may_be_right(claimed, f, o) for f, o in refused):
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
    if _may_be_its_change(claimed, fact, index):
        return None
    right = shown_value(fact, with_direction=True)
    return Found(
        finding="contradicted",
        facts=[fact],
        right=right,
        reason=f"is wrong: the evidence has {right}",
    )


def _may_be_its_change(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    """There are more ways to word a change than code knows: "a $5 million cut in spending"."""
    if not is_telling(claimed) or claimed.trend or not terms_of(claimed.clause) - fact.labels:
        return False
    gaps = (derive("difference", [fact, other]) for other in index.series(fact))
    return any(gap and has_size(gap, claimed) for gap in gaps)


def _may_be_right(claimed: Mention, fact: WordedFact, objection: Objection) -> bool:
    """Whether it has the number and all the claim's words, with only a doubt against it."""
    label = fact.fact.label.lower() if fact.fact and not fact.core else ""
    if label and label in claimed.wording.lower():
        return True  # a row called "Data" has no term by which to be named
    is_doubted = fact.kind != "prose" and not (objection.firm or objection.later)
    return is_doubted and not fit_of(claimed, fact).left


def _is_one_of_several(fit: Fit, alike: Sequence[Fit]) -> bool:
    """Whether the claim's words fit a sentence's other figures too, which it may be the sum of."""
    fact = fit.fact
    others = (other.fact for other in alike if fit.own <= other.own and fit.unsaid)
    return fact.kind == "prose" and any(
        other.periods == fact.periods and not agree(fact, other, 0) for other in others
    )


def _is_alike(claimed: Mention, fact: WordedFact) -> bool:
    said = fact.said
    return (
        same_kind(claimed, fact.readings[0], fact)
        and not (claimed.is_bare and fact.readings[0].currency)  # "ASC 606"
        and claimed.quantity.unit in (fact.readings[0].unit, "", "shares")
        and claimed.is_change == said.is_change
        and (claimed.is_change or not (fact.fact and compares(fact.fact.heading)))  # "20 vs. 19"
        and not (claimed.is_change and _spans_years(claimed))
        and claimed.quantity.in_range == said.quantity.in_range
        and said.bound in ("", "about")
        and can_be_then(claimed, fact)
        and not (fact.is_doubtful or may_be_named_otherwise(claimed, fact))
    )


def _spans_years(claimed: Mention) -> bool:
    """A change that is printed for a year is not the change over several."""
    return any(new.year - old.year > 1 for new in claimed.periods for old in claimed.against)


def _is_meant(claimed: Mention, fit: Fit, refused: Sequence[Refused]) -> bool:
    """It is named in full, or else nearly so and the claim's number points at it too."""
    fact = fit.fact
    if (claimed.base and not is_dated(claimed)) or asks_for_arithmetic(claimed, fact):
        return False
    if is_dated(claimed) and not fact.periods and fact.kind == "cell":
        return False
    is_said = not fit.unsaid or (fact.kind == "prose" and len(fit.own) > 2 * len(fit.unsaid))
    if is_said and any(
        objection.firm and (other is fact or (other.line == fact.line and is_telling(claimed)))
        for other, objection in refused
    ):
        return True
    if is_dated(claimed) and not any(when.year or when.part for when in fact.periods):
        # A sentence with no date is of the latest year around it.
        is_of_its_year = claimed.periods == (When(year=max(fact.years, default=0)),)
        return is_of_its_year and not fact.periods and fit.is_exact and _is_like(claimed, fact)
    if fit.is_exact:
        is_its_name = fact.kind != "prose" or subject_of(claimed) - PHRASING <= fact.labels
        return is_its_name or _is_like(claimed, fact)
    if refused or claimed.label & ADDS:
        return False
    # A sentence's name has words to spare, so most of them must do.
    own = len(fit.own - PHRASING)
    is_close = fact.kind == "prose" and own >= 2 * max(1, len(fit.left), len(fit.unsaid))
    is_retold = (is_close or (fit.is_retold and not claimed.is_change)) and _is_like(claimed, fact)
    return is_retold or (own > len(fit.left) and _differs_in_one_digit(claimed, fact))


def _is_like(claimed: Mention, fact: WordedFact) -> bool:
    """A far larger or smaller number is more likely something else, such as a loan's interest."""
    mine, theirs = claimed.quantity, fact.readings[0]
    small, large = sorted((abs(mine.value), abs(theirs.value)))
    return large < 5 * small or mine.value.scaleb(-mine.scale) == theirs.value.scaleb(-theirs.scale)


def _differs_in_one_digit(claimed: Mention, fact: WordedFact) -> bool:
    mine, theirs = claimed.quantity, fact.readings[0]
    if mine.precision != theirs.precision or not is_telling(claimed):
        return False
    one, other = (str(int(abs(q.value) / q.precision)) for q in (mine, theirs))
    return len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) == 1


def with_value(claimed: Mention, fact: WordedFact) -> Mention:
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
    lacks_a_scale = not given.scale and given.precision.adjusted() != -2  # a price has cents
    if (lacks_a_scale or not claimed.quantity.scale) and as_printed(claimed.quantity, fact):
        return True
    unscaled = fact.kind == "cell" and not (given.scale or given.unit)
    return unscaled and any(
        same_size(claimed, replace(fact, readings=(replace(given, value=given.value.scaleb(n)),)))
        for n in (3, 6, 9)
    )


def _has_no_sure_sign(claimed: Mention, formula: Candidate) -> bool:
    """Tax in brackets is a charge or a benefit, and a loss that becomes a profit rose or fell."""
    derivation = formula.derivation
    costs = (fact for fact in derivation.facts if not fact.labels & PROFITS)
    in_brackets = any(is_taken_by_size(claimed, fact, fact) for fact in costs)
    turned = says_loss(claimed.clause) and len({signed_value(f) < 0 for f in derivation.facts}) > 1
    # People divide by a base below zero with its sign, or by its size.
    from_below = derivation.operation == "growth" and signed_value(derivation.facts[-1]) < 0
    is_wordless = not claimed.change and (from_below or not claimed.quantity.signed)
    is_unsure = (derivation.metric and in_brackets) or turned or (claimed.compares and is_wordless)
    return bool(is_unsure) and has_size(derivation, claimed)


def contradicting_formula(claimed: Mention, formulas: Sequence[Candidate]) -> Found | None:
    """One that the words name in full, or that the figure just misses or gives the other way."""
    if claimed.bound in ("over", "under") or any(gives(f.derivation, claimed) for f in formulas):
        return None
    if any(_has_no_sure_sign(claimed, formula) for formula in formulas):
        return None
    size = abs(claimed.quantity.value)

    def miss(formula: Candidate) -> Decimal:
        return abs(abs(formula.derivation.result.value) - size)

    # Sums of neighbouring lines or years lie close together, so those must miss by less.
    near = size * (_NEAR if claimed.quantity.unit in ("%", "x") else _NEAR / 10)
    close = [
        formula
        for formula in (formulas if is_telling(claimed) else ())
        if miss(formula) <= (size * _NEAR if formula.derivation.result.unit == "x" else near)
    ]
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
