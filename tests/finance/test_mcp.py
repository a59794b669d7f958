"""Both ends of MCP, with the real SDK."""

import asyncio
import json
import os
import socket
import sys

import uvicorn
from mcp import ClientSession, StdioServerParameters, stdio_client

from deep_inquire.server.mcp_tools import build_server
from deep_inquire.settings import Settings
from tests.rig import Reply, Rig

SHOP = """
from mcp.server.fastmcp import FastMCP
server = FastMCP("shop")

@server.tool()
def units_sold(product: str) -> str:
    return f"4,200 units of {product} were sold."

server.run()
"""


def choosing(tool, **arguments):
    calls = [{"tool": tool, "arguments": json.dumps(arguments)}]
    return Rig(lambda chat: Reply(json.dumps({"calls": calls})))


async def test_a_client_uses_the_command(sec):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "deep_inquire", "mcp"], env=dict(os.environ)
    )
    async with stdio_client(command) as streams, ClientSession(*streams) as session:
        await session.initialize()
        facts = await session.call_tool("facts", {"ticker": "ACME", "metric": "revenue", "last": 1})
        assert facts.structuredContent["figures"][0]["value"] == 780_000_000
        answer = await session.call_tool("figures", {"question": "Acme net margin"})
        assert answer.structuredContent["figures"][0]["value"] == "10"
        assert (await session.call_tool("python", {"code": "2 + 3"})).content[0].text == "5"
        refused = await session.call_tool("calc", {"expression": "9**9**9"})
        assert refused.isError and "too large" in refused.content[0].text


async def test_an_outside_server_answers_and_a_broken_one_is_reported(serve, ask):
    servers = {
        "shop": {"command": sys.executable, "args": ["-c", SHOP]},
        "absent": {"command": "./no-such-program"},
        "quitter": {"command": sys.executable, "args": ["-c", "pass"]},
    }
    variable = json.dumps(servers).replace("{", "{{").replace("}", "}}")
    serve(choosing("shop/units_sold", product="lamps"), DEEP_INQUIRE_MCP_SERVERS=variable)
    reply = await ask("How many lamps did we sell?")
    assert [passage.text for passage in reply.passages] == ["4,200 units of lamps were sold."]
    assert [problem.message.split()[3] for problem in reply.problems] == ["absent", "quitter"]


async def test_the_server_can_be_served_and_used_over_http(serve, ask, monkeypatch):
    serve(choosing("ours/calc", expression="6 * 7"))
    app = build_server(Settings()).streamable_http_app()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        monkeypatch.setenv("DEEP_INQUIRE_MCP_SERVERS", json.dumps({"ours": {"url": url}}))
        serving = asyncio.create_task(server.serve([listener]))
        reply = await ask("How many is six sevens?")
        server.should_exit = True
        await serving
    assert json.loads(reply.passages[0].text)["value"] == 42
    assert "ours failed" in (await ask("How many is six sevens?")).problems[0].message
