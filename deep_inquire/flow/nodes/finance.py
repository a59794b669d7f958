"""finance-tools: a numerical question in, figures out."""

from datetime import datetime

from deep_inquire.finance.tools import FinanceTools
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.service import Envelopes, Service
from deep_inquire.settings import Settings
from deep_inquire.text.questions import checked_question
from deep_inquire.types.codec import to_plain
from deep_inquire.types.figure_queries import FigureQuery


async def serve(agent: FlowAgent, settings: Settings) -> None:
    envelopes = Envelopes("finance_result", _query, to_plain)
    service = Service(agent, "figures", reply=FinanceTools(settings).answer, envelopes=envelopes)
    service.accept("requests", FigureQuery)
    service.accept_cancels("cancel")
    await agent.listen()


def _query(text: str, run_id: str) -> FigureQuery:
    now = datetime.now().astimezone()
    return FigureQuery(run_id=run_id, question=checked_question(text), now=now)
