"""The terminal's side of deep-search.yml. With no planner, it owns the deadline."""

import asyncio
import itertools
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace
from functools import cache
from typing import Any

from deep_inquire.errors import RunError, UsageError, cause_of
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.chain import Chain
from deep_inquire.flow.documents import DocumentSupplier
from deep_inquire.flow.plain.questions import option_outside
from deep_inquire.net.waits import hearing_of_waits
from deep_inquire.planner.plans.depths import ceilings
from deep_inquire.planner.requests import new_request, source_filter, where_documents_go
from deep_inquire.planner.state.budget import Budget
from deep_inquire.planner.state.log import end_chunk
from deep_inquire.processor.documents import scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query, SearchResult
from deep_inquire.types.outcome import Status
from deep_inquire.types.runs import Command, Event, EventKind, Options, RunRequest
from deep_inquire.types.writing import Written

OPTIONS = {"docs", "no_web", "urls", "since", "until", "max_time"}
OPTIONS |= {"prefer_sites", "allow_sites", "block_sites"}


class PipelineClient:
    stores_runs = False

    def __init__(self, agent: FlowAgent, settings: Settings) -> None:
        is_ours = agent.wiring.has_ours_behind
        if not (is_ours("chunks", "evidence") and is_ours("chunks", "chunks")):
            raise UsageError(
                "A reading or writing agent of your own needs the planner: use dataflow.yml."
            )
        self._settings = settings
        self._documents = DocumentSupplier(agent)
        self._chunks = Chain(agent, "chunks", Written, "A node of the pipeline")
        self._runs: dict[str, asyncio.Task[None]] = {}

    async def events(self, request: RunRequest, since: int = 0) -> AsyncGenerator[Event, None]:
        if name := option_outside(request.options, OPTIONS):
            flag = name.replace("_", "-")
            raise UsageError(f"--{flag} needs the planner: start dataflow.yml to use it.")
        queue: asyncio.Queue[Event] = asyncio.Queue()
        numbers = itertools.count()

        def emit(kind: str, data: dict[str, Any]) -> None:
            run_id, seq = request.run_id, next(numbers)
            queue.put_nowait(Event(run_id=run_id, seq=seq, time=time.time(), kind=kind, data=data))

        task = self._runs[request.run_id] = asyncio.create_task(self._run(request, emit))
        try:
            while not (event := await queue.get()).data.get("end"):
                yield event
            yield event
        finally:
            task.cancel()
            del self._runs[request.run_id]

    def command(self, command: Command) -> None:
        if command.action == "cancel" and (task := self._runs.get(command.run_id)):
            task.cancel()

    async def _run(self, request: RunRequest, emit: Callable[[str, dict[str, Any]], None]) -> None:
        budget = _budget(request.options, self._settings)
        shown = 0
        status: Status

        def say(message: str, warning: bool = False) -> None:
            emit(EventKind.PROGRESS, {"message": message, "warning": warning})

        try:
            if request.options.docs:
                say(where_documents_go(request.options, self._settings))
            say("Searching and reading")
            asked = await asyncio.to_thread(
                unsearched, request.question, request.options, self._settings, request.run_id
            )
            for problem in asked.problems:
                say(problem.message, warning=True)
            query = replace(asked.query, seconds=budget.research_seconds_left)
            once = cache(say)  # many pages may wait for one reason
            with self._documents.offering(query.documents), hearing_of_waits(once):
                async with (
                    asyncio.timeout(budget.seconds_left),
                    aclosing(self._chunks.stream(query)) as steps,
                ):
                    async for written in steps:
                        if written.waiting:
                            say(written.waiting)
                        if chunk := written.chunk:
                            shown += 1
                            emit(EventKind.CHUNK, chunk.to_dict())
                            if chunk.end:
                                return
            raise RunError("The generator stopped before the end of the report.")
        except asyncio.CancelledError:
            status, reason = "cancelled", "You stopped the run."
        except Exception as error:  # noqa: BLE001 (the request's edge)
            status = "partial" if shown else "failed"
            limit = f"The time limit of {budget.seconds:g} s was reached."
            reason = limit if isinstance(error, TimeoutError) else cause_of(error)
        emit(EventKind.CHUNK, end_chunk(request.run_id, status, reason, piece=shown).to_dict())


def unsearched(question: str, options: Options, settings: Settings, run_id: str) -> SearchResult:
    """The query of a run with no planner, and the problems that it has before any search."""
    request = new_request(question, options, settings)
    documents, skipped = scan_documents(options.docs, settings) if options.docs else ([], [])
    query = Query(
        run_id=run_id,
        question=request.question,
        search=not options.no_web,
        urls=options.urls,
        filter=source_filter(request),
        documents=tuple(documents),
        seconds=_budget(options, settings).research_seconds_left,
    )
    return SearchResult(query=query, problems=tuple(skipped))


def _budget(options: Options, settings: Settings) -> Budget:
    return Budget(options, ceilings("medium", settings).seconds)
