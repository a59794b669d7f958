"""The formulas that a claim may mean, over the facts that its words name and no others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import is_taken_by_size, is_telling, signed_value
from deep_inquire.facts.vocabulary import (
    ADDS,
    AVERAGES,
    DIVIDES,
    QUALIFIERS,
    SUBTRACTS,
    Terms,
    metric_term,
    term_list,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.derivations import Derivation, Operation, derive, operand
from deep_inquire.verify.gate.figures.naming import (
    Fit,
    asks_for_arithmetic,
    best_of,
    fit_of,
)
from deep_inquire.verify.gate.figures.objections import entity_objection
from deep_inquire.verify.gate.figures.timing import (
    can_be_then,
    compared_with,
    is_dated,
    is_latest,
    is_the_latest_meant,
    months_between,
)
from deep_inquire.verify.gate.index import EvidenceIndex

_MOST_NAMED = 8  # facts of one period. With more, some two of them give any figure
_OF_THE_WHOLE = re.compile(
    r"(?:  |as an? \w+ )of (.*?)(?:\b(?:came|comes?|was|were|is|are|from|in)\b|,|$)"
)
_OF_TWO_LINES = re.compile(r"(\w+) ([-+]) (\w+)")
_MARGIN = re.compile(r"(?i)margin|利率")


@dataclass(frozen=True)
class Candidate:
    derivation: Derivation
    is_meant: bool  # the words name its inputs and its operation in full, and nothing more
    is_defined: bool = False  # it is the usual definition of the metric named, though not the only


def candidates(claimed: Mention, named: Sequence[Fit], index: EvidenceIndex) -> list[Candidate]:
    """`named` are the facts of the claim's company and basis that its sentence names."""
    levels = [
        fit
        for fit in named
        if not (fit.fact.said.is_change or fit.fact.said.quantity.in_range or fit.fact.is_doubtful)
    ]
    if claimed.is_change:
        return list(_changes(claimed, levels, index))
    now = [fit for fit in levels if _is_now(claimed, fit.fact, index)]
    totals = [
        *_by_definition(claimed, index),
        *_across_lines(claimed, now),
        *_across_periods(claimed, levels),
    ]
    if claimed.label & SUBTRACTS:
        totals += _gaps(claimed, levels, index)
    if claimed.quantity.unit in ("%", "x") or (claimed.is_bare and claimed.label & DIVIDES):
        return [*_quotients(claimed, now, index), *totals]
    return totals


def _by_definition(claimed: Mention, index: EvidenceIndex) -> Iterator[Candidate]:
    """A line that the statements do not print, such as free cash flow, from two that they do."""
    for operation, names in definitions_in(claimed.label):
        one, other = (
            [
                fact
                for fact in index.labelled(metric_term(name), ())
                if fact.fact and fact.fact.metric == name and index.is_in_a_statement(fact)
                if _is_now(claimed, fact, index) and not entity_objection(claimed, fact, index)
            ]
            for name in names
        )
        for first, second in product(one, other):
            inputs = [operand(first), operand(second, unsigned=True)]
            if _at_one_time(first, second) and (line := derive(operation, inputs)):
                yield Candidate(line, is_meant=False, is_defined=not claimed.label & QUALIFIERS)


def definitions_in(words: Terms) -> Iterator[tuple[Operation, list[str]]]:
    """For each metric in `words` that is one line less or plus another, those two."""
    for metric in catalogue().values():
        if (found := _OF_TWO_LINES.fullmatch(metric.formula)) and f"@{metric.name}" in words:
            yield "difference" if found[2] == "-" else "sum", [found[1], found[3]]


