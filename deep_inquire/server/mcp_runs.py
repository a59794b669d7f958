"""A run, seen through for an MCP client."""

import asyncio
from contextlib import aclosing
from typing import Any

from mcp.server.fastmcp import Context

from deep_inquire.errors import RunError
from deep_inquire.server.sessions import Sessions
from deep_inquire.types.codec import to_plain
from deep_inquire.types.runs import Command, Event, EventKind, Report, RunRequest


async def seen_through(
    request: RunRequest, sessions: Sessions, context: Context[Any, Any, Any]
) -> Report:
    await sessions.start(request)
    steps, doing = 0, ""
    try:
        async with aclosing(sessions.follow(request.run_id)) as events:
            async for event in events:
                if event is None or _doing(event) not in ("", doing):
                    steps, doing = steps + 1, _doing(event) if event else doing
                    await context.report_progress(steps, message=doing)
    except asyncio.CancelledError:
        sessions.client.command(Command(run_id=request.run_id, action="cancel"))
        raise
    report = sessions.store.report(request.run_id)
    if report.status in ("failed", "interrupted"):
        raise RunError(report.reason or sessions.outcome(report.id)["reason"])
    return report


def shown(report: Report) -> dict[str, Any]:
    names = ("id", "status", "reason", "markdown", "usage", "documents_hosts")
    return {name: to_plain(getattr(report, name)) for name in names}


def _doing(event: Event) -> str:
    if event.kind == EventKind.TREE_NODE_ADDED and event.data["node_type"] != "summary":
        return str(event.data["title"])
    return str(event.data["metadata"]["stage"]) if event.kind == EventKind.CHUNK else ""
