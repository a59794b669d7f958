"""Runs a round's sub-questions, each as soon as those that it depends on have finished."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace

from deep_inquire.errors import StoreError, cause_of
from deep_inquire.planner.plans.analyzer import PLAN
from deep_inquire.planner.plans.depths import Ration, Share, ceilings, level_in_round
from deep_inquire.planner.state.log import STOPPED
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.branch import research_branch
from deep_inquire.planner.steps.digest import is_private, summarize, tally
from deep_inquire.planner.steps.hops import short_answer
from deep_inquire.planner.steps.tools import Toolbox
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.outcome import Problem
from deep_inquire.types.plans import StepResult, SubQuestion
from deep_inquire.types.runs import NodeType


def node_id(number: int) -> str:
    return f"step-{number}"


class Executor:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._branches: dict[int, asyncio.Task[None]] = {}
        self._searched: dict[int, asyncio.Future[None]] = {}
        self._answers: dict[int, asyncio.Task[str]] = {}
        self._ration = self._new_ration()
        self._turn: AbstractAsyncContextManager[object] = (
            nullcontext() if run.settings.parallel_searches else asyncio.Lock()
        )

    def show(self, step: SubQuestion) -> None:
        parent = PLAN if step.parent is None else node_id(step.parent)
        kind: NodeType = "analysis" if step.kind == "analytical" else "plan"
        log, node = self._run.log, node_id(step.number)
        if not (node in log.view.tree and log.is_stopped(node)):
            log.add_node(node, parent, kind, step.question, "pending")

    def start_early(self, step: SubQuestion) -> None:
        """Shows a step of a plan that is still being written, and starts it if it is the first."""
        self.show(step)
        if step.number == 1:
            # How many steps will share the round is not known yet, so it takes the least.
            self._start(step, self._ration.take(among=self._run.settings.max_sub_questions))

    async def run_round(self, steps: Sequence[SubQuestion]) -> None:
        """Until every step has its evidence. Arithmetic on it may go on, up to `finish`."""
        waiting = [step for step in steps if step.number not in self._branches]
        searching = sum(step.kind != "analytical" for step in waiting)
        for step in waiting:
            if step.kind == "analytical":
                self._start(step, Share(0, 0, 0))
            else:
                self._start(step, self._ration.take(among=searching))
                searching -= 1
        await self._wait_for([self._searched[step.number] for step in steps])
        self._run.rounds += 1
        self._ration = self._new_ration()

    @property
    def is_computing(self) -> bool:
        return not all(branch.done() for branch in self._branches.values())

    async def finish(self) -> None:
        await self._wait_for(self._branches.values())

    async def _wait_for(self, work: Iterable[asyncio.Future[None]]) -> None:
        run = self._run
        pending = [each for each in work if not each.done()]
        while pending:  # the clock stops while the model is waited for
            seconds = max(0, run.budget.research_seconds_left)
            pending = list((await asyncio.wait(pending, timeout=seconds))[1])
            if run.budget.research_seconds_left <= 0:
                break
        if pending:
            await self.aclose()
            message = f"Research was cut short to keep within {run.budget.seconds:g} s."
            run.log.settle_nodes("cancelled", "Out of time.", under=PLAN)
            run.note(Problem(message=message, fault=True))
        for branch in self._branches.values():
            if branch.done() and not branch.cancelled():
                branch.result()

    def end_stopped_branches(self) -> None:
        """What they have found stays in the evidence."""
        log = self._run.log
        for node in log.view.walk(PLAN):
            if node.status in ("pending", "running") and log.is_stopped(node.node_id):
                log.set_node(node.node_id, "cancelled", STOPPED)
        for number, branch in self._branches.items():
            if log.is_stopped(node_id(number)):
                branch.cancel()

    async def aclose(self) -> None:
        tasks = [*self._branches.values(), *self._answers.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _new_ration(self) -> Ration:
        level = level_in_round(self._run.options.depth, self._run.rounds + 1)
        return Ration(ceilings(level, self._run.settings))

    def _start(self, step: SubQuestion, share: Share) -> None:
        run, node = self._run, node_id(step.number)
        self._branches[step.number] = asyncio.create_task(self._branch(step, share, self._ration))
        self._searched[step.number] = asyncio.get_running_loop().create_future()
        self._branches[step.number].add_done_callback(lambda _: self._end_search(step.number))
        self.show(step)
        if run.log.is_stopped(node):
            self.end_stopped_branches()
            if done := run.log.journal.get(node):  # an earlier attempt got this far
                run.results[step.number] = result = from_plain(StepResult, done.output)
                run.asked += result.asked

    def _end_search(self, number: int) -> None:
        if not self._searched[number].done():
            self._searched[number].set_result(None)

    async def _branch(self, step: SubQuestion, share: Share, ration: Ration) -> None:
        run, node = self._run, node_id(step.number)
        if needed := [self._branches[n] for n in step.depends_on if n in self._branches]:
            run.log.set_node(
                node, "pending", f"waiting for {', '.join(map(node_id, step.depends_on))}"
            )
            await asyncio.wait(needed)
        if step.kind != "analytical" and any(map(self._was_cut_off, step.depends_on)):
            run.log.set_node(node, "cancelled", "It needs the answer to a step that was stopped.")
            run.open_gaps.append(f"“{step.question}” needs the answer to a step that was stopped.")
            return
        tools = await self._toolbox(step, ration)

        def has_evidence() -> None:
            run.results[step.number] = tools.result
            self._end_search(step.number)

        try:
            async with self._turn:
                await research_branch(run, tools, share, ration, has_evidence)
        except StoreError:
            raise
        except asyncio.CancelledError:
            if run.log.is_stopped(node):
                run.log.record(Entry(node, to_plain(step), to_plain(tools.result)))
            raise
        except Exception as error:  # noqa: BLE001 (a request's edge: the other branches go on)
            problem = Problem(message=cause_of(error), fault=True)
            tools.result = replace(tools.result, problems=(*tools.result.problems, problem))
            run.note(problem)
            run.log.settle_nodes("failed", problem.message, under=node)
        finally:
            run.results[step.number] = tools.result
        self._hand_up(tools.result)

    def _was_cut_off(self, number: int) -> bool:
        """Whether a stop left this step with nothing to hand on."""
        result, log = self._run.results.get(number), self._run.log
        if result is None:
            return number in self._branches
        return log.is_stopped(node_id(number)) and not (result.passages or result.figures)

    async def _toolbox(self, step: SubQuestion, ration: Ration) -> Toolbox:
        """A branch's own context: its question with earlier answers in, and nothing else."""
        run = self._run
        earlier = [run.results[n] for n in step.depends_on if n in run.results]
        question = step.question
        public = "" if step.private else step.question
        for result in earlier:
            number = result.sub_question.number
            if step.kind == "analytical":
                question = _fill(question, number, result.question, append=False)
                continue
            if number not in self._answers:
                self._answers[number] = asyncio.create_task(short_answer(run, result))
            answer = await asyncio.shield(self._answers[number])
            question = _fill(question, number, answer or result.question)
            if run.guards_documents and (result.private or any(map(is_private, result.passages))):
                answer = ""  # the web gets the earlier question, which the plan worded
            public = public and _fill(public, number, answer or result.sub_question.question)
        start = StepResult(sub_question=step, question=question)
        if step.kind == "analytical":
            start = replace(
                start,
                private=any(result.private for result in earlier),
                passages=tuple(dict.fromkeys(p for result in earlier for p in result.passages)),
                figures=tuple(dict.fromkeys(f for result in earlier for f in result.figures)),
            )
        elif run.guards_documents:
            start = replace(start, private=public != question)
        else:
            public = question
        return Toolbox(run, start, ration, public)

    def _hand_up(self, result: StepResult) -> None:
        log, number = self._run.log, result.sub_question.number
        summary = summarize(result.question, result.passages, result.figures)
        self._run.results[number] = result = replace(result, summary=summary)
        log.record(Entry(node_id(number), to_plain(result.sub_question), to_plain(result)))
        fault = next((problem.message for problem in result.problems if problem.fault), None)
        if result.passages or result.figures:
            log.add_node(f"summary-{number}", node_id(number), "summary", summary, "complete")
        elif fault:
            log.set_node(node_id(number), "failed", fault)
            return
        log.set_node(node_id(number), "complete", tally(result.passages, result.figures))


def _fill(question: str, number: int, answer: str, *, append: bool = True) -> str:
    filled, count = re.subn(rf"#{number}(?!\d)", lambda _: answer.rstrip("?"), question)
    return filled if count or not append else f"{question} ({answer})"
