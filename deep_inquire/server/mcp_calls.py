"""Tool calls that outlast a client's patience: desktop clients give one up after a minute."""

import asyncio
import json
import secrets
from collections import deque
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from mcp.server.fastmcp import Context, FastMCP
from mcp.types import CallToolResult, TextContent

from deep_inquire.net import Deadline

RESULT = "result"
_KEPT_SECONDS = 3600  # for a result that nobody has fetched


@dataclass(eq=False)
class Call:
    """A tool's work, which goes on whether or not a client is waiting for it."""

    tool: str
    arguments: dict[str, Any]
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    is_run: bool = False  # its id is then the run's, and the store keeps its result
    was_given_up: bool = False  # by a client that never learned its id
    doing: str = ""
    steps: int = 0
    untold: deque[tuple[int, int | None, str]] = field(default_factory=lambda: deque(maxlen=200))
    task: asyncio.Task[Any] = field(init=False)
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def becomes_run(self, run_id: str) -> None:
        self.id, self.is_run = run_id, True

    def advance(self, doing: str = "", total: int | None = None) -> None:
        self.doing, self.steps = doing, self.steps + 1
        self.untold.append((self.steps, total, doing))
        self.news.set()

    def handle(self) -> dict[str, Any]:
        state = "done" if self.task.done() else "running"
        return {"id": self.id, "status": state, "tool": self.tool, "doing": self.doing}


CALL: ContextVar[Call] = ContextVar("call")


class PatientServer(FastMCP):
    """A call that is not done after `wait_seconds` gives a handle, which `result` takes."""

    def __init__(self, name: str, wait_seconds: float, **options: Any) -> None:
        super().__init__(name, **options)
        self.calls: list[Call] = []
        self._wait_seconds = wait_seconds

    def find(self, call_id: object) -> Call | None:
        return next((call for call in self.calls if call.id == call_id), None)

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> Any:
        call = self._call_for(name, arguments)
        call.was_given_up = False
        try:
            await self._wait(call, self.get_context())
        except asyncio.CancelledError:
            call.was_given_up = True
            raise
        if not call.task.done():
            more = f"It is not finished. Call `{RESULT}` with this id, as often as it takes."
            return _reply(call.handle() | {"next": more})
        self._drop(call)
        if call.task.cancelled():
            return _reply({"id": call.id, "status": "cancelled"})
        return call.task.result()

    def _call_for(self, name: str, arguments: dict[str, Any]) -> Call:
        # A client that timed out tends to ask again, which must not pay for the work twice.
        same = (c for c in self.calls if (c.tool, c.arguments) == (name, arguments))
        call = next((call for call in same if call.was_given_up), None)
        if name == RESULT:
            call = self.find(arguments.get("id"))
        if call and call.is_run and call.task.done():  # it may have been deleted since
            self._drop(call)
            return self._start(RESULT, {"id": call.id})
        return call or self._start(name, arguments)

    def _start(self, name: str, arguments: dict[str, Any]) -> Call:
        call, run_tool = Call(name, arguments), super().call_tool

        async def work() -> Any:
            CALL.set(call)
            return await run_tool(name, arguments)

        def finished(task: asyncio.Task[Any]) -> None:
            if not task.cancelled():
                task.exception()  # whoever fetches the result is told of it
            call.news.set()
            task.get_loop().call_later(_KEPT_SECONDS, self._drop, call)

        call.task = asyncio.create_task(work())
        call.task.add_done_callback(finished)
        self.calls.append(call)
        return call

    def _drop(self, call: Call) -> None:
        self.calls = [other for other in self.calls if other is not call]

    async def _wait(self, call: Call, context: Context[Any, Any, Any]) -> None:
        limit = Deadline(self._wait_seconds)
        while True:
            while call.untold:
                steps, total, doing = call.untold.popleft()
                await context.report_progress(steps, total, doing or None)
            if call.task.done() or not limit.left:
                return
            call.news.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(limit.left):
                    await call.news.wait()


def _reply(fields: dict[str, Any]) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(fields, ensure_ascii=False))
    return CallToolResult(content=[text], structuredContent=fields)
