"""Each provider's own ways: hidden thought, cut prompts, addresses, headers and errors."""

import asyncio
from datetime import date

import pytest

from deep_inquire.llm import BadReply, ContextOverflow, Meter, ModelError, OutputCapped, Prompt
from deep_inquire.llm.catalog import pick_model
from deep_inquire.llm.context import size_cut_to
from deep_inquire.llm.quirks import Quirks
from deep_inquire.text.tokens import count_tokens
from tests.llm.scripted import PROMPT, read, refusal, text
from tests.llm.test_json import EXPECTED, GOOD, ask
from tests.rig import LLM_KEY, MODEL, Reply
from tests.servers.models import Anthropic, Azure, Gemini, Ollama, Vllm

WORDS = "word " * 200
LONG = Prompt("A line of evidence. " * 1200, "Go.")


def says(words):
    return lambda chat: Reply(words)


@pytest.mark.parametrize(("model", "calls"), [("gemini-3-flash", 2), ("unheard-of", 3)])
async def test_hidden_thought_gets_room_in_the_cap(connect, model, calls):
    client, gemini = connect(rig=Gemini(says(WORDS), thought_tokens=478), research_model=model)
    assert [await read(client, max_tokens=500, is_answer=None) for _ in range(2)] == [WORDS] * 2
    assert len(gemini.log) == calls


async def test_thought_that_only_the_total_shows_is_counted(connect):
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 412}
    client, server = connect(text("Fine.", usage=usage))
    await read(client, meter=(meter := Meter()))
    await read(client)
    assert meter.usage.completion_tokens == 402 and server.bodies[1]["max_tokens"] > 4000


@pytest.mark.parametrize("thought", ["Hm, the user wants words.", "Let me think. " * 100])
async def test_a_thought_with_only_its_closing_tag_is_never_shown(connect, thought):
    client, _ = connect(rig=Vllm(says("Fine."), thought=thought))
    replies = [await read(client, max_tokens=100, is_answer=None) for _ in range(3)]
    assert replies == ["Fine."] * 3


async def test_a_thought_stays_hidden_in_a_call_that_began_before_another_showed_the_way(connect):
    class Uneven(Vllm):
        def chat(self, exchange, chat):
            thought = "Let me think. " * 20 + "</think>"
            return self.answer(chat, thought=thought, after=0.5 * ("slow" in chat.text))

    client, _ = connect(rig=Uneven(says("Fine.")), research_model=MODEL)
    asked = (Prompt("Be brief.", task) for task in ("Go slow.", "Go."))
    calls = (read(client, prompt, max_tokens=500, is_answer=None) for prompt in asked)
    assert await asyncio.gather(*calls) == ["Fine."] * 2


async def test_capped_text_is_shown_once_a_trial_finds_no_thought(connect):
    client, _ = connect(rig=Vllm(lambda chat: Reply("OK" if "OK" in chat.text else WORDS)))
    with pytest.raises(OutputCapped):
        await read(client, max_tokens=100, is_answer=None, into=(pieces := []))
    assert "".join(pieces) == WORDS[:400]


@pytest.mark.parametrize("context", [8192, 12_000])
async def test_a_cap_past_the_context_is_lowered_within_the_call(connect, context):
    client, vllm = connect(rig=Vllm(says("Fine."), context=context), research_effort="medium")
    assert [await read(client, LONG), await read(client, LONG)] == ["Fine."] * 2
    assert len(vllm.refused) == 1


@pytest.mark.parametrize("keeps", [4096, 2050])
async def test_nothing_written_from_a_prompt_that_ollama_cut_is_shown(connect, keeps):
    client, _ = connect(rig=Ollama(says("Fine."), keeps=keeps))
    with pytest.raises(ContextOverflow, match="OLLAMA_CONTEXT_LENGTH"):
        await read(client, Prompt("A line of evidence. " * 850, ""), into=(pieces := []))
    assert (pieces, await client.context_tokens()) == ([], 4096)
    assert await read(client, Prompt("abc " * client.prompt_room(900), "")) == "Fine."


async def test_any_local_server_that_cuts_a_prompt_is_noticed(connect):
    client, _ = connect(rig=Ollama(says("Fine."), context=3000, keeps=3000, fingerprint="other"))
    with pytest.raises(ContextOverflow, match="read only 3,000 tokens"):
        await read(client, LONG)
    assert await client.context_tokens() == 3000


