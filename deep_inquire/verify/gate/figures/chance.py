"""A filing has most rates of one or two digits somewhere, so finding one there shows nothing.

Such a rate is placed only if its sentence would lead to it with the number left out: by the amount
that it goes with, or by words that fit no other rate as well.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import RATES, agree, is_taken_by_size, is_telling, same_size
from deep_inquire.facts.vocabulary import METRICS, PHRASING, QUALIFIERS
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.series import is_one_row
from deep_inquire.verify.gate.figures.findings import in_points
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.naming import fit_of
from deep_inquire.verify.gate.figures.objections import objection_to
from deep_inquire.verify.gate.figures.timing import compared_with
from deep_inquire.verify.gate.formulas.derivations import (
    Derivation,
    Operation,
    could_give,
    derive,
    formula_of,
    gives,
    operand,
)

Settled = tuple[Mention, Found]

_ONE_OF_SEVERAL = Found(
    finding="open", reason="is in the evidence, but may be another line's there", in_doubt=True
)


def beyond_chance(
    settled: Sequence[Settled], cited: Sequence[str], index: EvidenceIndex
) -> list[Found]:
    """The findings of one sentence's figures, with each rate held against the others."""
    settled = [(in_points(claimed), found) for claimed, found in settled]
    return [
        _rate(claimed, found, list(_companions(at, settled)), cited, index)
        if claimed.quantity.unit in RATES and not claimed.quantity.in_range
        else found
        for at, (claimed, found) in enumerate(settled)
    ]


def _rate(
    claimed: Mention,
    found: Found,
    companions: Sequence[Settled],
    cited: Sequence[str],
    index: EvidenceIndex,
) -> Found:
    is_placed = found.finding == "confirmed"
    if (is_placed and is_telling(claimed)) or found.is_superseded:
        return found
    companion = next((one for one in companions if one[1].finding == "confirmed"), None)
    if found.finding == "contradicted" and any(
        _is_another_lines(*one, index) for one in companions
    ):
        return Found(finding="open", reason="goes with an amount that code could not place")
    beside = companion[1].facts if companion else ()
    changes = list(_changes(claimed, *companion, index)) if companion else []
    if is_placed and (printed := _printed_with(claimed, found, beside, changes, index)):
        return replace(found, facts=printed)
    if change := next((one for one in changes if gives(one, claimed)), None):
        written = formula_of(change, claimed)
        return Found(
            finding="confirmed", facts=change.facts, formula=written, operation=change.operation
        )
    if not is_placed:
        return found
    if changes and not any(could_give(change, claimed) for change in changes):
        reason = f"is not the change in that amount: {formula_of(changes[0], claimed)}"
        return Found(finding="open", reason=reason)
    return found if _is_led_to(claimed, found, beside, cited, index) else _ONE_OF_SEVERAL


def _printed_with(
    claimed: Mention,
    found: Found,
    beside: Sequence[WordedFact],
    changes: Sequence[Derivation],
    index: EvidenceIndex,
) -> list[WordedFact]:
    """The rate in its companion's row or sentence, unless another there may be meant."""
    stated = () if found.formula else found.facts
    near = [fact for fact in stated if any(_stand_together(fact, one) for one in beside)]
    if not near or any(could_give(change, claimed) for change in changes):
        return near
    if changes and near[0].kind != "prose":
        return []  # it is of another of the row's periods
    others = (
        f for f in index.neighbours(near[0]) if _stand_together(f, near[0]) and f not in beside
    )
    return near if _is_alone(claimed, near[0], others, index) else []


def _is_led_to(
    claimed: Mention,
    found: Found,
    beside: Sequence[WordedFact],
    cited: Sequence[str],
    index: EvidenceIndex,
) -> bool:
    """For a rate that is neither printed with its companion nor that one's change."""
    first = found.facts[0]
    if found.formula:
        has_a_rival = any(_take_in(rival.facts, beside) for rival in found.rivals)
        return not has_a_rival and bool(found.metric or _take_in(found.facts, beside))
    fit = fit_of(claimed, first)
    points_elsewhere = fit.left & (claimed.names | METRICS | QUALIFIERS)
    is_named = fit.is_exact if beside else fit.is_named and not points_elsewhere
    others = (fact for key in dict.fromkeys([first.key, *cited]) for fact in index.facts[key])
    return is_named and _is_alone(claimed, first, others, index)


def _take_in(inputs: Sequence[WordedFact], beside: Sequence[WordedFact]) -> bool:
    """Whether a formula is over the companion's amount, if there is a companion."""
    return not beside or any(agree(fact, one, 0) for fact in inputs for one in beside)


def _is_another_lines(said: Mention, found: Found, index: EvidenceIndex) -> bool:
    """Whether the evidence has the amount, though not where code took the words to point."""
    is_there = is_telling(said) and any(same_size(said, fact) for fact in index.near(said))
    return found.finding == "open" and is_there


def _companions(at: int, settled: Sequence[Settled]) -> Iterator[Settled]:
    """The figures that this one goes with, nearest first: "rose 8% to $5 million"."""
    start, end = at, at + 1
    while start and settled[start][0].lead:
        start -= 1
    while end < len(settled) and settled[end][0].lead:
        end += 1
    for other in sorted(range(start, end), key=lambda other: abs(other - at))[1:]:
        said, found = settled[other]
        is_solid = is_telling(said) or said.quantity.unit not in RATES
        if is_solid and not said.base:
            yield said, found


def _stand_together(one: WordedFact, other: WordedFact) -> bool:
    return is_one_row(one, other) or (one.kind == "prose" and one.words == other.words)


def _changes(
    claimed: Mention, said: Mention, found: Found, index: EvidenceIndex
) -> Iterator[Derivation]:
    """How the line of its companion changed, if the rate is said to be just that."""
    first = found.facts[0]
    says_more = claimed.label - said.label - PHRASING or said.label & QUALIFIERS - first.labels
    if not claimed.change or claimed.denied or says_more:
        return
    pairs: list[Sequence[WordedFact]] = []
    if found.operation == "difference" and said.is_change and len(found.facts) == 2:
        pairs = [found.facts]
    elif not (found.formula or said.is_change or first.said.is_change):
        pairs = [(first, old) for old in compared_with(claimed, first, index.series(first))]
    is_a_rate = first.readings[0].unit in RATES
    operation: Operation = "difference" if is_a_rate else "growth"
    for new, old in pairs if is_a_rate or claimed.quantity.unit == "%" else ():
        unsigned = is_taken_by_size(claimed, new, old)
        if change := derive(operation, [operand(fact, unsigned=unsigned) for fact in (new, old)]):
            yield change


def _is_alone(
    claimed: Mention, fact: WordedFact, others: Iterable[WordedFact], index: EvidenceIndex
) -> bool:
    return not any(_is_a_rival(claimed, fact, other, index) for other in others)


def _is_a_rival(
    claimed: Mention, fact: WordedFact, other: WordedFact, index: EvidenceIndex
) -> bool:
    """Whether the same words would have been placed as well with the other's number."""
    reading = other.readings[-1]
    if reading.unit not in RATES or agree(fact, other, 0) or same_size(claimed, other):
        return False
    if fit_of(claimed, other).rank[:2] > fit_of(claimed, fact).rank[:2]:
        return False
    value = reading.value if claimed.quantity.signed else abs(reading.value)
    quantity = replace(claimed.quantity, value=value, precision=reading.precision)
    with_its_number = replace(claimed, quantity=quantity)
    return same_size(with_its_number, other) and not objection_to(with_its_number, other, index)
