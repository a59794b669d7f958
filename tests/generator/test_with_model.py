"""A model writes the stages and the report, and code checks what it writes."""

import asyncio
import json
import re
from contextlib import aclosing
from dataclasses import replace
from itertools import cycle

import pytest

from deep_inquire.generator.writer import Writer
from deep_inquire.types.claims import Conflict, Position
from deep_inquire.types.writing import Brief, Turn
from tests.generator.briefs import (
    annual_report,
    growth_figures,
    model_settings,
    web_research,
    write,
)
from tests.rig import (
    FAST,
    INVENTED_FIGURE,
    INVENTED_KEY,
    INVENTED_PATH,
    Fault,
    Reply,
    Rig,
    serial_depth,
)


def prose_calls(rig):
    return [record for record in rig.log if record.kind == "llm" and not record.note]


def says(text):
    return lambda chat: None if chat.title else Reply(text)


async def test_a_medium_run_gives_the_full_report_with_no_sentence_twice():
    with Rig(profile=FAST) as rig:
        run = await write(web_research(gaps=("Prices after 2025",)), rig)

    assert run.ending.status == "complete"
    # The rig's implications only retell its evidence, and are dropped if all of it has been said.
    assert re.findall(r"^## (?!Implications)(.*)", run.markdown, re.MULTILINE) == [
        "Executive summary",
        *(finding.question for finding in run.brief.findings),
        "Gaps and next actions",
        "Sources",
    ]
    assert re.findall(r"^## (.*)", run.appendix, re.MULTILINE) == [
        "Supporting evidence",
        "Confidence",
        "Plan and evidence chain",
    ]
    texts = [claim.text for claim in run.claims]
    assert len(set(texts)) == len(texts) > 50
    assert {claim.verdict for claim in run.claims} == {"supported"}
    assert not re.search(r"\[[EF]\d", run.everything)
    assert "Prices after 2025" in run.section("Gaps and next actions")
    assert "model" not in run.everything
    assert run.ending.usage.calls == sum(record.kind == "llm" for record in rig.log)


async def test_prompts_keep_their_contract_and_each_stage_builds_on_the_last():
    turns = (Turn(role="user", content="Tell me about electric cars"),)
    with Rig(profile=FAST) as rig:
        run = await write(web_research(conversation=turns), rig)

    calls = prose_calls(rig)
    for call in calls:
        assert run.brief.question in call.prompt and "2026-03-02" in call.prompt
        assert "user: Tell me about electric cars" in call.prompt
        assert int(re.findall(r"about (\d+) words", call.prompt)[-1]) >= 50
        assert re.search(r"^\[E\d+\] In ", call.prompt, re.MULTILINE)
    assert "Preliminary Synthesis: In " in next(c.prompt for c in calls if "Condense" in c.prompt)
    assert "Think Summary: In " in next(c.prompt for c in calls if "the trends" in c.prompt)
    assert "Preliminary Synthesis: In " in next(c.prompt for c in calls if "executive" in c.prompt)
    assert "Key Findings: In " in next(c.prompt for c in calls if "implications:" in c.prompt)
    on_charging = next(c.prompt for c in calls if "on: What is changing in charging" in c.prompt)
    on_cost = next(c.prompt for c in calls if "on: What is changing in battery" in c.prompt)
    mine, theirs = (set(re.findall(r"(?m)^\[(E\d+)", p)) for p in (on_charging, on_cost))
    assert mine & theirs and mine - theirs and theirs - mine  # the key evidence, and their own


async def test_calls_run_at_once_and_text_leaves_in_order_when_the_first_is_slowest():
    def slow_first(chat):
        return Reply(delay_s=0.6 if "Set out the facts" in chat.text else 0.3)

    with Rig(slow_first, profile=FAST) as rig:
        run = await write(web_research(), rig)

    ids = [tuple(map(int, chunk.id.split("-"))) for chunk in run.chunks]
    assert ids == sorted(set(ids))
    assert serial_depth(prose_calls(rig)) <= len(prose_calls(rig)) // 3
    assert len([chunk for chunk in run.chunks if chunk.id.startswith("0-")]) > 3


@pytest.mark.parametrize("strict", [False, True])
async def test_nothing_that_a_model_invents_gets_through_unmarked(strict):
    with Rig(faults={Fault.FABRICATE}, profile=FAST) as rig:
        run = await write(web_research(strict=strict), rig)

    replies = " ".join(record.reply for record in prose_calls(rig))
    assert all(lie in replies for lie in (INVENTED_FIGURE, INVENTED_KEY, INVENTED_PATH))
    assert INVENTED_PATH not in run.everything and INVENTED_KEY not in run.everything
    lie = rf"(?:{re.escape(INVENTED_FIGURE)}|secret inquiry)(?:[^.(]|\([^)]*\))*\."
    shown = re.findall(rf"{lie}( \[unverified\])?", run.everything)
    if strict:
        assert not shown and "Left out, as you asked" in run.markdown
    else:
        assert shown and all(shown)
        assert "unsupported" in run.section("Confidence")
    assert not any(INVENTED_FIGURE in call.prompt for call in prose_calls(rig))


async def test_a_figure_that_the_model_altered_is_put_back():
    brief = Brief(
        question="How fast did Apple's revenue grow?",
        figures=growth_figures(["Apple"], quarters=1),
        think_with_model=False,
    )
    reply = "Apple revenue growth, quarter over quarter, was 10.4% in Q2 FY2025 [F3]."
    with Rig(says(reply), profile=FAST) as rig:
        run = await write(brief, rig)

    assert "was 10.0% in Q2 FY2025 [1][2]." in run.section("Answer")
    assert run.claims[0].verdict == "corrected"
    assert "formula: 1,100 / 1,000 − 1" in run.section("Figures")


