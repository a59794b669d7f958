"""A crash can come after any step, and the writing carries on from there."""

import json
import re
from collections import Counter
from contextlib import aclosing
from dataclasses import replace

import pytest

from deep_inquire.generator.writer import Writer
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.writing import Brief, Written
from tests.generator.briefs import (
    growth_figures,
    model_settings,
    reworded,
    web_research,
    write,
    write_with,
)
from tests.generator.test_with_model import prose_calls
from tests.rig import FAST, Reply, Rig, restate


def stored(steps):
    return tuple(from_plain(Written, json.loads(json.dumps(to_plain(step)))) for step in steps)


def assert_whole(run):
    assert run.ending.status == "complete"
    ids = [tuple(map(int, chunk.id.split("-"))) for chunk in run.chunks]
    pieces = Counter(stage for stage, _ in ids)
    assert ids == [(stage, piece) for stage in range(10) for piece in range(pieces[stage])]
    assert len(pieces) == 10
    numbers = [citation.number for citation in run.citations]
    assert numbers == list(range(1, len(numbers) + 1))
    assert set(map(int, re.findall(r"\[(\d+)\]", run.markdown))) == set(numbers)
    assert len(re.findall(r"^\d+\. ", run.section("Sources"), re.MULTILINE)) == len(numbers)
    for stage in {chunk.metadata.stage for chunk in run.chunks}:
        said = re.findall(r"In [a-zA-Z][^.\[(]*\w|^#.*", run.stage(stage), re.MULTILINE)
        assert len(set(said)) == len(said), stage


@pytest.mark.parametrize(
    "brief",
    [web_research(), Brief(question="Compare their growth", figures=growth_figures()[::-1])],
)
async def test_without_a_model_every_prefix_leads_to_the_same_run(brief):
    whole = await write(brief)

    for length in range(len(whole.steps) + 1):
        resumed = await write(replace(brief, written=stored(whole.steps[:length])))
        assert resumed.steps == whole.steps


async def test_with_a_model_no_prefix_loses_or_doubles_text_or_repeats_a_finished_call():
    brief = web_research(themes=2, passages_each=3, sentences=6, words=600)

    def terse_before_the_report(chat):
        if chat.title or "report's" in chat.text:
            return reworded(chat)
        return Reply(" ".join(split_sentences(restate(chat))[:2]))

    def judge_calls():
        return sum(record.note == "ClaimVerdicts" for record in rig.log)

    with Rig(terse_before_the_report, profile=FAST) as rig:
        async with aclosing(Writer(model_settings(rig))) as writer:
            whole = await write_with(writer, brief)
            calls, reviews = len(prose_calls(rig)), judge_calls()
            assert reviews
            for length in range(len(whole.steps) + 1):
                before = stored(whole.steps[:length])
                made, judged = len(prose_calls(rig)), judge_calls()

                resumed = await write_with(writer, replace(brief, written=before))

                assert_whole(resumed)
                assert len(resumed.markdown) > 0.7 * len(whole.markdown)
                finished = sum('"draft ' in step.memo for step in before)
                assert len(prose_calls(rig)) - made <= calls - finished
                if finished == calls:
                    assert resumed.everything == whole.everything
                    kept = sum('"judged ' in step.memo for step in before)
                    assert judge_calls() - judged <= reviews - kept


async def test_early_stages_on_the_first_evidence_are_kept_when_more_arrives():
    full = web_research()
    first = replace(full, passages=full.passages[:8], findings=full.findings[:1], stop_after=2)
    with Rig(profile=FAST) as rig:
        early = await write(first, rig)
        for length in (1, len(early.steps) // 2, len(early.steps)):
            made = len(prose_calls(rig))
            run = await write(replace(full, written=stored(early.steps[:length])), rig)
            assert_whole(run)
            assert "grid demand" in run.markdown

    assert run.stage("Context Extraction") == early.stage("Context Extraction")
    assert not any("Set out the facts" in call.prompt for call in prose_calls(rig)[made:])
