"""The formulas that a claim may mean, over the facts that its words name and no others."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import agree, is_taken_by_size, is_telling, signed_value
from deep_inquire.facts.vocabulary import (
    DIVIDES,
    SUBTRACTS,
    Terms,
    term_list,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Candidate
from deep_inquire.verify.gate.figures.matching import is_now
from deep_inquire.verify.gate.figures.naming import (
    MARGIN,
    MOST_NAMED,
    OF_THE_WHOLE,
    SHARE_OF,
    Fit,
    asks_for_arithmetic,
    best_of,
    fit_of,
    is_outranked,
)
from deep_inquire.verify.gate.figures.timing import (
    compared_with,
    months_between,
)
from deep_inquire.verify.gate.formulas.derivations import Operation, derive, operand
from deep_inquire.verify.gate.formulas.pairs import within_sentences
from deep_inquire.verify.gate.formulas.totals import (
    across_lines,
    across_periods,
    down_columns,
    lists_lines,
)

_OF_TWO_LINES = re.compile(r"(\w+) ([-+]) (\w+)")
# "The percentage of assets held in cash"
_WHOLE_FIRST = re.compile(
    r"(?i)\bthe (?:percentage|proportion|share|portion) of .* "
    r"(?:that|from|(?:held|\w+ed) (?:in|to|by))\b"
)


def candidates(
    claimed: Mention, named: Sequence[Fit], cited: Sequence[str], index: EvidenceIndex
) -> list[Candidate]:
    """`named` are the facts of the claim's company and basis that its sentence names."""
    levels = [
        fit
        for fit in named
        if not (fit.fact.said.is_change or fit.fact.said.quantity.in_range or fit.fact.is_doubtful)
    ]
    if claimed.is_change:
        changes = [*_changes(claimed, levels, index), *_changes_of_formulas(claimed, levels, index)]
        return changes or list(_changes_between_sentences(claimed, levels, index))
    now = [fit for fit in levels if is_now(claimed, fit.fact, index)]
    totals = [*across_lines(claimed, now), *across_periods(claimed, levels, index)]
    totals += down_columns(claimed, cited, index)
    totals += within_sentences(claimed, cited, index)
    if claimed.label & SUBTRACTS:
        totals += _gaps(claimed, levels, index)
    if claimed.quantity.unit in ("%", "x") or (claimed.is_bare and claimed.label & DIVIDES):
        return [*_quotients(claimed, now, index), *_times_earlier(claimed, now, index), *totals]
    return totals


def definitions_in(words: Terms) -> Iterator[tuple[Operation, list[str]]]:
    """For each metric in `words` that is one line less or plus another, those two."""
    for metric in catalogue().values():
        if (found := _OF_TWO_LINES.fullmatch(metric.formula)) and f"@{metric.name}" in words:
            yield "difference" if found[2] == "-" else "sum", [found[1], found[3]]


def _changes(claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex) -> Iterator[Candidate]:
    unit, of_margin = claimed.quantity.unit, bool(MARGIN.search(claimed.wording))
    with_history = [
        fit
        for fit in levels
        if len(index.series(fit.fact)) > 1 and _can_change(fit.fact, unit, of_margin=of_margin)
    ]
    now = [fit for fit in with_history if is_now(claimed, fit.fact, index)]
    best = best_of(fit for fit in now if fit.fact.periods)
    if any(is_outranked(fit, now, index) for fit in best):
        best = [*best, *best_of(fit for fit in now if index.is_in_a_statement(fit.fact))]
    stated = [fit for fit in best if index.is_in_a_statement(fit.fact)] or best
    is_one_line = all(agree(stated[0].fact, fit.fact, 0) for fit in stated)
    operation: Operation = "growth" if unit == "%" else "ratio" if unit == "x" else "difference"
    for fit in best:
        for old in compared_with(claimed, fit.fact, index.series(fit.fact)):
            is_rate = unit == "%" and fit.fact.readings[0].unit == "%"
            is_meant = fit.is_exact and not (is_rate or asks_for_arithmetic(claimed, fit.fact))
            is_meant &= is_one_line and fit in stated and index.is_surely_one_line(fit.fact, old)
            by_size = is_taken_by_size(claimed, fit.fact, old)
            # With no word for its direction, a change below zero is signed either way.
            is_below = max(signed_value(fit.fact), signed_value(old)) < 0
            for unsigned in (by_size, not by_size)[: 1 + (is_below and not claimed.change)]:
                pair = [operand(fact, unsigned=unsigned) for fact in (fit.fact, old)]
                for each in (operation, "difference")[: 1 + is_rate]:
                    if change := derive(each, pair):
                        yield Candidate(change, is_meant)
    is_a_gap = claimed.compares or " than " in claimed.clause or not best
    if is_a_gap and not claimed.against and not (unit == "pp" and of_margin):
        yield from _gaps(claimed, levels, index)


def _changes_between_sentences(
    claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex
) -> Iterator[Candidate]:
    """Prose words one thing anew for each year. The claim's words, found in both, join the two."""
    named = [
        fit for fit in levels if fit.fact.kind == "prose" and fit.fact.periods and not fit.left
    ]
    if not is_telling(claimed) or len(named) > MOST_NAMED:
        return
    operation: Operation = "growth" if claimed.quantity.unit == "%" else "difference"
    for new in (fit for fit in named if is_now(claimed, fit.fact, index)):
        alike = [fit.fact for fit in named if fit.own == new.own]
        for old in compared_with(claimed, new.fact, alike):
            unsigned = is_taken_by_size(claimed, new.fact, old)
            if change := derive(
                operation, [operand(f, unsigned=unsigned) for f in (new.fact, old)]
            ):
                yield Candidate(change, is_meant=False, is_a_guess=True)


