"""Nothing in a report looks checked that was not."""

import json
from dataclasses import replace

import pytest

from deep_inquire.types.evidence import Passage
from deep_inquire.types.requests import Answer
from deep_inquire.types.writing import Brief
from tests.generator.briefs import annual_report, growth_figures, web_research, write
from tests.generator.test_with_model import prose_calls, says
from tests.rig import FAST, Reply, Rig

OLD = "Harbor Tools is an old firm [E1]."


def judge(reply):
    return lambda chat: reply if chat.title else Reply(OLD)


def about_age(**options):
    return annual_report("Is Harbor Tools old?", think_with_model=False, **options)


@pytest.mark.parametrize(
    ("reply", "cause"), [(Reply(delay_s=20), "fell silent"), (Reply("no idea"), "no JSON")]
)
@pytest.mark.parametrize("strict", [False, True])
async def test_what_the_judge_left_is_marked_and_the_run_is_partial(reply, cause, strict):
    with Rig(judge(reply), profile=FAST) as rig:
        run = await write(about_age(strict=strict), rig, judge_seconds=0.3)

    assert run.ending.status == "partial"
    assert cause in run.section("Problems in this run")
    if strict:
        assert "old firm" not in run.markdown
    else:
        assert "an old firm [1, p. 21]. [unchecked]" in run.section("Answer")
        assert "1 unchecked" in run.section("Confidence")


async def test_with_the_judge_off_a_sentence_is_marked_and_nothing_has_failed():
    with Rig(says(OLD), profile=FAST) as rig:
        run = await write(about_age(), rig, judge_seconds=0)

    assert "an old firm [1, p. 21]. [unchecked]" in run.section("Answer")
    assert run.ending.status == "complete"


@pytest.mark.parametrize("pace", [{"first_token_s": 0.8}, {"tokens_per_s": 30, "piece_tokens": 1}])
async def test_a_slow_model_is_judged_too(pace):
    with Rig(says(OLD), profile=replace(FAST, **pace)) as rig:
        run = await write(about_age(), rig, judge_seconds=0.5)

    assert run.claims[0].method == "judge"
    assert run.ending.status == "complete"


async def test_a_long_paragraph_is_judged_in_parts_that_know_the_sentence_before():
    kinds = ("old", "admired", "lucky", "thrifty", "secretive", "generous")
    paragraph = " ".join(f"Harbor Tools is {kind} by nature [E1]." for kind in kinds)
    with Rig(says(paragraph), profile=FAST) as rig:
        run = await write(about_age(), rig)

    asked = [call.prompt for call in rig.log if call.note == "ClaimVerdicts"]
    assert sorted(prompt.count("by nature") for prompt in asked) == [3, 4]
    assert any("The sentence before it: Harbor Tools is thrifty" in prompt for prompt in asked)
    assert [claim.method for claim in run.claims if "by nature" in claim.text] == ["judge"] * 6


async def test_thinking_stages_say_that_they_are_unchecked():
    with Rig(says(OLD), profile=FAST) as rig:
        run = await write(annual_report("Is Harbor Tools old?"), rig)

    for stage in ("Context Extraction", "Think Summary", "Key Findings"):
        assert run.stage(stage).startswith("> Working notes, unchecked")
        assert run.stage(stage).count("Working notes") == 1
    assert not any("Working notes" in call.prompt for call in prose_calls(rig))


async def test_every_section_is_told_the_answers_and_what_is_missing():
    figures = growth_figures(["Apple"], quarters=1)
    answers = (
        Answer(entity="Apple", metric="revenue", period="Q1", figure=figures[0].key),
        Answer(entity="Apple", metric="net_income", period="FY2031", missing="it is not filed"),
    )
    brief = replace(
        web_research(think_with_model=False, wants_words=True), figures=figures, answers=answers
    )
    with Rig(profile=FAST) as rig:
        await write(brief, rig)

    assert len(prose_calls(rig)) > 3
    for call in prose_calls(rig):
        assert "Apple net income FY2031: not answered: it is not filed" in call.prompt
        assert f"Apple revenue Q1: see [{figures[0].key}]" in call.prompt
        assert f"\n[{figures[0].key}] " in call.prompt
        assert "Never give a nearby figure" in call.prompt


async def test_the_judge_reads_a_claim_of_absence_against_the_evidence():
    false = "The evidence does not say the company employs people."
    true = "The evidence does not mention the auditor."
    with Rig(says(f"{false} {true}"), profile=FAST) as rig:
        run = await write(about_age(), rig)

    assert f"{false} [unverified] {true}\n" in run.section("Answer")


def merger(*sites):
    texts = ("The regulator approved the merger in May.", "The regulator rejected the merger.")
    passages = tuple(
        Passage(key=f"E{number}", text=text, url=f"https://{site}/{number}")
        for number, (site, text) in enumerate(zip(sites, texts, strict=True), 1)
    )
    return Brief(question="Was the merger cleared?", passages=passages, think_with_model=False)


async def test_sources_that_disagree_in_words_are_both_shown():
    with Rig(profile=FAST) as rig:
        run = await write(merger("one.com", "two.com"), rig)

    differences = run.section("Where sources differ")
    assert "Not settled" in differences
    assert "approved the merger" in differences and "rejected the merger" in differences


async def test_a_single_source_costs_no_call_for_disputes():
    titles = []
    with Rig(lambda chat: titles.append(chat.title), profile=FAST) as rig:
        await write(merger("one.com", "one.com"), rig)

    assert titles and "Disputes" not in titles


async def test_a_dispute_in_words_that_no_source_has_is_dropped():
    first = {"key": "E1", "quote": "The regulator approved the merger in May."}
    second = {"key": "E2", "quote": "The court blocked the merger."}
    reply = Reply(json.dumps({"disputes": [{"subject": "Deal", "first": first, "second": second}]}))
    with Rig(lambda chat: reply if chat.title == "Disputes" else None, profile=FAST) as rig:
        run = await write(merger("one.com", "two.com"), rig)

    assert "court" not in run.markdown and "Not settled" not in run.markdown