@pytest.mark.parametrize(
    ("words", "tokens"), [("Выручка компании выросла. ", 5), ("公司收入增长。", 4)]
)
def test_a_thrifty_tokenizer_is_not_taken_for_a_cut(words, tokens):
    prompt = words * 500
    assert size_cut_to(prompt, count_tokens(prompt), tokens * 500, by_ollama=True) is None


async def test_anthropics_list_of_models_takes_a_good_key(connect):
    client, _ = connect(rig=Anthropic(), research_model="")
    assert await client.model_name("research") == MODEL


async def test_a_workspace_is_asked_for_and_sent(connect):
    client, _ = connect(rig=Anthropic(says("Fine."), workspace="ours"))
    with pytest.raises(ModelError, match="LLM_WORKSPACE_ID"):
        await read(client)
    client, _ = connect(rig=Anthropic(says("Fine."), workspace="ours"), llm_workspace_id="ours")
    assert await read(client) == "Fine."


@pytest.mark.parametrize("path", [Azure.PATH, Azure.PATH.replace("/chat/completions", "/")])
async def test_azures_address_keeps_its_query(connect, path):
    client, _ = connect(rig=Azure(says("Fine.")), path=path)
    assert await read(client) == "Fine."


async def test_a_missing_deployment_is_named(connect):
    client, _ = connect(rig=Azure(), path=Azure.PATH.replace("mine", "other"))
    with pytest.raises(ModelError, match=r"no model named.*deployment.*LLM_MODEL_NAME"):
        await read(client)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (
            refusal(404, "No endpoints found matching your data policy"),
            "no provider for some-model: No endpoints found matching your data policy",
        ),
        (refusal(403, "Key limit exceeded (monthly limit)"), "out of credit or quota: Key limit"),
        (refusal(400, "Provider returned error", metadata={"raw": "No moon"}), "error: No moon"),
        (refusal(401, f"The key {LLM_KEY} has expired"), r"The key \[key\] has expired"),
    ],
)
async def test_an_error_gives_the_services_own_reason(connect, step, cause):
    client, _ = connect(step)
    with pytest.raises(ModelError, match=cause):
        await read(client)


async def test_a_moderated_prompt_is_sent_once(connect):
    client, server = connect(refusal(400, "Unsuitable input", code="data_inspection_failed"))
    with pytest.raises(BadReply, match="declined this prompt: Unsuitable input"):
        await read(client, json_schema={"type": "object"})
    assert len(server.log) == 1


async def test_an_unexplained_400_costs_later_calls_nothing(connect):
    client, server = connect(refusal(400, "The moon is wrong"), text(GOOD))
    assert [await ask(client), await ask(client)] == [EXPECTED] * 2
    assert server.bodies[2] == server.bodies[0]


async def test_an_overflow_of_no_stated_size_bars_no_later_prompt(connect):
    client, _ = connect(refusal(400, "No", code="context_length_exceeded"), text("Fine."))
    room = client.prompt_room(900)
    with pytest.raises(ContextOverflow):
        await read(client)
    assert await read(client, LONG) == "Fine." and client.prompt_room(900) == room


def request(url, model, effort=None, schema=None):
    return Quirks.known(url, model).request(model, PROMPT, 100, effort, schema)


def test_deepseek_gets_its_cheaper_model_with_no_thought_unless_asked():
    listed = [{"id": "deepseek-v4-pro"}, {"id": "deepseek-flash"}]
    model, url = pick_model(listed, date(2026, 12, 25)), "https://api.deepseek.com"
    assert (model, request(url, model)["thinking"]) == ("deepseek-flash", {"type": "disabled"})
    assert "thinking" not in request(url, model, "high")


@pytest.mark.parametrize("host", ["mine.cn-beijing.maas", "coding.dashscope", "dashscope-intl"])
def test_dashscope_does_not_think_for_json_at_any_of_its_hosts(host):
    body = request(f"https://{host}.aliyuncs.com/v1", "qwen3.5-plus", schema={"type": "object"})
    assert body["enable_thinking"] is False


async def test_writing_to_openais_cache_is_counted_in_the_cost(connect):
    client, _ = connect(text("Fine.", usage={"prompt_tokens": 1000, "completion_tokens": 1}))
    client._server.learn("gpt-6.1-terra", cache_breakpoint=True)  # as at OpenAI's own address
    await read(client, Prompt("abc " * 1000, ""), model="gpt-6.1-terra", meter=(meter := Meter()))
    assert meter.usage.cost == pytest.approx((1250 + 5) / 1e6)


def test_openai_caches_only_the_stable_part():
    body = request("https://api.openai.com/v1", "gpt-6.1-terra")
    assert body["prompt_cache_options"] == {"mode": "explicit"}
