"""The MCP servers named in the settings, as tools for numerical questions."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import anyio
import httpx
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent

from deep_inquire.errors import ServiceError
from deep_inquire.settings.finance import McpServer
from deep_inquire.text.safety import defuse
from deep_inquire.types.evidence import Passage
from deep_inquire.types.outcome import Problem

if TYPE_CHECKING:
    from deep_inquire.finance.model.assistant import Assistant, ToolCall

_SECONDS = 20
_LONGEST_RESULT = 6000
_FAILURES = (
    OSError,
    McpError,
    httpx.HTTPError,
    ValueError,
    RuntimeError,
    anyio.BrokenResourceError,
    anyio.ClosedResourceError,
)


async def consult(
    servers: Mapping[str, McpServer], assistant: "Assistant"
) -> tuple[list[Passage], list[Problem]]:
    """Lists the servers' tools, lets the model choose among them, and makes those calls."""
    listed = await asyncio.gather(*(_list(name, server) for name, server in servers.items()))
    tools = {name: text for each in listed if isinstance(each, dict) for name, text in each.items()}
    calls = await assistant.choose_tools("\n".join(tools.values())) if tools else []
    results = await asyncio.gather(*(_call(servers, call) for call in calls if call.tool in tools))
    problems = [each for each in (*listed, *results) if isinstance(each, Problem)]
    unknown = (call.tool for call in calls if call.tool not in tools)
    problems += [Problem(message=f"The model chose {name!r}, which is no tool") for name in unknown]
    return [result for result in results if isinstance(result, Passage)], problems


async def _list(name: str, server: McpServer) -> dict[str, str] | Problem:
    try:
        async with _session(server) as session:
            tools = (await session.list_tools()).tools
    except ServiceError as error:
        return Problem(message=f"The MCP server {name} {error}")
    return {
        f"{name}/{tool.name}": f"{name}/{tool.name}: {(tool.description or '')[:500]} "
        f"{json.dumps(tool.inputSchema)}"
        for tool in tools
        # A tool that says it changes things is called only if the settings name it.
        if tool.name in server.tools
        or not (
            server.tools
            or (
                tool.annotations
                and (tool.annotations.destructiveHint or tool.annotations.readOnlyHint is False)
            )
        )
    }


async def _call(servers: Mapping[str, McpServer], call: "ToolCall") -> Passage | Problem:
    name = next(name for name in servers if call.tool.startswith(f"{name}/"))
    try:
        async with _session(servers[name]) as session:
            arguments = json.loads(call.arguments or "{}")
            result = await session.call_tool(call.tool.removeprefix(f"{name}/"), arguments)
    except ServiceError as error:
        return Problem(message=f"The MCP tool {call.tool} {error}")
    parts = (part.text for part in result.content if isinstance(part, TextContent))
    text = defuse("\n".join(parts) or json.dumps(result.structuredContent))[:_LONGEST_RESULT]
    if result.isError:
        return Problem(message=f"The MCP tool {call.tool} failed: {text[:300]}")
    title = f"{call.tool} {json.dumps(arguments)}"
    return Passage(text=text, url=f"mcp://{quote(call.tool)}", title=title, origin="tool", tier=2)


@asynccontextmanager
async def _session(server: McpServer) -> AsyncIterator[ClientSession]:
    try:
        async with asyncio.timeout(_SECONDS), AsyncExitStack() as stack:
            if server.url:
                headers = {name: value.get_secret_value() for name, value in server.headers.items()}
                http = await stack.enter_async_context(
                    httpx.AsyncClient(headers=headers, timeout=_SECONDS)
                )
                transport = streamable_http_client(server.url, http_client=http)
                read, write, _ = await stack.enter_async_context(transport)
            else:
                env = {name: value.get_secret_value() for name, value in server.env.items()}
                program = StdioServerParameters(
                    command=server.command, args=[*server.args], env=env
                )
                log = stack.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115
                read, write = await stack.enter_async_context(stdio_client(program, log))
            session = await stack.enter_async_context(ClientSession(read, write))
            await session.initialize()
            yield session
    except* _FAILURES as group:
        cause: BaseException = group
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        # httpx's message has the URL, which may hold a key.
        detail = "" if isinstance(cause, httpx.HTTPError) else str(cause)[:200]
        raise ServiceError(f"failed: {detail or type(cause).__name__}") from group
