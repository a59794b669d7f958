"""The planner's three ways to reach its workers, as dora edges."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.chain import Chain
from deep_inquire.flow.channel import MOST_DEATHS, Channel, StreamLost
from deep_inquire.flow.documents import DocumentSupplier
from deep_inquire.flow.plain.workers import PlainFinance, PlainReader, PlainWriter
from deep_inquire.net.waits import tell_of_wait
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.outcome import Usage
from deep_inquire.types.writing import Brief, Written


class FlowWorkers:
    """Each worker is ours, or a plain agent in its place."""

    def __init__(self, agent: FlowAgent, settings: Settings) -> None:
        is_ours = agent.wiring.has_ours_behind
        self._documents = DocumentSupplier(agent)
        self._gather: Callable[[Query], Awaitable[Evidence]]
        if is_ours("evidence", "evidence"):
            chain = Chain(agent, "evidence", Evidence, "serper-search or article-processor")
            self._gather = chain.call
        else:
            self._gather = PlainReader(agent, settings).gather
        self._figures: Channel[FigureReply] | PlainFinance = (
            Channel(
                agent, "requests", "figures", FigureReply, "finance-tools", on_wait=tell_of_wait
            )
            if is_ours("figures", "figures")
            else PlainFinance(agent)
        )
        self._chunks: Channel[Written] | PlainWriter = (
            Channel(agent, "brief", "chunks", Written, "research-generator")
            if is_ours("chunks", "chunks")
            else PlainWriter(agent, settings)
        )

    async def gather(self, query: Query) -> Evidence:
        with self._documents.offering(query.documents):
            return await self._gather(query)

    async def figures(self, query: FigureQuery) -> FigureReply:
        if isinstance(self._figures, PlainFinance):
            return await self._figures.figures(query)
        return await self._figures.call(query.run_id, query)

    def write(self, brief: Brief) -> AsyncGenerator[Written, None]:
        if isinstance(self._chunks, PlainWriter):
            return self._chunks.write(brief)
        return self._write(self._chunks, brief)

    async def _write(self, chunks: Channel[Written], brief: Brief) -> AsyncGenerator[Written, None]:
        """A restarted generator is given what it had written, and carries on from there."""
        for tries_left in range(MOST_DEATHS, -1, -1):
            received: list[Written] = []
            try:
                async with aclosing(chunks.stream(brief.run_id, brief)) as steps:
                    async for written in steps:
                        received.append(written)
                        yield written
                        if written.chunk and written.chunk.end:
                            break
                return
            except StreamLost:
                if not tries_left:
                    raise
            spent = sum((written.usage for written in received), Usage())
            written_so_far = (*brief.written, *received)
            brief = replace(brief, written=written_so_far, allowance=brief.allowance.less(spent))
