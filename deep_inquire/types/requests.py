"""A question as the things that it asks for, and the answer to each."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from deep_inquire.types.facts import Basis

Frequency = Literal["annual", "quarterly", "ttm"]
Operation = Literal[
    "growth", "yoy", "qoq", "cagr", "change", "sum", "average", "difference", "compare", "bps"
]
Breakdown = Literal["", "segment", "product", "region"]
Dealing = Literal["", "bought", "sold", "either"]
OwnershipMeasure = Literal["", "shares", "dollars", "positions"]

# In a reason, where the documents may have what code could not read.
UNIDENTIFIED = "could not be identified"


@dataclass(frozen=True, kw_only=True)
class Point:
    """A named year, quarter, month or day."""

    year: int | None = None
    quarter: int | None = None
    day: date | None = None
    whole_month: bool = False  # `day` is only its last

    def __str__(self) -> str:
        quarter = f"Q{self.quarter}" if self.quarter else ""
        return str(self.day) if self.day else f"{quarter} {self.year or ''}".strip()


@dataclass(frozen=True, kw_only=True)
class Timeframe:
    """The time that is asked about. With nothing in it, it is the latest period."""

    frequency: Frequency | None = None
    points: tuple[Point, ...] = ()
    between: bool = False  # all from the first point to the last
    each: bool = False  # the points are a list, and not two ends
    since: bool = False
    count: int | None = None  # the last so many `unit`s
    unit: str = ""
    months: int = 0  # 6 or 9: each point is the last quarter of a period that long
    year_to_date: bool = False
    several: bool = False  # a run of periods, of no stated length
    fiscal: bool = False
    calendar: bool = False


@dataclass(frozen=True, kw_only=True)
class Term:
    """One line of a company's accounts: a metric, a part of one, or a line by its printed name."""

    wording: str  # as it was asked
    metric: str = ""  # of the catalogue
    words: str = ""  # all else that the line must be called: a segment, or its printed name
    basis: Basis = ""


@dataclass(frozen=True, kw_only=True)
class Asked:
    """One thing asked, of one company or of several alike."""

    label: str
    entities: tuple[str, ...] = ()  # as they were named
    terms: tuple[Term, ...]
    formula: str = ""  # over x0, x1, …, the terms; opening_x0 is x0 a period earlier
    unit: str = ""  # of the formula, unless it is that of its terms
    excluding: tuple[Term, ...] = ()
    by: Breakdown = ""
    when: Timeframe = Timeframe()
    operations: tuple[Operation, ...] = ()
    currency: str = ""  # to convert to
    average_days: tuple[int, ...] = ()  # the lengths of moving averages
    forms: tuple[str, ...] = ()  # of filings: "10-K"
    unread: str = ""  # why it cannot be answered as it was put
    tentative: bool = False  # it may be no figure at all, so finding none is no failure


@dataclass(frozen=True, kw_only=True)
class Request:
    companies: tuple[str, ...] = ()
    asked: tuple[Asked, ...] = ()
    when: Timeframe = Timeframe()
    forms: tuple[str, ...] = ()
    wants_words: bool = False  # reasons or a description: its figures are only the background


@dataclass(frozen=True, kw_only=True)
class OwnershipAsked:
    """A question for Forms 4 or 13F. If it may be either, the filer is the one who traded."""

    kind: Literal["insiders", "holdings", "either"]
    filer: str  # the company whose insiders are meant, or the manager
    party: str = ""  # one insider, or one company that the manager may hold
    when: Timeframe = Timeframe()
    direction: Dealing = ""  # empty for what is held
    measure: OwnershipMeasure = ""  # of the single number that is asked for, if one is
    tentative: bool = False  # unless its filer is found, the question is about something else


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A figure for one thing asked, or the reason that there is none."""

    entity: str | None = None
    metric: str
    segment: str | None = None
    period: str | None = None
    value: str | None = None  # in whole units; a percentage is 6.1
    unit: str | None = None
    figure: str | None = None  # its key in the report; its id until it has one
    missing: str | None = None
