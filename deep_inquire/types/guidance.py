"""What a company said that it expected, what came of it, and the lines of a note on a quarter."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class GuidanceRange:
    """A single number has it as both ends, and "at least" has no high end."""

    id: str
    metric: str
    basis: str | None = None  # "GAAP", "adjusted" or "constant currency"
    period: str | None = None
    issued: date | None = None
    low: Decimal | None = None
    high: Decimal | None = None
    unit: str | None = None
    actual: Decimal | None = None
    outcome: str | None = None  # "above", "within" or "below"
    source: str | None = None
    page: int | None = None
    label: str = ""
    move: str | None = None  # "raised", "lowered", "kept", "narrowed", "widened" or "changed"
    previous_low: Decimal | None = None
    previous_high: Decimal | None = None
    range_figures: tuple[str, ...] = ()  # of the ends that it has
    previous_figures: tuple[str, ...] = ()
    actual_figure: str = ""

    def to_dict(self) -> dict[str, Any]:
        return _public(self)


@dataclass(frozen=True, kw_only=True)
class NoteLine:
    """A result or a segment's revenue, with what it is held against; or why there is none."""

    id: str
    section: Literal["results", "segments", "missing"]
    label: str
    metric: str | None = None
    basis: str | None = None
    period: str | None = None
    value: Decimal | None = None
    unit: str | None = None
    year_ago: Decimal | None = None
    change: Decimal | None = None  # in percent; of a percentage, in points
    guided_low: Decimal | None = None
    guided_high: Decimal | None = None
    outcome: str | None = None
    estimate: Decimal | None = None
    against_estimate: Decimal | None = None  # as `change`
    source: str | None = None
    missing: str | None = None
    breakdown: str | None = None  # "segment" or "region", where the release says which
    value_figure: str = ""
    year_ago_figure: str = ""
    change_figure: str = ""
    guided_figures: tuple[str, ...] = ()
    estimate_figure: str = ""
    against_estimate_figure: str = ""

    def to_dict(self) -> dict[str, Any]:
        return _public(self)


@dataclass(frozen=True, kw_only=True)
class UnreadGuidance:
    """Words that seem to give guidance, and from which no range could be taken for sure."""

    id: str
    passage: str  # its digest
    text: str


def _public(row: object) -> dict[str, Any]:
    fields = vars(row).items()
    return {n: v for n, v in fields if n != "id" and not n.endswith(("_figure", "_figures"))}
