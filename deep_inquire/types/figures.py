"""Exact numbers, with all that is needed to audit them."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from deep_inquire.types.facts import Spot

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
    spot: Spot | None = None  # where that prints it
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
