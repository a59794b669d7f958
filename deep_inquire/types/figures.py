"""Exact numbers, and the requests that ask for them."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from deep_inquire.types.claims import Conflict
from deep_inquire.types.evidence import Passage
from deep_inquire.types.outcome import Allowance, Problem, Usage

FigureOrigin = Literal["structured", "document", "web", "formula"]


@dataclass(frozen=True, kw_only=True)
class Period:
    """The days that a figure covers. A balance or a price has no start."""

    end: date
    start: date | None = None
    label: str = ""  # "Q4 FY2025"
    fiscal_year: int | None = None
    fiscal_quarter: int | None = None
    calendar: str = ""  # "2024 Q4" or "2024": what it mostly covers, to line companies up by
    dated: bool = True  # False if the source named only a year or quarter: the days just order it


@dataclass(frozen=True, kw_only=True)
class Figure:
    """One number, with all that is needed to audit it."""

    id: str  # the same for the same fact in every run; `inputs` refer to it
    key: str = ""  # F1, F2, …: given when the figure joins a run's evidence
    value: Decimal  # in whole units; a percentage is 6.1, not 0.061
    unit: str  # "USD", "USD/shares", "shares", "%", "x", "days", or "" for a plain number
    currency: str = ""
    entity: str
    aliases: tuple[str, ...] = ()  # the ticker and short names
    metric: str  # "revenue", "revenue_growth_yoy"
    metric_label: str = ""  # "revenue growth, year over year"
    period: Period | None = None
    basis: str = "GAAP"
    segment: str = ""
    origin: FigureOrigin = "structured"
    headline: bool = True  # it answers the question, rather than only feeding a formula
    read_at: datetime | None = None
    provider: str = ""
    url: str = ""
    page: int | None = None  # of a document
    tag: str = ""
    form: str = ""
    accession: str = ""
    filed: date | None = None
    formula: str = ""  # with the numbers in: "391,035 − 296,105"
    latex: str = ""
    expression: str = ""  # the formula over `inputs`, which it calls x0, x1, …
    inputs: tuple[str, ...] = ()
    confirmed_by: tuple[str, ...] = ()  # independent sources that agree
    note: str = ""  # "restated from 10,999 million"


@dataclass(frozen=True, kw_only=True)
class FigureQuery:
    """A numerical question, with what earlier steps found for it to compute from."""

    run_id: str = ""
    question: str
    now: datetime  # in the user's time zone
    timezone: str = ""
    as_of: date | None = None
    fresh: bool = False  # take no provider's reply that is more than a minute old
    providers: bool = True  # False keeps to `figures` and `passages`
    figures: tuple[Figure, ...] = ()
    passages: tuple[Passage, ...] = ()
    code: str = ""  # Python to run in the sandbox, in place of routing the question
    allowance: Allowance = Allowance()


@dataclass(frozen=True, kw_only=True)
class FigureReply:
    """The answer to a `FigureQuery`. It holds every input of every formula in it."""

    figures: tuple[Figure, ...] = ()
    passages: tuple[Passage, ...] = ()  # transcripts, tool output, code with its result
    urls: tuple[str, ...] = ()  # filings and releases worth reading
    notes: tuple[str, ...] = ()  # for the report: how calendars were lined up
    missing: tuple[str, ...] = ()  # what was asked for and not found
    conflicts: tuple[Conflict, ...] = ()
    problems: tuple[Problem, ...] = ()
    usage: Usage = Usage()
