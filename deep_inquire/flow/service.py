"""The answering side of an edge. Asking twice for the same thing does the work once."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from deep_inquire.errors import UsageError, cause_of
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.messages import Kind, Message, Relayed, decode, is_typed
from deep_inquire.flow.plain.envelopes import Envelopes, addressed, caller_of, plain_text
from deep_inquire.net.waits import hearing_of_waits
from deep_inquire.planner.requests import new_run_id

Request = TypeVar("Request")

WINDOW = 1000  # replies not yet acknowledged; dora blocks a sender whose reader has stopped
_ITEMS_A_TURN = 20
FORGET_SECONDS = 300.0  # with no word from the caller
_ASIDES = {Kind.ASIDE: Kind.LAST, Kind.ACK: Kind.ACK, Kind.RESEND: Kind.RESEND}


@dataclass
class _Job:
    run_id: str
    request_id: str
    caller: dict[str, Any] = field(default_factory=dict)  # `caller_id` and `question`
    attended: bool = True  # a caller is there to acknowledge replies
    task: asyncio.Task[None] | None = None
    replies: list[Message] = field(default_factory=list)
    begun: bool = False
    shown: bool = False  # in an envelope
    sent: int = 0
    acknowledged: int = 0
    heard: float = field(default_factory=time.monotonic)


def _job_for(message: Message) -> _Job:
    caller = json.loads(message.caller or "{}")
    return _Job(message.run_id, message.request_id, caller, attended=not message.caller)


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
        self._turns = asyncio.Semaphore(envelopes.at_once if envelopes else 1)
        self._jobs: dict[str, _Job] = {}
        self._sweeper = asyncio.create_task(self._forget_the_abandoned())

    def accept(
        self,
        port: str,
        body_type: type,
        convert: Callable[[Any], Request] = lambda body: body,
        unless: Callable[[Input], bool] = lambda received: False,
    ) -> None:
        """`unless` picks the plain messages that are not requests."""

        def receive(received: Input) -> None:
            if is_typed(value := received.value):
                message = decode(value, None)
                if message.kind == Kind.RELAYED:
                    self._agent.send(self._output, decode(value, Relayed))
                elif message.kind != Kind.HANDOVER and self._is_mine(message.run_id):
                    self._receive(message, lambda: convert(decode(value, body_type).body))
            elif (envelopes := self._envelopes) and self._is_mine("") and not unless(received):
                job = _Job(new_run_id(), secrets.token_hex(8), caller_of(value), attended=False)
                self._start(job, lambda: envelopes.read(plain_text(value), job.run_id))

        self._agent.on(port, receive)

    def accept_asides(self, port: str, body_type: type) -> None:
        """Takes requests on an input that otherwise carries replies to this node."""

        def receive(received: Input) -> None:
            if is_typed(value := received.value):
                message = decode(value, None)
                if message.kind in _ASIDES and self._is_mine(message.run_id):
                    asked = replace(message, kind=_ASIDES[message.kind])
                    self._receive(asked, lambda: decode(value, body_type).body)

        self._agent.on(port, receive)

    def accept_cancels(self, port: str, cancel_run: Callable[[str], None] | None = None) -> None:
        """A cancel names one request, or else a whole run. A plain one may name the caller's id."""

        def cancel(run_id: str) -> None:
            for job in self._jobs.values():
                if (
                    run_id not in (job.run_id, str(job.caller.get("caller_id", job.run_id)))
                    or not job.task
                ):
                    continue
                if cancel_run and job.begun:
                    cancel_run(job.run_id)
                elif job.task.cancel():
                    self._fail(job, Kind.ERROR, "The run was cancelled.")
            if cancel_run:
                cancel_run(run_id)

        def receive(received: Input) -> None:
            if not is_typed(value := received.value):
                try:
                    cancel(plain_text(value))
                except UsageError as error:
                    self.refuse(f"{received.port}: {error}")
            elif (message := decode(value, None)).request_id:
                # Remembered without its work, in case the request itself is still on its way.
                self._drop(message.request_id)
                self._jobs[message.request_id] = _Job(message.run_id, message.request_id)
            else:
                cancel(message.run_id)

        self._agent.on(port, receive)

    def refuse(self, cause: str) -> None:
        """Answers a message that starts no work with an error envelope."""
        self._show_failure(_Job("", ""), cause)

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
                self._start(_job_for(message), request)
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
                self._show_failure(_job_for(message), message.error)

    def _start(self, job: _Job, request: Callable[[], Request]) -> None:
        self._jobs[job.request_id] = job
        job.task = self._agent.start(self._work(job, request))

    async def _work(self, job: _Job, read: Callable[[], Request]) -> None:
        try:
            # A batch waits its turn before its time limits start. Our callers ration their work.
            async with nullcontext() if job.attended else self._turns:
                request = read() if job.attended else await asyncio.to_thread(read)
                if self._envelopes:
                    job.caller["question"] = self._envelopes.question(request)
                job.begun = True
                await self._answer(job, request)
        except Exception as error:  # noqa: BLE001 (the request's edge)
            kind = Kind.REFUSED if isinstance(error, UsageError) else Kind.ERROR
            self._fail(job, kind, cause_of(error))

    async def _answer(self, job: _Job, request: Request) -> None:
        if self._stream:
            async with aclosing(self._stream(request)) as items:
                async for item in items:
                    self._add(job, Kind.ITEM, item)
                    if len(job.replies) % _ITEMS_A_TURN == 0:
                        await asyncio.sleep(0)  # a burst must not shut out other runs
            self._add(job, Kind.LAST)
        elif self._reply:
            with hearing_of_waits(lambda why: self._tell_of_wait(job, why)):
                self._add(job, Kind.LAST, await self._reply(request))

    def _tell_of_wait(self, job: _Job, why: str) -> None:
        if job.attended:
            alive = Message(job.run_id, job.request_id, Kind.ALIVE, waiting=why)
            self._agent.send(self._output, alive)

    def _add(self, job: _Job, kind: Kind, body: Any = None, error: str = "") -> None:
        caller = "" if job.attended or self._stream else json.dumps(job.caller)
        seq = len(job.replies)
        job.replies.append(Message(job.run_id, job.request_id, kind, seq, body, error, caller))
        self._flush(job)
        envelopes = self._envelopes
        wanted = body is not None and envelopes and envelopes.port in self._agent.outputs
        if wanted and envelopes and (shown := envelopes.show(body)) is not None:
            self._show(job, envelopes.port, shown, last=kind == Kind.LAST or "end" in shown)

    def _fail(self, job: _Job, kind: Kind, cause: str) -> None:
        del job.replies[job.sent :]  # it may be one of these that could not be sent
        self._add(job, kind, error=cause)
        self._show_failure(job, cause)

    def _show_failure(self, job: _Job, cause: str) -> None:
        if envelopes := self._envelopes:
            self._show(job, envelopes.port, envelopes.failure(job.run_id, cause), last=True)

    def _show(self, job: _Job, port: str, shown: dict[str, Any], *, last: bool) -> None:
        self._agent.send_envelope(
            port, addressed(shown, job.caller, first=not job.shown), last=last
        )
        job.shown = True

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
