"""A grid's cells."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Cell:
    """A value or a text with its source, or else the reason that it has none."""

    id: str
    row: str
    column: str
    row_number: int  # from 0, in the user's order
    column_number: int
    value: Decimal | None = None
    unit: str | None = None
    text: str | None = None  # as it is shown
    period: str | None = None
    source: str | None = None
    missing: str | None = None
    note: str = ""  # that it fell back to another period or definition
    figure: str = ""

    def to_dict(self) -> dict[str, Any]:
        names = ("row", "column", "value", "unit", "text", "period", "source", "missing", "note")
        return {name: getattr(self, name) for name in names}
