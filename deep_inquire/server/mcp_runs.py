"""A run, seen through for an MCP client."""

import asyncio
from contextlib import aclosing
from typing import Annotated, Any

from pydantic import Field

from deep_inquire.errors import RunError, UsageError
from deep_inquire.server.mcp_calls import CALL, PatientServer
from deep_inquire.server.sessions import Sessions
from deep_inquire.types.codec import to_json, to_plain
from deep_inquire.types.runs import Command, Event, EventKind, RunRequest

Id = Annotated[str, Field(description="What an unfinished call gave as its `id`")]


async def run_for_client(request: RunRequest, sessions: Sessions) -> dict[str, Any]:
    CALL.get().becomes_run(request.run_id)
    await sessions.start(request)
    return await _seen_through(request.run_id, sessions)


def add_handle_tools(server: PatientServer, sessions: Sessions) -> None:
    @server.tool()
    async def result(id: Id = "") -> dict[str, Any]:
        """Waits for an unfinished call, and gives its result. With no id, lists such calls."""
        if not id:
            calls = (call for call in server.calls if call is not CALL.get())
            return {"calls": [call.handle() for call in calls]}
        # The server itself answers for the calls that it holds. This run's is no longer one.
        sessions.store.request(id)
        CALL.get().becomes_run(id)
        return await _seen_through(id, sessions)

    @server.tool()
    async def cancel(id: Id) -> dict[str, Any]:
        """Stops an unfinished call. `result` then gives what a run had found."""
        call = server.find(id)
        if call is None or call.task.done():
            raise UsageError(f"No call with the id {id!r} is under way.")
        if call.is_run:
            while not (call.steps or call.task.done()):  # the planner does not know it yet
                await asyncio.sleep(0.05)
            sessions.client.command(Command(run_id=id, action="cancel"))
        else:
            call.task.cancel()
        return {"id": id, "status": "stopping"}


async def _seen_through(run_id: str, sessions: Sessions) -> dict[str, Any]:
    call = CALL.get()
    async with aclosing(sessions.follow(run_id)) as events:
        async for event in events:
            if event is None or _doing(event) not in ("", call.doing):
                call.advance(_doing(event) if event else call.doing)
    report = sessions.store.report(run_id)
    if report.status in ("failed", "interrupted"):
        reason = report.reason or sessions.outcome(run_id)["reason"] or "The run was interrupted."
        raise RunError(f"{reason}\n`deep-inquire resume {run_id}` carries it on.")
    names = ("id", "status", "reason", "markdown", "usage", "documents_hosts")
    rows = [to_json(row.to_dict()) for row in report.rows]
    return {name: to_plain(getattr(report, name)) for name in names} | {"rows": rows}


def _doing(event: Event) -> str:
    if event.kind == EventKind.TREE_NODE_ADDED and event.data["node_type"] != "summary":
        return str(event.data["title"])
    if event.kind == EventKind.PROGRESS:
        return str(event.data["message"])
    return str(event.data["metadata"]["stage"]) if event.kind == EventKind.CHUNK else ""