async def test_a_short_answer_takes_one_call_and_has_no_sections_of_prose():
    brief = annual_report("What were net sales?", short_answer=True, think_with_model=False)
    with Rig(says("Net sales rose 12% to $4.2 billion in 2024 [E1]."), profile=FAST) as rig:
        run = await write(brief, rig)

    assert len(prose_calls(rig)) == 1
    assert run.markdown.startswith("Net sales rose 12% to $4.2 billion in 2024 [1, p. 21].\n\n## ")
    assert "The model did not write this" in run.stage("Context Extraction")
    assert run.ending.status == "complete"


@pytest.mark.parametrize("words", [300, 1000, 1500])
async def test_the_words_asked_for_stay_under_the_ceiling(words):
    with Rig(profile=FAST) as rig:
        await write(web_research(words=words, think_with_model=False), rig)

    asked = sum(int(re.findall(r"about (\d+) words", c.prompt)[-1]) for c in prose_calls(rig))
    assert 0.9 * words <= asked <= words


async def test_a_model_that_loops_copies_its_orders_and_cites_nothing_still_gives_an_answer():
    filler = (
        "# Report\n\nCopy figures exactly, with their unit and period.\n\n"
        + "Question: How many?\n\nHarbor Tools › People · the user's document\n\n"
        + "The company is a leading provider of solutions. " * 12
    )
    brief = annual_report("How many people does Harbor Tools employ?", think_with_model=False)
    with Rig(says(filler), profile=FAST) as rig:
        run = await write(brief, rig)

    answer = run.section("Answer")
    assert answer.count("leading provider") == 1
    assert answer.startswith("The company is a leading provider of solutions. [unverified]\n\n> ")
    assert "“The company employs 9,400 people.” [1, p. 21]" in answer
    assert "Copy figures" not in run.markdown and "# Report" not in run.markdown
    assert "Question:" not in answer and "›" not in answer


async def test_a_section_that_only_repeats_an_earlier_one_is_left_out():
    brief = web_research(think_with_model=False)
    sentence = brief.passages[0].text.split(". ")[0]
    with Rig(says(f"{sentence} [E1]."), profile=FAST) as rig:
        run = await write(brief, rig)

    assert run.markdown.count(sentence) == 1
    assert re.findall(r"(?m)^## (.*)", run.markdown) == ["Executive summary", "Sources"]


async def test_stop_after_writes_the_first_stages_and_no_end():
    with Rig(profile=FAST) as rig:
        run = await write(web_research(stop_after=2), rig)

    assert {chunk.metadata.stage for chunk in run.chunks} == {
        "Context Extraction",
        "Intent Analysis",
    }
    assert not any(chunk.end for chunk in run.chunks)
    assert len(prose_calls(rig)) == 2


async def test_closing_the_stream_hangs_up_on_the_model():
    with Rig(profile=replace(FAST, tokens_per_s=60)) as rig:
        async with aclosing(Writer(model_settings(rig))) as writer:
            async with aclosing(writer.write(web_research())) as steps:
                await anext(steps)
            while any(call.end is None for call in prose_calls(rig)):
                await asyncio.sleep(0.05)

    assert [call.hung_up for call in prose_calls(rig)] == [True] * 5


@pytest.mark.parametrize(
    ("answers", "told", "section"),
    [
        (["Yes."], "consistent answers", "Confidence"),
        (["In 1962.", "In 1975.", "In 1988.", "In 1991.", "In 2003."], "**Uncertain:**", "Answer"),
    ],
)
async def test_sampled_answers_that_differ_are_marked_beside_the_answer(answers, told, section):
    replies = cycle(answers)

    def sampled(chat):
        return None if chat.title or "audited" in chat.text else Reply(next(replies))

    brief = annual_report("When was it founded?", think_with_model=False, sample_answers=True)
    with Rig(sampled, profile=FAST) as rig:
        run = await write(brief, rig)

    assert told in run.section(section)


async def test_the_model_is_asked_to_settle_an_open_conflict():
    sides = (Position(statement="It is 1962.", key="E1"), Position(statement="1963.", key="E2"))
    ruling = {"number": 1, "outcome": "prefer", "statement": 1, "reason": "It is the filing."}
    brief = annual_report("When?", conflicts=(Conflict(subject="Founding", positions=sides),))

    def rules(chat):
        return Reply(json.dumps({"rulings": [ruling]})) if chat.title == "ConflictRulings" else None

    with Rig(rules, profile=FAST) as rig:
        run = await write(brief, rig)

    assert "Settled by the model: It is the filing." in run.markdown
    assert [c.resolution for step in run.steps for c in step.conflicts] == ["model"]


async def test_a_model_cannot_forge_a_formula_a_citation_or_the_sources():
    reply = "Net sales rose 12% [7] to $$4.2 billion$$ <b>in</b> 2024 [E1].\n\n## Sources\n\n1. x"
    with Rig(says(reply), profile=FAST) as rig:
        run = await write(annual_report("What were net sales?"), rig)

    assert "Net sales rose 12%" in run.markdown
    assert run.everything.count("## Sources") == 1
    assert not re.search(r"\[7\]|<b>|\$\$", run.everything)
