"""Redoes the sum that the judge gives for a figure, over facts that the evidence really has."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from string import ascii_lowercase

from pydantic import BaseModel

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import as_printed, same_size
from deep_inquire.facts.vocabulary import PROFITS
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.numbers import Quantity, find_quantities
from deep_inquire.verify.gate.derivations import (
    Derivation,
    Operation,
    derive,
    formula_of,
    has_sign,
    has_size,
    operand,
)
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.objections import OTHER_WAY, entity_objection, objection_to
from deep_inquire.verify.gate.figures.timing import can_be_then, is_dated, months_between
from deep_inquire.verify.gate.index import EvidenceIndex
from deep_inquire.verify.gate.places import shown_value

_LONGEST_FORMULA = 200
_CALENDAR = (2, 3, 4, 12, 52, 360, 365)  # with any other constant, a formula can give any figure
_UNSTATED_SCALES = (3, 6, 9)
_RATES = ("%", "pp")
_OPERATORS: dict[type[ast.AST], Operation] = {
    ast.Add: "sum",
    ast.Sub: "difference",
    ast.Mult: "product",
    ast.Div: "ratio",
}


class NamedFact(BaseModel):
    key: str
    printed: str


class Working(BaseModel):
    figure: int
    facts: list[NamedFact]
    formula: str = "a"  # over a, b, c, …, which are `facts` in order


class _Refused(Exception):
    """Why a working does not bear its figure out. It reads on from the figure."""


def bare_key(key: str) -> str:
    return key.strip("[] ").upper()


def redo(claimed: Mention, working: Working, shown: Sequence[str], index: EvidenceIndex) -> Found:
    """`confirmed` if the named facts exist and give the figure as it is printed; else `open`."""
    try:
        facts = [_look_up(named, claimed, shown, index) for named in working.facts]
        formula = _parsed(working.formula or "a")
        nodes = list(ast.walk(formula))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        used = {n: fact for n, fact in zip(ascii_lowercase, facts, strict=False) if n in names}
        if not used:
            raise _Refused("rests on no fact")
        _check_subject(claimed, list(used.values()), index)
        has_constant = any(isinstance(node, ast.Constant) for node in nodes)
        if len(set(used.values())) == 1 and not has_constant:
            by_size = not isinstance(formula, ast.Name)
            return _stated(claimed, next(iter(used.values())), index, by_size=by_size)
        return _computed(claimed, formula, used)
    except _Refused as refusal:
        return Found(finding="open", reason=str(refusal))


def _look_up(
    named: NamedFact, claimed: Mention, shown: Sequence[str], index: EvidenceIndex
) -> WordedFact:
    """Of several facts printed alike, the one that fits the claim best."""
    key = bare_key(named.key)
    same = [
        (fact, number)
        for number in find_quantities(named.printed, counts_in_words=True)[:1]
        for fact in (index.facts[key] if key in shown else ())
        if _is_printed(number, fact)
    ]
    if not same:
        raise _Refused("rests on a number that code did not find in the evidence")

    def fit(fact: WordedFact, number: Quantity) -> tuple[bool, bool, bool, int]:
        printed = fact.said.quantity
        alike = (printed.unit in _RATES) == (number.unit in _RATES)
        exact = abs(printed.value) == abs(number.value)
        return alike, exact, can_be_then(claimed, fact), len(claimed.words & fact.labels)

    return max(same, key=lambda pair: fit(*pair))[0]


def _is_printed(number: Quantity, fact: WordedFact) -> bool:
    gap = abs(abs(number.value) - abs(fact.readings[0].value))
    if fact.figure:  # the judge was shown it rounded
        return gap <= number.precision / 2
    printed = fact.said.quantity
    digits = abs(printed.value.scaleb(-printed.scale))
    return not gap or as_printed(number, fact) or abs(number.value) == digits


def _parsed(formula: str) -> ast.expr:
    if len(formula) > _LONGEST_FORMULA:
        raise _Refused("has a formula that is too long")
    try:
        return ast.parse(formula.strip().lower(), mode="eval").body
    except (SyntaxError, ValueError):
        raise _Refused("has a formula that cannot be read") from None


def _check_subject(claimed: Mention, facts: Sequence[WordedFact], index: EvidenceIndex) -> None:
    """A formula may reach into other periods and companies, but not leave the claim's own out."""
    if is_dated(claimed) and all(
        fact.said.periods and not can_be_then(claimed, fact) for fact in facts
    ):
        raise _Refused(f"is for {facts[0].periods[-1]} in the evidence")
    objections = [entity_objection(claimed, fact, index) for fact in facts]
    if all(objection and objection.firm for objection in objections):
        raise _Refused("is about somebody else in the evidence")


def _stated(claimed: Mention, fact: WordedFact, index: EvidenceIndex, *, by_size: bool) -> Found:
    """Which line the claim's words mean is for the judge to say. Its size and sign are not."""
    objection = objection_to(claimed, fact, index)
    # Among expenses a gain is printed in brackets. A profit or a change in brackets is below zero.
    has_way = claimed.is_change or claimed.trend or claimed.quantity.signed
    is_presentation = (
        by_size and fact.kind == "cell" and not (has_way or fact.labels & (PROFITS | {"@profit"}))
    )
    if objection and objection.firm and objection.reason == OTHER_WAY and not is_presentation:
        raise _Refused(OTHER_WAY)
    if not any(same_size(claimed, read["a"]) for read in _readings({"a": fact})):
        raise _Refused(f"is {shown_value(fact)} in the evidence")
    return Found(finding="confirmed", facts=[fact])


