"""Servers differ in what they accept and in how they reply. The caller sees none of it."""

from itertools import pairwise

import hypothesis
import pytest
from hypothesis import strategies

from deep_inquire.llm import BadReply, ContextOverflow, Meter, ModelError, OutputCapped, Prompt
from deep_inquire.llm.quirks import Quirks
from deep_inquire.llm.reply import ThoughtFilter
from deep_inquire.text.tokens import count_tokens
from tests.llm.scripted import PROMPT, delta, events, read, refusal, text, whole


@pytest.mark.parametrize(
    ("model", "message", "refused"),
    [
        ("m", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", "max_tokens"),
        ("gpt-5.2", "Unrecognized argument: max_completion_tokens", "max_completion_tokens"),
        ("m", "Unsupported value: 'temperature' does not support 0.2", "temperature"),
        ("m", "Extra inputs are not permitted: stream_options", "stream_options"),
        ("gpt-5.2", "Unsupported value for reasoning_effort: none", "reasoning_effort"),
    ],
)
async def test_a_refused_parameter_is_learned_once(connect, model, message, refused):
    client, server = connect(refusal(400, message), text("Fine."), research_model=model)
    assert [await read(client), await read(client)] == ["Fine.", "Fine."]
    assert [refused in body for body in server.bodies] == [True, False, False]
    assert all(b.keys() & {"max_tokens", "max_completion_tokens"} for b in server.bodies)


async def test_a_cap_above_the_models_own_is_lowered(connect):
    client, server = connect(refusal(400, "max_tokens is too large: 8000"), text("Fine."))
    await read(client, max_tokens=8000)
    assert [body["max_tokens"] for body in server.bodies] == [8000, 4000]


async def test_a_400_that_teaches_nothing_is_reported(connect):
    client, server = connect(refusal(400, "The moon is wrong"))
    with pytest.raises(ModelError, match="refused the request: The moon is wrong"):
        await read(client)
    assert len(server.log) == 1


async def test_a_lesson_that_never_helps_is_not_tried_for_ever(connect):
    client, _ = connect(refusal(400, "max_completion_tokens is unsupported"))
    with pytest.raises(ModelError, match="refused the request"):
        await read(client)


async def test_each_role_has_its_model_and_effort(connect):
    client, server = connect(
        text("Fine."), research_model="gpt-6-luna", planner_model="big", planner_effort="low"
    )
    await read(client, role="planner", max_tokens=100)
    await read(client, role="judge", max_tokens=100)
    planner, judge = server.bodies
    assert (planner["model"], planner["reasoning_effort"]) == ("big", "low")
    assert planner["max_tokens"] > 1000 and "temperature" not in planner
    assert (judge["reasoning_effort"], judge["max_completion_tokens"]) == ("none", 100)


async def test_an_effort_that_the_user_chose_is_never_dropped(connect):
    client, _ = connect(refusal(400, "Bad", param="reasoning_effort"), research_effort="max")
    with pytest.raises(ModelError, match="reasoning effort 'max'"):
        await read(client)


def request_to(url, model, schema=None):
    quirks = Quirks.known(url, model)
    return quirks.request(model, PROMPT, 100, None, schema)


def test_known_servers_get_the_right_request_at_once():
    schema = {"type": "object", "properties": {}}
    openai = request_to("https://api.openai.com/v1", "gpt-6.2-sol")
    assert openai["reasoning_effort"] == "low" and not openai.keys() & {"temperature", "max_tokens"}
    assert "prompt_cache_breakpoint" in openai["messages"][0]["content"][0]
    deepseek = request_to("https://api.deepseek.com", "deepseek-v4-pro", schema)
    assert deepseek["response_format"] == {"type": "json_object"}
    qwen = request_to("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "qwen", schema)
    assert qwen["enable_thinking"] is False
    assert Quirks.known("http://localhost:11434/v1", "llama").context_tokens == 4096


@pytest.mark.parametrize(
    "stream",
    [
        [{"choices": []}, {"choices": [{"index": 0}]}, {"choices": None}, delta(content="Fine.")],
        [": keep-alive\n\n", "\n\n", ": OPENROUTER PROCESSING\n\n", delta(content="Fine.")],
        [delta(reasoning="Hm", content=None), delta(reasoning_content="m"), delta(content="Fine.")],
        [delta(content="<thi"), delta(content="nk>Hm</th"), delta(content="ink>\n\nFine.")],
        [delta(content=[{"type": "thinking"}, {"type": "text", "text": "Fine."}])],
    ],
    ids=["empty choices", "padding", "reasoning fields", "think tags", "content parts"],
)
async def test_only_the_visible_text_is_yielded(connect, stream):
    client, _ = connect(events(*stream, delta("stop")))
    assert await read(client) == "Fine."


@hypothesis.given(strategies.sets(strategies.integers(1, 40)))
def test_thoughts_are_dropped_however_the_stream_is_cut(cuts):
    raw, thoughts = "<think>a < b</think>1 < 2, <thing> <thi", ThoughtFilter()
    edges = [0, *sorted(cuts), 99]
    shown = "".join(thoughts.feed(raw[a:b]) for a, b in pairwise(edges))
    assert shown + thoughts.flush() == "1 < 2, <thing> <thi"


async def test_a_template_that_opens_the_thought_is_learned(connect):
    client, _ = connect(text("Hm.</think>One."), text("Hm.", "</think>Two."), text("Three."))
    await read(client)
    assert [await read(client), await read(client)] == ["Two.", "Three."]


async def test_a_server_that_does_not_stream(connect):
    message = {"message": {"content": "Whole\u2028text."}, "finish_reason": "stop"}
    client, _ = connect(whole({"choices": [message]}))
    assert await read(client) == "Whole\u2028text."


async def test_reasoning_that_eats_the_cap_gets_more_room(connect):
    client, server = connect(text(finish="length"), text("Fine."))
    assert await read(client, max_tokens=100) == "Fine."
    assert server.bodies[1]["max_tokens"] > 4000


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (text(finish="length"), "all its tokens on reasoning"),
        (text(" \n"), "empty"),
        (events(delta(refusal="I cannot."), delta("stop")), "declined to answer: I cannot"),
        (text("So", finish="content_filter"), "content filter"),
    ],
)
async def test_a_reply_with_nothing_in_it_is_never_a_success(connect, step, cause):
    client, _ = connect(step)
    with pytest.raises(BadReply, match=cause):
        await read(client)


