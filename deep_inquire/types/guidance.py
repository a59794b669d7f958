"""What a company said that it expected, and what came of it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any


@dataclass(frozen=True, kw_only=True)
class GuidanceRange:
    """A single number has it as both ends."""

    id: str
    metric: str
    basis: str | None = None
    period: str | None = None
    issued: date | None = None
    low: Decimal | None = None
    high: Decimal | None = None
    unit: str | None = None
    actual: Decimal | None = None
    outcome: str | None = None
    source: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "id"}
