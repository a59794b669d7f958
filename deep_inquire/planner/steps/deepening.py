"""The branches that the user wants carried on: each gets follow-ups, or the reason for none."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import counted
from deep_inquire.planner.steps.gap_rules import deepened
from deep_inquire.types.plans import SubQuestion
from deep_inquire.types.runs import Steer

_STEPS_EACH = 2

TakeNew = Callable[[Sequence[SubQuestion], int], int]


def waiting_to_deepen(run: Run) -> list[Steer]:
    return [steer for steer in run.log.view.steers.values() if steer.state == "waiting"]


def deepen(run: Run, take_new: TakeNew) -> list[Steer]:
    """What became of each command. `take_new` plans up to so many steps, and says how many."""
    waiting = waiting_to_deepen(run)
    firsts = {steer.node_id: steer for steer in waiting}  # asked twice in a round, it is done once
    outcomes = {node: _carried_out(run, steer, take_new) for node, steer in firsts.items()}
    return [replace(outcomes[steer.node_id], id=steer.id) for steer in waiting]


def steering_gaps(run: Run) -> list[str]:
    """For the report: what was stopped, and what could not be deepened."""
    log, gaps = run.log, []
    last = {s.node_id: s for s in log.view.steers.values() if s.state != "refused"}
    for node in log.view.walk():
        if not node.node_id.startswith("step-") or log.is_stopped(node.parent_id):
            continue
        if log.is_stopped(node.node_id):
            gaps.append(f"You stopped the research on “{node.title}”, so it may be incomplete.")
        elif (steer := last.get(node.node_id)) and steer.state == "dropped":
            gaps.append(f"You asked for more on “{node.title}”. {steer.message}")
    return gaps


def _carried_out(run: Run, steer: Steer, take_new: TakeNew) -> Steer:
    result = next((r for n, r in run.results.items() if f"step-{n}" == steer.node_id), None)
    if run.log.is_stopped(steer.node_id):
        reason = "it was stopped"
    elif run.budget.research_seconds_left <= 0:
        reason = "the time for research ran out"
    elif result is None:
        reason = "no such step was run"
    elif count := take_new(list(deepened(run, result)), _STEPS_EACH):
        return replace(steer, state="done", message=f"Deepened by {counted(count, 'step')}.")
    else:
        reason = "it found no further page or name to follow"
    return replace(steer, state="dropped", message=f"It could not go deeper: {reason}.")
