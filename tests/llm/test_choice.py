"""With no model named, one is picked from the server's list."""

from datetime import date

import pytest

from deep_inquire.llm import ModelError
from deep_inquire.llm.catalog import pick_model
from tests.llm.scripted import read, refusal, whole
from tests.rig import MODEL, Rig


@pytest.mark.parametrize(
    ("listed", "picked"),
    [
        ({"gpt-6.2-astra": None, "gpt-6.1-terra": None, "gpt-6-luna": None}, "gpt-6.1-terra"),
        ({"gpt-6.1-terra": None, "gpt-7-terra": None}, "gpt-7-terra"),
        ({"gpt-6.1-terra": "2026-12-01", "gpt-6-luna": "2028-01-01"}, "gpt-6-luna"),
        ({"gpt-6.1-terra": 1798761600, "gpt-6-luna": None}, "gpt-6-luna"),  # a week to go
        ({"gpt-5-mini-2025-08-07": None, "gpt-4o-mini": None}, "gpt-4o-mini"),
        ({"nomic-embed-text": None, "llama9:8b": None, "whisper-1": None}, "llama9:8b"),
    ],
)
def test_the_preferred_model_that_is_in_service_wins(listed, picked):
    entries = [{"id": name, "shutdown_date": end} for name, end in listed.items()]
    assert pick_model(entries, date(2026, 12, 25)) == picked


async def test_the_list_is_read_once(connect):
    client, rig = connect(rig=Rig(), research_model="")
    await read(client)
    assert await client.model_name("judge") == MODEL == rig.requests("llm")[0].body["model"]
    assert len(rig.requests("models")) == 1


@pytest.mark.parametrize(
    "step", [refusal(404, "No"), whole({"data": None}), whole({"data": [{"id": "tts-1"}]})]
)
async def test_with_no_usable_list_the_user_is_asked_for_a_name(connect, step):
    client, _ = connect(step, research_model="")
    with pytest.raises(ModelError, match="LLM_MODEL_NAME"):
        await client.model_name("research")
