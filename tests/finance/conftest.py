from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from deep_inquire.finance.tools import FinanceTools
from deep_inquire.settings import Settings
from deep_inquire.types.figure_queries import FigureQuery
from tests.servers.sec import SecServer
from tests.servers.yahoo import YahooServer

NOW = datetime(2025, 3, 14, 22, tzinfo=UTC)  # a Friday, after New York's close


def values(reply, metric):
    """The headline figures of one metric, by period."""
    return {f.period.label: f.value for f in reply.figures if f.headline and f.metric == metric}


def only(reply, metric):
    (figure,) = [f for f in reply.figures if f.headline and f.metric == metric]
    return figure


@pytest.fixture
def serve(monkeypatch):
    """Starts a server, and points the product at it."""
    monkeypatch.setenv("DEEP_INQUIRE_FINANCE", "none")
    with ExitStack() as stack:

        def start(server, **variables):
            stack.enter_context(server)
            for name, value in (getattr(server, "env", dict)() | variables).items():
                monkeypatch.setenv(name, value.format(url=getattr(server, "url", "")))
            return server

        yield start


@pytest.fixture
def sec(serve):
    return serve(SecServer())


@pytest.fixture
def yahoo(serve, sec):
    return serve(YahooServer(), DEEP_INQUIRE_FINANCE="sec,yahoo")


@pytest.fixture
def ask(serve):
    async def answer(question, now=NOW, **options):
        tools = FinanceTools(Settings())
        reply = await tools.answer(FigureQuery(question=question, now=now, **options))
        await tools.aclose()
        listed = {figure.id for figure in reply.figures}
        assert all(set(figure.inputs) <= listed for figure in reply.figures)
        assert not any(problem.fault for problem in reply.problems)
        return reply

    return answer