def _can_change(fact: WordedFact, unit: str, *, of_margin: bool) -> bool:
    """A margin has the name of its profit, and only its unit tells them apart."""
    is_rate = fact.readings[-1].unit == "%"
    if unit == "pp" or (of_margin and not MARGIN.search(fact.said.clause)):
        return is_rate
    if fact.readings[0].unit == "%":
        return unit == "%" and (of_margin or not (fact.name & fact.metrics))
    return True


def _changes_of_formulas(
    claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex
) -> Iterator[Candidate]:
    """The change in a margin, a share, a ratio, or the sum of the lines that are named."""
    now = [fit for fit in levels if is_now(claimed, fit.fact, index)]
    formulas = list(across_lines(claimed, now)) if lists_lines(claimed) else []
    if MARGIN.search(claimed.clause) or SHARE_OF.search(claimed.clause) or claimed.label & DIVIDES:
        formulas += _quotients(claimed, now, index)
    for new in (formula.derivation for formula in formulas):
        earlier = [compared_with(claimed, f, index.series(f))[:1] for f in new.facts]
        inputs = [fact for found in earlier for fact in found]
        if not (new.operation and all(earlier) and all(_at_one_time(inputs[0], f) for f in inputs)):
            continue
        unsigned = new.result.value > 0 and all(signed_value(fact) < 0 for fact in new.facts)
        old = derive(new.operation, [operand(fact, unsigned=unsigned) for fact in inputs])
        is_growth = claimed.quantity.unit == "%" and new.result.unit != "%"
        if change := old and derive("growth" if is_growth else "difference", [new, old]):
            yield Candidate(change, is_meant=False)


def _times_earlier(
    claimed: Mention, now: Sequence[Fit], index: EvidenceIndex
) -> Iterator[Candidate]:
    """The ratio of one line to itself, in the two periods that are named."""
    for fit in best_of(now) if claimed.against and claimed.label & DIVIDES else ():
        for old in compared_with(claimed, fit.fact, index.series(fit.fact)):
            if ratio := derive("ratio", [fit.fact, old]):
                yield Candidate(ratio, is_meant=False)


def _gaps(claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex) -> Iterator[Candidate]:
    """By how much one line is above another."""
    now = [fit for fit in levels if not fit.unsaid and is_now(claimed, fit.fact, index)]
    for first, second in _ordered_pairs(claimed, _distinct(claimed, now)):
        if gap := derive("difference", [first, second]):
            yield Candidate(gap, is_meant=False)


def _quotients(claimed: Mention, now: Sequence[Fit], index: EvidenceIndex) -> Iterator[Candidate]:
    amounts = [fit for fit in now if fit.fact.readings[0].unit not in ("%", "pp", "x")]
    operation: Operation = "share" if claimed.quantity.unit in ("%", "pp") else "ratio"
    pairs = list(_ordered_pairs(claimed, _distinct(claimed, amounts)))
    if _WHOLE_FIRST.search(claimed.clause):
        pairs += [(b, a) for a, b in pairs if signed_value(a) > signed_value(b) > 0]
    is_margin = MARGIN.search(claimed.wording)
    for part in (fit.fact for fit in best_of(amounts) if operation == "share"):
        # The whole goes without saying: a margin's is the revenue, and a line's is its total.
        wholes = index.revenues_beside(part) if is_margin else index.totals_of(part)
        pairs += [(part, whole) for whole in wholes if _at_one_time(part, whole)]
    for part, whole in dict.fromkeys(pairs):
        by_size = signed_value(part) < 0 and is_taken_by_size(claimed, part, part)
        inputs = [operand(part, unsigned=by_size), operand(whole, unsigned=by_size)]
        if not _is_upside_down(claimed, part, whole) and (quotient := derive(operation, inputs)):
            yield Candidate(quotient, is_meant=False)


def _is_upside_down(claimed: Mention, part: WordedFact, whole: WordedFact) -> bool:
    """Whether what tells `part` from `whole` is said only of what the figure is a share of."""
    found = OF_THE_WHOLE.search(claimed.clause)
    if part is whole or not found:
        return part is whole
    rest = terms_of(claimed.clause.replace(found[0], " , "))
    telling = claimed.label & part.labels - whole.labels
    return bool(telling) and telling <= terms_of(found[1]) - rest


def _distinct(claimed: Mention, fits: Sequence[Fit]) -> list[WordedFact]:
    """For each thing that the sentence names, the facts that it names best."""
    whole = [fit_of(claimed, fit.fact, claimed.words) for fit in fits]
    kept = [
        fit
        for fit in sorted(whole, key=lambda fit: (len(fit.unsaid), -len(fit.own)))
        if not any(o.own == fit.own and len(o.unsaid) < len(fit.unsaid) for o in whole)
    ]
    return [fit.fact for fit in kept[: 3 * MOST_NAMED]]


def _ordered_pairs(
    claimed: Mention, facts: Sequence[WordedFact]
) -> Iterator[tuple[WordedFact, WordedFact]]:
    """Two lines of one period, with the one that the sentence names first in front."""
    order = term_list(claimed.wording)
    for one, other in combinations(facts, 2):
        mine, theirs = (claimed.words & f.labels for f in (one, other))
        if mine != theirs and _at_one_time(one, other):
            places = [
                min(
                    (order.index(w) for w in only if w in order), default=-1 if only else len(order)
                )
                for only in (mine - theirs, theirs - mine)
            ]
            yield (one, other) if places[0] <= places[1] else (other, one)


def _at_one_time(one: WordedFact, other: WordedFact) -> bool:
    alike = one.entity == other.entity and (one.kind == other.kind or bool(one.periods))
    return alike and (one.periods == other.periods or months_between(one, other) == 0)
