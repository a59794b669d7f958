"""The `MofaAgent` that every node is."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa
from dora import Node

from deep_inquire.flow.messages import Kind, Message, encode, one_by_one
from deep_inquire.flow.mofa_agent import MofaAgent
from deep_inquire.flow.outbox import Outbox

logger = logging.getLogger(__name__)

Handler = Callable[[pa.Array], None]


class FlowAgent(MofaAgent):  # type: ignore[misc]
    """An agent with an asyncio event loop that drops no input and ends when dora says so.

    MOFA's own loop throws away every input but the one that it waits for, swallows errors, and
    spins after a stop.
    """

    def __init__(self, name: str, *, dynamic: bool = False, daemon_port: int | None = None) -> None:
        super().__init__(agent_name=name, event={"metadata": {}})
        port = {"daemon_port": daemon_port} if daemon_port else {}
        self.node: Any = Node(name, **port) if dynamic else Node()
        config = self.node.node_config()
        self.outputs = frozenset(config["outputs"])
        self._outboxes = {
            port: Outbox(partial(self.node.send_output, port)) for port in self.outputs
        }
        self._sources: dict[str, str] = {
            port: (wiring["source"] if isinstance(wiring, dict) else wiring).partition("/")[0]
            for port, wiring in config["inputs"].items()
        }
        self._handlers: dict[str, Handler] = {}
        self._on_death: dict[str, list[Callable[[bool], None]]] = defaultdict(list)

    def __attrs_post_init__(self) -> None:
        """MOFA's would make `logs/` in the working folder, and connect before we are ready."""

    def on(self, port: str, handler: Handler) -> None:
        self._handlers |= dict.fromkeys(self._inputs(port), handler)

    def on_death(self, port: str, handler: Callable[[bool], None]) -> None:
        """Tells when the one node behind an input has died, and whether that is for good."""
        if len(inputs := self._inputs(port)) == 1:
            self._on_death[self._sources[inputs[0]]].append(handler)

    def _inputs(self, port: str) -> list[str]:
        """An input takes one source, so further sources arrive as `<port>_<anything>`."""
        return [name for name in self._sources if name == port or name.startswith(f"{port}_")]

    def send(self, port: str, message: Message) -> None:
        if port in self.outputs:
            self._outboxes[port].put(encode(message), may_wait=message.kind == Kind.ITEM)

    def send_envelope(self, port: str, result: Any, *, last: bool) -> None:
        if port in self.outputs:
            self.send_output(port, result, is_end_status=last)

    async def listen(self) -> None:
        """Until the stream itself ends, because a stop overtakes the data queued before it."""
        while (first := await self.node.recv_async()) is not None:
            # All that is waiting: on a busy loop, one message a turn would fall behind.
            for event in (first, *self._waiting()):
                self._dispatch(event)
            await asyncio.sleep(0)

    def _waiting(self) -> list[dict[str, Any]]:
        try:
            return list(self.node.drain())
        except RuntimeError:  # the stream has ended, which the next wait will say
            return []

    def _dispatch(self, event: dict[str, Any]) -> None:
        match event.get("type"):
            case "INPUT" if handler := self._handlers.get(event["id"]):
                for value in one_by_one(event["value"]):
                    try:
                        handler(value)
                    except Exception:  # the node's edge: one bad message must not end it
                        logger.exception("Could not handle a message on %s", event["id"])
            case "NODE_RESTARTED" | "NODE_FAILED":
                for tell in self._on_death[event["id"]]:
                    tell(event["type"] == "NODE_FAILED")