def _computed(claimed: Mention, formula: ast.expr, facts: Mapping[str, WordedFact]) -> Found:
    results, refusal = [], None
    for read in _readings(facts):
        try:
            inputs = {name: _input(fact) for name, fact in read.items()}
            results.append(_in_unit_of(claimed, _worked(formula, inputs)))
        except _Refused as error:
            refusal = error
    if refusal and not results:
        raise refusal
    way = _way(list(facts.values())) if claimed.change and not claimed.quantity.signed else 0
    for result in results:
        # Where the periods show which way a line went, the order of a subtraction cannot hide it.
        if has_size(result, claimed) and (
            way == claimed.change if way else has_sign(result, claimed)
        ):
            written = formula_of(result, claimed)
            return Found(finding="confirmed", facts=list(facts.values()), formula=written)
    if any(has_size(result, claimed) for result in results):
        raise _Refused(OTHER_WAY)
    raise _Refused(f"is not what its formula gives: {formula_of(results[0], claimed)}")


def _way(facts: Sequence[WordedFact]) -> int:
    """1 or -1 if these are one line at two known times, and never below zero."""
    if len(facts) != 2 or facts[0].line != facts[1].line:
        return 0
    old, new = (operand(fact).result.value for fact in facts)
    months = months_between(*facts)
    return int(((new - old) * months).compare(0)) if months and min(old, new) >= 0 else 0


def _readings(facts: Mapping[str, WordedFact]) -> Iterator[dict[str, WordedFact]]:
    """The facts as read, and then as they may be meant where a table leaves its unit unsaid."""
    yield dict(facts)
    yield {name: replace(fact, readings=fact.readings[-1:]) for name, fact in facts.items()}
    for power in _UNSTATED_SCALES:
        yield {name: _in_scale(fact, power) for name, fact in facts.items()}


def _in_scale(fact: WordedFact, power: int) -> WordedFact:
    reading = fact.readings[0]
    is_known = reading.scale or reading.unit in (*_RATES, "x") or (fact.fact and fact.fact.scale)
    if fact.kind != "cell" or is_known:
        return fact
    value, precision = reading.value.scaleb(power), reading.precision.scaleb(power)
    return replace(
        fact, readings=(replace(reading, value=value, precision=precision, scale=power),)
    )


def _input(fact: WordedFact) -> Derivation:
    """Rates go in as fractions, so that "times 100" is never a part of the sum."""
    given = operand(fact)
    return _times(given, Decimal("0.01"), "x") if given.result.unit in _RATES else given


def _in_unit_of(claimed: Mention, worked: Derivation) -> Derivation:
    unit = claimed.quantity.unit
    if worked.result.unit != "x" or unit == "x":
        return worked
    if unit in _RATES:
        return _times(worked, Decimal(100), unit)
    # So much a head, or so many days: a quotient of two amounts takes the claim's unit.
    is_of_amounts = all(fact.readings[0].unit not in _RATES for fact in worked.facts)
    return _times(worked, Decimal(1), unit) if is_of_amounts else worked


def _times(one: Derivation, factor: Decimal, unit: str) -> Derivation:
    low, high = sorted((one.low * factor, one.high * factor))
    result = replace(one.result, value=one.result.value * factor, unit=unit)
    return replace(one, result=result, low=low, high=high)


def _constant(value: int) -> Derivation:
    exact = Decimal(value)
    result = Quantity(value=exact, precision=Decimal(0), unit="x")
    return Derivation(result=result, low=exact, high=exact, written=str(value), facts=())


def _worked(node: ast.expr, inputs: Mapping[str, Derivation]) -> Derivation:
    def side(part: ast.expr, constants: Sequence[int]) -> Derivation:
        if isinstance(part, ast.Constant) and isinstance(part.value, int | float):
            if part.value not in constants:
                raise _Refused("has a formula with a number that is no fact")
            return _constant(int(part.value))
        return _worked(part, inputs)

    match node:
        case ast.Name(name) if name in inputs:
            return inputs[name]
        case ast.UnaryOp(ast.USub(), inner):
            one = _worked(inner, inputs)
            return replace(_times(one, Decimal(-1), one.result.unit), written=f"−({one.written})")
        case ast.Call(ast.Name("abs"), [inner], []):
            one = _worked(inner, inputs)
            if one.result.value >= 0:
                return one
            size = f"|{one.written}|" if one.operation else one.written.strip("(−)")
            return replace(_times(one, Decimal(-1), one.result.unit), written=size)
        case ast.Call(ast.Name("average"), parts, []):
            return _derived("average", [_worked(part, inputs) for part in parts])
        case ast.BinOp(rate, ast.Mult(), ast.Constant(100)):
            if (one := _worked(rate, inputs)).result.unit == "x":
                return one
        case ast.BinOp(left, operator, right) if operation := _OPERATORS.get(type(operator)):
            constants = _CALENDAR if operation in ("product", "ratio") else (1,)
            return _derived(operation, [side(left, constants), side(right, constants)])
    raise _Refused("has a formula that cannot be read")


def _derived(operation: Operation, parts: Sequence[Derivation]) -> Derivation:
    are_rates = {part.result.unit == "x" for part in parts}
    adds_unlike = operation in ("sum", "difference", "average") and len(are_rates) > 1
    result = None if adds_unlike else derive(operation, parts)
    if result is None or not result.facts:
        raise _Refused("has a formula that makes no sense of its facts")
    return _times(result, Decimal(1), "x") if are_rates == {True} else result
