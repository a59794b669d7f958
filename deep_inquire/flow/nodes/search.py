"""serper-search: a query in, its hits out."""

from dataclasses import replace
from functools import partial

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.pipeline import OPTIONS, unsearched
from deep_inquire.flow.plain.envelopes import Envelopes
from deep_inquire.flow.plain.questions import read_question
from deep_inquire.flow.plain.workers import hand_over
from deep_inquire.flow.service import Service
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Query, SearchResult


async def serve(agent: FlowAgent, settings: Settings) -> None:
    searcher = Searcher(settings)

    async def search(asked: SearchResult) -> SearchResult:
        found = await searcher.search(asked.query)
        return replace(found, problems=(*asked.problems, *found.problems))

    envelopes = Envelopes(
        port="search_result",
        read=partial(read, settings),
        question=lambda asked: asked.query.question,
        show=to_plain,
        at_once=settings.serve_runs_at_once,
    )
    service = Service(agent, "hits", reply=search, envelopes=envelopes)
    service.accept("queries", Query, lambda query: SearchResult(query=query))
    service.accept_cancels("cancel")
    hand_over(agent, settings, searcher.search)
    await agent.listen()


def read(settings: Settings, text: str, run_id: str) -> SearchResult:
    return unsearched(*read_question(text, OPTIONS), settings, run_id)
