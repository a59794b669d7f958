"""The asking side of an edge. It gets every reply once and in order, or says why it cannot."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from deep_inquire.errors import RunError, UsageError
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.messages import Kind, Message, decode, is_typed

Reply = TypeVar("Reply")

TICK_SECONDS = 1.0
SILENT_TICKS = 30  # counted, not timed, so that a pause of our own is not taken for the node's
MOST_TICKS_BETWEEN_ASKS = 4
TICKS_WHILE_BUSY = 8  # between asks, while the node is answering others
ACK_EVERY = 200
ACK_SECONDS = 10.0  # a slow stream is acknowledged too, or it would be taken for abandoned
MOST_DEATHS = 2  # a request that kills its node must not go on killing it


class NodeDown(RunError):
    """A node is dead, or cannot be reached."""


class StreamLost(NodeDown):
    """A node was restarted in the middle of its reply. It can be asked for the rest."""


@dataclass
class _Call:
    inbox: asyncio.Queue[Message] = field(default_factory=asyncio.Queue)
    deaths: int = 0


class Channel(Generic[Reply]):
    def __init__(
        self,
        agent: FlowAgent,
        output: str,
        input: str,
        reply_type: type[Reply],
        peer: str,
        asks_as: Kind = Kind.LAST,
        on_wait: Callable[[str], None] = lambda why: None,
    ) -> None:
        """`peer` names the node or nodes at the other end, for error messages.

        `on_wait` is called in the asking task, with what the peer says that it is waiting for.
        """
        self._agent = agent
        self._output = output
        self._reply_type = reply_type
        self._peer = peer
        self._asks_as = asks_as
        self._on_wait = on_wait
        self._calls: dict[str, _Call] = {}
        self._gone = False
        self._heard = 0  # messages for any caller: a node that sends them is busy, not dead
        agent.on(input, self._receive)
        agent.on_death(input, self._died)

    async def call(self, run_id: str, request: object) -> Reply:
        async with aclosing(self.stream(run_id, request)) as replies:
            return await anext(replies)

    async def stream(self, run_id: str, request: object) -> AsyncGenerator[Reply, None]:
        """Leaving it early cancels the work."""
        request_id = secrets.token_hex(8)
        call = self._calls[request_id] = _Call()
        expected, silence, asked_from = 0, 0, -1
        acked_at, heard = time.monotonic(), self._heard
        waited, patience = 0, 1
        early: dict[int, Message] = {}  # those that came after a hole

        def ask() -> None:
            if self._gone:
                raise NodeDown(f"{self._peer} has died and could not be restarted.")
            kind, body = (Kind.RESEND, None) if expected else (self._asks_as, request)
            self._agent.send(self._output, Message(run_id, request_id, kind, expected, body))

        try:
            ask()
            while True:
                message = early.pop(expected, None) or await _next(call.inbox)
                if call.deaths > MOST_DEATHS:
                    raise NodeDown(f"{self._peer} died {call.deaths} times on this request.")
                if message is None:
                    silence, heard = silence + 1 if heard == self._heard else 0, self._heard
                    if silence >= SILENT_TICKS:
                        raise NodeDown(f"{self._peer} stopped answering. Is the dataflow running?")
                    # Less and less often, or asking would add to the load that delays the answer.
                    if (waited := waited + 1) >= (patience if silence else TICKS_WHILE_BUSY):
                        waited, patience = 0, min(2 * patience, MOST_TICKS_BETWEEN_ASKS)
                        ask()
                    continue
                if message.kind == Kind.LOST:
                    raise StreamLost(f"{self._peer} was restarted in the middle of its work.")
                if message.seq > expected > asked_from:
                    asked_from = expected
                    ask()
                if message.kind == Kind.ALIVE:
                    if message.waiting:
                        self._on_wait(message.waiting)
                    patience = MOST_TICKS_BETWEEN_ASKS
                    continue
                if message.seq != expected:
                    if message.seq > expected:
                        early[message.seq] = message
                    continue
                if message.kind in (Kind.ERROR, Kind.REFUSED):
                    raise (RunError if message.kind == Kind.ERROR else UsageError)(message.error)
                expected, waited, patience = expected + 1, 0, 1
                if message.body is not None:
                    yield message.body
                if message.kind == Kind.LAST:
                    return
                if expected % ACK_EVERY == 0 or time.monotonic() - acked_at > ACK_SECONDS:
                    acked_at = time.monotonic()
                    self._agent.send(self._output, Message(run_id, request_id, Kind.ACK, expected))
        finally:
            del self._calls[request_id]
            self._agent.send("cancel", Message(run_id, request_id, Kind.LAST))

    def _receive(self, received: Input) -> None:
        if not is_typed(value := received.value):
            return
        self._heard += 1
        # Replies to other callers, and the tail of an earlier terminal's, arrive here too.
        if call := self._calls.get(value.field("request_id")[0].as_py()):
            call.inbox.put_nowait(decode(value, self._reply_type))

    def _died(self, for_good: bool) -> None:
        self._gone = for_good
        for call in self._calls.values():
            call.deaths += 1


async def _next(inbox: asyncio.Queue[Message]) -> Message | None:
    if not inbox.empty():
        return inbox.get_nowait()
    try:
        async with asyncio.timeout(TICK_SECONDS):
            return await inbox.get()
    except TimeoutError:
        return None
