"""The catalogue's formulas, such as the quick ratio, over the lines of one company and period."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from deep_inquire.facts.metrics import OPENING, Metric, catalogue
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.vocabulary import QUALIFIERS, metric_term
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.numbers import Quantity
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.naming import MARGIN
from deep_inquire.verify.gate.figures.objections import entity_objection
from deep_inquire.verify.gate.figures.timing import (
    can_be_then,
    compared_with,
    is_dated,
    is_the_latest_meant,
    months_between,
)
from deep_inquire.verify.gate.formulas.derivations import Derivation, Operation, derive, operand

_AVERAGE = re.compile(rf"\(\({OPENING}(\w+) \+ \w+\) / 2\)")
_ALSO_DEFINED = {
    "debt_to_equity": "total_liabilities / equity",
    "quick_ratio": "(cash + receivables) / current_liabilities",
}
_OPERATIONS: dict[type, Operation] = {
    ast.Add: "sum",
    ast.Sub: "difference",
    ast.Mult: "product",
    ast.Div: "ratio",
}


def by_catalogue(
    claimed: Mention, cited: Sequence[str], index: EvidenceIndex
) -> Iterator[Derivation]:
    """The value, or the change, of each metric with a formula that the claim names."""
    if "@forecast" in claimed.label or index.segments_in(claimed.label):
        return
    for metric in _with_formulas():
        # A margin has the term of its profit.
        is_named = ("margin" in metric.name) == bool(MARGIN.search(claimed.wording))
        # Free cash flow is itself called non-GAAP, but an adjusted margin is another margin.
        is_adjusted = metric.unit and claimed.label & QUALIFIERS
        if is_adjusted or not (is_named and metric_term(metric.name) <= claimed.label):
            continue
        lines = [
            fact
            for fact in index.labelled(claimed.words | _inputs(metric), cited)
            if _is_a_whole_line(fact, index) and not entity_objection(claimed, fact, index)
        ]
        # Other tables use the same labels for parts of a line.
        stated = list(filter(index.is_in_a_statement, lines))
        values = list(_values(metric, stated)) or list(_values(metric, lines))
        anchors = [anchor for anchor, _ in values]
        is_undated_base = claimed.base and not is_dated(claimed)
        now = (
            replace(claimed, base=False, periods=_not_earlier(claimed))
            if is_undated_base
            else claimed
        )
        for anchor, value in values:
            if not (can_be_then(now, anchor) and is_the_latest_meant(now, anchor, lines)):
                continue
            earlier = compared_with(claimed, anchor, anchors)
            if is_undated_base:
                yield from (old for at, old in values if at in earlier)
            elif not claimed.is_change:
                yield value
            else:
                is_growth = claimed.quantity.unit == "%" and metric.unit != "%"
                pairs = ([value, old] for at, old in values if at in earlier)
                changes = (derive("growth" if is_growth else "difference", pair) for pair in pairs)
                yield from (replace(one, metric=metric.name) for one in changes if one)


def _not_earlier(claimed: Mention) -> tuple[When, ...]:
    return tuple(replace(when, earlier=False) for when in claimed.periods)


@cache
def _with_formulas() -> list[Metric]:
    """Each in its usual definitions: an average balance is often replaced by the closing one."""
    own = [m for m in catalogue().values() if m.formula and m.kind != "market"]
    closing = [
        replace(m, formula=_AVERAGE.sub(r"\1", m.formula)) for m in own if OPENING in m.formula
    ]
    others = [replace(catalogue()[name], formula=text) for name, text in _ALSO_DEFINED.items()]
    return [*own, *closing, *others]


@cache
def _inputs(metric: Metric) -> frozenset[str]:
    """The terms of all the lines that a metric may be computed from."""
    parts = (catalogue()[part.removeprefix(OPENING)] for part in metric.parts)
    return metric_term(metric.name).union(*map(_inputs, parts))


def _metric_of(fact: WordedFact) -> str:
    read = fact.figure or fact.fact
    return read.metric if read else ""


def _is_a_whole_line(fact: WordedFact, index: EvidenceIndex) -> bool:
    is_level = not (fact.said.is_change or fact.is_doubtful or fact.name & QUALIFIERS)
    is_part = index.segment_of(fact) or (fact.fact and fact.fact.is_part)
    return is_level and len(fact.periods) == 1 and not is_part


def _values(metric: Metric, lines: Sequence[WordedFact]) -> Iterator[tuple[WordedFact, Derivation]]:
    """Its value in each period that has all its inputs, with a fact of that period."""
    lines = [fact for fact in lines if _metric_of(fact)]
    anchors = {(fact.entity, fact.periods): fact for fact in reversed(lines)}
    seen = set()
    for anchor in sorted(anchors.values(), key=lambda fact: -fact.periods[0].months):
        value = _value(ast.parse(metric.formula, mode="eval").body, anchor, lines)
        if not value or (metric.yearly and any(0 < f.periods[0].months < 12 for f in value.facts)):
            continue
        if len({f.periods[0].months for f in value.facts} - {0}) < 2 and value.facts not in seen:
            seen.add(value.facts)
            result = (
                replace(value.result, unit=metric.unit, currency="")
                if metric.unit
                else value.result
            )
            yield anchor, replace(value, result=result, metric=metric.name)


def _value(node: ast.expr, anchor: WordedFact, lines: Sequence[WordedFact]) -> Derivation | None:
    match node:
        case ast.Constant(int(whole)):
            exact = Quantity(value=Decimal(whole), precision=Decimal(0))
            return Derivation(
                result=exact, low=exact.value, high=exact.value, written=str(whole), facts=()
            )
        case ast.BinOp(left, operator, right):
            one, other = _value(left, anchor, lines), _value(right, anchor, lines)
            return derive(_OPERATIONS[type(operator)], [one, other]) if one and other else None
        case ast.Name(name):
            return _line(name, anchor, lines)
    return None


def _line(name: str, anchor: WordedFact, lines: Sequence[WordedFact]) -> Derivation | None:
    metric = catalogue()[name.removeprefix(OPENING)]
    found = [
        fact
        for fact in lines
        if _metric_of(fact) == metric.name
        and fact.entity == anchor.entity
        and months_between(fact, anchor) == 12 * name.startswith(OPENING)
    ]
    found = [fact for fact in found if fact.kind != "prose"] or found
    if len({abs(fact.readings[0].value) for fact in found}) == 1:
        return operand(found[0], unsigned=metric.outflow)
    if found or not metric.formula:
        return None
    return _value(ast.parse(metric.formula, mode="eval").body, anchor, lines)
