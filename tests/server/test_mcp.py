"""Through the real `mcp` client."""

import json
import os
import sys

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from tests.rig import QUESTION


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_research_finance_and_check_tools_work_and_report_progress(api, transport):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "deep_inquire", "mcp"], env=dict(os.environ)
    )
    streams = (
        stdio_client(command) if transport == "stdio" else streamable_http_client(f"{api.url}/mcp")
    )
    progress = []

    async def note(done, total, message):
        progress.append(message)

    async with streams as (read, write, *_), ClientSession(read, write) as session:
        await session.initialize()
        asked = {"question": QUESTION, "depth": "surface"}
        research = await session.call_tool("research", asked, progress_callback=note)
        claims = ["Sales were $5 million.", "Sales were $6 million."]
        check = await session.call_tool("check", {"claims": claims, "source": claims[0]})
        calc = await session.call_tool("calc", {"expression": "15% * $1.2bn"})
        refused = await session.call_tool("research", {"question": "Why?", "folders": ["/etc"]})

    assert research.structuredContent["status"] == "complete"
    assert "[1]" in research.structuredContent["markdown"]
    assert {"Search the web", "Completion"} <= set(progress)
    verdicts = [result["verdict"] for result in check.structuredContent["results"]]
    assert verdicts == ["supported", "unsupported"]
    assert json.loads(calc.content[0].text)["value"] == 180_000_000
    assert refused.isError and "lists no folder" in refused.content[0].text
