"""An analyst's job: a run whose plan is fixed, and whose result is typed rows."""

from dataclasses import dataclass
from typing import Literal

from deep_inquire.types.grids import Cell
from deep_inquire.types.guidance import GuidanceRange, NoteLine, UnreadGuidance
from deep_inquire.types.redlines import Edit, Redline
from deep_inquire.types.statements import StatementRow

JobKind = Literal["grid", "statements", "diff", "guidance", "note"]


@dataclass(frozen=True, kw_only=True)
class Job:
    """Each kind uses some of the fields. A document is given by its address or its name."""

    kind: JobKind
    company: str = ""
    period: str = ""  # in words: "Q2 FY2024", "2021 to 2023"
    rows: tuple[str, ...] = ()  # companies or documents
    columns: tuple[str, ...] = ()  # metrics, formulas or questions
    earlier: str = ""  # a run whose cells need not be found again
    estimates: str = ""  # a document with the user's own prices or estimates
    quarterly: bool = False
    old: str = ""  # a document, or a year of `company`
    new: str = ""
    older_first: bool = False  # nobody said which of the two documents is `old`
    section: str = ""


@dataclass(frozen=True, kw_only=True)
class JobResult:
    """Rows name figures by their ids, and passages by their digests.

    A row takes the place of an earlier one with the same `id`.
    """

    cells: tuple[Cell, ...] = ()
    statement_rows: tuple[StatementRow, ...] = ()
    edits: tuple[Edit, ...] = ()
    redlines: tuple[Redline, ...] = ()
    guidance: tuple[GuidanceRange, ...] = ()
    unread: tuple[UnreadGuidance, ...] = ()
    note_lines: tuple[NoteLine, ...] = ()