def _is_now(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    if claimed.base and not is_dated(claimed):
        return can_be_then(claimed, fact) and not is_latest(fact, index.series(fact))
    return can_be_then(claimed, fact) and is_the_latest_meant(claimed, fact, index.series(fact))


def _changes(claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex) -> Iterator[Candidate]:
    unit, of_margin = claimed.quantity.unit, bool(_MARGIN.search(claimed.clause))
    with_history = [
        fit
        for fit in levels
        if len(index.series(fit.fact)) > 1 and _can_change(fit.fact, unit, of_margin=of_margin)
    ]
    best = best_of(fit for fit in with_history if _is_now(claimed, fit.fact, index))
    operation: Operation = "growth" if unit == "%" else "ratio" if unit == "x" else "difference"
    for fit in best:
        for old in compared_with(claimed, fit.fact, index.series(fit.fact)):
            is_rate = unit == "%" and fit.fact.readings[0].unit == "%"
            is_meant = fit.is_exact and not (is_rate or asks_for_arithmetic(claimed, fit.fact))
            by_size = is_taken_by_size(claimed, fit.fact, old)
            # With no word for its direction, a change below zero is signed either way.
            is_below = max(signed_value(fit.fact), signed_value(old)) < 0
            for unsigned in (by_size, not by_size)[: 1 + (is_below and not claimed.change)]:
                pair = [operand(fact, unsigned=unsigned) for fact in (fit.fact, old)]
                for each in (operation, "difference")[: 1 + is_rate]:
                    if change := derive(each, pair):
                        yield Candidate(change, is_meant)
    if unit == "pp" and of_margin:
        yield from _margin_changes(claimed, levels, index)
    elif claimed.compares or " than " in claimed.clause or not best:
        yield from _gaps(claimed, levels, index)


def _can_change(fact: WordedFact, unit: str, *, of_margin: bool) -> bool:
    """A margin has the name of its profit, and only its unit tells them apart."""
    is_rate = fact.readings[-1].unit == "%"
    if unit == "pp" or (of_margin and not _MARGIN.search(fact.said.clause)):
        return is_rate
    if fact.readings[0].unit == "%":
        return unit == "%" and (of_margin or not (fact.name & fact.metrics))
    return True


def _margin_changes(
    claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex
) -> Iterator[Candidate]:
    now = [fit for fit in levels if _is_now(claimed, fit.fact, index)]
    for margin in _quotients(claimed, now, index):
        earlier = [compared_with(claimed, f, index.series(f)) for f in margin.derivation.facts]
        for part, whole in product(*earlier):
            before = derive("share", [part, whole]) if _at_one_time(part, whole) else None
            if change := before and derive("difference", [margin.derivation, before]):
                yield Candidate(change, is_meant=False)


def _gaps(claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex) -> Iterator[Candidate]:
    """By how much one line is above another."""
    now = [fit for fit in levels if not fit.unsaid and _is_now(claimed, fit.fact, index)]
    for first, second in _ordered_pairs(claimed, _distinct(claimed, now)):
        if gap := derive("difference", [first, second]):
            yield Candidate(gap, is_meant=False)


def _quotients(claimed: Mention, now: Sequence[Fit], index: EvidenceIndex) -> Iterator[Candidate]:
    amounts = [fit for fit in now if fit.fact.readings[0].unit not in ("%", "pp", "x")]
    operation: Operation = "share" if claimed.quantity.unit in ("%", "pp") else "ratio"
    pairs = list(_ordered_pairs(claimed, _distinct(claimed, amounts)))
    is_margin = _MARGIN.search(claimed.clause)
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
    found = _OF_THE_WHOLE.search(claimed.clause)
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
    return [fit.fact for fit in kept[: 3 * _MOST_NAMED]]


def _ordered_pairs(
    claimed: Mention, facts: Sequence[WordedFact]
) -> Iterator[tuple[WordedFact, WordedFact]]:
    """Two lines of one period, with the one that the sentence names first in front."""
    order = term_list(claimed.clause)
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


def _across_lines(claimed: Mention, now: Sequence[Fit]) -> Iterator[Candidate]:
    """The sum or the average of the lines that are named."""
    if not (claimed.label & (ADDS | AVERAGES) or " and " in claimed.clause):
        return
    columns: defaultdict[object, list[Fit]] = defaultdict(list)
    for fit in now:
        columns[fit.fact.key, fit.fact.periods, fit.fact.readings[0].unit].append(fit)
    for fits in columns.values():
        whole = [fit for fit in fits if not fit.unsaid]
        groups = [[fit.fact for fit in whole if not any(fit.own < other.own for other in whole)]]
        if is_telling(claimed):
            # Lines may be named in part, if each has a word of the claim that the others lack.
            best = sorted(fits, key=lambda fit: fit.rank)[:_MOST_NAMED]
            groups += [
                [fit.fact for fit in chosen]
                for chosen in (*combinations(best, 2), *combinations(best, 3))
                if not any(one.own <= other.own for one, other in permutations(chosen, 2))
            ]
        yield from _totals(claimed, groups)


def _across_periods(claimed: Mention, levels: Sequence[Fit]) -> Iterator[Candidate]:
    """The sum or the average of one line, over the years that are named or all that it has."""
    years = sorted({when.year for when in (*claimed.periods, *claimed.against)} - {0})
    if not (claimed.label & AVERAGES or (claimed.label & ADDS and len(years) > 1)):
        return
    first, last = (years[0] - (len(years) == 1), years[-1]) if years else (0, 9999)
    lines: defaultdict[object, list[WordedFact]] = defaultdict(list)
    for fact in (fit.fact for fit in best_of(levels) if len(fit.fact.periods) == 1):
        if first <= fact.periods[0].year <= last:
            lines[fact.line, fact.periods[0].months].append(fact)
    yield from _totals(claimed, lines.values())


def _totals(claimed: Mention, groups: Iterable[Sequence[WordedFact]]) -> Iterator[Candidate]:
    for facts in groups:
        unsigned = not claimed.quantity.signed and all(signed_value(fact) < 0 for fact in facts)
        inputs = [operand(fact, unsigned=unsigned) for fact in facts]
        if total := derive("average" if claimed.label & AVERAGES else "sum", inputs):
            yield Candidate(total, is_meant=False)
