"""The four steps of the research loop, to call one at a time. Nothing here is stored."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from typing import Any

from deep_inquire.api.options import options_from
from deep_inquire.planner.plans.analyzer import PLAN, analyze
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import local_planner
from deep_inquire.planner.state.inputs import list_documents
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.executor import Executor
from deep_inquire.planner.steps.gaps import find_gaps
from deep_inquire.planner.synthesis import write_report
from deep_inquire.settings import Settings
from deep_inquire.types.plans import Gaps, Plan, StepResult
from deep_inquire.types.runs import Report, RunRequest


class _Step:
    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        """The options mirror the flags of `ask`."""
        self._settings = settings or Settings()
        self._options = options_from(options)

    def _request(self, question: str) -> RunRequest:
        return new_request(question, self._options, self._settings)


class QueryAnalyzer(_Step):
    async def analyze(self, question: str) -> Plan:
        """Whether the question needs splitting, and into what."""
        return await plan_for(self._request(question), self._settings)


class ResearchExecutor(_Step):
    async def execute(self, plan: Plan) -> list[StepResult]:
        """One round: a result for each sub-question, in the plan's order."""
        async with _run(self._request(plan.question), self._settings) as run:
            await list_documents(run)
            async with aclosing(Executor(run)) as executor:
                await executor.run_round(plan.sub_questions)
                await executor.finish()
            numbers = (step.number for step in plan.sub_questions)
            return [run.results[number] for number in numbers if number in run.results]


class GapDetector(_Step):
    async def detect(self, question: str, results: Sequence[StepResult]) -> Gaps:
        """Up to three follow-ups, or none if the results are enough."""
        async with _run(self._request(question), self._settings, results) as run:
            return await find_gaps(run)


class Synthesizer(_Step):
    async def synthesize(self, question: str, results: Sequence[StepResult]) -> Report:
        """The checked report that the results support."""
        async with _run(self._request(question), self._settings, results) as run:
            await write_report(run, simple=False)
            return run.log.view.report(run.request)


async def plan_for(request: RunRequest, settings: Settings) -> Plan:
    async with _run(request, settings) as run:
        return await analyze(run)


@asynccontextmanager
async def _run(
    request: RunRequest, settings: Settings, results: Sequence[StepResult] = ()
) -> AsyncIterator[Run]:
    """A run that has got as far as `results`."""
    async with local_planner(settings, stored=False) as planner:
        run = planner.open_run(request)
        run.log.add_node(PLAN, None, "plan", request.question)
        for result in results:
            run.pool.add_sources(result.sources)
            run.results[result.sub_question.number] = replace(
                result,
                passages=run.pool.add_passages(result.passages),
                figures=run.pool.add_figures(result.figures),
            )
            run.asked += result.asked
            run.note(*result.problems)
        if results:
            run.rounds = 1
        yield run
