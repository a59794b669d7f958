"""The protocol against a real server. It runs when LLM_BASE_URL is set, and may cost a cent."""

import os
from typing import Literal

import pytest
from pydantic import BaseModel

from deep_inquire.llm import Meter, ModelClient, ModelError, OutputCapped, Prompt
from deep_inquire.settings import Settings
from tests.llm.scripted import read

# Read before the `home` fixture clears them.
CONFIGURED = {name: value for name, value in os.environ.items() if name.startswith("LLM_")}
pytestmark = pytest.mark.skipif("LLM_BASE_URL" not in CONFIGURED, reason="LLM_BASE_URL is not set")


@pytest.fixture
async def client(monkeypatch):
    for name, value in CONFIGURED.items():
        monkeypatch.setenv(name, value)
    client = ModelClient(Settings())
    yield client
    await client.aclose()


async def test_prose_streams_up_to_its_cap(client):
    prompt, meter, pieces = Prompt("", "Tell a long story about a fox."), Meter(), []
    with pytest.raises(OutputCapped):
        await read(client, prompt, into=pieces, meter=meter, max_tokens=12)
    assert len(pieces) > 1 and meter.usage.completion_tokens >= 12


async def test_json_follows_the_schema(client):
    class Answer(BaseModel):
        capital: Literal["Paris", "Cairo"]

    prompt = Prompt("The capital of France is Paris.", "Give the capital of France as JSON.")
    answer = await client.ask_json(prompt, Answer, role="judge", meter=Meter(), max_tokens=40)
    assert answer.capital == "Paris"


async def test_an_unknown_model_is_named(client):
    with pytest.raises(ModelError, match="no model named not-a-model"):
        await read(client, model="not-a-model")
