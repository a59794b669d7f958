"""A report that another agent wrote, put through the checks by code that a model's text gets."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import replace

from deep_inquire.blocks.building import heading, note
from deep_inquire.errors import RunError
from deep_inquire.generator.composition import Composition
from deep_inquire.generator.journal import CLOSED, Journal
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.draft import Draft
from deep_inquire.generator.prose import joined
from deep_inquire.generator.report import limits
from deep_inquire.generator.report.answers import not_answered
from deep_inquire.generator.stages.order import Stage, waves
from deep_inquire.settings import Settings
from deep_inquire.types.outcome import Usage
from deep_inquire.types.writing import Brief, Written
from deep_inquire.verify.gate.absence import with_absence_checked
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.stream import SentenceStream
from deep_inquire.verify.judge.review import left_unchecked

LONGEST_REPORT = 500_000  # characters


async def write_supplied(
    brief: Brief, settings: Settings, supply: Callable[[], Awaitable[str]]
) -> AsyncGenerator[Written, None]:
    """`supply` gives Markdown that cites by key. It is not asked for what only code writes."""
    if brief.stop_after is not None:
        return
    steps: list[Written] = []
    material = await asyncio.to_thread(Material, brief)
    if brief.job or brief.table or brief.changes is not None or not material.evidence:
        await Composition(material, settings, None, steps.append).write()
    else:
        sections = await asyncio.to_thread(_checked_sections, material, await supply())
        journal = Journal(material, steps.append, Usage)
        *_, [stage] = waves(settings.phase_prompts)
        for part, section in enumerate(sections):
            await _release(material, journal, stage, part, section)
        _end(material, journal, stage, len(sections))
    for written in steps:
        yield written


def _checked_sections(material: Material, text: str) -> list[list[Checked]]:
    if len(text) > LONGEST_REPORT:
        raise RunError(f"The writing agent's report is over {LONGEST_REPORT:,} characters.")
    stream, gate = SentenceStream(), material.gate
    sections: list[list[Checked]] = [[]]
    for segment in (*stream.feed(text), *stream.flush()):
        if segment.kind == "heading":
            sections.append([])
        checked = with_absence_checked(gate.check(segment), gate.index)
        sections[-1].append(left_unchecked(checked, "another agent wrote the report"))
    return sections


async def _release(
    material: Material, journal: Journal, stage: Stage, part: int, section: Sequence[Checked]
) -> None:
    draft = Draft(material, journal, stage, part, judge=None)

    async def write() -> str:
        for checked in section:
            draft.add(checked)
        return ""

    draft.start(write)
    async for step, prose in draft.paragraphs():
        journal.release(stage, part, step, prose, draft.title)


def _end(material: Material, journal: Journal, stage: Stage, part: int) -> None:
    say = material.say
    faults = [problem.message for problem in material.brief.problems if problem.fault]
    if not any(claim.evidence and claim.verdict != "unsupported" for claim in journal.claims):
        faults.append("The evidence supports nothing that the writing agent wrote")
    withheld = sum(count for name, count in journal.notes.items() if name.startswith("withheld"))
    if closing := joined(
        not_answered(material),
        limits.gaps(material).under(say("gaps")),
        limits.problems(material).under(say("problems")),
        note(say.line("withheld", count=withheld)) if withheld else None,
    ):
        journal.release(stage, part, CLOSED, closing)
    listing = journal.bibliography.listing()
    title = replace(heading(say("sources")), part="sources") if listing else None
    reason = " ".join(f"{fault.rstrip('.')}." for fault in dict.fromkeys(faults))
    journal.end(stage, joined(title, listing), "partial" if faults else "complete", reason)
