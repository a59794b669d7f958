"""The asking side of search and the nodes after it, of which the last one answers."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Generic, TypeVar

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.channel import Channel
from deep_inquire.flow.messages import Kind
from deep_inquire.flow.plain.workers import PlainSearch
from deep_inquire.net.waits import tell_of_wait
from deep_inquire.types.evidence import Query

Reply = TypeVar("Reply")


class Chain(Generic[Reply]):
    """A plain search agent cannot pass a query on, so its hits come back here first.

    They then go to the reader with their query, by the one edge that leads straight to it.
    """

    def __init__(self, agent: FlowAgent, input: str, reply_type: type[Reply], peer: str) -> None:
        if agent.wiring.has_ours_behind(input, "hits"):
            self._plain: PlainSearch | None = None
            self._channel = Channel(agent, "queries", input, reply_type, peer, on_wait=tell_of_wait)
        else:
            self._plain = PlainSearch(agent, input)
            self._channel = Channel(
                agent, "documents", input, reply_type, peer, Kind.ASIDE, on_wait=tell_of_wait
            )

    async def call(self, query: Query) -> Reply:
        async with aclosing(self.stream(query)) as replies:
            return await anext(replies)

    async def stream(self, query: Query) -> AsyncGenerator[Reply, None]:
        request = await self._plain.search(query) if self._plain else query
        async with aclosing(self._channel.stream(query.run_id, request)) as replies:
            async for reply in replies:
                yield reply
