"""The user's say in a run under way. Each command is in the log, with what became of it."""

import asyncio
from dataclasses import replace

from deep_inquire.errors import RunError
from deep_inquire.planner.plans.analyzer import tidy
from deep_inquire.planner.plans.editing import edited
from deep_inquire.planner.state.log import APPROVAL, REPORT
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.executor import Executor
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.plans import Plan
from deep_inquire.types.runs import Command, EventKind, Steer

_REVIEW_SECONDS = 3600.0  # or forgotten plans would use up a server's runs
_PROMISES = {
    "approve": "The plan is approved.",
    "stop": "Stopped. What it had found is kept.",
    "deepen": "It will go deeper after this round.",
}


class Steering:
    def __init__(self, run: Run, executor: Executor) -> None:
        self._run = run
        self._executor = executor
        self._approved = asyncio.Event()
        self._has_rounds_left = True

    def obey(self, command: Command) -> None:
        log = self._run.log
        objection = self._objection(command)
        steer = Steer(
            id=command.id or f"command-{len(log.view.steers) + 1}",
            action=command.action,
            node_id=command.node_id,
            state="refused" if objection else "waiting" if command.action == "deepen" else "done",
            message=objection or _PROMISES[command.action],
        )
        if command.action == "approve" and not objection:
            log.record(Entry(APPROVAL, None, to_plain(command)), steers=[steer])
            self._approved.set()
            return
        log.emit(EventKind.STEERED, to_plain(steer))
        if command.action == "stop" and not objection:
            self._executor.end_stopped_branches()

    def end_rounds(self) -> None:
        self._has_rounds_left = False

    async def review(self, plan: Plan) -> Plan:
        """Waits for the user, and returns the plan as they left it."""
        run, log = self._run, self._run.log
        if APPROVAL not in log.journal:
            log.set_node("plan", "running", "waiting for your review")
            log.emit(EventKind.PLAN_PROPOSED, to_plain(plan))
            try:
                await asyncio.wait_for(self._approved.wait(), _REVIEW_SECONDS)
            except TimeoutError:
                raise RunError("The plan waited an hour for review. Resume to go on.") from None
            run.budget.restart_clock()
        command = from_plain(Command, log.journal[APPROVAL].output)
        plan = edited(plan, command)
        if clarification := tidy(command.clarification):
            run.request = replace(run.request, question=f"{run.request.question} ({clarification})")
        log.emit(EventKind.PLAN_APPROVED, to_plain(plan))
        log.set_node("plan", "running")
        return plan

    def _objection(self, command: Command) -> str:
        run, log = self._run, self._run.log
        if command.action == "approve":
            if APPROVAL in log.journal:
                return "The plan was already approved elsewhere, so these edits were not used."
            return "" if run.options.review else "This run does not wait for its plan's review."
        if run.job or run.request.job:
            return "A job has no branches to steer."
        if REPORT in log.view.tree or (command.action == "deepen" and not self._has_rounds_left):
            return "The research is over and the report is being written. Ask a follow-up."
        if command.action == "deepen" and log.is_stopped(command.node_id):
            return "This branch was stopped, and stays so. Ask a follow-up."
        return ""
