"""The planner's three ways to reach its workers, as dora edges."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.channel import MOST_DEATHS, Channel, StreamLost
from deep_inquire.flow.documents import DocumentSupplier
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.outcome import Usage
from deep_inquire.types.writing import Brief, Written


class FlowWorkers:
    def __init__(self, agent: FlowAgent) -> None:
        self._documents = DocumentSupplier(agent)
        readers = "serper-search or article-processor"
        self._evidence = Channel(agent, "queries", "evidence", Evidence, readers)
        self._figures = Channel(agent, "requests", "figures", FigureReply, "finance-tools")
        self._chunks = Channel(agent, "brief", "chunks", Written, "research-generator")

    async def gather(self, query: Query) -> Evidence:
        with self._documents.offering(query.documents):
            return await self._evidence.call(query.run_id, query)

    async def figures(self, query: FigureQuery) -> FigureReply:
        return await self._figures.call(query.run_id, query)

    async def write(self, brief: Brief) -> AsyncGenerator[Written, None]:
        """A restarted generator is given what it had written, and carries on from there."""
        for tries_left in range(MOST_DEATHS, -1, -1):
            received: list[Written] = []
            try:
                async with aclosing(self._chunks.stream(brief.run_id, brief)) as steps:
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
