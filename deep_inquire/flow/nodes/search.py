"""serper-search: a query in, its hits out."""

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.service import Envelopes, Service
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.text.questions import checked_question
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Query


async def serve(agent: FlowAgent, settings: Settings) -> None:
    envelopes = Envelopes("search_result", _query, to_plain)
    service = Service(agent, "hits", reply=Searcher(settings).search, envelopes=envelopes)
    service.accept("queries", Query)
    service.accept_cancels("cancel")
    await agent.listen()


def _query(text: str, run_id: str) -> Query:
    return Query(run_id=run_id, question=checked_question(text))
