"""The evidence that a follow-up takes over from the run before it."""

import asyncio
from dataclasses import replace

from deep_inquire.planner.state.run import Run
from deep_inquire.processor.passages import select_passages
from deep_inquire.processor.ranking.urls import is_under_any
from deep_inquire.text.sites import site_of
from deep_inquire.text.words import terms
from deep_inquire.types.figures import Figure
from deep_inquire.types.plans import Plan
from deep_inquire.types.runs import Report

_CARRIED_TOKENS = 2000


async def carry_over_evidence(run: Run, plan: Plan) -> None:
    """Only what bears on the new question, so that a change of subject starts clean."""
    if run.earlier is None:
        return
    earlier = _without(run.earlier, _stale_files(run, run.earlier) | _barred(run, run.earlier))
    question = " ".join(step.question for step in plan.sub_questions)
    passages = await asyncio.to_thread(
        select_passages, question, earlier.evidence, token_budget=_CARRIED_TOKENS
    )
    urls = {passage.url for passage in passages}
    run.pool.add_sources(source for source in earlier.sources if source.url in urls)
    run.pool.add_passages(passages)
    by_id = {figure.id: figure for figure in earlier.figures}
    asked = set(terms(question))
    figures = [figure for figure in earlier.figures if _is_named(figure, asked)]
    for figure in figures:  # it grows as inputs join it
        figures += [by_id[i] for i in figure.inputs if i in by_id and by_id[i] not in figures]
    run.pool.add_figures(replace(figure, headline=False) for figure in figures)


def _stale_files(run: Run, earlier: Report) -> set[str]:
    """Those that are not known to be as they were. The steps read them as they are now."""
    now = {document.url: document.sha256 for document in run.documents}
    then = {passage.url: passage.sha256 for passage in earlier.evidence}
    files = (url for url in _urls(earlier) if url.startswith("file:"))
    stale = {url for url in files if then.get(url, "") != now.get(url)}
    for name in sorted(site_of(url) for url in stale if then.get(url)):
        run.log.progress(f"{name} has changed since the earlier run, so its old text is not used.")
    return stale


def _barred(run: Run, earlier: Report) -> set[str]:
    """Pages of the sites that this run may not use."""
    allowed, blocked = run.options.allow_sites, run.options.block_sites
    pages = (passage.url for passage in earlier.evidence if passage.url.startswith("http"))
    return {
        u for u in pages if is_under_any(u, blocked) or (allowed and not is_under_any(u, allowed))
    }


def _urls(report: Report) -> set[str]:
    return {passage.url for passage in report.evidence} | {figure.url for figure in report.figures}


def _without(earlier: Report, stale: set[str]) -> Report:
    """Also without what was computed from these sources."""
    if not stale:
        return earlier
    gone = {figure.id for figure in earlier.figures if figure.url in stale}
    while more := {f.id for f in earlier.figures if gone.intersection(f.inputs)} - gone:
        gone |= more
    return replace(
        earlier,
        # A tool's result does not say which files went into it.
        evidence=tuple(p for p in earlier.evidence if p.url not in stale and p.origin != "tool"),
        figures=tuple(figure for figure in earlier.figures if figure.id not in gone),
    )


def _is_named(figure: Figure, asked: set[str]) -> bool:
    entity = any(set(terms(name)) <= asked for name in (figure.entity, *figure.aliases))
    return entity and bool(asked & set(terms(figure.metric_label or figure.metric)))
