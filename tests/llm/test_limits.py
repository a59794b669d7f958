"""What calls spend is counted, and a limit is never passed."""

import asyncio

import pytest

from deep_inquire.errors import LimitReached
from deep_inquire.llm import Meter, OutputCapped, Prompt
from deep_inquire.types.outcome import Allowance, Usage
from tests.llm.scripted import delta, events, read, text
from tests.rig import Reply, Rig

USAGE = {"prompt_tokens": 1000, "completion_tokens": 200}


@pytest.mark.parametrize(
    ("model", "cost"),
    [("gpt-6.1-terra", 0.002), ("openai/gpt-6.1-terra-2026-10-01", 0.002), ("mine", 0.004)],
)
async def test_cost_comes_from_our_prices_or_the_users(connect, monkeypatch, model, cost):
    monkeypatch.setenv("LLM_PRICES", '{"mine": [2, 10]}')
    client, _ = connect(text("Fine.", usage=USAGE))
    await read(client, model=model, meter=(meter := Meter()))
    assert meter.take() == Usage(**USAGE, calls=1, cost=pytest.approx(cost))
    assert (meter.take(), meter.usage.tokens) == (Usage(), 1200)


async def test_unreported_usage_is_estimated_and_an_unknown_price_is_none(connect):
    client, _ = connect(events(delta(reasoning="hmm " * 30), delta("stop", content="abc " * 10)))
    await read(client, Prompt("abc " * 100, ""), meter=(meter := Meter()))
    assert meter.usage == Usage(prompt_tokens=100, completion_tokens=40, calls=1, cost=None)


async def test_a_cost_limit_with_an_unknown_price_says_so(connect):
    client, server = connect(text("Fine."))
    with pytest.raises(LimitReached, match=r"price of some-model is unknown.*LLM_PRICES"):
        await read(client, meter=Meter(Allowance(cost=5)))
    assert server.log == []


@pytest.mark.parametrize("allowance", [Allowance(tokens=2500), Allowance(cost=0.0025)])
async def test_calls_at_once_stay_within_the_limit(connect, allowance):
    wordy = Rig(lambda chat: Reply("abc " * 5000))
    client, rig = connect(rig=wordy, llm_prices={"some-model": (1, 1)})
    meter, prompt = Meter(allowance), Prompt("abc " * 200, "Go.")
    calls = [read(client, prompt, meter=meter, max_tokens=700) for _ in range(6)]
    errors = await asyncio.gather(*calls, return_exceptions=True)
    assert {type(error) for error in errors} == {OutputCapped, LimitReached}
    served = sum(record.prompt_tokens + record.completion_tokens for record in rig.log)
    assert 2000 < served == meter.usage.tokens <= 2500
    assert min(record.body["max_tokens"] for record in rig.log) < 700


async def test_a_server_that_ignores_the_cap_and_reports_nothing_is_stopped(connect):
    client, _ = connect(text(*["abc "] * 2000))
    meter = Meter(Allowance(tokens=300))
    with pytest.raises(OutputCapped):
        await read(client, meter=meter)
    assert 200 < meter.usage.tokens <= 300


async def test_the_time_limit_ends_a_call(connect):
    client, _ = connect(text("Late.", after=60))
    with pytest.raises(LimitReached, match="time limit"):
        await read(client, meter=Meter(Allowance(seconds=0.3)))


def test_what_others_spent_counts_even_at_an_unknown_price():
    meter = Meter(Allowance(tokens=100, cost=1))
    meter.add(Usage(prompt_tokens=30, cost=0.25))
    meter.add(Usage(prompt_tokens=90, cost=None))
    assert meter.remaining() == Allowance(tokens=0, cost=0.75)
