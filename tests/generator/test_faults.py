"""When the model fails or a limit nears, the reader gets what there is and the true cause."""

from dataclasses import replace

import pytest

from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.outcome import Allowance
from tests.generator.briefs import annual_report, web_research, write
from tests.generator.test_with_model import prose_calls
from tests.rig import FAST, LLM_KEY, MODEL, Fault, Reply, Rig


@pytest.mark.parametrize("fault", [Fault.LLM_BAD_KEY, Fault.LLM_NO_CREDIT])
async def test_a_model_that_refuses_is_not_asked_again_at_every_stage(fault):
    with Rig(faults={fault}, profile=FAST) as rig:
        run = await write(web_research(), rig)

    assert run.ending.status == "partial"
    assert len(prose_calls(rig)) <= 5
    [notice] = [line for line in run.markdown.splitlines() if line.startswith("> ")]
    assert "The model did not write this report" in notice and run.ending.reason[:20] in notice
    assert "“In " in run.section("Answer")
    assert LLM_KEY not in repr(run.steps)


@pytest.mark.parametrize("fault", [Fault.STREAM_CUT, Fault.STREAM_EOF])
async def test_a_cut_stream_is_carried_on_with_no_text_twice(fault):
    with Rig(faults={fault}, profile=FAST) as rig:
        run = await write(web_research(words=300, think_with_model=False), rig)

    cut, carried_on = prose_calls(rig)
    assert "broke off" in carried_on.prompt and "broke off" not in cut.prompt
    assert run.ending.status == "complete"
    texts = [claim.text for claim in run.claims]
    assert len(set(texts)) == len(texts)
    assert {claim.method for claim in run.claims} == {"quotation"}
    assert len(run.section("Answer").split()) >= 240


async def test_a_stream_that_is_always_cut_is_never_complete():
    with Rig(faults={Fault.STREAM_ALWAYS_CUT}, profile=FAST) as rig:
        run = await write(web_research(words=400, think_with_model=False), rig)

    assert run.ending.status == "partial"
    assert "> The model’s text stops here. Cause: " in run.section("Answer")


async def test_a_failed_synthesis_is_tried_once_more_with_fewer_sources():
    def fails_on_long_prompts(chat):
        return Reply(status=400) if len(chat.evidence) > 8 else None

    with Rig(fails_on_long_prompts, profile=FAST) as rig:
        run = await write(web_research(words=300, think_with_model=False), rig)

    assert (prose_calls(rig)[0].status, prose_calls(rig)[-1].status) == (400, 200)
    assert run.ending.status == "complete"


async def test_one_failed_section_is_quoted_by_code_and_the_rest_stay_the_models():
    def fails_on_charging(chat):
        return Reply(status=400) if "on: What is changing in charging" in chat.text else None

    with Rig(fails_on_charging, profile=FAST) as rig:
        run = await write(web_research(think_with_model=False), rig)

    assert run.ending.status == "partial"
    assert "charging network?\n\n> The model did not write this" in run.markdown
    assert "grid demand?\n\nIn " in run.markdown


async def test_an_empty_reply_is_a_fault():
    with Rig(lambda chat: Reply(""), profile=FAST) as rig:
        run = await write(annual_report("What were net sales?", think_with_model=False), rig)

    assert run.ending.status == "partial"
    assert "$4.2 billion" in run.section("Answer")


async def test_prompts_fit_a_small_context_even_with_a_long_question():
    brief = web_research(question="How is battery cost changing, and why? " * 200)
    with Rig(profile=FAST) as rig:
        run = await write(brief, rig, llm_context_tokens=2048)

    assert run.ending.status == "complete"
    for call in prose_calls(rig):
        cap = call.body.get("max_completion_tokens") or call.body["max_tokens"]
        assert count_tokens(call.prompt) + cap <= 2048
        assert "\n[E" in call.prompt


@pytest.mark.parametrize("tokens", [0, 2500, 12_000, 36_000])
async def test_a_token_limit_holds_and_the_early_stages_give_way_first(tokens):
    with Rig(profile=FAST) as rig:
        run = await write(web_research(allowance=Allowance(tokens=tokens)), rig)

    assert sum(r.prompt_tokens + r.completion_tokens for r in rig.log) <= tokens
    assert run.ending.status == "partial" and "token" in run.ending.reason
    assert "The model did not write this" in run.stage("Context Extraction")
    assert ("The model did not write this" in run.markdown) == (tokens == 0)
    assert run.claims


async def test_a_cost_limit_holds():
    prices = {MODEL: (1.0, 4.0)}
    with Rig(profile=FAST) as rig:
        run = await write(web_research(allowance=Allowance(cost=0.02)), rig, llm_prices=prices)

    assert 0 < run.ending.usage.cost <= 0.02
    assert run.ending.status == "partial" and "cost limit" in run.ending.reason
    assert "The model did not write this" not in run.markdown


async def test_a_time_limit_ends_a_model_that_never_answers():
    brief = replace(web_research(), allowance=Allowance(seconds=1.5))
    with Rig(faults={Fault.LLM_SILENT}, profile=FAST) as rig:
        run = await write(brief, rig)

    assert run.ending.status == "partial" and "time limit" in run.ending.reason
    assert "“In " in run.section("Executive summary")
