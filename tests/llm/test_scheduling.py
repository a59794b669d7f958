"""Calls wait as the server says, in every process, and the wait is told and is no timeout."""

import asyncio
import subprocess
import sys

import pytest

from deep_inquire.llm import (
    ContextOverflow,
    Meter,
    ModelError,
    Prompt,
    Waits,
    context,
    ledger,
    scheduler,
)
from deep_inquire.llm.stated import stated_wait
from deep_inquire.types.outcome import Allowance
from deep_inquire.verify.judge.patience import while_answering
from tests.llm.scripted import read, refusal, text, whole
from tests.rig import LLM_KEY, Fault, Reply, Rig
from tests.servers.models import Gemini, Groq, LlamaCpp, Ollama


def fine(chat):
    return Reply("Fine.")


@pytest.fixture
def brisk(monkeypatch):
    """The default patience, with its short spans made shorter."""
    monkeypatch.setattr("deep_inquire.llm.client.NOTICE_SECONDS", 0.05)
    monkeypatch.setattr("deep_inquire.llm.server.PROBE_SECONDS", 0.1)
    monkeypatch.setattr("deep_inquire.llm.server.DEAD_SECONDS", 4)


async def test_a_free_tiers_rate_is_learned_and_the_wait_is_told(connect, brisk, monkeypatch):
    monkeypatch.setattr(scheduler, "MINUTE", 0.8)
    client, _ = connect(rig=Gemini(fine, requests_a_minute=2, minute=0.5))
    meter = Meter(waits=Waits((told := []).append))
    replies = await asyncio.gather(*(read(client, meter=meter) for _ in range(6)))
    assert replies == ["Fine."] * 6
    assert "Waiting for the model: its rate limit is 2 requests a minute." in told
    assert told[-1] == ""


@pytest.mark.parametrize(
    ("error", "seconds"),
    [
        ('{"retryDelay": "37s"}', 37),
        ("Please retry in 30.5s.", 30.5),
        ("Please try again in 1m23.5s.", 83.5),
        ("Please try again in 120ms.", 0.12),
        ("Please retry after 26 seconds.", 26),
        ("Try again later.", None),
    ],
)
def test_a_wait_is_read_from_the_body(error, seconds):
    assert stated_wait({}, error) == seconds


@pytest.mark.parametrize(
    "step",
    [
        refusal(
            429,
            "You exceeded your current quota. See https://help.example/error-code#token-limit",
            type="insufficient_quota",
        ),
        refusal(402, "Too much in flight", {"Retry-After": "0"}, code="in_flight_budget_exhausted"),
        refusal(529, "Overloaded", {"Retry-After": "0"}),
    ],
    ids=["DashScope", "OpenRouter", "Anthropic"],
)
async def test_a_passing_throttle_is_not_taken_for_a_spent_account(connect, step):
    client, _ = connect(step, text("Fine."))
    assert await read(client) == "Fine."


async def test_a_daily_quota_is_spent_whatever_wait_it_names(connect):
    client, server = connect(Gemini().over("Day", 0.1))
    with pytest.raises(ModelError, match=r"out of credit or quota: You exceeded.*resumed"):
        await read(client)
    assert len(server.log) == 1


async def test_a_cap_is_fitted_to_the_tokens_allowed_in_a_minute(connect):
    client, groq = connect(rig=Groq(fine), research_effort="medium")
    assert [await read(client), await read(client)] == ["Fine.", "Fine."]
    assert len(groq.refused) == 1 and client.prompt_room(900) < 5000
    with pytest.raises(ContextOverflow, match="8,000 tokens a minute"):
        await read(client, Prompt("abc " * 9000, ""))


async def test_tokens_are_paced_by_the_headers(connect, brisk):
    usage = {"prompt_tokens": 2500, "completion_tokens": 2}
    reply = {
        "choices": [{"message": {"content": "Fine."}, "finish_reason": "stop"}],
        "usage": usage,
    }
    client, server = connect(whole(reply, headers={"x-ratelimit-limit-tokens": "3000"}))
    await read(client)
    assert "3,000 tokens a minute" in await first_wait(client, "tokens") and len(server.log) == 1


async def first_wait(client, word):
    """The first reason with this word for which a new call waits. The call is then dropped."""
    told = asyncio.Queue()
    call = asyncio.create_task(read(client, meter=Meter(waits=Waits(told.put_nowait))))
    async with asyncio.timeout(30):
        while word not in (why := await told.get()):
            pass
    call.cancel()
    await asyncio.gather(call, return_exceptions=True)
    return why


