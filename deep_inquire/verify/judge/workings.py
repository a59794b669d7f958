"""Redoes the sum that the judge gives for a figure, over facts that the evidence really has."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice, product
from string import ascii_lowercase

from pydantic import BaseModel

from deep_inquire.facts.periods.naming import can_be_same, periods_in
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import cause_at, read_mentions
from deep_inquire.facts.tables.units import read_units, scaled
from deep_inquire.facts.values import DOLLARS, RATES, is_taken_by_size, same_size
from deep_inquire.facts.vocabulary import PROFITS
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.numbers import find_quantities
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import shown_value
from deep_inquire.verify.gate.figures.findings import in_points, without_its_way
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.objections import OTHER_WAY, entity_objection, objection_to
from deep_inquire.verify.gate.figures.timing import (
    can_be_then,
    may_be_named_otherwise,
    months_between,
)
from deep_inquire.verify.gate.formulas.derivations import (
    Derivation,
    derive,
    formula_of,
    gives,
    has_sign,
    has_size,
    is_comparable,
    operand,
)
from deep_inquire.verify.gate.words.deadlines import is_dated_by_its_end, without_deadlines
from deep_inquire.verify.judge.arithmetic import Refused, parsed, times, worked
from deep_inquire.verify.judge.counts import Item, counted
from deep_inquire.verify.judge.lookup import look_up

_UNSTATED_SCALES = (3, 6, 9)
_LARGEST_BARE_RATE = 1000
_AFTER = re.compile(r", after\b")
_MOST_TRIED = 9  # choices among facts that are printed alike


class NamedFact(BaseModel):
    key: str
    printed: str


class Working(BaseModel):
    figure: int
    facts: list[NamedFact] = []
    formula: str = "a"  # over a, b, c, …, which are `facts` in order
    items: list[Item] = []  # instead, for a count


def redo(
    claimed: Mention,
    working: Working,
    shown: Sequence[str],
    index: EvidenceIndex,
    *,
    sentence: str = "",
) -> Found:
    """`confirmed` if the named facts exist and give the figure as it is printed; else `open`."""
    claimed = in_points(without_deadlines(claimed))
    claimed = without_its_way(claimed) if claimed.is_way_unsure else claimed
    named = dict(zip(ascii_lowercase, working.facts, strict=False))
    try:
        if working.items and not working.facts:
            return counted(claimed, working.items, shown, index)
        found = {n: look_up(f.key, f.printed, claimed, shown, index) for n, f in named.items()}
        formula = parsed(working.formula or "a", {n: fact.printed for n, fact in named.items()})
    except Refused as refusal:
        return Found(finding="open", reason=str(refusal))
    names = {node.id for node in ast.walk(formula) if isinstance(node, ast.Name)}
    used = [name for name in found if name in names]
    reasons = []
    for facts in islice(product(*(found[name] for name in used)), _MOST_TRIED):
        try:
            return _borne_out(
                claimed, formula, dict(zip(used, facts, strict=True)), index, sentence
            )
        except Refused as refusal:
            reasons.append(str(refusal))
    return Found(finding="open", reason=reasons[0])


def _borne_out(
    claimed: Mention,
    formula: ast.expr,
    facts: Mapping[str, WordedFact],
    index: EvidenceIndex,
    sentence: str,
) -> Found:
    if not facts:
        raise Refused("rests on no fact")
    _check_subject(claimed, list(facts.values()), index)
    has_constant = any(isinstance(node, ast.Constant) for node in ast.walk(formula))
    if len(facts) == 1 and not has_constant:
        [fact] = facts.values()
        return _stated(claimed, fact, index, by_size=not isinstance(formula, ast.Name))
    if len(set(facts.values())) == 1 and not has_constant:
        raise Refused("has a formula that makes no sense of its facts")
    return _computed(claimed, formula, facts, sentence)


def _check_subject(claimed: Mention, facts: Sequence[WordedFact], index: EvidenceIndex) -> None:
    """A formula may reach into other periods and companies, but not leave the claim's own out."""
    # In "fell 7% because of closures in the first half", the date is the cause's.
    own = _AFTER.split(claimed.wording[: cause_at(claimed.wording)])[0]
    is_own_date = any(when.year or when.part for when in periods_in(own))
    is_a_remainder = len({when.months for fact in facts for when in fact.periods} - {0}) > 1
    must_be_then = is_own_date and not is_a_remainder
    if must_be_then and not any(_may_be_then(claimed, fact, index) for fact in facts):
        raise Refused(f"is for {facts[0].periods[-1]} in the evidence")
    objections = [entity_objection(claimed, fact, index) for fact in facts]
    if all(objection and objection.firm for objection in objections):
        raise Refused("is about somebody else in the evidence")


