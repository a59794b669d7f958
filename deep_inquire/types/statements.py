"""A company's three statements, joined across its filings."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from deep_inquire.types.facts import Statement

TITLES: dict[Statement, str] = {
    "income": "Income statement",
    "balance": "Balance sheet",
    "cash": "Cash flows",
}
RowKind = Literal["heading", "line", "total", "check"]
Timing = Literal["", "opening", "closing", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Column:
    """One period. All of it is from one filing, so that no amount is counted twice."""

    label: str  # "FY2024", "Q3 FY2024" or "9M FY2024"
    start: date | None = None  # also unknown for the oldest of years that are counted in weeks
    end: date
    months: int = 0  # none for a balance
    fiscal_year: int | None = None
    quarter: int | None = None  # that it ends with
    source: str = ""  # the filing's title; none if the column is derived
    url: str = ""
    form: str = ""
    reported: date | None = None  # the end of that filing's own period

    @property
    def key(self) -> str:
        """Keys sort in the order of time."""
        return f"{self.end}/{self.months:02}"


@dataclass(frozen=True, kw_only=True)
class Addend:
    row: str  # its id
    column: str  # its key
    sign: int = 1


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One line in one period, with the sign that it is printed with. Else `note` says why not."""

    column: Column
    value: Decimal | None = None  # in whole units
    figure: str = ""
    page: int | None = None
    addends: tuple[Addend, ...] = ()  # of a derived value; of a check, the total comes first
    earlier: Decimal | None = None  # as it was first printed, if it has been recast
    earlier_figure: str = ""
    earlier_source: str = ""
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class StatementRow:
    """A check's values are its total less that total's lines."""

    id: str
    statement: Statement
    label: str
    kind: RowKind = "line"
    entity: str = ""
    group: str = ""  # the heading above it
    unit: str = ""
    scale: int = 0  # the power of ten that it is printed in
    decimals: int = 0
    metric: str = ""
    timing: Timing = ""  # among cash flows, a balance: at the period's start or at its end
    tags: tuple[str, ...] = ()  # the filer's own, each with its axes
    other_labels: tuple[str, ...] = ()  # in earlier filings
    entries: tuple[Entry, ...] = ()  # oldest first

    @property
    def is_amount(self) -> bool:
        """Only amounts add up, across lines or across periods."""
        return self.kind != "heading" and "shares" not in self.unit and self.unit != "%"

    def to_dict(self) -> dict[str, Any]:
        names = ("statement", "label", "kind", "group", "unit", "tags", "other_labels")
        values = [
            {
                "period": entry.column.label,
                "start": entry.column.start,
                "end": entry.column.end,
                "value": entry.value,
                "derived": bool(entry.addends),
                "source": entry.column.source or None,
                "page": entry.page,
                "recast_from": entry.earlier,
                "note": entry.note or None,
            }
            for entry in self.entries
        ]
        return {name: getattr(self, name) for name in names} | {"values": values}
