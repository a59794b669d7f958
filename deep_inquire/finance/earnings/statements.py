"""One range as a release states it, with the checks that hold for sentences and tables alike."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.tables.units import Units, scaled
from deep_inquire.finance.earnings.bounds import Bounds, unsigned, with_signs
from deep_inquire.finance.earnings.measures import Measure, is_loss
from deep_inquire.finance.earnings.phrases import GROWS, Phrase
from deep_inquire.text.numbers import Quantity, plain
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot, When

_MOST_A_SHARE = 10_000
_WRITTEN_OUT = 100_000  # an amount with no scale is believed from here on


@dataclass(frozen=True, kw_only=True)
class Context:
    """What the headings and the lines above say of all that follows."""

    listing: bool = False  # guidance follows, though it may not say so again
    period: When | None = None
    marks: frozenset[str] = frozenset()
    units: Units = Units()
    of_a_part: bool = False  # of a segment, or of something else that is not the company


@dataclass(frozen=True, kw_only=True)
class Range:
    """With its sign and scale. An end that is open is None."""

    low: Decimal | None
    high: Decimal | None
    unit: str
    bounds: Bounds = field(compare=False)
    passage: Passage = field(compare=False)
    spots: tuple[Spot, ...] = field(compare=False)  # of `bounds.first`, and of the other number


@dataclass(frozen=True, kw_only=True)
class Statement:
    measure: Measure
    period: When
    range: Range
    previous: Range | None = None  # as the same release recalls it
    move: str = ""  # as its own verb has it


@dataclass(frozen=True)
class Unread:
    """Words that seem to give guidance, and from which no range could be taken for sure."""

    passage: Passage
    text: str


def ranged(
    measure: Measure, bounds: Bounds, phrase: Phrase, units: Units, passage: Passage, spot: Spot
) -> tuple[Measure, Range] | None:
    """The measure in the form that the number is of. None if their units do not fit."""
    if bounds.broken or phrase.has("low", "high", "middle", "apart", "withdrawn"):
        return None
    grows = phrase.has(*GROWS) or bounds.directed
    unit = bounds.unit
    if measure.name == "income_tax" and unit == "%" and not grows:
        measure = replace(measure, name="effective_tax_rate", words="effective tax rate")
    if measure.is_percentage:
        form = {("%", False): "level", ("pp", True): "change"}.get((unit, grows))
        if not form:
            return None
        measure = replace(measure, form="change" if grows else "level")
    elif unit == "%" and (grows or measure.is_always_growth):
        measure = replace(measure, form="growth")
    elif unit or grows or not (amount := _as_money(measure, bounds, units, passage)):
        return None
    else:
        measure, (bounds, unit) = replace(measure, form="level"), amount
    known = catalogue().get(measure.name)
    if known and known.outflow and measure.form == "level":
        bounds = unsigned(bounds)  # a table may print what is spent in brackets
    lost = is_loss(phrase)
    signed = None if lost and measure.form != "level" else with_signs(bounds, phrase, is_loss=lost)
    ends = signed and _ends(signed, phrase, turned=signed != bounds)
    if not (signed and ends):
        return None
    spots = tuple(map(spot_at, (spot, spot), signed.numbers))
    low, high = (None if end is None else plain(end) for end in ends)
    return measure, Range(
        low=low, high=high, unit=unit, bounds=signed, passage=passage, spots=spots
    )


def spot_at(spot: Spot, number: Quantity) -> Spot:
    """`spot.at` is where the text begins in which `number` was found."""
    found = spot.words.find(number.text, spot.at + number.span[0])
    return replace(spot, printed=number.text, at=max(found, 0))


def _as_money(
    measure: Measure, bounds: Bounds, units: Units, passage: Passage
) -> tuple[Bounds, str] | None:
    currency = bounds.currency or units.currency or passage.identity.currency
    if not currency:
        return None
    if measure.is_per_share:
        fits = all(not end.scale and abs(end.value) < _MOST_A_SHARE for end in bounds.ends)
        return (bounds, f"{currency}/shares") if fits else None

    scales = {end.scale for end in bounds.ends} - {0}
    scale = min(scales, default=units.scale)

    def whole(number: Quantity) -> Quantity:
        return number if number.scale or number.unit else scaled(number, scale)

    if not scale and max(abs(end.value) for end in bounds.ends) < _WRITTEN_OUT:
        return None
    if scales and any(not end.scale and abs(end.value) >= _WRITTEN_OUT for end in bounds.ends):
        scale = 0  # "$800,000 to $2.4 million"
    last, tolerance = (number and whole(number) for number in (bounds.last, bounds.tolerance))
    return replace(bounds, first=whole(bounds.first), last=last, tolerance=tolerance), currency


def _ends(
    bounds: Bounds, phrase: Phrase, *, turned: bool
) -> tuple[Decimal | None, Decimal | None] | None:
    """`turned` is for a fall or a loss, where "at least" is the upper end."""
    value = bounds.first.value
    if bounds.or_more:
        return None if turned else (value, None)
    if phrase.has("over", "under"):
        if bounds.last or bounds.tolerance or {"over", "under"} <= phrase.marks:
            return None
        return (value, None) if phrase.has("over") != turned else (None, value)
    if bounds.tolerance:
        width = abs(bounds.tolerance.value)
        width = abs(value) * width / 100 if is_relative(bounds) else width
        return value - width, value + width
    values = [end.value for end in bounds.ends]
    # What runs downwards is a move from one figure to another, unless both are below zero.
    return None if values[0] > values[-1] > 0 else (min(values), max(values))


def is_relative(bounds: Bounds) -> bool:
    """Whether its tolerance is a share of it, as in "$45 billion, plus or minus 2%"."""
    return bool(bounds.tolerance and bounds.tolerance.unit == "%" and bounds.first.unit != "%")