OTHER_PROCESS = """
import asyncio
from deep_inquire.llm import Meter, ModelClient, Prompt
from deep_inquire.settings import Settings
async def main():
    await anext(ModelClient(Settings()).stream(Prompt("", "Go."), role="planner", meter=Meter()))
asyncio.run(main())
"""


async def test_one_process_waits_for_what_another_was_told(connect, brisk, monkeypatch, home):
    client, server = connect(refusal(429, "Slow down", {"Retry-After": "100"}))
    for name, value in server.env().items():
        monkeypatch.setenv(name, value)
    with subprocess.Popen([sys.executable, "-c", OTHER_PROCESS]) as other:
        try:
            async with asyncio.timeout(60):
                while not any("rate" in p.read_text() for p in home.glob("locks/*.json")):
                    await asyncio.sleep(0.05)
            assert await first_wait(client, "rate limit")
        finally:
            other.kill()
    assert len(server.log) == 1
    assert not any(LLM_KEY in f"{path} {path.read_text()}" for path in home.glob("locks/*"))


async def test_calls_of_a_process_that_died_hold_no_place(tmp_path):
    with subprocess.Popen(["true"]) as gone:
        shared = ledger.Ledger(tmp_path, "endpoint")
    with shared.open() as entries:
        entries.learn("at once", 1)
        entries.running["other"] = gone.pid, 1
    async with asyncio.timeout(30), scheduler.Scheduler(shared, 4).turn(lambda: 5) as turn:
        assert turn.tokens == 5


async def test_a_home_that_cannot_be_written_stops_no_call(connect, tmp_path, caplog):
    (tmp_path / "file").touch()
    client, _ = connect(text("Fine."), home=tmp_path / "file")
    assert await read(client) == "Fine." and "not shared" in caplog.text


async def test_a_model_that_is_loading_is_waited_for(connect, brisk):
    client, _ = connect(rig=LlamaCpp(fine, loading_replies=5), llm_concurrency=5)
    meter = Meter(waits=Waits((told := []).append))
    assert await asyncio.gather(read(client, meter=meter), read(client)) == ["Fine."] * 2
    assert "Waiting for the model: it is loading the model." in told


async def test_a_model_that_failed_to_load_is_not_waited_for(connect):
    client, _ = connect(refusal(500, "error loading model: out of memory", {"Retry-After": "0"}))
    with pytest.raises(ModelError, match=r"failed \(500\): error loading model"):
        await read(client)


async def test_the_context_is_read_from_the_list_of_models(connect):
    client, _ = connect(rig=LlamaCpp(context=2048), research_model="")
    await client.model_name("research")
    assert client.prompt_room(500) < 1500


async def test_a_full_shared_cache_makes_calls_take_turns_and_blames_no_prompt(connect):
    client, _ = connect(rig=LlamaCpp(fine, context=1500))
    room, prompt = client.prompt_room(900), Prompt("abc " * 1000, "")
    assert await asyncio.gather(*(read(client, prompt) for _ in range(3))) == ["Fine."] * 3
    with pytest.raises(ContextOverflow, match="Context size has been exceeded"):
        await read(client, Prompt("abc " * 2000, ""))
    assert client.prompt_room(900) == room


async def test_what_an_error_taught_lapses(connect, monkeypatch):
    monkeypatch.setattr(context, "MEMORY_SECONDS", 0)
    client, _ = connect(refusal(400, "The maximum context length is 2048 tokens"))
    room = client.prompt_room(900)
    with pytest.raises(ContextOverflow):
        await read(client, Prompt("abc " * 3000, ""))
    assert client.prompt_room(900) == room


async def test_silence_from_a_live_server_is_no_timeout_for_the_call_or_the_judge(connect, brisk):
    client, _ = connect(rig=Ollama(fine, load_s=4.5))
    meter = Meter(Allowance(seconds=4, waits_are_free=True))
    async with while_answering(client, 4):
        assert await asyncio.gather(*(read(client, meter=meter) for _ in range(3))) == ["Fine."] * 3


async def test_silence_from_a_server_that_hangs_is_a_timeout(connect, brisk, monkeypatch):
    monkeypatch.setattr("deep_inquire.llm.server.DEAD_SECONDS", 0.4)
    client, _ = connect(rig=Rig(faults=[Fault.LLM_SILENT]))
    with pytest.raises(ModelError, match="did not answer"):
        await read(client)
