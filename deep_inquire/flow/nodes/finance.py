"""finance-tools: a numerical question in, figures out."""

from functools import partial

from deep_inquire.finance.tools import FinanceTools
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.plain.envelopes import Envelopes
from deep_inquire.flow.plain.questions import LIMITS, allowance_of, read_question
from deep_inquire.flow.service import Service
from deep_inquire.planner.requests import new_request
from deep_inquire.settings import Settings
from deep_inquire.types.codec import to_plain
from deep_inquire.types.figure_queries import FigureQuery

_OPTIONS = ("as_of", "timezone", "no_web", *LIMITS)


async def serve(agent: FlowAgent, settings: Settings) -> None:
    envelopes = Envelopes(
        port="finance_result",
        read=partial(read, settings),
        question=lambda query: query.question,
        show=to_plain,
        at_once=settings.serve_runs_at_once,
    )
    tools = FinanceTools(settings)
    tools.warm_up()
    service = Service(agent, "figures", reply=tools.answer, envelopes=envelopes)
    service.accept("requests", FigureQuery)
    service.accept_cancels("cancel")
    await agent.listen()


def read(settings: Settings, text: str, run_id: str) -> FigureQuery:
    question, options = read_question(text, _OPTIONS)
    request = new_request(question, options, settings)
    return FigureQuery(
        run_id=run_id,
        question=request.question,
        now=request.asked_at,
        timezone=options.timezone,
        as_of=options.as_of,
        providers=not options.no_web,
        allowance=allowance_of(options),
    )
