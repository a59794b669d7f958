"""Events from outside, and the memory's signals, as tasks."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from deep_inquire.errors import UsageError
from deep_inquire.planner.state.limits import with_depth_chosen, within_limits_of
from deep_inquire.text.questions import LONGEST_QUESTION, checked_question
from deep_inquire.text.safety import strip_controls
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.quotas import DAY, memory_may_start, start_of_day
from deep_inquire.triggers.tasks import CURIOSITY, KINDS, Origin, Task, Trigger
from deep_inquire.types.codec import from_plain
from deep_inquire.types.runs import Depth, Options, RunRequest

if TYPE_CHECKING:
    from deep_inquire.memory.signals import Signal

LAST_GENERATION = 2
LEAST_CURIOSITY = 0.7
CURIOSITY_A_DAY = 10
MOST_WAITING = 500
_MOST_SIGNALS_WAITING = 10  # in a lane; the memory raises the rest again when there is room
_KEY_LASTS = 30 * DAY


class Incident(BaseModel):
    """An event, as `POST /api/events` and the node's `trigger` input take it."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal[
        "user_request", "unknown_topic", "contradiction_detected", "news_alert",
        "outdated_info", "memory_gap", "trending_topic",
    ] = "user_request"  # fmt: skip
    question: Annotated[str, Field(min_length=1, max_length=LONGEST_QUESTION)]
    reason: Annotated[str, Field(max_length=1000)] = ""
    score: Annotated[float, Field(ge=0, le=1)] = 0.5
    depth: Depth | None = None
    key: Annotated[str, Field(max_length=200)] = ""
    caused_by: Annotated[str, Field(max_length=64)] = ""  # a run's id


def add_event(
    queue: Queue, event: Incident, origin: Origin, now: float, options: Options | None = None
) -> Task:
    """The event's task: a new one, or the one that the same event already has."""
    kind = KINDS[event.kind]
    sender = "another agent" if origin == "agent" else "a client of the API"
    with queue.database.transaction():
        trigger = Trigger(
            kind=event.kind,
            origin=origin,
            question=checked_question(event.question),
            reason=strip_controls(event.reason) or f"It was sent by {sender}.",
            priority=kind.lane.priority(event.score),
            options=options
            or _options(queue, event.depth or kind.depth, strip_controls(event.caused_by)),
            key=event.key and f"event:{strip_controls(event.key)}",
            generation=_generation(queue, strip_controls(event.caused_by)),
        )
        if (known := _twin(queue, trigger, now)) and options in (None, known.options):
            return known
        if trigger.generation > LAST_GENERATION:
            raise UsageError(
                f"The event would be task {trigger.generation + 1} in a chain of tasks that cause "
                f"each other, and the limit is {LAST_GENERATION + 1}."
            )
        if len(queue.unfinished()) >= MOST_WAITING:
            raise UsageError(f"The queue is full: {MOST_WAITING} tasks are waiting.")
        return queue.add(trigger, now)


def add_signals(queue: Queue, signals: Iterable["Signal"], now: float) -> None:
    with queue.database.transaction():
        today = queue.where("origin = 'memory' AND created >= ?", start_of_day(now))
        curious = sum(task.lane is CURIOSITY for task in today)
        waiting = [task.lane for task in queue.where("status = 'waiting' AND origin = 'memory'")]
        for signal in sorted(signals, key=lambda signal: -signal.score):
            lane = KINDS[signal.kind].lane
            dull = signal.score < LEAST_CURIOSITY or curious >= CURIOSITY_A_DAY
            if not memory_may_start(lane, queue.settings) or (lane is CURIOSITY and dull):
                continue
            if waiting.count(lane) >= _MOST_SIGNALS_WAITING:
                continue
            trigger = Trigger(
                kind=signal.kind,
                origin="memory",
                question=signal.question,
                reason=signal.reason,
                priority=lane.priority(signal.score),
                options=_options(queue, KINDS[signal.kind].depth, signal.run_id),
                key=f"memory:{signal.key}",
                generation=_generation(queue, signal.run_id),
            )
            if trigger.generation <= LAST_GENERATION and not _twin(queue, trigger, now):
                queue.add(trigger, now)
                waiting.append(lane)
                curious += lane is CURIOSITY


def _options(queue: Queue, depth: Depth, cause: str) -> Options:
    """A task keeps the limits of the run that caused it. Its depth is that of its kind."""
    options = Options(depth=depth)
    for row in queue.database.rows("SELECT request FROM runs WHERE id = ?", cause):
        earlier = from_plain(RunRequest, json.loads(row["request"])).options
        return within_limits_of(earlier, with_depth_chosen(options))
    return options


def _twin(queue: Queue, trigger: Trigger, now: float) -> Task | None:
    twins = queue.where(
        "(key != '' AND key = ? AND created > ?) "
        "OR (status IN ('waiting', 'running') AND watch = '' AND kind = ? AND question = ?)",
        trigger.key,
        now - _KEY_LASTS,
        trigger.kind,
        trigger.question,
    )
    return next(iter(twins), None)


def _generation(queue: Queue, run_id: str) -> int:
    causes = queue.where("run_id = ?", run_id) if run_id else []
    return causes[0].generation + 1 if causes else 0
