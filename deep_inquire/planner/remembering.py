"""What a run gives to memory. A failure of memory is a warning, and the run goes on."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from deep_inquire.errors import LimitReached
from deep_inquire.llm import BadReply, Meter, ModelError
from deep_inquire.memory import Memory
from deep_inquire.memory.learning.extraction import extract
from deep_inquire.memory.learning.labelling import Labeller, worth_labelling
from deep_inquire.memory.lesson import Lesson, is_own
from deep_inquire.memory.recalling import lookup_of
from deep_inquire.planner.recall import only_warning, uses_memory
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.synthesis import write_report
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain
from deep_inquire.types.evidence import Evidence

_GRACE_SECONDS = 1.0  # for a call that the report has overtaken
_SECONDS_AFTER_REPORT = 6.0  # for a call that had to wait for the report
_LEAST_SENTENCES = 3
_UNLABELLED = "Memory keeps the facts without the model's labels."


async def write_and_remember(run: Run, *, simple: bool) -> None:
    """Memory's model call ends before the end chunk does, whose usage then includes it."""
    labelling = _Labelling(run, simple=simple)
    try:
        async with run.time_limit():
            await write_report(run, simple=simple, before_end=labelling.finish)
    finally:
        await labelling.cancel()
    if uses_memory(run):
        with only_warning(run, "Memory could not be updated"):
            report = run.log.view.report(run.request)
            if report.status in ("complete", "partial", "no_evidence"):

                def learn() -> None:
                    lesson = extract(report, _lesson(run, report.status))
                    facts = labelling.labeller.applied_to(lesson.facts)
                    Memory(run.settings).learn(replace(lesson, facts=facts))

                await asyncio.to_thread(learn)


class _Labelling:
    """Beside the writing; but under a limit on spending after it, with what it has left."""

    def __init__(self, run: Run, *, simple: bool) -> None:
        self._run = run
        self.labeller = Labeller(())
        steps = (r for r in run.results.values() if r.sub_question.kind != "analytical")
        is_short = simple or all(result.answers and not result.missing for result in steps)
        self._is_wanted = uses_memory(run) and not is_short
        self._call = None if run.budget.limits_spend else asyncio.create_task(self._label())

    async def finish(self) -> None:
        seconds = _GRACE_SECONDS if self._call else _SECONDS_AFTER_REPORT
        seconds = min(seconds, self._run.budget.for_writing(self._run.log.view.usage).seconds or 0)
        self._call = self._call or asyncio.create_task(self._label())
        _, late = await asyncio.wait([self._call], timeout=seconds)
        await self.cancel()
        if late and self._is_wanted and not self.labeller.has_labels:
            self._run.log.progress(f"{_UNLABELLED} They had not come when the report ended.")

    async def cancel(self) -> None:
        if self._call:
            self._call.cancel()
            await asyncio.wait([self._call])

    async def _label(self) -> None:
        run = self._run
        if not (self._is_wanted and run.client and run.adviser.available):
            return
        with only_warning(run, _UNLABELLED.rstrip(".")):
            sentences = await asyncio.to_thread(_new_sentences, run)
            if len(sentences) < _LEAST_SENTENCES:
                return
            self.labeller = Labeller(sentences)
            meter = Meter(run.budget.for_writing(run.log.view.usage))
            try:
                await self.labeller.ask(run.client, meter)
                if not self.labeller.has_labels:
                    raise BadReply("Its reply was not JSON.")
            except LimitReached:
                run.log.progress("The run's limits left no room to label what was learned.")
            except ModelError:
                if not self.labeller.has_labels:
                    raise
            finally:
                run.log.record(Entry("memory", None, None), meter.take())


def _new_sentences(run: Run) -> list[str]:
    reused = _lesson(run, "").reused
    new = [p for p in run.pool.passages if p.key not in reused and p.origin != "tool"]
    return worth_labelling(new, run.request.question)


def _lesson(run: Run, status: str) -> Lesson:
    keys = {(passage.url, passage.text): passage.key for passage in run.pool.passages}
    lookups, read = [], set[str]()
    for entry in list(run.log.journal.values()):  # the writing may be adding to it
        if not (entry.name.startswith("tool-") and "query" in entry.output):
            continue
        found = from_plain(Evidence, entry.output)
        held = {keys[p.url, p.text]: p for p in found.passages if (p.url, p.text) in keys}
        web = tuple(key for key, passage in held.items() if not is_own(passage.url))
        recalled = found.query.search and not found.asked
        read |= held.keys() - set(web if recalled else ())
        if found.asked and web and not any(problem.fault for problem in found.problems):
            lookup = lookup_of(found.query, run.options.depth, run.settings)
            lookups.append(replace(lookup, passages=web))
    missing = (gap for result in run.results.values() for gap in result.missing)
    return Lesson(
        run_id=run.request.run_id,
        question=run.request.question,
        status=status,
        at=min(run.request.asked_at, datetime.now(UTC)),
        private=run.options.no_web or bool(run.options.docs),
        watched=bool(run.request.baseline),
        follows=run.options.follow,
        reused=tuple(key for key in keys.values() if key not in read),
        lookups=tuple(lookups),
        gaps=(*run.open_gaps, *missing),
    )
