"""Through the real `mcp` client."""

import asyncio
import json
import os
import sys
import threading

import pytest
from mcp import ClientSession, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.memory import create_connected_server_and_client_session as connected

from deep_inquire.planner.service import local_planner
from deep_inquire.server.mcp_research import full_server
from deep_inquire.server.sessions import Sessions
from deep_inquire.settings import Settings
from tests.rig import QUESTION
from tests.servers.site import Site, reply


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


@pytest.fixture
def slow_search(monkeypatch):
    """A search engine that answers once `go` is set, and an SEC that does the same."""
    with Site() as site:
        site.go = threading.Event()
        hit = {"link": f"{site.url}/a", "title": "Copper", "snippet": "Copper output rose 4%."}
        site.routes["/search"] = lambda h: site.go.wait() and reply({"organic": [hit]})(h)
        listed = {"0": {"cik_str": 1, "ticker": "ACME", "title": "Acme Corp"}}
        site.routes["/files/company_tickers.json"] = lambda h: site.go.wait() and reply(listed)(h)
        for name in ("SERPER", "SEC"):
            monkeypatch.setenv(f"{name}_BASE_URL", site.url)
        monkeypatch.setenv("SERPER_API_KEY", "key")
        yield site
        site.go.set()


async def finished(session, call_id):
    while True:
        given = await session.call_tool("result", {"id": call_id})
        if given.isError or given.structuredContent.get("status") != "running":
            return given


async def test_a_long_call_gives_a_handle_and_goes_on_after_its_request(slow_search, serve):
    api = serve(
        mcp_wait_seconds=0.2,
        serper_base_url=slow_search.url,
        serper_api_key="key",
        sec_user_agent="Ann a@b.example",
        finance="sec",
    )
    streams = streamable_http_client(f"{api.url}/mcp")
    async with streams as (read, write, _), ClientSession(read, write) as session:
        await session.initialize()
        asked = {"question": "Did copper output rise?", "depth": "surface"}
        calls = (
            ("research", asked),
            ("research", asked),
            ("figures", {"question": "ACME revenue"}),
        )
        kept, stopped, figures = [(await session.call_tool(*c)).structuredContent for c in calls]
        assert [handle["status"] for handle in (kept, stopped, figures)] == ["running"] * 3
        await session.call_tool("cancel", {"id": stopped["id"]})
        assert (await finished(session, stopped["id"])).structuredContent["status"] == "cancelled"
        slow_search.go.set()
        for _ in range(2):
            assert "4%" in (await finished(session, kept["id"])).structuredContent["markdown"]
        assert (await finished(session, figures["id"])).structuredContent["missing"]
        assert (await finished(session, "0123456789ab")).isError


async def test_a_cancelled_call_leaves_its_run_going_for_the_same_call_to_join(slow_search):
    settings, asked = Settings(), {"question": "Did copper output rise?", "depth": "surface"}
    async with local_planner(settings) as planner:
        server = full_server(settings, Sessions(planner, planner.store, 2))
        async with connected(server._mcp_server) as session:
            cancel = types.CancelledNotificationParams(requestId=session._request_id)
            call = asyncio.create_task(session.call_tool("research", asked))
            while not slow_search.seen:
                await asyncio.sleep(0.02)
            await session.send_notification(
                types.ClientNotification(types.CancelledNotification(params=cancel))
            )
            with pytest.raises(Exception, match="cancelled"):
                await call
            [handle] = (await session.call_tool("result", {})).structuredContent["calls"]
            slow_search.go.set()
            again = (await session.call_tool("research", asked)).structuredContent
    assert (again["id"], again["status"]) == (handle["id"], "complete")
