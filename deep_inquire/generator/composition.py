"""One run's writing, from the first stage to the end chunk."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from deep_inquire.blocks.building import heading, items, note, paragraph, separated
from deep_inquire.blocks.markdown import markdown
from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.generator.journal import CLOSED, Journal
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.calls import Author
from deep_inquire.generator.model.draft import Draft
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.report import limits
from deep_inquire.generator.report.answers import not_answered
from deep_inquire.generator.report.sections import ReportParts
from deep_inquire.generator.stages.digest import digest
from deep_inquire.generator.stages.order import Stage, default_phase_prompts, waves
from deep_inquire.generator.stages.outline import outline, stage_ask, users_sections
from deep_inquire.generator.stages.parts import Part
from deep_inquire.llm import Meter, ModelClient, Waits
from deep_inquire.settings import Settings
from deep_inquire.types.blocks import Line
from deep_inquire.types.claims import Conflict
from deep_inquire.types.writing import Brief, Written
from deep_inquire.verify.gate.marks import without_unverified

# A stored journal may hold parts of another outline, numbered from 0. These come after them.
_FIRST_PART = 100


class Composition:
    def __init__(
        self,
        material: Material,
        settings: Settings,
        client: ModelClient | None,
        send: Callable[[Written], None],
    ) -> None:
        meter = Meter(material.brief.allowance, Waits(lambda why: send(Written(waiting=why))))
        self._material, self._brief, self._say = material, material.brief, material.say
        self._waves = waves(settings.phase_prompts)
        self._has_own_phases = settings.phase_prompts not in (None, default_phase_prompts())
        self._journal = Journal(material, send, meter.take)
        self._sections = ReportParts(material, self._journal)
        self._conflicts, self._tolerance = material.brief.conflicts, settings.conflict_tolerance
        self._author = Author(material, self._journal, client, meter, settings) if client else None

    async def write(self) -> None:
        *early, [completion] = self._waves
        stop = self._brief.stop_after
        if not await asyncio.to_thread(self._has_something_to_say):
            if stop is None:
                self._end_without_evidence(completion)
            return
        if stop is None and not self._brief.job:
            self._conflicts = await asyncio.to_thread(_all_conflicts, self._brief, self._tolerance)
        try:
            notes = ""
            for number, wave in enumerate(early):
                if stop is None and number == self._waves_before_report:
                    await self._start_report(completion, notes)
                stages = [stage for stage in wave if stop is None or stage.number < stop]
                await self._write_stages(stages, notes)
                notes = self._notes_on(wave) or notes
            if stop is None:
                await self._write_report(completion, notes)
                self._end(completion, await asyncio.to_thread(self._sections.appendix))
        finally:
            if self._author:
                await self._author.aclose()

    @property
    def _waves_before_report(self) -> int | None:
        """None if it waits for all: phases that the user has set are meant to shape it."""
        if not self._brief.think_with_model:
            return 0
        return None if self._has_own_phases else 1

    async def _start_report(self, stage: Stage, notes: str) -> None:
        """Its opening, and the sections that take no notes, are written beside the later stages."""
        author, journal = self._author, self._journal
        if not (author and author.may_start_early) or self._brief.job or "words" in journal.notes:
            return
        words = await author.prepare_report_length()
        parts = await asyncio.to_thread(self._report_parts, words, notes)
        # The later stages' notes must still reach the report.
        if notes and not any(part.ask and part.ask.notes and not part.leads for part in parts):
            return
        early = {
            number: part.ask
            for number, part in enumerate(parts, _FIRST_PART)
            if part.ask and (part.leads or not (part.ask.notes or part.ask.follows_opening))
        }
        author.start_early(stage, early)

    def _has_something_to_say(self) -> bool:
        """Code would have only quotations to offer, and must have one that is on the subject."""
        material, brief = self._material, self._brief
        is_exact = brief.job or brief.answers or brief.figures or brief.table
        if self._author or is_exact or brief.changes is not None:
            return bool(material.evidence or brief.job)
        asked = (material.ranker.rank(theme.question, theme.keys) for theme in material.themes)
        is_computed = any(passage.origin == "tool" for passage in brief.passages)
        is_compared = any(cell.claim for cell in brief.compared)
        return is_computed or is_compared or bool(material.matches) or any(asked)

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
            await self._think(stage, drafts.get(stage))

    async def _think(self, stage: Stage, draft: Draft | None) -> None:
        """The model's text as it comes; then code's, if the model failed or was not asked."""
        journal = self._journal
        notice: Line = ()
        if draft:
            async for step, text in draft.sentences():
                opening = "" if journal.text(stage.number) else self._working_notes
                journal.think(stage, step, opening + text)
            so_far = journal.text(stage.number)
            if draft.failure:
                cause = "" if draft.failure in journal.faults else draft.failure
                notice = self._notice("cut_short" if so_far else "by_code", cause)
                journal.add_fault(draft.failure)
            elif so_far:
                if not so_far.endswith("\n\n"):
                    journal.think(stage, CLOSED, "")
                return
            else:
                notice = self._notice("by_code", self._say("nothing_usable"))
        elif stage.number == 0:
            notice = self._say.line("by_code" if self._author else "no_model_stage")
        filled = await asyncio.to_thread(digest, self._material, stage, self._conflicts)
        journal.think(
            stage, CLOSED, markdown(joined(note(notice) if notice else None, filled).blocks)
        )

    async def _write_report(self, stage: Stage, notes: str) -> None:
        journal, author = self._journal, self._author
        # The report's form is decided once, since its parts must be the same after a crash.
        if "words" not in journal.notes:
            journal.remember("words", await author.prepare_report_length() if author else 0)
        planned = await asyncio.to_thread(self._report_parts, journal.notes["words"], notes)
        parts = list(enumerate(planned, _FIRST_PART))
        waiting = [(n, part) for n, part in parts if not journal.is_closed(stage.number, n)]
        drafts: dict[int, Draft] = {}
        if author and journal.notes["words"]:
            author.prepare_for_report()
            lead = next((number for number, part in parts if part.leads), None)
            for number, part in waiting:
                if part.ask:
                    after = lead if part.ask.follows_opening else None
                    drafts[number] = author.draft(stage, number, part.ask, after)
            if not self._brief.job:
                author.start_reviews(self._conflicts)
                await asyncio.to_thread(lambda: self._material.matches)  # while the model starts
        elif "conflicts" not in journal.notes:
            journal.remember("conflicts", True, self._conflicts)
        for number, part in waiting:
            if author and part.after:
                await author.finish_review(part.after)
            await self._release(stage, number, part, drafts.get(number))

    def _report_parts(self, words: int, notes: str) -> list[Part]:
        if job := self._brief.job:
            return self._sections.of_job(job)
        if words:
            if self._brief.outline:
                return self._sections.outlined(users_sections(self._material, words, notes))
            return self._sections.written(outline(self._material, words, notes))
        if faults := self._journal.faults:
            return self._sections.quoted(self._notice("all_by_code", faults[-1]))
        return self._sections.quoted(self._say.line("no_model"))

    async def _release(self, stage: Stage, number: int, part: Part, draft: Draft | None) -> None:
        """The model's paragraphs as they are judged; then code's, if the model failed."""
        journal = self._journal
        notice: Line = ()
        if draft:
            async for step, prose in draft.paragraphs():
                journal.release(
                    stage,
                    number,
                    step,
                    prose,
                    part.title if part.is_users else draft.title or part.title,
                )
            if draft.failure:
                is_begun = journal.text(stage.number, number)
                notice = self._notice("cut_short" if is_begun else "by_code", draft.failure)
                journal.add_fault(draft.failure)
            elif part.leads and not self._has_answer:
                notice = self._notice("by_code", self._say("nothing_usable"))
            elif not part.is_users or journal.text(stage.number, number):
                return
            if part.leads:
                journal.remember("answered by code", True)
        filled = await asyncio.to_thread(part.by_code)
        if filled or (notice and journal.text(stage.number, number)):
            prose = joined(note(notice) if notice else None, filled)
            journal.release(stage, number, CLOSED, prose, part.title)

    @property
    def _working_notes(self) -> str:
        return markdown([note(self._say("working_notes"))])

    @property
    def _has_answer(self) -> bool:
        return any(c.evidence and c.verdict != "unsupported" for c in self._journal.claims)

    def _notice(self, phrase: str, cause: str) -> Line:
        because = cause and self._say("cause", cause=limits.cause(cause))
        return separated([self._say(phrase), because], " ")

    def _notes_on(self, wave: Sequence[Stage]) -> str:
        """What the model wrote in a wave."""
        texts = {
            s.name: self._journal.text(s.number, by_model=True)
            .removeprefix(self._working_notes)
            .strip()
            for s in wave
        }
        sound = {name: without_unverified(text) for name, text in texts.items()}
        return "\n".join(f"{name}: {text}" for name, text in sound.items() if text)

    def _end(self, stage: Stage, appendix: Prose) -> None:
        faults, listing = self._faults, self._journal.bibliography.listing()
        title = replace(heading(self._say("sources")), part="sources") if listing else None
        closing = joined(title, listing, appendix)
        self._journal.end(stage, closing, "partial" if faults else "complete", _reason(faults))

    def _end_without_evidence(self, stage: Stage) -> None:
        material, nothing = self._material, self._say("no_evidence")
        if faults := self._faults:
            self._journal.end(stage, Prose(), "failed", _reason(faults))
            return
        said = joined(
            not_answered(material),
            paragraph(nothing),
            items(limits.open_gaps(material)),
            limits.problems(material).under(self._say("problems")),
        )
        self._journal.end(stage, said, "no_evidence", nothing)

    @property
    def _faults(self) -> list[str]:
        given = [problem.message for problem in self._brief.problems if problem.fault]
        return list(dict.fromkeys([*given, *self._journal.faults]))


def _reason(faults: Sequence[str]) -> str:
    causes = (fault for fault in faults if not any(one != fault and one in fault for one in faults))
    return " ".join(cause if cause.endswith(".") else f"{cause}." for cause in causes)


def _all_conflicts(brief: Brief, tolerance: float) -> tuple[Conflict, ...]:
    """Those in the brief, and those that code finds in the evidence."""
    known = {conflict.subject for conflict in brief.conflicts}
    found = compare_sources(brief.passages, brief.figures, tolerance).conflicts
    return (*brief.conflicts, *(conflict for conflict in found if conflict.subject not in known))
