"""A private run stays private, and every limit is handed on, by every way in."""

import json
import time
from contextlib import closing
from datetime import UTC, date, datetime

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from deep_inquire import Settings, UsageError, research, run_iterative_research
from deep_inquire.memory import Memory
from deep_inquire.store.runs import Store
from deep_inquire.triggers.events import add_signals
from deep_inquire.triggers.queue import Queue
from tests.environment import EXAMPLES
from tests.rig import MODEL, QUESTION
from tests.servers.site import Site
from tests.triggers.conftest import running_loop

ASKED = "How did Apple's and Nvidia's revenue change in fiscal 2025, and why?"
NEXT = "What is the latest news on Walmart's share price and net income?"
LIMITS = {
    "no_web": True,
    "no_memory": True,
    "allow_sites": ("a.example",),
    "block_sites": ("b.example",),
    "since": date(2020, 1, 1),
    "until": date(2030, 1, 1),
    "as_of": date(2029, 1, 1),
    "max_cost": 2.0,
    "max_tokens": 90_000,
    "max_time": 80.0,
    "strict": True,
    "min_confidence": "low",
    "depth": "surface",
}


@pytest.fixture
def outside(rig, monkeypatch):
    """Points every service at a local server. Gives the requests that were not to the model."""
    with Site() as site:
        for name in Settings.model_fields:
            if name.endswith("_url") and not name.startswith(("llm_", "serper_")):
                monkeypatch.setenv(f"DEEP_INQUIRE_{name.upper()}", site.url)
            elif name.endswith("_api_key") and not name.startswith(("llm_", "serper_")):
                monkeypatch.setenv(f"DEEP_INQUIRE_{name.upper()}", "key")
        monkeypatch.setenv("SEC_USER_AGENT", "Ann ann@a.example")
        monkeypatch.setenv("DEEP_INQUIRE_MCP_SERVERS", json.dumps({"one": {"url": site.url}}))
        monkeypatch.setenv("DEEP_INQUIRE_MEMORY", "true")
        monkeypatch.setenv("DEEP_INQUIRE_AUTO_RESEARCH", "events,curiosity")
        monkeypatch.delenv("DEEP_INQUIRE_FINANCE")
        yield (
            lambda: (
                [record.target for record in rig.log if record.kind not in ("llm", "models")]
                + [seen.target for seen in site.seen]
            )
        )


def options_of(run="last"):
    with Store(Settings()) as store:
        return store.request(store.find(run)).options


def history(report):
    said = (("user", report.question), ("assistant", report.markdown))
    return [{"role": role, "content": content} for role, content in said]


@pytest.fixture
def follow(request, serve, cli):
    """Follows a run up by one way in, naming no limit."""

    async def by(way, first, *lift):
        flags = [f"--lift={name.replace('_', '-')}" for name in lift]
        lifted = {"lift": lift} if lift else {}
        if way == "python":
            research(NEXT, follow=first.id, **lifted)
        elif way == "command":
            cli("ask", NEXT, "--follow", first.id, "--in-process", *flags)
        elif way == "remote":
            cli("ask", NEXT, "--follow", first.id, "--server", serve().url, *flags)
        elif way == "http":
            api = serve()
            api.events(api.start(NEXT, follow=first.id, no_web=False, **lifted))
        elif way == "chat":
            messages = [*history(first), {"role": "user", "content": NEXT}]
            serve().post(
                "/v1/chat/completions", json={"model": "x", "messages": messages, **lifted}
            )
        else:
            async with (
                streamable_http_client(f"{serve().url}/mcp") as (read, write, _),
                ClientSession(read, write) as session,
            ):
                await session.initialize()
                await session.call_tool(
                    "research", {"question": NEXT, "follow": first.id, **lifted}
                )
        with Store(Settings()) as store:
            assert store.runs(1)[0].question == NEXT
        return options_of()

    return by


@pytest.mark.parametrize("way", ["python", "command", "remote", "http", "chat", "mcp"])
async def test_a_follow_up_keeps_every_limit_until_it_is_lifted(way, outside, follow, monkeypatch):
    monkeypatch.setenv("LLM_PRICES", json.dumps({MODEL: [1, 1]}))
    first = research(ASKED, docs=EXAMPLES, **LIMITS)
    kept = await follow(way, first)
    assert {name: getattr(kept, name) for name in LIMITS} == LIMITS
    assert outside() == []
    lifted = await follow(way, first, "no_web", "allow_sites")
    assert (lifted.no_web, lifted.allow_sites, lifted.strict) == (False, (), True)
    assert outside()


def test_a_follow_up_may_change_a_limit_and_gains_no_leave_to_share():
    first = research(ASKED, docs=EXAMPLES, share_docs=True, **LIMITS)
    research(NEXT, follow=first.id, max_tokens=5, block_sites="c.example", depth="medium")
    kept = options_of()
    assert (kept.max_tokens, kept.depth, kept.share_docs) == (5, "medium", False)
    assert kept.block_sites == ("b.example", "c.example")
    with pytest.raises(UsageError, match="--lift no-web"):
        research(NEXT, follow=first.id, urls="https://a.example")
    with pytest.raises(UsageError, match="lift"):
        research(NEXT, follow=first.id, lift="web")


async def test_a_private_run_and_all_that_follows_ask_only_the_model(outside, rig, serve):
    api = serve(serve_folders={"mine": EXAMPLES})
    session = api.start(ASKED, folders=["mine"], no_web=True, depth="shallow", review=True)
    run_id = session.rpartition("/")[2]
    api.events(session, until=lambda event: event["kind"] == "PLAN_PROPOSED")
    api.post(f"{session}/cancel")
    api.events(session)
    assert api.get(session).json()["status"] == "cancelled"
    api.post(f"{session}/resume")
    api.post(f"{session}/nodes/step-1/deepen").raise_for_status()
    api.post(f"{session}/plan", json={})
    api.events(session)
    done = api.get(session).json()
    assert done["status"] == "complete"
    assert "gaps-1" in [node["node_id"] for node in done["tree"]]  # only deepening adds it
    assert done["documents_hosts"] == [rig.url.removeprefix("http://")]

    second = research(NEXT, follow=run_id, depth="deep")
    research(QUESTION, follow=second.id)
    assert await run_iterative_research(QUESTION, history(second), None)
    api.post("/api/events", json={"question": NEXT, "caused_by": run_id}).raise_for_status()
    async with running_loop() as loop:
        loop.now = time.time()
        spec = {"name": "mine", "topics": [ASKED], "cron": "0 7 * * *"}
        loop.watches.add(spec | {"docs": [str(EXAMPLES)], "no_web": True}, loop.now)
        for _ in range(2):
            loop.watches.run_now("mine", loop.now)
            await loop.run_once()
    assert [outcome.task.status for outcome in loop.outcomes] == ["done"] * 3
    assert rig.requests("llm") and outside() == []


def test_what_memory_suggests_keeps_the_limits_of_its_run(no_model, monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_MEMORY", "true")
    settings = Settings(auto_research="events")
    assert research("How do octopuses sleep?", allow_sites="a.example").status == "no_evidence"
    with closing(Queue(settings)) as queue:
        add_signals(queue, Memory(settings).signals(datetime.now(UTC)), time.time())
        assert {task.options.allow_sites for task in queue.unfinished()} == {("a.example",)}
