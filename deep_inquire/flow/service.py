"""The answering side of an edge. Asking twice for the same thing does the work once."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import pyarrow as pa

from deep_inquire.errors import UsageError, cause_of
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.messages import Kind, Message, decode, is_typed, plain_text
from deep_inquire.planner.requests import new_run_id

Request = TypeVar("Request")

WINDOW = 1000  # replies not yet acknowledged; dora blocks a sender whose reader has stopped
_ITEMS_A_TURN = 20
FORGET_SECONDS = 300.0  # with no word from the caller


@dataclass(frozen=True)
class Envelopes(Generic[Request]):
    """How other MOFA agents feed a service and read it."""

    port: str
    read: Callable[[str, str], Request]  # from their text and a new run id
    show: Callable[[Any], dict[str, Any] | None]  # a reply as JSON; None leaves it out
    failure: Callable[[str, str], dict[str, Any]] = lambda run_id, cause: {"error": cause}


@dataclass
class _Job:
    run_id: str
    request_id: str
    attended: bool = True  # a caller is there to acknowledge replies
    task: asyncio.Task[None] | None = None
    replies: list[Message] = field(default_factory=list)
    sent: int = 0
    acknowledged: int = 0
    heard: float = field(default_factory=time.monotonic)


class Service(Generic[Request]):
    """Answers each request with `reply` once, or with the items of `stream`.

    A service that replies once can be a link in a chain: its reply is the next node's request,
    and it passes on whatever is meant for the nodes after it.
    """

    def __init__(
        self,
        agent: FlowAgent,
        output: str,
        *,
        reply: Callable[[Request], Awaitable[Any]] | None = None,
        stream: Callable[[Request], AsyncGenerator[Any, None]] | None = None,
        envelopes: Envelopes[Request] | None = None,
        is_mine: Callable[[str], bool] = lambda run_id: True,
    ) -> None:
        """`is_mine` picks this node's runs, where several nodes hear the same requests."""
        self._is_mine = is_mine
        self._agent = agent
        self._output = output
        self._reply = reply
        self._stream = stream
        self._envelopes = envelopes
        self._jobs: dict[str, _Job] = {}
        self._sweeper = asyncio.create_task(self._forget_the_abandoned())

    def accept(
        self, port: str, body_type: type, convert: Callable[[Any], Request] = lambda body: body
    ) -> None:
        def receive(value: pa.Array) -> None:
            if is_typed(value):
                if self._is_mine((message := decode(value, None)).run_id):
                    self._receive(message, lambda: convert(decode(value, body_type).body))
            elif (envelopes := self._envelopes) and self._is_mine(""):
                job = _Job(new_run_id(), secrets.token_hex(8), attended=False)
                self._start(job, lambda: envelopes.read(plain_text(value), job.run_id))

        self._agent.on(port, receive)

    def accept_cancels(self, port: str, cancel_run: Callable[[str], None] | None = None) -> None:
        """A cancel names one request, or else a whole run, as a plain string does."""

        def receive(value: pa.Array) -> None:
            if not is_typed(value):
                (cancel_run or self._cancel_run)(plain_text(value))
            elif (message := decode(value, None)).request_id:
                # Remembered without its work, in case the request itself is still on its way.
                self._drop(message.request_id)
                self._jobs[message.request_id] = _Job(message.run_id, message.request_id)
            else:
                (cancel_run or self._cancel_run)(message.run_id)

        self._agent.on(port, receive)

    def _cancel_run(self, run_id: str) -> None:
        for job in self._jobs.values():
            if job.run_id == run_id and job.task and job.task.cancel():
                self._fail(job, Kind.ERROR, "The run was cancelled.")

    def _receive(self, message: Message, request: Callable[[], Request]) -> None:
        job = self._jobs.get(message.request_id)
        if job:
            job.heard = time.monotonic()
            if job.task is None:
                return
        if message.kind == Kind.LAST:
            if job:
                self._send_again(job, 0)
            else:
                self._start(_Job(message.run_id, message.request_id), request)
        elif message.kind in (Kind.ACK, Kind.RESEND) and self._stream:
            if job is None:
                self._agent.send(self._output, replace(message, kind=Kind.LOST))
            elif message.kind == Kind.RESEND:
                self._send_again(job, message.seq)
            else:
                job.acknowledged = max(job.acknowledged, message.seq)
                self._flush(job)
        else:
            self._agent.send(self._output, message)
            if message.error:
                self._show_failure(message.run_id, message.error)

    def _start(self, job: _Job, request: Callable[[], Request]) -> None:
        self._jobs[job.request_id] = job
        job.task = asyncio.create_task(self._work(job, request))

    async def _work(self, job: _Job, request: Callable[[], Request]) -> None:
        try:
            if self._stream:
                async with aclosing(self._stream(request())) as items:
                    async for item in items:
                        self._add(job, Kind.ITEM, item)
                        if len(job.replies) % _ITEMS_A_TURN == 0:
                            await asyncio.sleep(0)  # a burst must not shut out other runs
                self._add(job, Kind.LAST)
            elif self._reply:
                self._add(job, Kind.LAST, await self._reply(request()))
        except Exception as error:  # noqa: BLE001 (the request's edge)
            kind = Kind.REFUSED if isinstance(error, UsageError) else Kind.ERROR
            self._fail(job, kind, cause_of(error))

    def _add(self, job: _Job, kind: Kind, body: Any = None, error: str = "") -> None:
        job.replies.append(Message(job.run_id, job.request_id, kind, len(job.replies), body, error))
        self._flush(job)
        envelopes = self._envelopes
        wanted = body is not None and envelopes and envelopes.port in self._agent.outputs
        if wanted and envelopes and (shown := envelopes.show(body)) is not None:
            last = kind == Kind.LAST or "end" in shown
            self._agent.send_envelope(envelopes.port, shown, last=last)

    def _fail(self, job: _Job, kind: Kind, cause: str) -> None:
        del job.replies[job.sent :]  # it may be one of these that could not be sent
        self._add(job, kind, error=cause)
        self._show_failure(job.run_id, cause)

    def _show_failure(self, run_id: str, cause: str) -> None:
        if envelopes := self._envelopes:
            self._agent.send_envelope(envelopes.port, envelopes.failure(run_id, cause), last=True)

    def _flush(self, job: _Job) -> None:
        while job.sent < len(job.replies):
            if job.attended and job.sent >= job.acknowledged + WINDOW:
                return
            self._agent.send(self._output, job.replies[job.sent])
            job.sent += 1

    def _send_again(self, job: _Job, since: int) -> None:
        job.sent = job.acknowledged = since
        if since < len(job.replies):
            self._flush(job)
        else:
            self._agent.send(self._output, Message(job.run_id, job.request_id, Kind.ALIVE, since))

    def _drop(self, request_id: str) -> None:
        if (job := self._jobs.pop(request_id, None)) and job.task:
            job.task.cancel()

    async def _forget_the_abandoned(self) -> None:
        while True:
            await asyncio.sleep(FORGET_SECONDS / 5)
            for job in list(self._jobs.values()):
                wanted = not job.attended and job.task and not job.task.done()
                if not wanted and time.monotonic() - job.heard > FORGET_SECONDS:
                    self._drop(job.request_id)
