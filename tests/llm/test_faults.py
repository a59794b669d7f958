"""A fault that passes is retried. One that lasts is named in plain words, soon, with no key."""

import asyncio
import itertools
import socket
import time
import traceback
from email.utils import formatdate

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.llm import Meter, ModelError, StreamCut
from deep_inquire.settings import Settings
from tests.llm.scripted import PROMPT, delta, events, read, refusal, silence, text, whole
from tests.rig import LLM_KEY, Fault, Rig


@pytest.mark.parametrize("model", ["named", ""])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fault.LLM_BAD_KEY, "refused the API key"),
        (Fault.LLM_NO_CREDIT, "out of credit"),
        (Fault.LLM_DOWN, "down or unreachable"),
        (Fault.LLM_500, r"failed \(500\)"),
        (Fault.LLM_429, "rate limit"),
        (Fault.LLM_SILENT, "did not answer.*LLM_TIMEOUT"),
    ],
)
async def test_a_lasting_fault_is_named(connect, fault, cause, model):
    client, _ = connect(rig=Rig(faults=[fault]), llm_timeout=0.9, research_model=model)
    with pytest.raises(ModelError, match=cause) as caught:
        await read(client, meter=(meter := Meter()))
    assert LLM_KEY not in "".join(traceback.format_exception(caught.value))
    assert meter.usage.tokens == 0


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (refusal(429, "No", type="insufficient_quota"), "out of credit"),
        (refusal(429, "No", code="project_spend_limit_exceeded"), "out of credit"),
        (refusal(402, "Pay"), "out of credit"),
        (refusal(200, "Pay", code=402), "out of credit"),
        (events({"error": {"message": "Pay", "code": 402}}), "out of credit"),
        (whole([{"error": {"message": "API key not valid."}}], 400), "refused the API key"),
        (refusal(403, "Not in your region"), "denied access: Not in your region"),
        (refusal(404, "model 'x' not found"), "no model named some-model"),
        (whole("404 page not found", 404, "text/plain"), "LLM_BASE_URL"),
        (whole("<html>Log in</html>", 200, "text/html"), "LLM_BASE_URL"),
        (refusal(400, f"\x1b[2JBad header {LLM_KEY}"), r"request: Bad header \[key\]$"),
        (refusal(429, "Wait", {"Retry-After": "3600"}), "a wait of 3600 s"),
    ],
)
async def test_what_no_retry_can_mend_is_not_retried(connect, step, cause):
    client, server = connect(step)
    with pytest.raises(ModelError, match=cause):
        await read(client)
    assert len(server.log) == 1


async def test_a_closed_port_is_named_without_the_password_in_its_url(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unused.getsockname()[1]}"
        client, _ = connect(silence, llm_base_url=f"http://me:hunter2@{host}/v1", llm_timeout=0.5)
        with pytest.raises(ModelError, match=f"at {host} is down") as caught:
            await read(client)
    assert "hunter2" not in str(caught.value)


def test_a_mangled_key_is_refused_without_being_shown():
    with pytest.raises(UsageError, match="ASCII") as caught:
        Settings(llm_api_key="sk-secret…")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "step",
    [
        whole("<h1>Bad gateway</h1>", 502, "text/html"),
        refusal(200, "The provider failed"),
        whole({"choices": None}),
        events({"error": {"message": "Overloaded"}}),
        events("data: {not json\n\n"),
        events(delta(role="assistant"), cut=True),
        events(delta(content="<think>Hm")),
    ],
)
async def test_a_fault_before_any_text_is_retried(connect, step):
    client, _ = connect(step, text("Fine."))
    assert await read(client) == "Fine."


@pytest.mark.parametrize(
    "step",
    [
        events(delta(content="Half"), cut=True),
        events(delta(content="Half"), "data: [DONE]\n\n"),
        events(delta(content="Half"), {"error": {"message": "Overloaded"}}),
        events(delta(content="Half"), delta("error")),
        events(delta(content="Half"), 60),
    ],
    ids=["dropped", "no finish reason", "error event", "error finish", "stalled"],
)
async def test_a_cut_after_text_is_left_to_the_caller(connect, step):
    client, server = connect(step, text("Again."), llm_timeout=1)
    with pytest.raises(StreamCut):
        await read(client, into=(pieces := []), meter=(meter := Meter()))
    assert (pieces, len(server.log), meter.usage.completion_tokens) == (["Half"], 1, 1)


