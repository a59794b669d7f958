"""What sets research off, how urgent each kind is, and the task that it becomes."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from deep_inquire.types.runs import Depth, Options

Origin = Literal["user", "schedule", "feed", "filing", "memory", "api", "agent"]
TaskStatus = Literal["waiting", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Lane:
    name: str
    lowest: float
    highest: float
    at_once: int | None

    def priority(self, score: float) -> float:
        return round(self.lowest + (self.highest - self.lowest) * score, 3)


IMMEDIATE = Lane("immediate", 0.9, 1.0, 3)
DEFERRED = Lane("deferred", 0.7, 0.9, 5)
CURIOSITY = Lane("curiosity", 0.5, 0.8, 10)
SCHEDULED = Lane("scheduled", 0.3, 0.7, None)


@dataclass(frozen=True)
class Kind:
    lane: Lane
    depth: Depth


NOTE = "earnings_note"  # a task whose question is a company
KINDS = {
    "user_request": Kind(IMMEDIATE, "medium"),
    "unknown_topic": Kind(IMMEDIATE, "shallow"),
    "contradiction_detected": Kind(IMMEDIATE, "medium"),
    "news_alert": Kind(IMMEDIATE, "shallow"),
    NOTE: Kind(IMMEDIATE, "shallow"),
    "outdated_info": Kind(DEFERRED, "shallow"),
    "memory_gap": Kind(DEFERRED, "medium"),
    "trending_topic": Kind(DEFERRED, "shallow"),
    "graph_gap": Kind(CURIOSITY, "shallow"),
    "related_topic": Kind(CURIOSITY, "surface"),
    "interest_trend": Kind(CURIOSITY, "shallow"),
    "unexpected_link": Kind(CURIOSITY, "shallow"),
    "schedule": Kind(SCHEDULED, "shallow"),
}


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """A reason to research a question."""

    kind: str
    origin: Origin
    question: str
    reason: str
    priority: float
    options: Options
    watch: str = ""
    key: str = ""  # triggers that share one are the same trigger
    generation: int = 0  # how many tasks, one causing the next, led to it

    @property
    def lane(self) -> Lane:
        return KINDS[self.kind].lane

    @property
    def unasked(self) -> bool:
        """Whether it spends from the daily budget. An agent's request is not a person's."""
        requested = self.origin == "user" or (
            self.kind == "user_request" and self.origin != "agent"
        )
        return not requested and self.kind != "schedule"


@dataclass(frozen=True, kw_only=True)
class Task(Trigger):
    id: int
    created: float
    status: TaskStatus
    note: str  # what it is waiting for, or how it ended
    not_before: float
    started: float | None
    deaths: int
    run_id: str
    changes: int | None  # None if there was no run to compare with
    tokens: int
    cost: float

    @property
    def summary(self) -> str:
        if self.status == "failed" and self.changes is not None:
            return "could not be read"
        if self.status != "done":
            return self.status
        if self.kind == NOTE:
            return "earnings note"
        named = {None: "first report", 0: "nothing changed", 1: "1 change"}
        return named.get(self.changes, f"{self.changes} changes")

    def to_dict(self) -> dict[str, Any]:
        """The public form."""
        shown = "id kind origin watch question reason priority status summary note run_id changes"
        created = datetime.fromtimestamp(self.created, UTC).isoformat(timespec="seconds")
        return {name: getattr(self, name) for name in shown.split()} | {"created": created}
