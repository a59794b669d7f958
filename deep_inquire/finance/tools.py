"""The finance worker: a numerical question in, figures out."""

import asyncio
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from deep_inquire.errors import DeepInquireError
from deep_inquire.facts.request import signs
from deep_inquire.facts.request.ownership import may_be_about_ownership, read_ownership
from deep_inquire.finance.answers.answering import answer_question
from deep_inquire.finance.answers.library import Library
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.calc import calculate_question
from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.finance.compute.sandbox import code_passage, run_python
from deep_inquire.finance.listed.inquiry import inquire
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.listed.ownership import answer_ownership
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.net import HttpClient
from deep_inquire.net.threads import in_thread
from deep_inquire.settings import Settings
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.outcome import Usage
from deep_inquire.types.requests import Request

if TYPE_CHECKING:
    from deep_inquire.finance.model.assistant import Assistant
    from deep_inquire.llm import ModelClient

_LONGEST_SECONDS = 60.0
_FRESH_SECONDS = 60.0  # long enough for the steps of one run to share a download


class FinanceTools:
    """Long-lived, and serves many queries at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._http = HttpClient(settings)
        self._fresh_http = HttpClient(settings, max_age=_FRESH_SECONDS)

    def warm_up(self) -> None:
        if self._settings.has_model:
            import_module("deep_inquire.finance.model.assistant")
            self._client.warm_up()

    async def answer(self, query: FigureQuery) -> FigureReply:
        """Expected failures come back as problems that are no fault: the web can stand in."""
        chain = Chain.configured(self._settings, self._fresh_http if query.fresh else self._http)
        if query.job:
            job = import_module(f"deep_inquire.finance.jobs.{query.job.kind}")
            reply: FigureReply = await job.look_up(_lookup(chain, query), query.job, query)
            return replace(reply, problems=(*chain.problems, *reply.problems))
        assistant = await in_thread(self._assistant, query) if self._settings.has_model else None
        found = Findings()
        seconds = min(query.allowance.seconds or _LONGEST_SECONDS, _LONGEST_SECONDS)
        try:
            limit = assistant.time_limit(seconds) if assistant else asyncio.timeout(seconds)
            async with limit:
                await self._route(query, found, chain, assistant)
        except TimeoutError:
            chain.report(f"The finance tools gave up after {seconds:.3g} s")
        except DeepInquireError as error:
            chain.report(str(error))
        return FigureReply(
            figures=tuple(flatten(found.figures, query.figures)),
            passages=tuple(found.passages),
            urls=tuple(dict.fromkeys(found.urls)),
            notes=tuple(dict.fromkeys(found.notes)),
            missing=tuple(dict.fromkeys(found.missing)),
            conflicts=tuple(found.conflicts),
            problems=chain.problems,
            answers=tuple(found.answers),
            usage=assistant.meter.usage if assistant else Usage(),
        )

    async def _route(
        self, query: FigureQuery, found: Findings, chain: Chain, assistant: "Assistant | None"
    ) -> None:
        """Tries each way of answering in turn, rules first, and adds what it gets to `found`."""
        if query.code:
            found.passages.append(code_passage(query.code, await run_python(query.code)))
            return
        question = query.question
        lookup = _lookup(chain, query)
        arithmetic = signs.needs_arithmetic(question)
        held = bool(query.figures or query.passages)
        tolerance = self._settings.conflict_tolerance
        may_ask = query.providers and bool(self._settings.finance)

        if arithmetic and (result := calculate_question(question)):
            found.figures.append(result)
            found.give(result)
        if may_ask and not found.figures and may_be_about_ownership(question):
            asked = read_ownership(question, lookup.today)
            if assistant and not (asked or (query.request and _names_metrics(query.request))):
                asked = await assistant.read_ownership()
            if asked and (owned := await in_thread(answer_ownership, lookup, asked)):
                found.extend(owned)
                return  # "insider sales" are not the company's revenue
        if may_ask and not found.figures:
            if signs.is_about_companies(question) or (query.request and query.request.companies):
                found.extend(await inquire(question, query.request, lookup, tolerance))
            elif (
                assistant
                and signs.names_a_company(question)
                and signs.asks_for_a_number(question)
                and (request := await assistant.read_request())
            ):
                found.extend(await inquire(question, request, lookup, tolerance))
        if held and not found.answered:
            library = Library(query.passages, figures=query.figures)
            own = await in_thread(answer_question, question, query.request, library, lookup.today)
            # A page that code cannot read figures from may still state them, and is then quoted.
            is_filed = any(passage.origin == "document" for passage in query.passages)
            if own.figures or (is_filed and not found.answers):
                found.answers, found.missing = [], []
                found.extend(replace(own, passages=[]))
        computed = any(figure.headline and figure.formula for figure in found.figures)
        stated = held or signs.states_numbers(question)
        if assistant and arithmetic and stated and not (computed or found.notes):
            programmed = await assistant.program()
            if programmed.figures:
                found.answers, found.missing = [], []
                programmed.give(*programmed.figures)
            found.extend(programmed)
        servers = self._settings.mcp_servers
        if query.providers and servers and (found.missing or not found.answered):
            if assistant is None:
                chain.report("The MCP servers were not asked: choosing their tools needs a model")
                return
            from deep_inquire.finance.model.mcp_client import consult

            passages, problems = await consult(servers, assistant)
            found.passages += passages
            for problem in problems:
                chain.report(problem.message)

    def _assistant(self, query: FigureQuery) -> "Assistant":
        from deep_inquire.finance.model.assistant import Assistant

        return Assistant(self._client, query)

    @cached_property
    def _client(self) -> "ModelClient":
        from deep_inquire.llm import ModelClient

        return ModelClient(self._settings)

    async def aclose(self) -> None:
        self._http.close()
        self._fresh_http.close()
        if "_client" in vars(self):
            await self._client.aclose()


def _names_metrics(request: Request) -> bool:
    """Whether the plan has read it as lines of the accounts, with no word left over."""
    terms = [term for asked in request.asked for term in asked.terms]
    return bool(terms) and all(term.metric and not term.words for term in terms)


def _lookup(chain: Chain, query: FigureQuery) -> Lookup:
    now = query.now.astimezone(ZoneInfo(query.timezone)) if query.timezone else query.now
    return Lookup(chain, now, query.as_of)
