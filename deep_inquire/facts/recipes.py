"""Which of a filing's XBRL tags add up to a metric, checked against the filing's own totals.

The recipes and the checks are data, in metrics.toml.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from deep_inquire.facts.borrowings import Borrowings, Unclear, agree
from deep_inquire.facts.metrics import Metric

Values = Mapping[str, Decimal]

_SLACK = Decimal("0.05")  # notes round their figures ("$1.3 billion"), and statements do not


class Term(NamedTuple):
    tag: str
    sign: int = 1


@dataclass(frozen=True)
class Reading:
    """A metric as the signed sum of `terms`, which are empty if the filing does not give it."""

    terms: tuple[Term, ...] = ()
    value: Decimal = Decimal(0)
    rank: int = 0  # of the recipe; 0 is the best
    note: str = ""  # to show beside the figure
    refusal: str = ""  # why there are no terms, though the filing has tags for the metric


class _Slot(NamedTuple):
    choices: tuple[str, ...]
    sign: int
    optional: bool


def follow(metric: Metric, values: Values) -> Reading:
    """`metric` from the company-wide `values` of one filing for one period, by bare tag name."""
    try:
        readings = list(_readings(metric, values))
    except Unclear as error:
        return Reading(refusal=str(error))
    faults = [_fault(metric, reading, values) for reading in readings]
    sound = [reading for reading, fault in zip(readings, faults, strict=True) if not fault]
    if not sound:
        return Reading(refusal=next(iter(faults), ""))
    best = _best(metric, sound, values)
    if len(best.terms) == 1:
        return best
    parts = f"derived as {spell(best.terms)}"
    return replace(best, note="; ".join(filter(None, (parts, best.note))))


@cache
def tags_read(metric: Metric) -> frozenset[str]:
    """Every tag that `follow` may look at for `metric`."""
    lists = [metric.tags, metric.at_least, metric.at_most, metric.implied_by]
    lists += [*metric.leaves_out.values(), *metric.borrowings.values()]
    slots = (slot for recipes in lists for recipe in recipes for slot in _parse(recipe))
    return frozenset(tag for slot in slots for tag in slot.choices)


def spell(terms: Iterable[Term]) -> str:
    """The terms as a formula: "A + B - C"."""
    return " ".join(f"{'+' if sign > 0 else '-'} {tag}" for tag, sign in terms).removeprefix("+ ")


@cache
def _parse(recipe: str) -> tuple[_Slot, ...]:
    words = ["+", *recipe.split()]
    return tuple(
        _Slot(tuple(word.rstrip("?").split("|")), {"+": 1, "-": -1}[sign], word.endswith("?"))
        for sign, word in zip(words[::2], words[1::2], strict=True)
    )


def _sums(recipes: Iterable[str], values: Values) -> Iterator[Reading]:
    """The result of each recipe whose required tags the filing has."""
    for rank, recipe in enumerate(recipes):
        terms = []
        for slot in _parse(recipe):
            if tag := next((tag for tag in slot.choices if tag in values), None):
                terms.append(Term(tag, slot.sign))
            elif not slot.optional:
                break
        else:
            value = sum((values[tag] * sign for tag, sign in terms), Decimal(0))
            yield Reading(tuple(terms), value, rank)


def _readings(metric: Metric, values: Values) -> Iterator[Reading]:
    if not metric.borrowings:
        yield from _sums(metric.tags, values)
        return
    debt = Borrowings(metric.borrowings, values)
    totals = [total for total in _sums(metric.tags, values) if debt.could_total(total.value)]
    if totals:
        yield from totals
    elif tags := debt.add_up():
        yield Reading(tuple(map(Term, tags)), debt.sum(tags), len(metric.tags), debt.note)


def _fault(metric: Metric, reading: Reading, values: Values) -> str:
    """Why the rest of the filing rules the reading out, if it does."""
    value = reading.value
    for floor in _sums(metric.at_least, values):
        if floor.value > 0 and value < floor.value * (1 - _SLACK):
            return f"{_quote(reading)} is below {_quote(floor)}"
    for ceiling in _sums(metric.at_most, values):
        if ceiling.value > 0 and value > ceiling.value * (1 + _SLACK):
            return f"{_quote(reading)} is above {_quote(ceiling)}"
    if _is_confirmed(metric, reading, values):
        return ""
    for implied in _sums(metric.implied_by if metric.total else (), values):
        if 0 <= value * 2 < implied.value * (1 - _SLACK):
            return f"{_quote(reading)} is far below {_quote(implied)}"
    tag = reading.terms[0].tag
    for other in _sums(metric.leaves_out.get(tag, ()), values):
        # A larger line that is added to `tag` may hold it already.
        limit = values[tag] if other.terms[0] in reading.terms else value * _SLACK
        if abs(other.value) > abs(limit):
            return f"no total shows how {tag} and {_quote(other)} add up"
    return ""


def _is_confirmed(metric: Metric, reading: Reading, values: Values) -> bool:
    return any(agree(reading.value, other.value) for other in _sums(metric.implied_by, values))


def _best(metric: Metric, readings: list[Reading], values: Values) -> Reading:
    if metric.largest:
        stated = [r for r in readings if len(_parse(metric.tags[r.rank])) == 1]
        return max(stated or readings, key=lambda reading: reading.value)
    best = readings[0]
    for other in readings[1:] if metric.total else ():
        in_doubt = 0 <= best.value < other.value and not _is_confirmed(metric, best, values)
        if in_doubt and (other.value > best.value * 4 or _is_confirmed(metric, other, values)):
            best = other
    return best


def _quote(reading: Reading) -> str:
    return f"{spell(reading.terms)} ({reading.value:,f})"