async def test_the_cap_is_raised_after_what_came(connect):
    client, _ = connect(text("One. ", "Tw", finish="length"))
    with pytest.raises(OutputCapped):
        await read(client, into=(pieces := []))
    assert "".join(pieces) == "One. Tw"


async def test_a_prompt_is_sent_only_if_it_fits_the_context(connect):
    client, server = connect(text("Fine."), llm_context_tokens=2048)
    fitting = Prompt("abc " * (client.prompt_room(500) - 5), "Go.")
    await read(client, fitting, max_tokens=500)
    assert server.bodies[0]["max_tokens"] == 500 <= 2048 - count_tokens(fitting.text)
    with pytest.raises(ContextOverflow, match="LLM_CONTEXT_TOKENS"):
        await read(client, Prompt("abc " * 2100, "Go."))
    assert len(server.log) == 1


@pytest.mark.parametrize(
    "step",
    [
        refusal(400, "Too much", code="context_length_exceeded"),
        refusal(400, "This model's maximum context length is 4096 tokens."),
        refusal(400, "Too much", type="exceed_context_size_error", n_ctx=4096),
        refusal(400, "The decoder prompt is longer than the maximum model length of 4096."),
    ],
)
async def test_an_overflow_shrinks_the_room(connect, step):
    client, _ = connect(step)
    with pytest.raises(ContextOverflow):
        await read(client, Prompt("abc " * 6000, "Go."))
    assert 2000 < client.prompt_room(900) < 4500


async def test_a_prompt_that_ollama_cut_without_a_word_is_reported(connect):
    usage = {"prompt_tokens": 2048, "completion_tokens": 2}
    client, _ = connect(text("Fine.", usage=usage, system_fingerprint="fp_ollama"))
    with pytest.raises(ContextOverflow, match="OLLAMA_CONTEXT_LENGTH"):
        await read(client, Prompt("abc " * 9000, "Go."))


async def test_a_hungry_tokenizer_shrinks_the_room(connect):
    client, _ = connect(text("Fine.", usage={"prompt_tokens": 2050, "completion_tokens": 2}))
    before = client.prompt_room(900)
    await read(client, Prompt("123 " * 1000, ""), meter=Meter())
    assert client.prompt_room(900) == pytest.approx(before * 0.6, rel=0.02)
