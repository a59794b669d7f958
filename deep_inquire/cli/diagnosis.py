"""The doctor's checks. Each tries the real thing."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Literal

from deep_inquire.errors import DeepInquireError, UsageError
from deep_inquire.finance.tools import FinanceTools
from deep_inquire.flow.private import DATAFLOWS, PrivateDataflow
from deep_inquire.llm import Meter, ModelClient, ModelError, OutputCapped, Prompt
from deep_inquire.search.engines import enabled_engines
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.types.evidence import Query
from deep_inquire.types.figure_queries import FigureQuery

_WHERE = "in the environment or in .env.secret"


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    remedy: str = ""


def diagnose(*, no_web: bool) -> Iterator[Check]:
    try:
        settings = Settings()
    except UsageError as error:
        yield Check("settings", "problem", str(error), "Mend or remove it, and run doctor again.")
        return
    yield Check("settings", "ok", f"The home folder is {settings.home}")
    yield _store(settings)
    yield asyncio.run(_model(settings))
    if not no_web:
        yield asyncio.run(_search(settings))
        yield asyncio.run(_finance(settings))
    yield _dora(settings)


def _store(settings: Settings) -> Check:
    try:
        with Store(settings) as store:
            return Check("store", "ok", f"Runs stored: {len(store.runs())}")
    except DeepInquireError as error:
        return Check("store", "problem", str(error), "DEEP_INQUIRE_HOME moves the home folder.")


async def _model(settings: Settings) -> Check:
    if not settings.has_model:
        remedy = f"To use one, set LLM_API_KEY, or LLM_BASE_URL for a local server, {_WHERE}."
        return Check("model", "note", "None is set, so reports are quoted by code", remedy)
    prompt = Prompt("This is a test of the connection.", "Reply with the word OK.")
    try:
        async with aclosing(ModelClient(settings)) as client:
            names = {await client.model_name("research"), await client.model_name("planner")}
            for name in names:
                pieces = client.stream(
                    prompt, role="judge", meter=Meter(), max_tokens=16, model=name
                )
                with suppress(OutputCapped):
                    _ = [piece async for piece in pieces]
    except ModelError as error:
        remedy = f"Check LLM_BASE_URL, LLM_API_KEY and LLM_MODEL_NAME {_WHERE}."
        return Check("model", "problem", str(error), remedy)
    return Check("model", "ok", f"{' and '.join(sorted(names))} answered")


async def _search(settings: Settings) -> Check:
    with closing(Searcher(settings)) as searcher:
        found = await searcher.search(Query(question="compound annual growth rate", seconds=20))
    detail = "; ".join(problem.message for problem in found.problems)
    remedy = f"Check the network, and SERPER_API_KEY {_WHERE}. --docs works without search."
    if not found.hits:
        return Check("search", "problem", detail or "A common query found nothing", remedy)
    if detail:
        return Check("search", "note", detail, remedy)
    return Check("search", "ok", f"Engines: {', '.join(enabled_engines(settings))}")


async def _finance(settings: Settings) -> Check:
    if not settings.finance:
        return Check("finance", "note", "Switched off", "Unset DEEP_INQUIRE_FINANCE to use it.")
    query = FigureQuery(question="AAPL annual revenue", now=datetime.now().astimezone())
    reply = await FinanceTools(settings).answer(query)
    detail = "; ".join(problem.message for problem in reply.problems)
    remedy = f'Check the network, and set SEC_USER_AGENT="Your Name you@example.com" {_WHERE}.'
    if reply.figures and not detail:
        return Check("finance", "ok", f"{reply.figures[0].provider} answered")
    status: Literal["note", "problem"] = "note" if reply.figures else "problem"
    return Check("finance", status, detail or "No provider had a common figure", remedy)


def _dora(settings: Settings) -> Check:
    try:
        folders = settings.folder("dataflows"), settings.folder("logs")
        with PrivateDataflow(DATAFLOWS / "dataflow.yml", *folders) as dataflow:
            dataflow.wait_until_ready()
    except DeepInquireError as error:
        return Check("dora", "problem", str(error), "Delete .venv, and ./run will install afresh.")
    return Check("dora", "ok", f"{version('dora-rs')} started the dataflow")
