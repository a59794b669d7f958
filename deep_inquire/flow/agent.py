"""The `MofaAgent` that every node is."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
from dora import Node

from deep_inquire.flow.messages import Kind, Message, encode, one_by_one
from deep_inquire.flow.mofa_agent import MofaAgent
from deep_inquire.flow.outbox import Outbox
from deep_inquire.flow.wiring import Wiring

logger = logging.getLogger(__name__)

_SETTLE_SECONDS = 0.5  # for messages still on their way in, or out, when a node is about to end


@dataclass(frozen=True)
class Input:
    port: str
    value: pa.Array  # one message
    metadata: Mapping[str, Any]  # dora's own, which a MofaAgent sends back with its reply


class FlowAgent(MofaAgent):  # type: ignore[misc]
    """An agent with an asyncio event loop that drops no input, and finishes what it was asked.

    MOFA's own loop throws away every input but the one that it waits for, swallows errors, and
    spins after a stop.
    """

    def __init__(self, name: str, *, node: Any = None) -> None:
        super().__init__(agent_name=name, event={"metadata": {}})
        pa.array([""])  # its first call is slow, and must not hold up the first request
        self.node: Any = node or Node()
        config = self.node.node_config()
        self.inputs, self.outputs = frozenset(config["inputs"]), frozenset(config["outputs"])
        self.wiring = Wiring(self.node.dataflow_descriptor(), config["inputs"])
        self._outboxes = {
            port: Outbox(partial(self.node.send_output, port)) for port in self.outputs
        }
        self._handlers: dict[str, list[Callable[[Input], None]]] = defaultdict(list)
        self._on_death: dict[str, list[Callable[[bool], None]]] = defaultdict(list)
        self._work: set[asyncio.Task[None]] = set()
        self._closed: set[str] = set()
        self._active_at = time.monotonic()
        self._told_to_stop = False

    def __attrs_post_init__(self) -> None:
        """MOFA's would make `logs/` in the working folder, and connect before we are ready."""

    def on(self, port: str, handler: Callable[[Input], None]) -> None:
        for name in self.wiring.inputs(port):
            self._handlers[name].append(handler)

    def on_death(self, port: str, handler: Callable[[bool], None]) -> None:
        """Tells when the one node behind an input has died, and whether that is for good."""
        if len(inputs := self.wiring.inputs(port)) == 1:
            self._on_death[self.wiring.source(inputs[0])].append(handler)

    def send(self, port: str, message: Message) -> None:
        if port in self.outputs:
            self._outboxes[port].put(encode(message), may_wait=message.kind == Kind.ITEM)

    def send_envelope(
        self, port: str, result: Any, *, last: bool, metadata: Mapping[str, str] | None = None
    ) -> None:
        if port in self.outputs:
            self.event = {"metadata": dict(metadata or {})}
            self.send_output(port, result, is_end_status=last)

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Starts work that the node finishes even if its inputs close."""
        self._work.add(task := asyncio.create_task(work))
        task.add_done_callback(self._finished)
        return task

    async def listen(self, until_closed: str = "") -> None:
        """Until dora stops the node, or its inputs have closed and its work is done.

        A node whose workers answer it never sees all its inputs close. It names as `until_closed`
        the port on which it is asked, and an input called `keepalive` keeps it up all the same.
        """
        asked_on = {*self.wiring.inputs(until_closed)} if until_closed else set()
        if "keepalive" in self.inputs:
            asked_on = set()
        is_ending = False
        # Until the stream itself ends, because a stop overtakes the data queued before it.
        while first := await self.node.recv_async(_SETTLE_SECONDS if is_ending else None):
            # All that is waiting: on a busy loop, one message a turn would fall behind.
            for event in (first, *self._waiting()):
                self._dispatch(event)
            is_ending = bool(asked_on) and asked_on <= self._closed
            is_quiet = time.monotonic() - self._active_at >= _SETTLE_SECONDS
            if is_ending and is_quiet and not self._work:
                return
            await asyncio.sleep(0)
        if self._work and not self._told_to_stop:
            await asyncio.wait(self._work)
            await asyncio.sleep(_SETTLE_SECONDS)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._work.remove(task)
        self._active_at = time.monotonic()

    def _waiting(self) -> list[dict[str, Any]]:
        try:
            return list(self.node.drain())
        except RuntimeError:  # the stream has ended, which the next wait will say
            return []

    def _dispatch(self, event: dict[str, Any]) -> None:
        match event.get("type"):
            case "INPUT" if handlers := self._handlers.get(event["id"]):
                for value in one_by_one(event["value"]):
                    for handler in handlers:
                        try:
                            handler(Input(event["id"], value, event["metadata"]))
                        except Exception:  # the node's edge: one bad message must not end it
                            logger.exception("Could not handle a message on %s", event["id"])
            case "INPUT_CLOSED":
                self._closed.add(event["id"])
                self._active_at = time.monotonic()
            case "STOP":
                self._told_to_stop = event["id"] != "ALL_INPUTS_CLOSED"
            case "NODE_RESTARTED" | "NODE_FAILED":
                for tell in self._on_death[event["id"]]:
                    tell(event["type"] == "NODE_FAILED")
