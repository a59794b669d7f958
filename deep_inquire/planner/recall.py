"""The planner's view of memory. A failure of memory is a warning, and the run goes on."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

from deep_inquire.errors import LimitReached, StoreError, cause_of
from deep_inquire.llm import Meter, ModelError
from deep_inquire.memory import Memory
from deep_inquire.memory.learning.extraction import extract
from deep_inquire.memory.learning.labelling import MOST_FACTS, label
from deep_inquire.memory.lesson import Fact, Lesson, is_own
from deep_inquire.memory.recalling import find_evidence, lookup_of, shelf_life
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import tally
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.store.runs import Entry
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.codec import from_plain
from deep_inquire.types.evidence import Evidence, Query

_LABELLING_SECONDS = 6.0
_LEAST_FACTS_TO_LABEL = 3  # a short answer is not kept waiting


async def recall(run: Run, query: Query) -> Evidence | None:
    """Fresh knowledge that answers the query, or None if it has to be searched for."""
    if not (query.search and _reads_memory(run)):
        return None
    found = None
    with _only_warning(run, "Memory could not be read"):
        found = await asyncio.to_thread(_look_up, run, query)
    if found is None:
        return None
    known, day = found
    run.log.progress(
        f"From memory, in place of a search: {tally(known.passages, ())}, "
        f"read on or after {day}, for “{query.question}”."
    )
    if not (query.documents or query.urls):
        return known
    room = query.token_budget // 2
    rest = await run.workers.gather(replace(query, search=False, token_budget=room))
    room = query.token_budget - sum(count_tokens(passage.text) for passage in rest.passages)
    fitting = [p for p in known.passages if (room := room - count_tokens(p.text)) >= 0]
    passages = (*rest.passages, *(fitting or known.passages[:1]))
    return replace(rest, query=query, sources=(*rest.sources, *known.sources), passages=passages)


async def with_reliability(run: Run, query: Query) -> Query:
    """The query, with what memory knows of each site's reliability."""
    if query.search and _reads_memory(run):
        with _only_warning(run, "Memory could not be read"):
            reliability = await asyncio.to_thread(Memory(run.settings).reliability)
            return replace(query, filter=replace(query.filter, reliability=reliability))
    return query


async def remember(run: Run) -> None:
    """Learns from a run whose report has ended."""
    if not _uses_memory(run):
        return
    with _only_warning(run, "Memory could not be updated"):
        report, memory = run.log.view.report(run.request), Memory(run.settings)
        if report.status in ("complete", "partial", "no_evidence"):
            lesson = await asyncio.to_thread(lambda: extract(report, _lesson(run, report.status)))
            await asyncio.to_thread(memory.learn, await _labelled(run, memory, lesson))


def _uses_memory(run: Run) -> bool:
    return run.settings.memory and not run.options.no_memory


def _reads_memory(run: Run) -> bool:
    return _uses_memory(run) and not (run.request.baseline or run.options.no_web)


@contextmanager
def _only_warning(run: Run, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (memory's edge)
        with suppress(StoreError):  # a store that is down reports itself
            run.log.progress(f"{what}. {cause_of(error)}", warning=True)


def _look_up(run: Run, query: Query) -> tuple[Evidence, str] | None:
    if not (age := shelf_life(f"{run.request.question}\n{query.question}", run.settings)):
        return None
    wanted = lookup_of(query, run.options.depth, run.settings)
    with (memory := Memory(run.settings)).reading() as database:
        found = find_evidence(database, run.settings, query, wanted, run.request.asked_at - age)
    # A backup of the user's own may have brought a forgotten source back.
    out = Addresses(memory.exclusions.listed())
    return None if found and any(one.url in out for one in found[0].sources) else found


def _lesson(run: Run, status: str) -> Lesson:
    keys = {(passage.url, passage.text): passage.key for passage in run.pool.passages}
    lookups, read = [], set[str]()
    for entry in run.log.journal.values():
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


async def _labelled(run: Run, memory: Memory, lesson: Lesson) -> Lesson:
    """With the model's labels on what is new, if the model is well and the limits have room."""
    allowance = run.budget.for_writing(run.log.view.usage)
    seconds = min(_LABELLING_SECONDS, allowance.seconds or 0)
    client = run.client if run.adviser.available and lesson.status == "complete" else None
    if client is None or seconds < 1 or "memory" in run.log.journal:
        return lesson
    new = await asyncio.to_thread(_worth_labelling, memory, lesson)
    if len(new) < _LEAST_FACTS_TO_LABEL:
        return lesson
    meter, labelled = Meter(allowance), {}
    try:
        labelled = dict(zip(new, await label(new, client, meter, seconds), strict=True))
    except LimitReached:
        run.log.progress("The run's limits left no room to label what was learned.")
    except (ModelError, TimeoutError) as error:
        cause = str(error) or f"It did not answer within {seconds:.0f} s."
        run.log.progress(
            f"Memory keeps the facts without the model's labels. {cause}", warning=True
        )
    except asyncio.CancelledError:
        memory.queue(lesson)
        raise
    finally:
        with _only_warning(run, "The last model call could not be counted"):
            run.log.record(Entry("memory", None, None), meter.take())
    return replace(lesson, facts=tuple(labelled.get(fact, fact) for fact in lesson.facts))


def _worth_labelling(memory: Memory, lesson: Lesson) -> list[Fact]:
    said = [fact for fact in lesson.facts if fact.passage and fact.passage not in lesson.reused]
    try:
        with memory.reading() as database:
            sql = "SELECT 1 FROM facts WHERE subject = ? AND value = ?"
            return [f for f in said if not database.rows(sql, f.subject, f.value)][:MOST_FACTS]
    except StoreError:
        return []  # `learn` will report it, and queue the lesson
