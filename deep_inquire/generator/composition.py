"""One run's writing, from the first stage to the end chunk."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.generator.journal import CLOSED, Journal
from deep_inquire.generator.markdown import blocks, bullets
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.calls import Author
from deep_inquire.generator.model.draft import Draft
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.report import appendix
from deep_inquire.generator.report.answers import not_answered
from deep_inquire.generator.report.sections import ReportParts
from deep_inquire.generator.stages.digest import digest
from deep_inquire.generator.stages.order import Stage, waves
from deep_inquire.generator.stages.outline import outline, stage_ask
from deep_inquire.generator.stages.parts import Part
from deep_inquire.llm import Meter, ModelClient
from deep_inquire.settings import Settings
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.claims import Conflict
from deep_inquire.types.writing import Brief, Written
from deep_inquire.verify.gate.marks import UNVERIFIED


class Composition:
    def __init__(
        self,
        material: Material,
        settings: Settings,
        client: ModelClient | None,
        send: Callable[[Written], None],
    ) -> None:
        meter = Meter(material.brief.allowance)
        self._material, self._brief, self._say = material, material.brief, material.say
        self._waves = waves(settings.phase_prompts)
        self._journal = Journal(material, send, meter.take)
        self._conflicts, self._tolerance = material.brief.conflicts, settings.conflict_tolerance
        self._author = Author(material, self._journal, client, meter, settings) if client else None

    async def write(self) -> None:
        *early, [completion] = self._waves
        stop = self._brief.stop_after
        if not self._material.evidence:
            if stop is None:
                self._end_without_evidence(completion)
            return
        if stop is None:
            self._conflicts = await asyncio.to_thread(_all_conflicts, self._brief, self._tolerance)
        try:
            notes = ""
            for wave in early:
                stages = [stage for stage in wave if stop is None or stage.number < stop]
                await self._write_stages(stages, notes)
                notes = self._notes_on(wave) or notes
            if stop is None:
                await self._write_report(completion, notes)
                self._end(completion)
        finally:
            if self._author:
                await self._author.aclose()

    async def _write_stages(self, stages: Sequence[Stage], notes: str) -> None:
        """Starts the stages' calls at once, and lets their text out in order."""
        stages = [stage for stage in stages if not self._journal.is_closed(stage.number, 0)]
        drafts: dict[Stage, Draft] = {}
        if self._author and self._brief.think_with_model and stages:
            sides = [side.key for conflict in self._conflicts for side in conflict.positions]
            asks = {stage: stage_ask(self._material, stage, notes, sides) for stage in stages}
            await self._author.prepare_for_stages(list(asks.values()))
            drafts = {stage: self._author.draft(stage, 0, ask) for stage, ask in asks.items()}
        for stage in stages:
            part = Part(by_code=partial(self._digest, stage))
            await self._release(stage, 0, part, drafts.get(stage))

    async def _write_report(self, stage: Stage, notes: str) -> None:
        journal, author = self._journal, self._author
        # The report's form is decided once, since its parts must be the same after a crash.
        if "words" not in journal.notes:
            journal.remember("words", await author.prepare_report_length() if author else 0)
        parts = self._report_parts(notes)
        waiting = [(n, p) for n, p in enumerate(parts) if not journal.is_closed(stage.number, n)]
        drafts: dict[int, Draft] = {}
        if author and journal.notes["words"]:
            author.prepare_for_report()
            drafts = {n: author.draft(stage, n, part.ask) for n, part in waiting if part.ask}
            author.start_reviews(self._conflicts)
            await asyncio.to_thread(lambda: self._material.matches)  # while the model starts
        elif "conflicts" not in journal.notes:
            journal.remember("conflicts", True, self._conflicts)
        for number, part in waiting:
            if author and part.after:
                await author.finish_review(part.after)
            await self._release(stage, number, part, drafts.get(number))

    def _report_parts(self, notes: str) -> list[Part]:
        sections, faults = ReportParts(self._material, self._journal), self._journal.faults
        if words := self._journal.notes["words"]:
            return sections.written(outline(self._material, words, notes))
        if faults:
            return sections.quoted(self._notice("by_code", faults[-1]))
        return sections.quoted(self._say("no_model"))

    async def _release(self, stage: Stage, number: int, part: Part, draft: Draft | None) -> None:
        """The model's text as it comes; then code's, if the model failed or was not asked."""
        journal, notice = self._journal, ""
        release = partial(journal.release, stage, number, headings=part.headings)
        if draft:
            above = part.headings if stage.type == "completion" else (self._working_notes,)
            async for step, prose in draft.checked_text():
                release(step, prose, headings=above)
            text = journal.text(stage.number, number)
            if draft.failure:
                known = stage.type != "completion" and draft.failure in journal.faults
                notice = self._notice(
                    "cut_short" if text else "by_code", "" if known else draft.failure
                )
                journal.add_fault(draft.failure)
            elif (part.leads and not self._has_answer) or not (text or stage.type == "completion"):
                notice = self._notice("by_code", self._say("nothing_usable"))
            else:
                if not text.endswith("\n\n") and text:
                    release(CLOSED, Prose())
                return
        filled = await asyncio.to_thread(part.by_code)
        if filled or (notice and journal.text(stage.number, number)):
            release(CLOSED, joined(notice and f"> {notice}", filled))

    @property
    def _working_notes(self) -> str:
        return f"> {self._say('working_notes')}"

    @property
    def _has_answer(self) -> bool:
        return any(c.evidence and c.verdict != "unsupported" for c in self._journal.claims)

    def _notice(self, phrase: str, cause: str) -> str:
        because = self._say("cause", cause=appendix.cause(cause)) if cause else ""
        return f"{self._say(phrase)} {because}".strip()

    def _digest(self, stage: Stage) -> Prose:
        notice = ""
        if stage.number == 0 and not (self._author and self._brief.think_with_model):
            notice = "> " + self._say("by_code" if self._author else "no_model_stage")
        return joined(notice, digest(self._material, stage, self._conflicts))

    def _notes_on(self, wave: Sequence[Stage]) -> str:
        """What the model wrote in a wave, less whatever failed its check: that must not spread."""
        texts = {
            s.name: self._journal.text(s.number, by_model=True)
            .removeprefix(self._working_notes)
            .strip()
            for s in wave
        }
        sound = {
            name: " ".join(s for s in split_sentences(text) if UNVERIFIED not in s)
            for name, text in texts.items()
        }
        return "\n".join(f"{name}: {text}" for name, text in sound.items() if text)

    def _end(self, stage: Stage) -> None:
        faults = self._faults
        listing = self._journal.bibliography.listing()
        sources = blocks(f"## {self._say('sources')}", listing) + "\n" if listing else ""
        self._journal.end(stage, sources, "partial" if faults else "complete", _reason(faults))

    def _end_without_evidence(self, stage: Stage) -> None:
        faults, nothing = self._faults, self._say("no_evidence")
        problems = appendix.problems(self._material).under(self._say("problems")).text
        gaps = bullets(appendix.open_gaps(self._material))
        unanswered = not_answered(self._material).text
        if faults:
            self._journal.end(stage, "", "failed", _reason(faults))
        else:
            text = blocks(unanswered, nothing, gaps, problems)
            self._journal.end(stage, text + "\n", "no_evidence", nothing)

    @property
    def _faults(self) -> list[str]:
        given = [problem.message for problem in self._brief.problems if problem.fault]
        return list(dict.fromkeys([*given, *self._journal.faults]))


def _reason(faults: Sequence[str]) -> str:
    return " ".join(fault if fault.endswith(".") else f"{fault}." for fault in faults)


def _all_conflicts(brief: Brief, tolerance: float) -> tuple[Conflict, ...]:
    """Those in the brief, and those that code finds in the evidence."""
    known = {conflict.subject for conflict in brief.conflicts}
    found = compare_sources(brief.passages, brief.figures, tolerance).conflicts
    return (*brief.conflicts, *(conflict for conflict in found if conflict.subject not in known))
