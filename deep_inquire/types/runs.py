"""A run: how it was asked for, its log of events, and the report that they add up to."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from deep_inquire.types.blocks import ReportBlock
from deep_inquire.types.claims import Claim, Confidence, Conflict
from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.grids import Cell
from deep_inquire.types.guidance import GuidanceRange, NoteLine, UnreadGuidance
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Usage
from deep_inquire.types.plans import Plan
from deep_inquire.types.redlines import Edit, Redline
from deep_inquire.types.requests import Answer
from deep_inquire.types.statements import StatementRow
from deep_inquire.types.writing import Citation, Turn

Depth = Literal["surface", "shallow", "medium", "deep", "exhaustive", "adaptive"]
Limit = Literal[
    "no_web", "no_memory", "allow_sites", "block_sites", "since", "until", "as_of",
    "max_cost", "max_tokens", "max_time", "strict", "min_confidence", "depth",
]  # fmt: skip
NodeType = Literal["plan", "tool_call", "observation", "analysis", "summary"]
NodeStatus = Literal["pending", "running", "complete", "failed", "cancelled"]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The choices for one run. They mirror the flags of `ask`."""

    depth: Depth = "medium"
    docs: tuple[str, ...] = ()
    no_web: bool = False
    urls: tuple[str, ...] = ()
    prefer_sites: tuple[str, ...] = ()
    allow_sites: tuple[str, ...] = ()
    block_sites: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    as_of: date | None = None
    share_docs: bool = False  # words from the user's documents may go into web queries
    max_cost: float | None = None
    max_tokens: int | None = None
    max_time: float | None = None
    language: str = ""
    timezone: str = ""
    model: str = ""
    strict: bool = False
    min_confidence: Confidence | None = None
    review: bool = False
    follow: str = ""
    lift: tuple[Limit, ...] = ()  # limits of the followed run that this one does not keep
    no_memory: bool = False
    outline: tuple[str, ...] = ()  # the report's headings
    words: int | None = None  # the report's length, in place of the depth's
    audience: str = ""


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    """A question to research."""

    run_id: str
    question: str
    options: Options = Options()
    asked_at: datetime  # in the user's time zone
    time_context: str = ""
    conversation: tuple[Turn, ...] = ()
    plan: Plan | None = None  # one made beforehand
    baseline: str = ""  # the run to say what has changed since
    fresh: bool = False  # read every page anew, and recall nothing from memory
    job: Job | None = None  # to do in place of planning; `question` is then its title
    # The `seq` from which the wanted report is written. If no attempt has begun one there or later,
    # a new attempt does. So asking again, as after a lost message, starts nothing twice.
    report_from: int = 0


@dataclass(frozen=True, kw_only=True)
class Command:
    """A user's word to a run under way."""

    run_id: str
    action: Literal["cancel", "approve", "stop", "deepen"]
    node_id: str = ""  # the branch to stop or deepen
    sub_questions: tuple[str, ...] = ()  # approve: the edited plan; none keeps it as proposed
    clarification: str = ""  # approve: the answers to what was ambiguous
    renumbered: bool = False  # approve: even in an unchanged step, #2 is the edited plan's second
    id: str = ""  # to find its outcome in the log


@dataclass(frozen=True, kw_only=True)
class Steer:
    """What became of a command. One that was `waiting` is later `done` or `dropped`."""

    id: str
    action: str
    node_id: str = ""
    state: Literal["waiting", "done", "dropped", "refused"]
    message: str


class EventKind:
    """The kinds of event, with what their `data` holds."""

    CHUNK = "CHUNK"  # the chunk
    PROGRESS = "PROGRESS"  # message, and warning (true or false)
    TREE_NODE_ADDED = "TREE_NODE_ADDED"  # the node
    TREE_NODE_UPDATED = "TREE_NODE_UPDATED"  # the whole node again
    ATTEMPT_STARTED = "ATTEMPT_STARTED"  # question, depth, no_web, documents_host and rewrites
    STEERED = "STEERED"  # a Steer
    PLAN_PROPOSED = "PLAN_PROPOSED"  # the plan; the run waits for approval
    PLAN_APPROVED = "PLAN_APPROVED"  # the plan as it will be run
    REPORT_DATA = (
        "REPORT_DATA"  # more of the report's lists, by their names; answers and job come whole
    )
    USAGE = "USAGE"  # the run's total so far


@dataclass(frozen=True, kw_only=True)
class Event:
    """One entry of a run's log. Clients ignore the kinds and fields that they do not know."""

    run_id: str
    seq: int
    time: float  # seconds since the Unix epoch
    kind: str
    data: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class TreeNode:
    """One step of the research."""

    node_id: str
    parent_id: str | None
    node_type: NodeType
    title: str
    status: NodeStatus
    order: int = 0
    detail: str = ""  # what it is waiting for, or how it ended


@dataclass(frozen=True, kw_only=True)
class Report:
    """A run as it stands. `status` may also be `running` or `interrupted`."""

    id: str
    question: str
    markdown: str
    status: str
    reason: str = ""
    created: datetime | None = None
    tree: tuple[TreeNode, ...] = ()
    sources: tuple[Source, ...] = ()
    evidence: tuple[Passage, ...] = ()
    figures: tuple[Figure, ...] = ()
    citations: tuple[Citation, ...] = ()
    claims: tuple[Claim, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    answers: tuple[Answer, ...] = ()  # one for each figure asked for, in the order asked
    usage: Usage = Usage()
    documents_hosts: tuple[str, ...] = ()  # the model servers that could see the user's documents
    blocks: tuple[ReportBlock, ...] = ()  # `markdown` shows them, but for the appendix
    report_from: int = 0  # chunks before this `seq` are of a report that was written anew
    job: Job | None = None  # with the lists of its kind among those that follow
    cells: tuple[Cell, ...] = ()
    statement_rows: tuple[StatementRow, ...] = ()
    edits: tuple[Edit, ...] = ()
    redlines: tuple[Redline, ...] = ()  # one, with what `edits` compare and what they ignore
    guidance: tuple[GuidanceRange, ...] = ()
    unread: tuple[UnreadGuidance, ...] = ()
    note_lines: tuple[NoteLine, ...] = ()  # a note has its release's `guidance` too

    @property
    def rows(self) -> tuple[Cell | StatementRow | Edit | GuidanceRange | NoteLine, ...]:
        """A job's result, whichever kind it is."""
        return (*self.cells, *self.statement_rows, *self.edits, *(self.note_lines or self.guidance))
