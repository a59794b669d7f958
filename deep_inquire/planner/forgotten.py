"""Keeps forgotten sources out of a run, whichever way they would come in."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import TypeVar

from deep_inquire.errors import StoreError, UsageError
from deep_inquire.memory import Memory
from deep_inquire.memory.forgetting.naming import shown
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.workers import Workers
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.outcome import Problem
from deep_inquire.types.writing import Brief, Written

Reply = TypeVar("Reply", Evidence, FigureReply)

_WHY = "it is a forgotten source. Allow it under Memory, or with `deep-inquire memory allow`"


async def leave_out_forgotten(run: Run) -> None:
    """It holds with memory off too."""
    memory = Memory(run.settings)
    try:
        await asyncio.to_thread(memory.finish_forgetting)
    except StoreError as error:
        run.log.progress(str(error), warning=True)
    run.workers = _Shielded(run.workers, memory)
    out = Addresses(memory.exclusions.listed())
    run.note(*(_skipped(one.name) for one in run.documents if one.url in out))
    run.documents = tuple(one for one in run.documents if one.url not in out)
    if (earlier := run.earlier) and (
        out.reach(earlier.figures) or any(passage.url in out for passage in earlier.evidence)
    ):
        run.earlier = replace(earlier, sources=(), evidence=(), figures=(), cells=())


class _Shielded:
    """The list is added on the way out and taken off on the way back, so no run stores it."""

    def __init__(self, workers: Workers, memory: Memory) -> None:
        self._workers = workers
        self._exclusions = memory.exclusions

    async def gather(self, query: Query) -> Evidence:
        out = Addresses(listed := self._exclusions.listed())
        refused = [url for url in query.urls if url in out]
        if refused and query.job:  # with one document fewer, it would be another job
            raise UsageError(f"{_skipped(refused[0]).message}.")
        allowed = replace(
            query,
            urls=tuple(url for url in query.urls if url not in out),
            documents=tuple(one for one in query.documents if one.url not in out),
            filter=replace(query.filter, forgotten=listed),
        )
        found = await self._workers.gather(allowed)
        out = Addresses(self._exclusions.listed())  # it may have grown meanwhile
        return replace(
            _without(out, found),
            query=replace(found.query, filter=query.filter),
            sources=tuple(source for source in found.sources if source.url not in out),
            problems=(*found.problems, *map(_skipped, refused)),
        )

    async def figures(self, query: FigureQuery) -> FigureReply:
        reply = await self._workers.figures(query)
        out = Addresses(self._exclusions.listed())
        if query.job and (url := next((f.url for f in reply.figures if f.url in out), "")):
            raise UsageError(f"{_skipped(url).message}.")
        return replace(
            _without(out, reply),
            urls=tuple(url for url in reply.urls if url not in out),
            conflicts=tuple(
                one for one in reply.conflicts if not any(p.url in out for p in one.positions)
            ),
        )

    def write(self, brief: Brief) -> AsyncGenerator[Written, None]:
        return self._workers.write(brief)


def _without(out: Addresses, reply: Reply) -> Reply:
    """A data provider names the filing behind a figure only as it answers."""
    lost = out.reach(reply.figures)
    return replace(
        reply,
        passages=tuple(passage for passage in reply.passages if passage.url not in out),
        figures=tuple(figure for figure in reply.figures if figure.id not in lost),
        notes=() if lost else reply.notes,
        answers=tuple(
            replace(one, value=None, unit=None, figure=None, missing="Its source was forgotten.")
            if one.figure in lost
            else one
            for one in reply.answers
        ),
    )


def _skipped(name: str) -> Problem:
    return Problem(message=f"Skipped {shown(name)}: {_WHY}")
