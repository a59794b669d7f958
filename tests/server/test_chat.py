"""Through the real `openai` client."""

import json

import openai
import pytest

from tests.rig import QUESTION, Fault
from tests.server.conftest import SESSIONS

ASKED = {"model": "deep-inquire-surface", "messages": [{"role": "user", "content": QUESTION}]}


@pytest.fixture
def client(api):
    with openai.OpenAI(base_url=f"{api.url}/v1", api_key="unused") as client:
        yield client


def test_there_is_a_model_for_each_depth(client):
    assert {"deep-inquire-medium", "deep-inquire-adaptive"} <= {m.id for m in client.models.list()}
    with pytest.raises(openai.NotFoundError, match="deep-inquire-deep"):
        client.chat.completions.create(**ASKED | {"model": "deep-inquire-huge"})


def test_a_stream_has_the_stages_as_reasoning_and_the_report_as_content(client, api):
    *chunks, last = client.chat.completions.create(
        **ASKED, stream=True, stream_options={"include_usage": True}
    )
    deltas = [chunk.choices[0].delta for chunk in chunks]
    stored = api.get(f"{SESSIONS}/{last.id.removeprefix('chatcmpl-')}").json()
    assert "".join(delta.content or "" for delta in deltas) == stored["markdown"]
    assert "Context Extraction" in "".join(getattr(d, "reasoning_content", "") for d in deltas)
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert last.usage.prompt_tokens == stored["usage"]["prompt_tokens"] > 0


def test_mofas_route_answers_whole_and_passes_on_the_conversation(client, api, rig):
    parts = [{"type": "text", "text": QUESTION}]
    messages = [
        {"role": "user", "content": "I cover hardware."},
        {"role": "user", "content": parts},
    ]
    reply = client.with_options(base_url=f"{api.url}/v3").chat.completions.create(
        **ASKED | {"messages": messages}, temperature=0.2
    )
    assert "[1]" in reply.choices[0].message.content
    assert "I cover hardware." in rig.requests("llm")[0].prompt


@pytest.mark.parametrize("stream", [False, True])
def test_a_failed_run_is_an_error_and_is_not_retried(client, api, rig, stream):
    rig.faults.add(Fault.SEARCH_NO_CREDIT)
    with pytest.raises(openai.APIError, match="credit"):
        list(client.chat.completions.create(**ASKED, stream=stream))
    assert len(api.get(SESSIONS).json()) == 1


def test_a_partial_report_says_so(client, rig):
    rig.faults.add(Fault.LLM_NO_CREDIT)
    choice = client.chat.completions.create(**ASKED).choices[0]
    assert choice.finish_reason == "length" and "incomplete" in choice.message.content


def test_requests_for_titles_and_tags_start_no_research(client, api):
    def reply(content, **more):
        asked = ASKED | {"messages": [{"role": "user", "content": content}]}
        return client.chat.completions.create(**asked, **more).choices[0].message.content

    history = "<chat_history>\nUSER: How is Visa doing?\nASSISTANT: Well.\n</chat_history>"
    title = reply(f'### Task:\nName this chat, as {{"title": "…"}}.\n{history}')
    assert json.loads(title) == {"title": "How is Visa doing?"}
    assert json.loads(reply(f'### Task:\nGive {{"tags": []}}.\n{history}')) == {"tags": []}
    assert json.loads(reply("Anything", extra_headers={"X-Task": "title_generation"}))["title"]
    assert (
        reply("Write a short title for this conversation.\nUser: Is Nike cheap?")
        == "Is Nike cheap?"
    )
    structured = (
        "Analyze this conversation and give:\n1. Its language\n"
        "2. A concise title in that language\n\nUser: Is Nike cheap?\nAI: No."
    )
    schema = {"type": "object", "properties": {"language": {}, "title": {}}}
    by_schema = {"type": "json_schema", "json_schema": {"name": "extract", "schema": schema}}
    assert reply(structured) == "Is Nike cheap?"
    assert json.loads(reply(structured, response_format=by_schema))["title"] == "Is Nike cheap?"
    asked = ASKED | {"messages": [{"role": "user", "content": structured}]}
    asked["tools"] = [{"type": "function", "function": {"name": "extract", "parameters": schema}}]
    whole = client.chat.completions.create(**asked).choices[0].message
    _, streamed, _ = client.chat.completions.create(**asked, stream=True)
    for [call] in (whole.tool_calls, streamed.choices[0].delta.tool_calls):
        assert json.loads(call.function.arguments) == {"language": "", "title": "Is Nike cheap?"}
    assert api.get(SESSIONS).json() == []
    reply("What does the title of Coppola's film The Conversation mean?")
    assert len(api.get(SESSIONS).json()) == 1
