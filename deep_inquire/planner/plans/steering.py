"""The user's say in a run under way: reviewing its plan, and stopping or deepening a branch."""

import asyncio
from dataclasses import replace

from deep_inquire.errors import RunError
from deep_inquire.planner.plans.analyzer import tidy
from deep_inquire.planner.plans.splitting import routed
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.executor import Executor, node_id
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.plans import Plan
from deep_inquire.types.runs import Command, EventKind

_APPROVAL = "approval"
_REVIEW_SECONDS = 3600.0  # or forgotten plans would use up a server's runs


class Steering:
    def __init__(self, run: Run, executor: Executor) -> None:
        self._run = run
        self._executor = executor
        self._approvals: asyncio.Queue[Command] = asyncio.Queue()
        self._to_deepen: list[int] = []

    def obey(self, command: Command) -> None:
        if command.action == "approve":
            self._approvals.put_nowait(command)
        elif command.action == "stop":
            self._executor.stop(command.node_id)
        elif "report" in self._run.log.view.tree:
            self._run.log.progress("The report is already being written: ask a follow-up instead.")
        elif (number := command.node_id.removeprefix("step-")).isdecimal():
            self._to_deepen.append(int(number))
            self._run.log.progress(f"{node_id(int(number))} will go deeper after this round.")

    def take_branches_to_deepen(self) -> list[int]:
        wanted, self._to_deepen = self._to_deepen, []
        return wanted

    async def review(self, plan: Plan) -> Plan:
        """Waits for the user, and returns the plan as they left it."""
        run, log = self._run, self._run.log
        if done := log.journal.get(_APPROVAL):
            command = from_plain(Command, done.output)
        else:
            log.set_node("plan", "running", "waiting for your review")
            log.emit(EventKind.PLAN_PROPOSED, to_plain(plan))
            try:
                command = await asyncio.wait_for(self._approvals.get(), _REVIEW_SECONDS)
            except TimeoutError:
                raise RunError("The plan waited an hour for review. Resume to go on.") from None
            log.record(Entry(_APPROVAL, None, to_plain(command)))
            run.budget.restart_clock()
        plan = _edited(plan, command)
        if clarification := tidy(command.clarification):
            run.request = replace(run.request, question=f"{run.request.question} ({clarification})")
        log.emit(EventKind.PLAN_APPROVED, to_plain(plan))
        log.set_node("plan", "running")
        return plan


def _edited(plan: Plan, command: Command) -> Plan:
    proposed = {step.question: step for step in plan.sub_questions}
    questions = [q if q in proposed else tidy(q) for q in command.sub_questions if tidy(q)]
    questions = list(dict.fromkeys(questions or proposed))
    numbers = {proposed[q].number: n for n, q in enumerate(questions, 1) if q in proposed}
    steps = []
    for number, question in enumerate(questions, 1):
        step = routed(number, question)
        if kept := proposed.get(question):
            needs = {numbers[n] for n in kept.depends_on if numbers.get(n, number) < number}
            if needs or kept.kind != "analytical":
                needs |= set(step.depends_on)
                step = replace(kept, number=number, depends_on=tuple(sorted(needs)))
        if clarification := tidy(command.clarification):
            step = replace(step, question=f"{step.question} ({clarification})")
        steps.append(step)
    return replace(plan, sub_questions=tuple(steps), simple=plan.simple and len(steps) == 1)
