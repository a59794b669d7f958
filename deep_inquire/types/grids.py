"""A grid's cells."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from deep_inquire.types.claims import Claim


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
    figure: str = ""  # its id
    kind: Literal["figure", "median", "answer", "quotation"] = "figure"
    company: str = ""  # that its row turned out to be
    page: int | None = None  # of `source`
    claim: Claim | None = None  # of an answer or a quotation, with the keys of its passages
    unfinished: bool = False  # it has not had its turn, or a service failed: it is worth a retry

    def to_dict(self) -> dict[str, Any]:
        names = ("row", "column", "value", "unit", "text", "period", "source", "missing", "note")
        return {name: getattr(self, name) for name in (*names, "kind", "page")}


def split_heading(column: str) -> tuple[str, str]:
    """A column's heading and what it asks. "Yield = EPS / price" has a heading of its own."""
    heading, sign, body = (part.strip() for part in column.partition("="))
    if sign and body and not column.rstrip().endswith("?"):
        return heading or column.strip(), body
    return column.strip(), column.strip()
