"""The model's share of one run: what it is still asked for, and the calls under way."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from deep_inquire.errors import RunError
from deep_inquire.generator.journal import Journal
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.deadline import OUT_OF_TIME, ModelUse
from deep_inquire.generator.model.draft import Draft
from deep_inquire.generator.model.prompting import evidence_text
from deep_inquire.generator.model.streaming import Drafter
from deep_inquire.generator.stages.order import Stage
from deep_inquire.generator.stages.pacing import Pace
from deep_inquire.generator.stages.parts import Ask, Review
from deep_inquire.llm import Meter, ModelClient
from deep_inquire.settings import Settings
from deep_inquire.types.claims import Conflict
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.marks import without_unverified
from deep_inquire.verify.judge.agreement import sample_agreement
from deep_inquire.verify.judge.arbiter import settle_conflicts
from deep_inquire.verify.judge.disputes import comparable, find_disputes
from deep_inquire.verify.judge.review import Judge, left_unchecked

_SAMPLING_EVIDENCE = 2000  # tokens
_TIME_LIMIT = "the time limit was reached"


class Author:
    def __init__(
        self,
        material: Material,
        journal: Journal,
        client: ModelClient,
        meter: Meter,
        settings: Settings,
    ) -> None:
        self._material, self._journal = material, journal
        self._judge_seconds = settings.judge_seconds
        self._use = ModelUse(client, meter, material.brief.model, settings.llm_prices)
        self._pace = Pace(material, self._use)
        self._judge = Judge(client, model=material.brief.model, today=material.brief.today)
        self._drafts: dict[tuple[int, int], Draft] = {}
        self._reviews: dict[Review, asyncio.Task[None]] = {}

    async def prepare_for_stages(self, asks: Sequence[Ask]) -> None:
        """After a fault, or near a limit, the model is kept for the report."""
        self._use.deadline = self._pace.stages_by
        if self._journal.faults:
            self._use.stop(self._journal.faults[-1])
        elif limit := await self._pace.limit_on(asks):
            self._use.stop(f"The {limit} limit left no room for the model before the report.")

    async def prepare_report_length(self) -> int:
        """How many words the model is to write: none, if it is down."""
        if self._use.is_down:
            return 0
        words, limit = await self._pace.report_length()
        if limit:
            self._journal.add_fault(f"The {limit} limit cut the report to about {words} words.")
        return words

    def prepare_for_report(self) -> None:
        self._use.deadline, self._use.stopped = self._pace.report_by, ""

    @property
    def may_start_early(self) -> bool:
        """Whether the report's length is already certain, as it is without faults and limits."""
        use = self._use
        return not (use.stopped or use.is_down or use.meter.limits_spending or self._journal.faults)

    def start_early(self, stage: Stage, asks: Mapping[int, Ask]) -> None:
        """Parts of the report, while stages are still being written. `draft` takes them up."""
        use = self._use.apart(self._pace.report_by)
        for part, ask in asks.items():
            self._start(stage, part, ask, None, use)

    def draft(self, stage: Stage, part: int, ask: Ask, after: int | None = None) -> Draft:
        """Starts the call, unless it had ended before a crash.

        It waits for the text of the part that it comes `after`, so as not to say that again.
        """
        early = self._drafts.get((stage.number, part))
        return early or self._start(stage, part, ask, after, self._use)

    def _start(self, stage: Stage, part: int, ask: Ask, after: int | None, use: ModelUse) -> Draft:
        in_report = stage.type == "completion"
        judge = partial(self._judged, use) if in_report else None
        draft = Draft(self._material, self._journal, stage, part, judge)
        so_far = self._journal.text(stage.number, part)

        async def write() -> str:
            opening = "" if after is None else await self._text_of(stage, after)
            told = replace(ask, opening=without_unverified(opening))
            drafter = Drafter(self._material, use, told, so_far, draft.add, in_report)
            return await self._write(drafter, use, in_report)

        if not draft.restore():
            draft.start(write)
        self._drafts[stage.number, part] = draft
        return draft

    def start_reviews(self, conflicts: Sequence[Conflict]) -> None:
        """These run beside the report's sections."""
        if "conflicts" not in self._journal.notes:
            self._reviews["conflicts"] = asyncio.create_task(self._review_conflicts(conflicts))
        if self._material.brief.sample_answers and "sampled" not in self._journal.notes:
            self._reviews["sampled"] = asyncio.create_task(self._sample())

    async def finish_review(self, review: Review) -> None:
        if review in self._reviews:
            await self._reviews[review]

    async def aclose(self) -> None:
        drafting = (task for draft in self._drafts.values() for task in draft.tasks)
        tasks = [*self._reviews.values(), *drafting]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _text_of(self, stage: Stage, part: int) -> str:
        draft = self._drafts.get((stage.number, part))
        return await draft.whole_text() if draft else self._journal.text(stage.number, part)

    async def _write(self, drafter: Drafter, use: ModelUse, in_report: bool) -> str:
        """Returns why the text could not be finished, if it could not."""
        try:
            await drafter.write()
        except RunError as error:
            if not (in_report and use.worth_another_try):
                self._use.stop(str(error))
            return str(error)
        if drafter.narrowed_by:
            self._journal.add_fault(drafter.narrowed_by)
        return ""

    async def _judged(self, use: ModelUse, paragraph: Sequence[Checked]) -> list[Checked]:
        gate, meter = self._material.gate, use.meter
        if not self._judge_seconds:
            return [left_unchecked(checked, "it is turned off") for checked in paragraph]
        try:
            async with use.time_limit():
                judged = await self._judge.review(
                    paragraph, gate, meter=meter, deadline=use.patience(self._judge_seconds)
                )
        except TimeoutError:
            judged = [left_unchecked(checked, _TIME_LIMIT) for checked in paragraph]
        for cause in (c.claim.judge_failure for c in judged if c.claim and c.claim.judge_failure):
            self._journal.add_fault(f"The judge left statements unchecked: {cause}.")
        return judged

    async def _review_conflicts(self, conflicts: Sequence[Conflict]) -> None:
        settled, in_words = await asyncio.gather(self._settle(conflicts), self._disputes())
        known = [{side.key for side in conflict.positions} for conflict in settled]
        new = [c for c in in_words if {side.key for side in c.positions} not in known]
        self._journal.remember("conflicts", True, [*settled, *new])

    async def _settle(self, conflicts: Sequence[Conflict]) -> Sequence[Conflict]:
        brief = self._material.brief
        try:
            async with self._use.time_limit():
                return await settle_conflicts(
                    conflicts,
                    self._use.client,
                    question=brief.question,
                    meter=self._use.meter,
                    deadline=self._patience,
                    model=brief.model,
                    today=brief.today,
                )
        except TimeoutError:
            return conflicts  # the report shows them as not settled

    async def _disputes(self) -> list[Conflict]:
        material, use = self._material, self._use
        keys = comparable(material.keys_best_first, material.gate.index)
        if not (keys and self._judge_seconds):
            return []
        try:
            async with use.time_limit():
                return await find_disputes(
                    keys,
                    material.gate,
                    use.client,
                    meter=use.meter,
                    deadline=self._patience,
                    model=material.brief.model,
                    today=material.brief.today,
                )
        except (RunError, TimeoutError) as error:
            cause = str(error).rstrip(".") or "the model was too late"
            self._journal.add_fault(f"The sources’ words were not compared: {cause}.")
            return []

    async def _sample(self) -> None:
        brief, use = self._material.brief, self._use
        room = min(_SAMPLING_EVIDENCE, use.client.prompt_room(0) // 2)
        evidence = evidence_text(self._material, self._material.keys_best_first, room)
        try:
            async with use.time_limit():
                found = await sample_agreement(
                    brief.question,
                    evidence,
                    use.client,
                    use.meter,
                    model=brief.model,
                    today=brief.today,
                )
        except (RunError, TimeoutError) as error:
            self._journal.remember(
                "sampled", {"phrase": "unsampled", "cause": str(error) or OUT_OF_TIME}
            )
            return
        phrase = "uncertain" if found.uncertain else "steady"
        counts = {"samples": found.samples, "groups": len(found.groups)}
        self._journal.remember("sampled", {"phrase": phrase, **counts})

    @property
    def _patience(self) -> float:
        return self._use.patience(self._judge_seconds) if self._judge_seconds else 0.0
