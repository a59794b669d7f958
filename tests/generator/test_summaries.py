"""A report at five lengths."""

import re
from contextlib import aclosing

import pytest

from deep_inquire.errors import ServiceError, UsageError
from deep_inquire.generator.report.summaries import LEVELS
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.writing import Brief
from tests.generator.briefs import annual_report, model_settings, web_research, write
from tests.rig import FAST, Fault, Reply, Rig


async def summaries(report, settings, levels=LEVELS):
    async with aclosing(Writer(settings)) as writer:
        return [await writer.summarize(report, level) for level in levels]


@pytest.mark.parametrize("with_model", [False, True])
async def test_each_level_is_longer_than_the_last_and_within_its_length(with_model):
    with Rig(profile=FAST) as rig:
        run = await write(web_research(), rig)
        texts = await summaries(run.report, model_settings(rig) if with_model else Settings())

    lengths = list(map(count_tokens, texts))
    assert lengths == sorted(set(lengths))
    for text, length, ceiling in zip(texts, lengths, LEVELS.values(), strict=True):
        assert 0.4 * ceiling < length <= ceiling
        assert re.search(r"\[\d+\]\.?$", text)
        assert max(map(int, re.findall(r"\[(\d+)\]", text))) <= len(run.citations)


async def test_a_quoted_row_keeps_its_columns():
    run = await write(annual_report("How much were purchases of equipment in 2024?"))

    [text] = await summaries(run.report, Settings(), ["ultra_brief"])

    assert text == run.section("Answer").partition("\n> ")[0].strip()


async def test_a_summary_is_checked_and_cites_by_the_reports_numbers():
    run = await write(annual_report("What were purchases of equipment and net sales in 2024?"))
    [number] = [c.number for c in run.citations if "E1" in c.keys]
    reply = "Net sales rose 12% to $4.2 billion in 2024 [E1]. Net sales were $9.9 billion [E1]."
    with Rig(lambda chat: None if chat.title else Reply(reply), profile=FAST) as rig:
        [text] = await summaries(run.report, model_settings(rig), ["brief"])

    assert text.startswith(f"Net sales rose 12% to $4.2 billion in 2024 [{number}, p. 21]. ")
    assert text.endswith("[unverified]")


async def test_what_cannot_be_summarised_says_why():
    run, empty = await write(annual_report("Net sales?")), await write(Brief(question="Why?"))

    with pytest.raises(UsageError, match="ultra_brief"):
        await summaries(run.report, Settings(), ["tiny"])
    with pytest.raises(UsageError, match="no_evidence"):
        await summaries(empty.report, Settings())
    with Rig(faults={Fault.LLM_BAD_KEY}, profile=FAST) as rig, pytest.raises(ServiceError):
        await summaries(run.report, model_settings(rig))
