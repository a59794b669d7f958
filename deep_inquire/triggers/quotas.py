"""What keeps a waiting task from starting."""

from collections.abc import Sequence

from deep_inquire.settings import Settings
from deep_inquire.triggers.tasks import CURIOSITY, Lane, Task
from deep_inquire.types.outcome import Allowance

DAY = 86_400
_SHARES = 10  # one task may spend a tenth of the day's budget


def start_of_day(now: float) -> float:
    """Days are UTC's, as for search quotas."""
    return now - now % DAY


def memory_may_start(lane: Lane, settings: Settings) -> bool:
    return ("curiosity" if lane is CURIOSITY else "events") in settings.auto_research


def allowance(settings: Settings) -> Allowance:
    """The hard limit of one unasked task. It is reserved in full while the task runs."""
    cost = settings.daily_cost
    return Allowance(tokens=settings.daily_tokens // _SHARES, cost=cost and cost / _SHARES)


def obstacle(task: Task, running: Sequence[Task], today: Sequence[Task], settings: Settings) -> str:
    """What the task has to wait for, or "" if it can start. `today` are those started today."""
    if task.origin == "memory" and not memory_may_start(task.lane, settings):
        return "auto_research is off"
    if any((other.watch, other.question) == (task.watch, task.question) for other in running):
        return "the same question is being researched"
    lane = task.lane
    if lane.at_once and sum(other.lane is lane for other in running) >= lane.at_once:
        return f"{lane.at_once} {lane.name} tasks are running"
    if not task.unasked:
        return ""
    others = [other for other in today if other.unasked and other.id != task.id]
    share = allowance(settings)
    for setting, needed in (
        ("daily_tasks", len(others) + 1),
        ("daily_tokens", sum(other.tokens for other in others) + (share.tokens or 0)),
        ("daily_cost", round(sum(other.cost for other in others) + (share.cost or 0), 9)),
    ):
        if (limit := getattr(settings, setting)) is not None and needed > limit:
            return f"today's budget is used up ({setting})"
    return ""
