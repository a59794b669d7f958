"""Asking a plain agent: each request is sent once, and gets one reply or a named failure."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from deep_inquire.errors import RunError, UsageError
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.messages import Kind, Message, Relayed, decode, is_typed
from deep_inquire.flow.plain.envelopes import plain_text
from deep_inquire.flow.wiring import MESSAGES

REQUEST_ID = "deep_inquire_request"  # in dora's metadata
_DIED = "died"  # in place of a request's id


@dataclass(frozen=True)
class Reply:
    text: str = ""
    error: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)


class PlainChannel:
    """A MofaAgent sends a request's metadata back with its reply, which is how the two are paired.

    Until the agent has been seen to do so, it gets one request at a time, and a reply is taken
    only while no earlier request is still unanswered: it could be for that one.
    """

    def __init__(
        self, agent: FlowAgent, output: str, input: str, silence: float, *, relayed: bool = False
    ) -> None:
        """It gives up on an agent that answers nobody for `silence` seconds."""
        self._agent, self._output, self._input, self._silence = agent, output, input, silence
        self._relayed = relayed
        self._waiting: dict[str, asyncio.Future[Reply]] = {}
        self._unanswered: set[str] = set()
        self._pairs_replies = self._gone = False
        self._changed = asyncio.Event()
        self._heard_at = 0.0
        agent.on(input, self._receive)
        agent.on_death(input, self._died)

    async def ask(self, request: object, seconds: float | None) -> Reply:
        """Raises `RunError` with words that follow the agent's name."""

        def send(request_id: str) -> None:
            metadata = {REQUEST_ID: request_id}
            self._agent.send_envelope(self._output, request, last=True, metadata=metadata)

        return await self._exchange(send, seconds)

    async def ask_through(self, run_id: str, request: object, seconds: float) -> Reply:
        """Sends to a worker of ours, which hands its result over to the agent."""

        def send(request_id: str) -> None:
            self._agent.send(self._output, Message(run_id, request_id, Kind.HANDOVER, 0, request))

        return await self._exchange(send, seconds)

    async def _exchange(self, send: Callable[[str], None], seconds: float | None) -> Reply:
        if self._output not in self._agent.outputs or not self._agent.wiring.inputs(self._input):
            raise RunError(f"is missing: no node is wired to `{self._output}` and `{self._input}`")
        request_id = secrets.token_hex(8)
        try:
            async with asyncio.timeout(seconds):
                while self._waiting and not self._pairs_replies:
                    self._changed.clear()
                    await self._changed.wait()
                if self._gone:
                    raise RunError("has died")
                self._waiting[request_id] = asyncio.get_running_loop().create_future()
                self._unanswered.add(request_id)
                send(request_id)
                reply = await self._reply_to(request_id)
        except TimeoutError:
            raise RunError(f"did not answer in the {seconds:.0f} s that the run had") from None
        finally:
            self._waiting.pop(request_id, None)
            self._changed.set()
        if reply.error:
            raise RunError(reply.error)
        return reply

    async def _reply_to(self, request_id: str) -> Reply:
        future, sent_at = self._waiting[request_id], time.monotonic()
        while not future.done():
            left = max(sent_at, self._heard_at) + self._silence - time.monotonic()
            if left <= 0:
                raise RunError(f"did not answer within {self._silence:g} s")
            await asyncio.wait([future], timeout=left)
        return future.result()

    def _receive(self, received: Input) -> None:
        if not is_typed(received.value):
            self._take(*read_reply(received))
        elif (message := decode(received.value, None)).kind == Kind.RELAYED:
            if message.request_id == _DIED:
                self._died(for_good=bool(message.seq))
            else:
                text = decode(received.value, Relayed).body.text
                self._take(message.request_id, Reply(text, message.error))
        elif not self._relayed:
            self._fail_all(f"sends numbered messages, so its `env` needs {MESSAGES}: numbered")

    def _take(self, request_id: str, reply: Reply) -> None:
        self._heard_at = time.monotonic()
        if request_id:
            self._pairs_replies = True
        elif len(self._unanswered) == 1:
            (request_id,) = self._unanswered
        elif self._unanswered:
            self._unanswered.pop()  # only their number counts, from here on
            self._fail_all(
                "left a request unanswered, and does not send a request's metadata back with its "
                "reply, so its replies cannot be told apart"
            )
        self._unanswered.discard(request_id)
        if (future := self._waiting.get(request_id)) and not future.done():
            future.set_result(reply)
        self._changed.set()

    def _died(self, for_good: bool) -> None:
        self._gone = for_good
        self._unanswered.clear()
        self._fail_all("has died" if for_good else "was restarted before it answered")

    def _fail_all(self, cause: str) -> None:
        for future in self._waiting.values():
            with suppress(asyncio.InvalidStateError):
                future.set_result(Reply(error=cause))


def read_reply(received: Input) -> tuple[str, Reply]:
    request_id = str(received.metadata.get(REQUEST_ID, ""))
    try:
        return request_id, Reply(plain_text(received.value), metadata=received.metadata)
    except UsageError as error:
        return request_id, Reply(error=f"gave a reply of the wrong shape. {error}")


class Relay:
    """A plain search agent's replies reach the reader, which passes them back to the caller."""

    def __init__(self, agent: FlowAgent, input: str, output: str) -> None:
        self._agent, self._output = agent, output
        agent.on(input, self._receive)
        if any(map(self._is_plain_search, agent.wiring.inputs(input))):
            agent.on_death(input, self._died)

    def takes(self, received: Input) -> bool:
        return REQUEST_ID in received.metadata or self._is_plain_search(received.port)

    def _is_plain_search(self, input: str) -> bool:
        wiring = self._agent.wiring
        return wiring.answers_a_planner(input) and not wiring.is_numbered(wiring.source(input))

    def _receive(self, received: Input) -> None:
        if not is_typed(received.value) and self.takes(received):
            request_id, reply = read_reply(received)
            body = Relayed(text=reply.text)
            self._agent.send(
                self._output, Message("", request_id, Kind.RELAYED, 0, body, reply.error)
            )

    def _died(self, for_good: bool) -> None:
        self._agent.send(self._output, Message("", _DIED, Kind.RELAYED, int(for_good)))
