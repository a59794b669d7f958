"""A job's calls to the workers. Each is a node of the tree, and is not made twice."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.planner.plans.analyzer import PLAN
from deep_inquire.planner.requests import source_filter
from deep_inquire.planner.state.run import Reply, Run
from deep_inquire.planner.steps.digest import tally
from deep_inquire.text.sites import site_of
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import DocumentRef, Evidence, Query
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Problem
from deep_inquire.types.requests import Request
from deep_inquire.types.runs import EventKind


async def do_job(run: Run, job: Job) -> None:
    """Raises `UsageError` or `RunError` if there is nothing to report on."""
    run.log.add_node(PLAN, None, "plan", run.request.question)
    run.job = job
    run.log.emit(EventKind.REPORT_DATA, {"job": to_plain(job)})
    await import_module(f"{__package__}.{job.kind}").carry_out(Work(run), job)


def withdraw_job(run: Run, why: str) -> None:
    """What it met on its way is no fault of the research that takes its place."""
    run.job, run.problems = None, [replace(problem, fault=False) for problem in run.problems]
    run.log.emit(EventKind.REPORT_DATA, {"job": None})
    run.note(Problem(message=why))


class Work:
    """What the workers find joins the run's evidence, and their rows its result."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def document(self, name: str) -> DocumentRef | None:
        """The one of the user's documents that has this address or name."""
        every = self.run.documents
        found = [one for one in every if name in (one.url, one.name)]
        found = found or [one for one in every if name.lower() == site_of(one.url).lower()]
        if len(found) > 1:
            raise UsageError(f"{name} could be {' or '.join(one.name for one in found)}.")
        return found[0] if found else None

    async def read(
        self,
        node: str,
        title: str,
        job: Job | None,
        *,
        documents: Sequence[DocumentRef] = (),
        urls: Sequence[str] = (),
        question: str = "",
        request: Request | None = None,
        vital: bool = False,
    ) -> Evidence:
        """With no `job`, it gives the passages and figures that answer `question`.

        A fault in a `vital` step ends the job, and is told only as the reason for that.
        """
        run = self.run
        if urls:
            self._require_the_web()
        query = Query(
            run_id=run.request.run_id,
            question=question or title,
            search=False,
            urls=tuple(urls),
            max_sources=len(urls),
            documents=tuple(documents),
            filter=source_filter(run.request),
            fresh=run.request.fresh,
            seconds=max(0.1, run.budget.research_seconds_left),
            request=request,
            job=job,
        )
        found = await self._call(
            node, title, query, Evidence, lambda: run.workers.gather(query), vital=vital
        )
        run.pool.add_sources(found.sources)
        return found

    async def look_up(
        self,
        node: str,
        title: str,
        job: Job | None,
        *,
        question: str = "",
        request: Request | None = None,
    ) -> FigureReply:
        """With no `job`, it gives the providers' answer to `question`."""
        run = self.run
        self._require_the_web()
        query = FigureQuery(
            run_id=run.request.run_id,
            question=question or title,
            now=run.request.asked_at,
            timezone=run.options.timezone,
            as_of=run.options.as_of,
            fresh=run.request.fresh,
            allowance=run.budget.for_tool(),
            request=request,
            job=job,
        )
        return await self._call(node, title, query, FigureReply, lambda: run.workers.figures(query))

    def publish(self, result: JobResult) -> None:
        """Rows are stored as they come, so that a job that is cut off keeps them."""
        if rows := self.run.log.view.unknown(to_plain(result)):
            self.run.log.emit(EventKind.REPORT_DATA, rows)

    def _require_the_web(self) -> None:
        if self.run.options.no_web:
            raise UsageError("That is not among your documents, and the web is turned off.")

    async def _call(
        self,
        node: str,
        title: str,
        query: Query | FigureQuery,
        kind: type[Reply],
        work: Callable[[], Awaitable[Reply]],
        *,
        vital: bool = False,
    ) -> Reply:
        run = self.run
        run.log.add_node(node, PLAN, "tool_call", title)
        tool = "read" if isinstance(query, Query) else "finance"
        call: dict[str, Any] = {
            "tool": tool,
            "question": query.question,
            "request": to_plain(query),
        }
        reply = await run.call_once(node, call, kind, work)
        faults = [problem.message for problem in reply.problems if problem.fault]
        if vital and faults:
            run.log.set_node(node, "failed", faults[0])
            raise UsageError(" ".join(faults))
        run.pool.add_passages(reply.passages)
        run.pool.add_figures(reply.figures)
        run.notes += reply.notes
        run.note(*reply.problems)
        self.publish(reply.result)
        outcome = faults[0] if faults else tally(reply.passages, reply.figures)
        run.log.set_node(node, "failed" if faults else "complete", outcome)
        return reply
