"""What a run starts with: the user's documents, and the evidence of the run that it follows."""

import asyncio
from dataclasses import replace

from deep_inquire.planner.forgotten import leave_out_forgotten
from deep_inquire.planner.requests import where_documents_go
from deep_inquire.planner.state.limits import as_flag, limits_in
from deep_inquire.planner.state.run import Run
from deep_inquire.processor.documents import scan_documents
from deep_inquire.processor.passages import select_passages
from deep_inquire.text.words import terms
from deep_inquire.types.figures import Figure
from deep_inquire.types.outcome import Problem
from deep_inquire.types.plans import Plan

_CARRIED_TOKENS = 2000


def state_terms(run: Run) -> None:
    """Says who gets the user's documents, and what a follow-up keeps, before anything is sent."""
    if run.options.docs:
        run.log.progress(where_documents_go(run.options, run.settings))
    if run.earlier and (limits := limits_in(run.options)):
        flags = ", ".join(map(as_flag, limits))
        run.log.progress(f"This follows run {run.earlier.id}, within these limits: {flags}.")


async def list_documents(run: Run) -> None:
    if run.options.docs:
        found, problems = await asyncio.to_thread(scan_documents, run.options.docs, run.settings)
        run.documents = tuple(found)
        run.note(*problems)
    await leave_out_forgotten(run)
    if run.options.no_web and not (run.options.docs or run.earlier):
        run.note(Problem(message="--no-web with no --docs leaves nothing to read."))


async def carry_over_evidence(run: Run, plan: Plan) -> None:
    """Only what bears on the new question, so that a change of subject starts clean."""
    if (earlier := run.earlier) is None:
        return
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


def _is_named(figure: Figure, asked: set[str]) -> bool:
    entity = any(set(terms(name)) <= asked for name in (figure.entity, *figure.aliases))
    return entity and bool(asked & set(terms(figure.metric_label or figure.metric)))
