"""What resuming a run keeps, and what it does again. Light to import."""

from dataclasses import replace

from deep_inquire.errors import UsageError
from deep_inquire.planner.state.log import APPROVAL, REPORT, WRITTEN, RunLog
from deep_inquire.store.runs import Store
from deep_inquire.types.outcome import Allowance, Usage
from deep_inquire.types.runs import Options, RunRequest

_CONSULTATIONS = ("choice-", "answer-", "review-")


def resume_request(store: Store, run_id: str) -> RunRequest:
    """The request that carries a run on. A report that a fault has marred is written anew."""
    request, log = store.request(run_id), RunLog(store, run_id)
    if store.status(run_id) == "running" or not _is_marred(log):
        return replace(request, report_from=log.view.report_from)
    if _has_room(request.options, log):
        return replace(request, report_from=store.length(run_id))
    if not log.is_final:
        return replace(request, report_from=log.view.report_from)
    raise UsageError(
        "Too little of this run's limit on tokens or cost is left to write its report again. "
        "Ask a follow-up, which gets the whole limit anew."
    )


def to_do_again(log: RunLog, *, rewrites: bool) -> list[str]:
    """The journal's entries that a new attempt drops. A failed tool call is always made again."""
    if log.written and not rewrites:
        return []  # the report goes on from its last sentence, on the same research
    journal = log.journal
    names = [name for name in journal if name == REPORT or name.startswith(WRITTEN)]
    names += [n for n in journal if n.startswith(_CONSULTATIONS) and journal[n].output is None]
    if rewrites:  # a provider or the model failed, though the step did without it
        calls = (entry for entry in journal.values() if entry.name.startswith("tool-"))
        names += [e.name for e in calls if e.input["tool"] == "finance" and e.output["problems"]]
    # A plan that the user has approved or steered is theirs, however it was made.
    is_steered = APPROVAL in journal or any(s.state != "refused" for s in log.view.steers.values())
    if "plan" in journal and journal["plan"].output["fallback"] and not is_steered:
        names.append("plan")
    return names


def _is_marred(log: RunLog) -> bool:
    if log.is_final:
        return (log.view.ending or {}).get("status") in ("partial", "failed")
    brief = log.journal.get(REPORT)
    return brief is not None and any(problem["fault"] for problem in brief.input["problems"])


def _has_room(options: Options, log: RunLog) -> bool:
    """Going by what the last report took."""
    left = Allowance(tokens=options.max_tokens, cost=options.max_cost).less(log.view.usage)
    took = sum((written.usage for written in log.written), Usage())
    return (left.tokens is None or left.tokens >= took.tokens) and (
        left.cost is None or left.cost >= (took.cost or 0)
    )
