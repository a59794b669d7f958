"""research-generator: a brief or bare evidence in, chunks out."""

from dataclasses import replace
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.messages import failure_chunk, json_or_none, read_json_as
from deep_inquire.flow.service import Envelopes, Service
from deep_inquire.generator.research_generator import brief_from_articles
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.text.questions import checked_question
from deep_inquire.types.evidence import Evidence
from deep_inquire.types.writing import Branch, Brief, Written


async def serve(agent: FlowAgent, settings: Settings) -> None:
    envelopes = Envelopes("deep_search_result", _read, _show, failure_chunk)
    service = Service(agent, "chunks", stream=Writer(settings).write, envelopes=envelopes)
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


def _read(text: str, run_id: str) -> Brief:
    """From article-processor's envelope, from a question with articles, or a question alone."""
    given = json_or_none(text)
    if not isinstance(given, dict):
        return Brief(run_id=run_id, question=checked_question(text))
    if "articles" not in given:
        return _brief(read_json_as(Evidence, given))
    if not isinstance(given["articles"], list):
        raise UsageError("`articles` must be a list.")
    question = checked_question(str(given.get("user_query", "")))
    return replace(brief_from_articles(question, given["articles"]), run_id=run_id)


def _show(written: Written) -> dict[str, Any] | None:
    return written.chunk.to_dict() if written.chunk else None
