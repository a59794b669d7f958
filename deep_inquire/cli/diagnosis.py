"""The doctor's checks. Each tries the real thing."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel

from deep_inquire.errors import DeepInquireError, UsageError
from deep_inquire.facts.companies.directory import Company
from deep_inquire.finance.providers.base import NoData, Provider
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.flow.private import DATAFLOWS, PrivateDataflow
from deep_inquire.llm import (
    BadReply,
    Meter,
    ModelClient,
    ModelError,
    OutputCapped,
    Prompt,
    Role,
    Waits,
)
from deep_inquire.net import HttpClient, HttpError
from deep_inquire.processor.web.fetcher import PageFetcher, Visit
from deep_inquire.search.caller import Answer, EngineCaller
from deep_inquire.search.engine import Search
from deep_inquire.search.engines import enabled_engines
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store

_WHERE = "in the environment or in .env.secret"
_NETWORK = "Check the network, and HTTPS_PROXY and REQUESTS_CA_BUNDLE if it needs them."
_SEARCH_SECONDS = 20.0
_PAGES_TRIED = 3  # any one site may refuse
_COMPANY = Company("AAPL", "Apple Inc.", 320193)


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    remedy: str = ""
    service: str = ""  # which engine, provider or kind of call, where a name has several checks


class Capital(BaseModel):
    city: str


def diagnose(*, no_web: bool, tell: Callable[[str], None]) -> Iterator[Check]:
    """`tell` is given the reason for a long wait."""
    try:
        settings = Settings()
    except UsageError as error:
        yield Check("settings", "problem", str(error), "Mend or remove it, and run doctor again.")
        return
    yield Check("settings", "ok", f"The home folder is {settings.home}")
    yield _store(settings)
    yield from asyncio.run(_model(settings, Meter(waits=Waits(tell))))
    if not no_web:
        with closing(HttpClient(settings, max_age=0)) as http:
            yield from asyncio.run(_web(settings, http))
            yield from asyncio.run(_finance(settings, http))
    yield _dora(settings)


def _store(settings: Settings) -> Check:
    try:
        with Store(settings) as store:
            return Check("store", "ok", f"Runs stored: {len(store.runs())}")
    except DeepInquireError as error:
        return Check("store", "problem", str(error), "DEEP_INQUIRE_HOME moves the home folder.")


async def _model(settings: Settings, meter: Meter) -> list[Check]:
    if not settings.has_model:
        remedy = f"To use one, set LLM_API_KEY, or LLM_BASE_URL for a local server, {_WHERE}."
        return [Check("model", "note", "None is set, so reports are quoted by code", remedy)]
    trials: dict[str, Callable[[ModelClient, Meter], Awaitable[Check]]] = {
        "plain": partial(_plain_call, "research"),
        **({"planner": partial(_plain_call, "planner")} if settings.planner_model else {}),
        "JSON": _json_call,
        "stream": _streamed_call,
    }
    checks = []
    async with aclosing(ModelClient(settings)) as client:
        for kind, trial in trials.items():
            try:
                checks.append(replace(await trial(client, meter), service=kind))
            except ModelError as error:
                named = "LLM_PLANNER_MODEL" if kind == "planner" else "LLM_MODEL_NAME"
                remedy = f"LLM_BASE_URL, LLM_API_KEY and {named} are set {_WHERE}."
                if isinstance(error, BadReply):
                    remedy = f"Plans and checks need a model that can do this. Change {named}."
                return [*checks, Check("model", "problem", str(error), remedy, kind)]
    return checks


async def _say(client: ModelClient, meter: Meter, task: str, role: Role) -> None:
    with suppress(OutputCapped):
        async for _ in client.stream(
            Prompt("", task), role=role, meter=meter, max_tokens=64, is_answer=bool
        ):
            pass


async def _plain_call(role: Role, client: ModelClient, meter: Meter) -> Check:
    await _say(client, meter, "This is a test of the connection. Reply with the word OK.", role)
    return Check("model", "ok", f"{await client.model_name(role)} answered")


async def _json_call(client: ModelClient, meter: Meter) -> Check:
    prompt = Prompt("The capital of France is Paris.", "Give that city as JSON.")
    await client.ask_json(prompt, Capital, role="planner", meter=meter, max_tokens=64)
    return Check("model", "ok", "It followed the schema")


async def _streamed_call(client: ModelClient, meter: Meter) -> Check:
    await _say(client, meter, "Count from one to ten, in words.", "research")
    if not client.streams:
        remedy = "Text will come late, and a long reply may time out. If so, raise LLM_TIMEOUT."
        return Check("model", "note", "The server sends each reply whole", remedy)
    size = f"{await client.context_tokens():,} tokens (LLM_CONTEXT_TOKENS)"
    return Check("model", "ok", f"It streams. Prompts are fitted to a context of {size}")


async def _web(settings: Settings, http: HttpClient) -> list[Check]:
    """One search by each engine, and one of the pages found."""
    callers = [EngineCaller(name, settings, http) for name in enabled_engines(settings)]
    if not callers:
        return [Check("search", "problem", "Every engine is off", "Change disabled_engines.")]
    search = Search(text="inflation", question="What is inflation?")
    answers = await asyncio.gather(*(one.ask(search, "", _SEARCH_SECONDS) for one in callers))
    asked = list(zip(callers, answers, strict=True))
    has_web = any(answer.hits for caller, answer in asked if caller.engine.whole_web)
    checks = [_engine(caller, answer, settings, has_web) for caller, answer in asked]
    urls = [hit.url for answer in answers for hit in answer.hits][:_PAGES_TRIED]
    return [*_worst_last(checks), await _page(urls, PageFetcher(settings, http))]


def _engine(caller: EngineCaller, answer: Answer, settings: Settings, has_web: bool) -> Check:
    name, engine = caller.name, caller.engine
    if not answer.failure and (answer.hits or not engine.whole_web):
        return Check("search", "ok", f"Results: {len(answer.hits)}", service=name)
    # A keyless engine that the user never asked for is only missed if no other stands in.
    matters = engine.needs or name in settings.search_engines or (engine.whole_web and not has_web)
    remedy = f"Check {engine.needs.upper()} {_WHERE}." if engine.needs else _NETWORK
    remedy += f" To do without it, add {name} to disabled_engines."
    detail = answer.failure or "A common query found nothing"
    return Check("search", "problem" if matters else "note", detail, remedy, name)


async def _page(urls: list[str], fetcher: PageFetcher) -> Check:
    if not urls:
        return Check("page", "note", "None was tried, since no search found one")
    causes = []
    for url in urls:
        try:
            await fetcher.fetch(url, Visit(fresh=True))
        except HttpError as error:
            causes.append(f"{url}: {error}")
        else:
            return Check("page", "ok", f"Read {url}")
    return Check("page", "problem", "; ".join(causes), _NETWORK)


async def _finance(settings: Settings, http: HttpClient) -> list[Check]:
    if not settings.finance:
        return [Check("finance", "note", "Switched off", "Unset DEEP_INQUIRE_FINANCE to use it.")]
    chain = Chain.configured(settings, http)
    checks = await asyncio.gather(*(asyncio.to_thread(_provider, one) for one in chain.providers))
    checks += [Check("finance", "problem", p.message, f"Set it {_WHERE}.") for p in chain.problems]
    if any(check.status == "ok" for check in checks):  # so the others only narrow what is known
        checks = [replace(c, status="note") if c.status == "problem" else c for c in checks]
    return _worst_last(checks)


def _provider(provider: Provider) -> Check:
    def ask(provider: Provider) -> str:
        with suppress(NoData):
            return f"Apple's price is {provider.quote(_COMPANY).price}"
        with suppress(NoData):
            return f"Apple's recent filings: {len(provider.filings(_COMPANY, None, date.today()))}"
        return f"Companies listed: {len(provider.companies())}"

    chain = Chain([provider])
    if said := chain.first(ask):
        return Check("finance", "ok", said, service=provider.label)
    detail = "; ".join(problem.message for problem in chain.problems) or "It had no data on Apple"
    remedy = f"Its key or SEC_USER_AGENT is set {_WHERE}. DEEP_INQUIRE_FINANCE lists the providers."
    return Check("finance", "problem", detail, remedy, provider.label)


def _worst_last(checks: list[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: ("ok", "note", "problem").index(check.status))


def _dora(settings: Settings) -> Check:
    try:
        folders = settings.folder("dataflows"), settings.folder("logs")
        with PrivateDataflow(DATAFLOWS / "dataflow.yml", *folders) as dataflow:
            dataflow.wait_until_ready()
    except DeepInquireError as error:
        return Check("dora", "problem", str(error), "Delete .venv, and ./run will install afresh.")
    return Check("dora", "ok", f"{version('dora-rs')} started the dataflow")
