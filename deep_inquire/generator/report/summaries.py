"""A finished report at five lengths."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Literal

from deep_inquire.blocks.building import cite, line, lines_of, text_of
from deep_inquire.blocks.markdown import inline, markdown
from deep_inquire.errors import ServiceError, UsageError
from deep_inquire.generator.journal import Journal
from deep_inquire.generator.language import in_every_language
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.calls import Author
from deep_inquire.generator.model.prompting import clipped
from deep_inquire.generator.stages.order import Stage, tasks
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.llm import Meter, ModelClient
from deep_inquire.settings import Settings
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.blocks import ReportBlock, Span
from deep_inquire.types.runs import Report
from deep_inquire.types.writing import Brief, Written

SummaryLevel = Literal["ultra_brief", "brief", "standard", "detailed", "comprehensive"]
LEVELS: dict[SummaryLevel, int] = {  # tokens
    "ultra_brief": 50,
    "brief": 150,
    "standard": 300,
    "detailed": 800,
    "comprehensive": 2000,
}
_HEADINGS_FROM = 300


async def summarize(
    report: Report, level: SummaryLevel, settings: Settings, client: ModelClient | None
) -> str:
    """It cites by the report's own numbers. With no model, it is the report's opening."""
    if level not in LEVELS:
        raise UsageError(f"There is no summary called {level!r}. Use one of: {', '.join(LEVELS)}.")
    if not report.citations:
        raise UsageError(f"Run {report.id} has no cited report to summarise ({report.status}).")
    blocks = await _by_model(report, LEVELS[level], settings, client) if client else report.blocks
    return _opening(blocks, LEVELS[level])


async def _by_model(
    report: Report, tokens: int, settings: Settings, client: ModelClient
) -> Sequence[ReportBlock]:
    cited = {key for citation in report.citations for key in citation.keys}
    brief = Brief(
        question=report.question,
        passages=tuple(passage for passage in report.evidence if passage.key in cited),
        figures=tuple(figure for figure in report.figures if figure.key in cited),
        language="the language of the notes",
        written=(Written(citations=report.citations),),
    )
    material, meter = await asyncio.to_thread(Material, brief), Meter()
    body = (block for block in report.blocks if block.part == "body")
    made = {"", *(span.claim for block in body for one in lines_of(block) for span in one)}
    sound = [
        claim
        for claim in report.claims
        if claim.key in made and claim.verdict != "unsupported" and not claim.judge_failure
    ]
    keys = [key for claim in sound for key in claim.evidence if key in material.evidence]
    ask = Ask(
        task=tasks()["report"]["shorten"],
        words=tokens * 3 // 5,
        keys=tuple(dict.fromkeys(keys or material.keys_best_first)),
        evidence_tokens=max(2000, 3 * tokens),
        notes=" ".join(inline(line(claim.text, " ", cite(*claim.evidence))) for claim in sound),
    )
    journal, stage = Journal(material, lambda _: None, meter.take), Stage(0, "", "completion")
    async with aclosing(Author(material, journal, client, meter, settings)) as author:
        draft = author.draft(stage, 0, ask)
        async for step, prose in draft.paragraphs():
            journal.release(stage, 0, step, prose)
    if draft.failure or not journal.blocks:
        cause = draft.failure or "It only repeated its instructions."
        raise ServiceError(f"The model could not write the summary. {cause}")
    return journal.blocks


def _opening(blocks: Sequence[ReportBlock], tokens: int) -> str:
    """Whole sentences and rows from the top, as many as fit."""
    fitting = ""
    for start in _starts(blocks, headings=tokens >= _HEADINGS_FROM):
        text = markdown(start).strip()
        if count_tokens(text) > tokens:
            return fitting or markdown(_cut_short(start, tokens)).strip()
        fitting = text
    return fitting


def _cut_short(blocks: Sequence[ReportBlock], tokens: int) -> list[ReportBlock]:
    """A sentence keeps its citation and its mark. A table's first row is of no use in part."""
    *before, last = blocks
    if last.kind not in ("paragraph", "item"):
        return list(blocks)
    ending = tuple(span for span in last.line if span.keys or span.mark)
    words = clipped(text_of(last.line), tokens - count_tokens(inline(ending)) - 4)
    return [*before, replace(last, line=line(words, " ", ending))]


def _starts(blocks: Sequence[ReportBlock], headings: bool) -> Iterator[list[ReportBlock]]:
    """Ever longer beginnings of the report. What only introduces goes with what follows it."""
    skipped = in_every_language("problems") | in_every_language("confidence")
    skipped |= in_every_language("method")
    whole: list[ReportBlock] = []
    skipping = False
    for block in blocks:
        words = text_of(block.line).strip()
        if block.kind == "heading":
            skipping = words in skipped if block.level == 2 else skipping
        if skipping or block.part != "body" or block.kind in ("note", "chart"):
            continue
        if block.kind == "heading":
            whole += [block] * headings
            continue
        is_label = all(span.bold for span in block.line if span.text.strip())
        if block.kind != "paragraph" or not (is_label or words.endswith((":", "："))):
            yield from ([*whole, part] for part in _parts(block))
        whole.append(block)


def _parts(block: ReportBlock) -> Iterator[ReportBlock]:
    """A table up to each of its rows, or a paragraph up to each of its sentences."""
    for count in range(1, len(block.rows)):
        yield replace(block, rows=block.rows[:count])
    spans = block.line if block.kind == "paragraph" else ()
    for count, span in enumerate(spans):
        # Sentences are set with a space of their own between them.
        ended = text_of(spans[:count]).rstrip().endswith(tuple(".!?。！？"))
        if span == Span(" ") and ended and not any(s.mark or s.keys for s in spans[count:][:2]):
            yield replace(block, line=spans[:count])
    yield block
