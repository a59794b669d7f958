"""The usual arithmetic over facts, and whether it gives a figure as that was printed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from math import prod
from typing import Literal

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import allowed_sizes, same_currency, says_loss, signed_value
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.numbers import SCALE_NAMES, Quantity, with_units

Operation = Literal["difference", "growth", "share", "ratio", "sum", "average", "product"]

_MOST_INPUTS = 30
_ARITHMETIC: dict[Operation, Callable[[Sequence[Decimal]], Decimal]] = {
    "difference": lambda v: v[0] - v[1],
    "growth": lambda v: (v[0] - v[1]) / abs(v[1]) * 100,
    "share": lambda v: v[0] / v[1] * 100,
    "ratio": lambda v: v[0] / v[1],
    "sum": lambda v: Decimal(sum(v)),
    "average": lambda v: Decimal(sum(v)) / len(v),
    "product": lambda v: Decimal(prod(v)),
}


@dataclass(frozen=True, kw_only=True)
class Derivation:
    """A value that follows from facts. One fact alone is the simplest."""

    result: Quantity  # unrounded, in whole units
    low: Decimal  # what it could be, since its inputs were rounded
    high: Decimal
    written: str  # with the numbers in
    facts: tuple[WordedFact, ...]
    operation: Operation | None = None
    metric: str = ""  # the catalogue's name for it


def operand(fact: WordedFact, *, unsigned: bool = False) -> Derivation:
    """`unsigned` takes a loss, or an expense in brackets, by its size."""
    reading = fact.readings[0]
    value = abs(reading.value) if unsigned else signed_value(fact)
    scale = reading.scale if reading.scale in SCALE_NAMES else 0
    suffix = f" {SCALE_NAMES[scale]}" if scale else "%" * (reading.unit == "%")
    places = max(0, scale - reading.precision.adjusted())
    shown = f"{abs(value).scaleb(-scale):,.{places}f}{suffix}"
    return Derivation(
        result=replace(reading, value=value),
        low=value - reading.precision / 2,
        high=value + reading.precision / 2,
        written=f"(−{shown})" if value < 0 else shown,
        facts=(fact,),
    )


def derive(operation: Operation, inputs: Sequence[WordedFact | Derivation]) -> Derivation | None:
    """None if the operation has no sense for these inputs.

    The later value, or the part, comes first. A difference of percentages is in points.
    """
    parts = [one if isinstance(one, Derivation) else operand(one) for one in inputs]
    most = _MOST_INPUTS if operation in ("sum", "average") else 2
    unit = _unit(operation, [part.result for part in parts]) if 2 <= len(parts) <= most else None
    divides = operation in ("growth", "share", "ratio")
    if unit is None or (divides and parts[1].low <= 0 <= parts[1].high):
        return None
    percentages = sum(part.result.unit == "%" for part in parts) * (operation == "product")

    def value_of(values: Sequence[Decimal]) -> Decimal:
        return _ARITHMETIC[operation](values).scaleb(-2 * min(percentages, 1))

    ends = [(part.low, part.high) for part in parts]
    corners = product(*ends) if len(parts) == 2 else zip(*ends, strict=True)
    bounds = [value_of(corner) for corner in corners]
    value = value_of([part.result.value for part in parts])
    return Derivation(
        result=Quantity(value=value, precision=Decimal(0), unit=unit[0], currency=unit[1]),
        low=min(bounds),
        high=max(bounds),
        written=_written(
            operation, [f"({p.written})" if p.operation else p.written for p in parts]
        ),
        facts=tuple(dict.fromkeys(fact for part in parts for fact in part.facts)),
        operation=operation,
    )


def _unit(operation: Operation, inputs: Sequence[Quantity]) -> tuple[str, str] | None:
    currencies = {quantity.currency for quantity in inputs} - {""}
    units = {quantity.unit for quantity in inputs}
    if len(currencies) > 1:
        return None
    currency = next(iter(currencies), "")
    if operation == "product":
        return ("%" if units == {"%"} else "", currency)
    if operation == "ratio" and len(units) > 1 and not units & {"%", "pp"}:
        return "", inputs[0].currency  # so much for each share
    if len(units - {""}) > 1 or (len(units) > 1 and units & {"%", "pp"}):
        return None
    if operation in ("growth", "share", "ratio"):
        return "x" if operation == "ratio" else "%", ""
    unit = max(units)
    return "pp" if (operation, unit) == ("difference", "%") else unit, currency


def _written(operation: Operation, shown: Sequence[str]) -> str:
    if operation == "growth":
        return f"({shown[0]} − {shown[1]}) / {shown[1].replace('(−', '(')}"
    if operation == "average":
        return f"({' + '.join(shown)}) / {len(shown)}"
    sign = {"difference": " − ", "sum": " + ", "product": " × "}.get(operation, " / ")
    return sign.join(shown)


def gives(derivation: Derivation, claimed: Mention) -> bool:
    """Whether the result, rounded to the digits printed, is the figure, and goes the same way."""
    return has_size(derivation, claimed) and has_sign(derivation, claimed)


def is_comparable(derivation: Derivation, claimed: Mention) -> bool:
    mine, result = claimed.quantity, derivation.result
    if mine.currency and result.currency:
        return same_currency(mine, result)
    if {mine.unit, result.unit} & {"%", "pp", "x"}:
        bare = not (mine.unit or mine.currency or mine.scale) and result.unit == "x"
        # "Up 3%" of a percentage is as often three points.
        points = (mine.unit, result.unit) == ("%", "pp") and claimed.is_change
        return bare or points or mine.unit == result.unit
    return mine.unit == result.unit or not (mine.unit and result.unit)


def has_size(derivation: Derivation, claimed: Mention) -> bool:
    low, high = allowed_sizes(claimed)
    size = abs(derivation.result.value)
    sizes = [size]
    if claimed.is_bare and derivation.operation in ("difference", "sum", "average"):
        sizes.append(size.scaleb(-derivation.facts[0].readings[0].scale))  # in its table's unit
    return is_comparable(derivation, claimed) and any(low <= one <= high for one in sizes)


def has_sign(derivation: Derivation, claimed: Mention) -> bool:
    value = derivation.result.value
    if claimed.quantity.value < 0 or claimed.change < 0:
        return value <= 0
    # "A difference of $5 million" has no direction.
    is_gap = derivation.operation == "difference" and (claimed.compares or not derivation.metric)
    is_unsigned = not (claimed.change or claimed.quantity.signed)
    return value >= 0 or (is_unsigned and (is_gap or says_loss(claimed.clause)))


def could_give(derivation: Derivation, claimed: Mention) -> bool:
    """Whether the figure's size might follow from the inputs as they were before rounding."""
    low, high = allowed_sizes(claimed)
    return any(
        least <= derivation.high and derivation.low <= most
        for least, most in ((low, high), (-high, -low))
    )


def shown_result(derivation: Derivation, claimed: Mention) -> str:
    """The result, in the scale of the figure that it is held against."""
    result, mine = derivation.result, claimed.quantity
    is_relative = result.unit in ("%", "pp", "x")
    scale = mine.scale if mine.scale in SCALE_NAMES and not is_relative else 0
    size = abs(result.value).scaleb(-scale)
    # One digit more than was claimed, where it is not a zero, shows how it was rounded.
    places = min(8, max(0, 1 + scale - mine.precision.adjusted()))
    number = f"{size:,.{places}f}"
    number = number[:-1].removesuffix(".") if places and number[-1] == "0" else number
    number = f"{number} {SCALE_NAMES.get(scale, '')}".strip()
    return "-" * (result.value < 0) + with_units(number, result.unit, result.currency)


def formula_of(derivation: Derivation, claimed: Mention) -> str:
    return f"{derivation.written} = {shown_result(derivation, claimed)}"
