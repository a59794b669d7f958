"""Printed numbers and what they mean."""

import calendar
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

Basis = Literal["", "adjusted", "forecast"]
Statement = Literal["", "income", "balance", "cash"]


@dataclass(frozen=True, kw_only=True)
class When:
    """As much of a period as was said. Zero is unknown."""

    year: int = 0
    part: int = 0  # which quarter or half
    months: int = 0  # its length
    month: int = 0  # in which it ends
    day: int = 0
    end_year: int = 0  # where the calendar differs from the fiscal year
    calendar: bool = False
    earlier: bool = False  # some time before the period given here

    def completed_by(self, other: "When") -> "When":
        return When(**{name: value or getattr(other, name) for name, value in vars(self).items()})

    def __str__(self) -> str:
        part = f"{'H' if self.months == 6 else 'Q'}{self.part}" if self.part else ""
        length = f"{self.months} months" if self.months and not part else ""
        month = calendar.month_abbr[self.month] if not part else ""
        words = ["before" * self.earlier, length, part, month, str(self.year or "")]
        return " ".join(filter(None, words))


@dataclass(frozen=True, kw_only=True, slots=True)
class Fact:
    """One printed number. What is in doubt is None or empty, and is never given a default.

    Its document, section and page are those of the passage that holds it.
    """

    printed: str
    value: Decimal | None = None  # in whole units; a percentage is 6.1
    unit: str | None = None  # as a figure's: "USD", "USD/shares", "%", or "" for a plain number
    scale: int = 0  # the power of ten that its table states, even where it may not apply
    entity: str = ""
    segment: str = ""  # the part of the company or of the line; empty for the whole
    path: tuple[str, ...] = ()  # the labels of the groups above its row, and then the row's
    heading: str = ""  # of its column
    metric: str = ""
    basis: Basis = ""
    periods: tuple[When, ...] = ()  # two for a change between them
    start: date | None = None  # a balance has none
    end: date | None = None
    row: int | None = None  # in its passage's table; None in prose
    column: int | None = None
    sentence: str = field(default="", compare=False)  # in prose
    at: int = field(default=0, compare=False)  # where it starts in that
    anchor: str = field(default="", compare=False)  # the id of its element in an HTML filing
    tag: str = ""  # the filer's own, in inline XBRL
    axes: tuple[str, ...] = ()  # of that tag, as "Axis=Member"
    doubt: str = ""  # why the document's own checks distrust it
    is_part: bool = False  # its row is named as a line of the statements, which has other values
    ocr: Literal["", "read", "summed"] = ""  # read by OCR; and part of a sum that comes out

    @property
    def label(self) -> str:
        return self.path[-1] if self.path else ""


@dataclass(frozen=True, kw_only=True)
class Spot:
    """Where a number is printed, closely enough to mark it there."""

    passage: str  # that passage's `digest`
    printed: str
    section: str = ""
    words: str = ""  # its sentence, or its row's label
    at: int = 0  # where it starts in its sentence
    anchor: str = ""  # the id of its element in an HTML filing
    heading: str = ""  # of its column
    table: int = 0  # which of the passage's tables
    row: int | None = None  # None in prose, and in a table's header
    column: int | None = None