async def test_a_cut_after_the_finish_loses_nothing(connect):
    client, _ = connect(events(delta(content="Fine."), delta("stop"), cut=True))
    assert await read(client) == "Fine."


@pytest.mark.parametrize("form", ["seconds", "milliseconds", "date"])
async def test_retry_after_is_honoured(connect, form):
    def limited(exchange):
        headers = {
            "seconds": {"Retry-After": "0.8"},
            "milliseconds": {"Retry-After-Ms": "800"},
            "date": {"Retry-After": formatdate(time.time() + 1.9, usegmt=True)},
        }
        refusal(429, "Slow down", headers[form])(exchange)

    client, server = connect(limited, text("Fine."))
    assert await read(client) == "Fine."
    assert server.log[1].start - server.log[0].start >= 0.8


async def test_padding_does_not_keep_a_dead_call_alive(connect):
    padding = itertools.chain(*[(": keep-alive\n\n", delta(), 0.1)] * 300)
    client, _ = connect(events(*padding, delta("stop", content="Late.")), llm_timeout=0.5)
    with pytest.raises(ModelError, match="did not answer"):
        await read(client)


async def test_a_run_sits_out_one_timeout_only_and_the_next_run_tries_afresh(connect):
    client, server = connect(silence, text("Fine."), llm_timeout=1, llm_concurrency=1)
    meter = Meter()
    calls = [read(client, meter=meter) for _ in range(4)]
    errors = await asyncio.gather(*calls, return_exceptions=True)
    assert all("did not answer" in str(error) for error in errors) and len(server.log) == 1
    assert await read(client) == "Fine."


async def test_a_call_queued_at_a_busy_local_server_is_not_given_up(connect):
    slowly = itertools.chain(*[(0.1, delta(reasoning="."))] * 20)
    busy = events(*slowly, delta("stop", content="Fine."))
    client, _ = connect(busy, text("Fine.", after=2), llm_timeout=1.2)
    assert await asyncio.gather(read(client), read(client)) == ["Fine.", "Fine."]


def first_wave(records):
    """How many requests came before any was answered."""
    return sum(record.start < records[0].start + 0.6 for record in records)


async def test_calls_at_once_are_limited(connect):
    client, server = connect(text("Fine.", after=0.6), llm_concurrency=2)
    await asyncio.gather(*(read(client) for _ in range(5)))
    assert first_wave(server.log) == 2


async def test_a_429_lowers_the_calls_at_once(connect):
    limited = refusal(429, "Slow down", {"Retry-After": "0.2"})
    client, server = connect(limited, text("Fine."), text("Fine.", after=0.6), llm_concurrency=6)
    await read(client)
    await asyncio.gather(*(read(client) for _ in range(6)))
    assert first_wave(server.log[2:]) == 4  # halved, then one more for the success


async def test_a_reader_can_make_another_call_while_it_reads(connect):
    # The pause keeps the two pieces from being read as one.
    slowly = events(delta(content="One."), 0.5, delta("stop", content="Two."))
    client, _ = connect(slowly, llm_concurrency=1)
    pieces = client.stream(PROMPT, role="research", meter=Meter(), is_answer=bool)
    assert [await read(client) async for _ in pieces] == ["One.Two."] * 2


@pytest.mark.parametrize("step", [silence, events(delta(content="Half"), 60)])
async def test_cancelling_closes_the_connection_and_frees_the_slot(connect, step):
    client, server = connect(step, text("Fine."), llm_concurrency=1)
    task = asyncio.create_task(read(client, meter=(meter := Meter())))
    async with asyncio.timeout(30):
        while not server.log:
            await asyncio.sleep(0.05)
        task.cancel()
        while not server.log[0].hung_up:
            await asyncio.sleep(0.05)
    assert await read(client) == "Fine."
    assert task.cancelled() and meter.usage.prompt_tokens > 0
