"""Hands the evidence to the generator, and logs what it writes."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import fields, replace

from deep_inquire.errors import RunError
from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.planner.plans.depths import ceilings, level_in_round
from deep_inquire.planner.state.log import REPORT
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.answers import answers_of
from deep_inquire.planner.steps.deepening import steering_gaps
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import to_plain
from deep_inquire.types.jobs import JobResult
from deep_inquire.types.plans import StepResult
from deep_inquire.types.runs import EventKind
from deep_inquire.types.writing import Branch, Brief

EARLY_STAGES = 2  # Context Extraction and Intent Analysis need only the first round's evidence


async def _seek_second_sources(run: Run) -> None:
    pool = run.pool
    compared = await asyncio.to_thread(
        compare_sources, pool.passages, pool.figures, run.settings.conflict_tolerance
    )
    pool.add_figures(compared.figures, revise=True)


async def write_early_stages(run: Run) -> None:
    """Starts on the thinking while later rounds search. `write_report` carries on from it."""
    brief = _brief(run, simple=False, stop_after=EARLY_STAGES)
    if brief.think_with_model and run.adviser.available and not run.budget.limits_spend:
        await _write_ahead(run, brief)


async def read_ahead(run: Run) -> None:
    """Reads the evidence's facts, in both nodes, while arithmetic on it waits for the model."""
    tolerance = run.settings.conflict_tolerance
    await asyncio.gather(
        _write_ahead(run, _brief(run, simple=False, stop_after=0)),
        asyncio.to_thread(compare_sources, run.pool.passages, (), tolerance),
    )


async def _write_ahead(run: Run, brief: Brief) -> None:
    if not run.pool or run.log.written:
        return
    async with aclosing(run.workers.write(brief)) as steps:
        async for written in steps:
            run.add_written(written)


async def write_report(
    run: Run, *, simple: bool, before_end: Callable[[], Awaitable[None]] | None = None
) -> None:
    log = run.log
    if not run.job:
        await _seek_second_sources(run)
    changes: tuple[str, ...] | None = None
    unread: tuple[str, ...] = ()
    if run.request.fresh and not run.job:
        from deep_inquire.planner.changes import changes_since  # late: only watches need it

        found = await changes_since(run)
        changes, unread = found.lines, found.unread
    log.set_node("plan", "complete")
    log.add_node(REPORT, "plan", "summary", "Write the report")
    brief = replace(_brief(run, simple=simple), changes=changes, unread=unread)
    if brief.answers or log.view.report_from:
        log.emit(EventKind.REPORT_DATA, {"answers": list(map(to_plain, brief.answers))})
    shown = to_plain(replace(brief, written=())) | {"rounds": run.rounds}
    log.record(Entry(REPORT, shown, None), run.adviser.spent())
    async with aclosing(run.workers.write(brief)) as steps:
        async for written in steps:
            if (chunk := written.chunk) and chunk.end:
                if before_end:
                    await before_end()
                ending = chunk.metadata
                sent = (each.chunk for each in (*log.written, written) if each.chunk)
                markdown = "".join(one.content for one in sent if one.type == "completion")
                log.record(Entry(REPORT, shown, {"markdown": markdown, "status": ending.status}))
                failed = ending.status == "failed"
                log.set_node(REPORT, "failed" if failed else "complete", ending.reason or "")
            run.add_written(written)
    if not log.is_final:
        raise RunError("The generator stopped before the end of the report.")


def _brief(run: Run, *, simple: bool, stop_after: int | None = None) -> Brief:
    request, options, pool = run.request, run.options, run.pool
    level = level_in_round(options.depth, max(1, run.rounds))
    results = [result for _, result in sorted(run.results.items())]
    gaps = [*run.open_gaps, *(gap for result in results for gap in _unanswered(run, result))]
    results = [run.table_step, *results] if run.table_step else results
    return Brief(
        run_id=request.run_id,
        question=request.question,
        today=request.asked_at.date(),
        time_context=request.time_context,
        sources=pool.sources,
        passages=pool.passages,
        figures=pool.figures,
        findings=tuple(map(_finding, results)),
        answers=answers_of(results, pool.figures),
        job=run.job,
        result=_job_result(run) if run.job else JobResult(),
        table=run.table,
        compared=run.compared if stop_after is None else (),
        conflicts=pool.conflicts,
        notes=tuple(dict.fromkeys([*run.notes, *(n for result in results for n in result.notes)])),
        gaps=tuple(dict.fromkeys([*steering_gaps(run), *gaps])),
        unknown=tuple(dict.fromkeys(run.unknown)),
        problems=tuple(run.problems),
        conversation=request.conversation,
        model=options.model,
        words=options.words or ceilings(level, run.settings).words,
        is_length_asked=bool(options.words),
        outline=options.outline,
        audience=options.audience,
        short_answer=simple and not options.outline,
        wants_words=any(map(_wants_words, results)),
        think_with_model=not simple and level not in ("surface", "shallow"),
        sample_answers=level in ("deep", "exhaustive"),
        language=options.language,
        strict=options.strict,
        min_confidence=options.min_confidence,
        allowance=run.budget.for_writing(run.log.view.usage),
        stop_after=stop_after,
        written=tuple(run.log.written),
    )


def _job_result(run: Run) -> JobResult:
    report = run.log.view.report(run.request)
    return JobResult(**{field.name: getattr(report, field.name) for field in fields(JobResult)})


def _wants_words(result: StepResult) -> bool:
    step = result.sub_question
    return step.parent is None and step.kind != "analytical" and not result.answers


def _finding(result: StepResult) -> Branch:
    return Branch(
        question=result.question,
        tool=", ".join(result.tools),
        asked=result.asked,
        keys=(*(f.key for f in result.figures), *(p.key for p in result.passages)),
        follow_up=result.sub_question.parent is not None,
    )


def _unanswered(run: Run, result: StepResult) -> list[str]:
    """A planned step is a gap if neither it nor a follow-up of it found anything."""
    number = result.sub_question.number
    if run.log.is_stopped(f"step-{number}"):
        return [*result.missing]
    family = [
        r for r in run.results.values() if number in (r.sub_question.number, r.sub_question.parent)
    ]
    if result.sub_question.parent is None and not any(r.passages or r.figures for r in family):
        is_a_part = result.question != run.request.question
        return [*result.missing] or [result.question] * is_a_part
    return [*result.missing]
