"""A finished report at five lengths."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import aclosing
from typing import Literal

from deep_inquire.errors import ServiceError, UsageError
from deep_inquire.generator.journal import Journal
from deep_inquire.generator.language import in_every_language
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.calls import Author
from deep_inquire.generator.model.prompting import clipped
from deep_inquire.generator.report.citations import cite
from deep_inquire.generator.stages.order import Stage, tasks
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.llm import Meter, ModelClient
from deep_inquire.settings import Settings
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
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
_NOT_SUMMARISED = ("problems", "confidence", "method", "sources")
_INTRODUCES = re.compile(r"#.*|\*\*.*\*\*[ \[\]\d]*|.*[:：]")
_CITED_ENDING = re.compile(r"""[”»“」]? ?(?:\[\w+\] ?)+[.。]?(?: \[\w+\])?$""")


async def summarize(
    report: Report, level: SummaryLevel, settings: Settings, client: ModelClient | None
) -> str:
    """It cites by the report's own numbers. With no model, it is the report's opening."""
    if level not in LEVELS:
        raise UsageError(f"There is no summary called {level!r}. Use one of: {', '.join(LEVELS)}.")
    if not report.citations:
        raise UsageError(f"Run {report.id} has no cited report to summarise ({report.status}).")
    text = await _by_model(report, LEVELS[level], settings, client) if client else report.markdown
    return _opening(text, LEVELS[level])


async def _by_model(report: Report, tokens: int, settings: Settings, client: ModelClient) -> str:
    cited = {key for citation in report.citations for key in citation.keys}
    brief = Brief(
        question=report.question,
        passages=tuple(passage for passage in report.evidence if passage.key in cited),
        figures=tuple(figure for figure in report.figures if figure.key in cited),
        language="the language of the notes",
        written=(Written(citations=report.citations),),
    )
    material, meter = await asyncio.to_thread(Material, brief), Meter()
    sound = [
        claim
        for claim in report.claims
        if claim.verdict != "unsupported" and not claim.judge_failure
    ]
    keys = [key for claim in sound for key in claim.evidence if key in material.evidence]
    ask = Ask(
        task=tasks()["report"]["shorten"],
        words=tokens * 3 // 5,
        keys=tuple(dict.fromkeys(keys or material.keys_best_first)),
        evidence_tokens=max(2000, 3 * tokens),
        notes=" ".join(f"{claim.text} {cite(*claim.evidence)}" for claim in sound),
    )
    steps: list[Written] = []
    journal, stage = Journal(material, steps.append, meter.take), Stage(0, "", "completion")
    async with aclosing(Author(material, journal, client, meter, settings)) as author:
        draft = author.draft(stage, 0, ask)
        async for step, prose in draft.checked_text():
            journal.release(stage, 0, step, prose)
    text = "".join(written.chunk.content for written in steps if written.chunk)
    if draft.failure or not text:
        cause = draft.failure or "It only repeated its instructions."
        raise ServiceError(f"The model could not write the summary. {cause}")
    return text


def _opening(markdown: str, tokens: int) -> str:
    """Whole sentences and rows from the top, as many as fit."""
    text = ""
    for piece in _pieces(markdown, headings=tokens >= _HEADINGS_FROM):
        if count_tokens(text + piece) > tokens:
            return (text or _cut_short(piece.strip(), tokens)).strip()
        text += piece
    return text.strip()


def _cut_short(piece: str, tokens: int) -> str:
    """A sentence keeps its citation and its mark. A table's first row is of no use in part."""
    ending = _CITED_ENDING.search(piece)
    if "\n" in piece or ending is None:
        return piece
    return clipped(piece[: ending.start()], tokens - count_tokens(ending[0])) + ending[0]


def _pieces(markdown: str, headings: bool) -> Iterator[str]:
    """The places where a summary may stop. What only introduces goes with what follows it."""
    skipped = {f"## {heading}" for name in _NOT_SUMMARISED for heading in in_every_language(name)}
    text = re.sub(r"(?ms)^(`{3,})\n(.*?)\n\1$", _on_one_block, markdown)
    before, skipping = "", False
    for block in text.strip().split("\n\n"):
        skipping = block in skipped if block.startswith("## ") else skipping
        if skipping or block.startswith("> ") or (block.startswith("#") and not headings):
            continue
        lines = block.splitlines()
        if _INTRODUCES.fullmatch(block):
            before += f"\n\n{block}"
            continue
        if block.startswith("|"):
            pieces = ["\n".join(lines[:3]), *(f"\n{row}" for row in lines[3:])]
        elif block.startswith(("`", "$$")):
            pieces = [block]
        elif len(lines) > 1 or block.startswith("- "):
            pieces = [lines[0], *(f"\n{line}" for line in lines[1:])]
        else:
            first, *others = split_sentences(block) or [""]
            pieces = [first, *(f" {sentence}" for sentence in others)]
        yield f"{before}\n\n{pieces[0]}"
        yield from pieces[1:]
        before = ""


def _on_one_block(code: re.Match[str]) -> str:
    return re.sub(r"\n\s*\n", "\n", code[0])