def _may_be_then(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    if not fact.said.periods or may_be_named_otherwise(claimed, fact) or can_be_then(claimed, fact):
        return True
    # The month in "after the November 2018 merger" is an event's, within the figure's year.
    years = {when.year for when in fact.periods if when.months == 12}
    is_an_event = any(w.month and not w.months and w.year in years for w in claimed.periods)
    if is_an_event or is_dated_by_its_end(fact):
        return True
    # Of a sentence's several dates, or a table's, code may have given a figure the wrong one.
    labels = (other.fact.label for other in index.neighbours(fact) if other.fact)
    named = periods_in(fact.words if fact.kind == "prose" else " ; ".join(dict.fromkeys(labels)))
    dated = (when for when in named if when.year or when.part)
    is_named = any(can_be_same(mine, when) for when in dated for mine in claimed.periods)
    return is_named and not any(can_be_then(claimed, other) for other in index.series(fact))


def _stated(claimed: Mention, fact: WordedFact, index: EvidenceIndex, *, by_size: bool) -> Found:
    """Which line the claim's words mean is for the judge to say. Its size and sign are not."""
    objection = objection_to(claimed, fact, index)
    # Among expenses a gain is printed in brackets. A profit or a change in brackets is below zero.
    has_way = claimed.is_change or claimed.trend or claimed.quantity.signed
    is_a_gap = claimed.compares and not (claimed.change or claimed.quantity.signed)
    is_presentation = (
        (by_size or _is_a_gain(fact))
        and fact.kind == "cell"
        and not (has_way or (fact.core & (PROFITS | {"@profit"}) and not fact.said.is_change))
    )
    is_an_aside = claimed.quantity.text.startswith("(") and not claimed.quantity.currency
    is_opposite = objection and objection.firm and objection.reason == OTHER_WAY
    if is_opposite and not (is_presentation or is_an_aside or (is_a_gap and by_size)):
        raise Refused(OTHER_WAY)
    readings = (one["a"] for one in _readings(claimed, {"a": fact}))
    for read in chain(readings, _in_its_documents_terms(claimed, fact, index)):
        is_same = any(same_size(*pair) for pair in _in_one_unit(claimed, read))
        is_same &= not (claimed.denied and claimed.bound and not fact.said.denied)
        if is_same or _is_within(claimed, operand(fact)):
            return Found(finding="confirmed", facts=[fact])
    raise Refused(f"is {shown_value(fact)} in the evidence")


def _in_its_documents_terms(
    claimed: Mention, fact: WordedFact, index: EvidenceIndex
) -> Iterator[WordedFact]:
    """A sentence's bare "$275" may be in the dollars, or the scale, that its source states."""
    printed, mine = fact.readings[0], claimed.quantity
    if fact.kind != "prose" or not printed.text.startswith("$"):
        return
    url = index.source_of(fact)
    lines = (line for p in index.passages.values() if p.url == url for line in p.text.splitlines())
    stated = [read_units(line) for line in lines if not find_quantities(line)]
    if mine.currency in DOLLARS and any(units.currency == mine.currency for units in stated):
        printed = replace(printed, currency=mine.currency)
    if not printed.scale and any(units.scale == mine.scale for units in stated):
        printed = scaled(printed, mine.scale)
    yield replace(fact, readings=(printed,))


def _is_a_gain(fact: WordedFact) -> bool:
    return "gain" in fact.core and "loss" not in fact.words.lower()


def _in_one_unit(claimed: Mention, fact: WordedFact) -> Iterator[tuple[Mention, WordedFact]]:
    """A script's result has no unit, and nor has the second rate of a list.

    Filings print points as percentages, and leave the sign off all but a column's first rate.
    """
    yield claimed, fact
    mine, theirs = claimed.quantity, fact.readings[0]
    if (claimed.is_bare or mine.unit == "pp") and theirs.unit in RATES:
        yield replace(claimed, quantity=replace(mine, unit=theirs.unit)), fact
    printed = fact.said.quantity
    is_small = abs(printed.value) < _LARGEST_BARE_RATE
    may_be_a_rate = fact.kind == "cell" and fact.said.is_bare and is_small
    if mine.unit in RATES and may_be_a_rate:
        yield claimed, replace(fact, readings=(replace(printed, unit=mine.unit),))
    if (
        mine.unit in RATES
        and fact.kind == "prose"
        and (fact.said.is_bare or "point" in fact.said.clause)
    ):
        hundredths = (-2,) if fact.said.is_bare and "basis point" in fact.words else ()
        for power in (0, 2) if abs(theirs.value) < 1 else (0, *hundredths):
            rate = replace(theirs, value=theirs.value.scaleb(power), unit=mine.unit)
            yield claimed, replace(fact, readings=(rate,))


def _is_within(claimed: Mention, given: Derivation) -> bool:
    """Code alone takes "over $1 billion" for a rounding. It is as true of $3 billion."""
    bound, value = claimed.quantity.value, given.result.value
    is_bounded = claimed.bound in ("over", "under") and bound > 0
    if not (is_bounded and is_comparable(given, claimed)) or _lacks_a_scale(given):
        return False
    is_so = abs(value) > bound if claimed.bound == "over" else abs(value) < bound
    return is_so != claimed.denied


def _lacks_a_scale(given: Derivation) -> bool:
    """With a scale to choose, any number is within any bound. It cancels out of a rate."""
    unscaled = [fact for fact in given.facts if _is_unscaled(fact)]
    cancels = given.result.unit in (*RATES, "x") and len(unscaled) == len(given.facts)
    return bool(unscaled) and not cancels


def _computed(
    claimed: Mention, formula: ast.expr, facts: Mapping[str, WordedFact], sentence: str
) -> Found:
    results, refusal = [], None
    for read in _readings(claimed, facts):
        for by_size in (False, True):
            try:
                inputs = {
                    name: _input(fact, unsigned=by_size and _is_an_outlay(claimed, fact))
                    for name, fact in read.items()
                }
                results.append(_in_unit_of(claimed, worked(formula, inputs)))
                results += _between_roundings(formula, inputs, sentence)
                # The size of a fall is given by abs(), and its sign by what is inside.
                match formula:
                    case ast.Call(ast.Name("abs"), [signed]) if claimed.change < 0:
                        results.append(_in_unit_of(claimed, worked(signed, inputs)))
            except Refused as error:
                refusal = error
    if refusal and not results:
        raise refusal
    way = (
        _way(claimed, list(facts.values())) if claimed.change and not claimed.quantity.signed else 0
    )
    for result in results:
        # Where the periods show which way a line went, the order of a subtraction cannot hide it.
        fits = has_size(result, claimed) or (result is results[0] and _is_within(claimed, result))
        if fits and (way == claimed.change if way else has_sign(result, claimed)):
            written = formula_of(result, claimed)
            return Found(finding="confirmed", facts=list(facts.values()), formula=written)
    if any(has_size(result, claimed) for result in results):
        raise Refused(OTHER_WAY)
    raise Refused(f"is not what its formula gives: {formula_of(results[0], claimed)}")


def _between_roundings(
    formula: ast.expr, inputs: Mapping[str, Derivation], sentence: str
) -> Iterator[Derivation]:
    """In "up 0.7 points, from 13.3% to 14.0%", the change may be of the two as they are written."""
    if not (isinstance(formula, ast.BinOp) and isinstance(formula.op, ast.Sub)):
        return
    written = [mention for mention in read_mentions(sentence) if not mention.is_change]
    ends = []
    for side in (formula.left, formula.right):
        exact = None if isinstance(side, ast.Constant) else worked(side, inputs)
        for mention in written:
            if exact and gives(level := _in_unit_of(mention, exact), mention):
                value = abs(mention.quantity.value).copy_sign(level.result.value)
                result = replace(level.result, value=value)
                ends.append(
                    replace(level, result=result, written=mention.quantity.text, operation=None)
                )
                break
    if change := derive("difference", ends):
        yield change


def _is_an_outlay(claimed: Mention, fact: WordedFact) -> bool:
    """Whether its brackets only say that it was spent or lost, as the claim's words do."""
    return not claimed.quantity.signed and is_taken_by_size(claimed, fact, fact)


def _way(claimed: Mention, facts: Sequence[WordedFact]) -> int:
    """1 or -1 if these are one line at two known times, and no result below zero."""
    if len(facts) != 2 or facts[0].line != facts[1].line:
        return 0
    by_size = all(_is_an_outlay(claimed, fact) for fact in facts)
    old, new = (operand(fact, unsigned=by_size).result.value for fact in facts)
    months = months_between(*facts)
    return int(((new - old) * months).compare(0)) if months and min(old, new) >= 0 else 0


def _readings(claimed: Mention, facts: Mapping[str, WordedFact]) -> Iterator[dict[str, WordedFact]]:
    """The facts as read, and then as they may be meant where a table leaves its unit unsaid."""
    yield dict(facts)
    yield {name: replace(fact, readings=fact.readings[-1:]) for name, fact in facts.items()}
    if claimed.is_bare:  # it claims no unit, so the digits that are printed will do
        yield {name: replace(fact, readings=(fact.said.quantity,)) for name, fact in facts.items()}
    for power in _UNSTATED_SCALES:
        yield {name: _in_scale(fact, power) for name, fact in facts.items()}


def _is_unscaled(fact: WordedFact) -> bool:
    reading = fact.readings[0]
    is_known = reading.scale or reading.unit in (*RATES, "x") or (fact.fact and fact.fact.scale)
    return fact.kind == "cell" and not is_known


def _in_scale(fact: WordedFact, power: int) -> WordedFact:
    if not _is_unscaled(fact):
        return fact
    reading = fact.readings[0]
    value, precision = reading.value.scaleb(power), reading.precision.scaleb(power)
    return replace(
        fact, readings=(replace(reading, value=value, precision=precision, scale=power),)
    )


def _input(fact: WordedFact, *, unsigned: bool) -> Derivation:
    """Rates go in as fractions, so that "times 100" is never a part of the sum."""
    given = operand(fact, unsigned=unsigned)
    return times(given, Decimal("0.01"), "x") if given.result.unit in RATES else given


def _in_unit_of(claimed: Mention, result: Derivation) -> Derivation:
    unit = claimed.quantity.unit
    if result.result.unit != "x" or unit == "x":
        return result
    if unit in RATES:
        return times(result, Decimal(100), unit)
    # So much a head, or so many days: a quotient of two amounts takes the claim's unit.
    is_of_amounts = all(fact.readings[0].unit not in RATES for fact in result.facts)
    return times(result, Decimal(1), unit) if is_of_amounts else result
