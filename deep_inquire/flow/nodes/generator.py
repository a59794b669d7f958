"""research-generator: a brief or bare evidence in, chunks out."""

from dataclasses import fields, replace
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.plain.envelopes import Envelopes, failure_chunk, read_json_as
from deep_inquire.flow.plain.questions import (
    LIMITS,
    allowance_of,
    question_in,
    read_question,
    structure_of,
)
from deep_inquire.flow.service import Service
from deep_inquire.generator.research_generator import brief_from_articles
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Evidence
from deep_inquire.types.runs import Options
from deep_inquire.types.writing import Branch, Brief, Written

_IN_A_BRIEF = {one.name for one in fields(Options)} & {one.name for one in fields(Brief)}
_OPTIONS = (*_IN_A_BRIEF, *LIMITS)


async def serve(agent: FlowAgent, settings: Settings) -> None:
    envelopes = Envelopes(
        port="deep_search_result",
        read=read,
        question=lambda brief: brief.question,
        show=_show,
        failure=failure_chunk,
        at_once=settings.serve_runs_at_once,
    )
    writer = Writer(settings)
    writer.warm_up()
    service = Service(agent, "chunks", stream=writer.write, envelopes=envelopes)
    service.accept("brief", Brief)
    service.accept("evidence", Evidence, _brief)
    service.accept_cancels("cancel")
    await agent.listen()


def _brief(evidence: Evidence) -> Brief:
    passages = tuple(replace(p, key=f"E{n}") for n, p in enumerate(evidence.passages, 1))
    figures = tuple(replace(f, key=f"F{n}") for n, f in enumerate(evidence.figures, 1))
    by_id = {figure.id: figure.key for figure in figures}
    question, keys = evidence.query.question, (*by_id.values(), *(p.key for p in passages))
    return Brief(
        run_id=evidence.query.run_id,
        question=question,
        sources=evidence.sources,
        passages=passages,
        figures=figures,
        answers=tuple(replace(a, figure=by_id.get(a.figure or "")) for a in evidence.answers),
        findings=(Branch(question=question, tool="search", asked=evidence.asked, keys=keys),),
        problems=evidence.problems,
        written=(Written(usage=evidence.usage),),
    )


def read(text: str, run_id: str) -> Brief:
    """From article-processor's envelope, from a question with articles, or a question alone."""
    given = structure_of(text)
    if isinstance(given, dict) and "query" in given:
        return _brief(read_json_as(Evidence, given, "article-processor's `processor_result`"))
    articles = given.pop("articles", []) if isinstance(given, dict) else []
    if not isinstance(articles, list):
        raise UsageError("`articles` must be a list.")
    question, options = (
        question_in(given, _OPTIONS) if isinstance(given, dict) else read_question(text)
    )
    return replace(
        brief_from_articles(question, articles),
        run_id=run_id,
        allowance=allowance_of(options),
        is_length_asked=bool(options.words),
        **{name: value for name in _IN_A_BRIEF if (value := getattr(options, name))},
    )


def _show(written: Written) -> dict[str, Any] | None:
    return written.chunk.to_dict() if written.chunk else None
