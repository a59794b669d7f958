"""Plain agents in the workers' places. What goes wrong with one is among the run's problems."""

import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace
from datetime import date
from time import monotonic
from typing import Any, TypeVar

from deep_inquire.errors import RunError, UsageError, cause_of
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.messages import Kind, decode, is_typed
from deep_inquire.flow.plain import shapes
from deep_inquire.flow.plain.channel import REQUEST_ID, PlainChannel, Reply
from deep_inquire.flow.plain.envelopes import json_or_none
from deep_inquire.settings import Settings
from deep_inquire.text.safety import defuse
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.evidence import Evidence, Query, SearchResult
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.outcome import Problem, Usage
from deep_inquire.types.writing import Brief, Written

T = TypeVar("T")

_SEARCH_SILENCE, _SILENCE, _WRITING_SILENCE = 60.0, 180.0, 1800.0
_SEARCH_SHARE = 0.6  # of a query's time; the rest is for reading
_SEARCHED = "deep_inquire_searched"  # in dora's metadata: what our search has to tell the planner
_LONGEST_CAUSE = 500


class PlainSearch:
    def __init__(self, agent: FlowAgent, input: str) -> None:
        self._channel = PlainChannel(agent, "queries", input, _SEARCH_SILENCE, relayed=True)

    async def search(self, query: Query) -> SearchResult:
        words, began = query.web_question or query.question, monotonic()
        if not query.search or words in query.already_asked:
            return SearchResult(query=query)
        try:
            reply = await self._channel.ask(words, query.seconds * _SEARCH_SHARE)
            hits, _ = _read(reply, shapes.hits_in)
            found = SearchResult(query=query, hits=hits, asked=(words,), usage=Usage(searches=1))
        except RunError as error:
            found = SearchResult(query=query, problems=_fault("search", error))
        return replace(found, seconds=monotonic() - began)


class PlainReader:
    """It is fed by the search node, whether that is ours or plain too."""

    def __init__(self, agent: FlowAgent, settings: Settings) -> None:
        self._channel = PlainChannel(agent, "queries", "evidence", _SILENCE)
        self._settings = settings
        self._search_is_ours = agent.wiring.has_ours_behind("evidence", "hits")

    async def gather(self, query: Query) -> Evidence:
        try:
            if query.job or query.whole:
                raise RunError("cannot do a job or a watch, which need article-processor")
            if self._search_is_ours:
                return await self._after_our_search(query)
            return await self._after_plain_search(query)
        except RunError as error:
            return Evidence(query=query, problems=_fault("reading", error))

    async def _after_our_search(self, query: Query) -> Evidence:
        reply = await self._channel.ask_through(query.run_id, query, query.seconds)
        found = self._evidence(reply, query)
        if _SEARCHED not in reply.metadata:
            return found
        searched = from_plain(SearchResult, json.loads(reply.metadata[_SEARCHED]))
        own = [p for p in found.problems if p.message not in {s.message for s in searched.problems}]
        problems = (*searched.problems, *own)
        return replace(found, asked=searched.asked, usage=searched.usage, problems=problems)

    async def _after_plain_search(self, query: Query) -> Evidence:
        words, found = query.web_question or query.question, Evidence(query=query)
        if query.search and words not in query.already_asked:
            reply = await self._channel.ask(words, query.seconds)
            found = self._evidence(reply, query)
            found = replace(found, asked=(words,), usage=Usage(searches=1))
        if query.documents or query.urls:
            unread = RunError("gets no documents or URLs, since the search agent is plain too")
            return replace(found, problems=(*found.problems, *_fault("reading", unread)))
        return found

    def _evidence(self, reply: Reply, query: Query) -> Evidence:
        is_wanted = _limits_of(query, self._settings)
        return _read(reply, lambda given: shapes.evidence_in(given, query, is_wanted))


def hand_over(
    agent: FlowAgent, settings: Settings, search: Callable[[Query], Awaitable[SearchResult]]
) -> None:
    """The search node's part, when the reader after it is a plain agent."""

    async def work(request_id: str, query: Query) -> None:
        try:
            found, is_wanted = await search(query), _limits_of(query, settings)
            hits = tuple(hit for hit in found.hits if is_wanted(hit.url, hit.published))
            found = replace(found, hits=hits)
        except Exception as error:  # noqa: BLE001 (the request's edge)
            problem = Problem(message=cause_of(error), fault=True)
            found = SearchResult(query=query, problems=(problem,))
        searched = to_plain(replace(found, query=Query(question=""), hits=()))
        metadata = {REQUEST_ID: request_id, _SEARCHED: json.dumps(searched)}
        agent.send_envelope("hits", shapes.reading_request(found), last=True, metadata=metadata)

    def receive(received: Input) -> None:
        if is_typed(received.value) and decode(received.value, None).kind == Kind.HANDOVER:
            message = decode(received.value, Query)
            agent.start(work(message.request_id, message.body))

    agent.on("queries", receive)


class PlainFinance:
    def __init__(self, agent: FlowAgent) -> None:
        self._channel = PlainChannel(agent, "requests", "figures", _SILENCE)
        self._name = ", ".join(map(agent.wiring.source, agent.wiring.inputs("figures")))

    async def figures(self, query: FigureQuery) -> FigureReply:
        try:
            if query.job or query.code:
                raise RunError("cannot do a job or run Python, which need finance-tools")
            reply = await self._channel.ask(shapes.finance_request(query), query.allowance.seconds)
            return _read(reply, lambda given: shapes.figures_in(given, self._name))
        except RunError as error:
            return FigureReply(problems=_fault("finance", error))


class PlainWriter:
    def __init__(self, agent: FlowAgent, settings: Settings) -> None:
        self._channel = PlainChannel(agent, "brief", "chunks", _WRITING_SILENCE)
        self._settings = settings

    async def write(self, brief: Brief) -> AsyncGenerator[Written, None]:
        from deep_inquire.generator.supplied import write_supplied

        async def supply() -> str:
            try:
                request = shapes.writing_request(brief)
                reply = await self._channel.ask(request, brief.allowance.seconds)
                return _read(reply, shapes.report_in)
            except RunError as error:
                raise RunError(_fault("writing", error)[0].message) from None

        async with aclosing(write_supplied(brief, self._settings, supply)) as steps:
            async for written in steps:
                yield written


def _limits_of(query: Query, settings: Settings) -> shapes.Wanted:
    """The user's limits on sites and dates, which our own reader would have kept to."""
    from deep_inquire.processor.ranking.ranker import Ranker
    from deep_inquire.processor.ranking.sites import Sites

    permits = Ranker(Sites(settings.home), query.question, query.filter).permits
    first, last = query.filter.since or date.min, query.filter.until or date.max
    return lambda url, day: url in query.urls or (permits(url) and first <= (day or first) <= last)


def _read(reply: Reply, read: Callable[[Any], T]) -> T:
    try:
        return read(json_or_none(reply.text))
    except UsageError as error:
        raise RunError(f"gave a reply of the wrong shape. {error}") from None
    except RunError as error:
        raise RunError(f"failed: {error}") from None


def _fault(job: str, error: RunError) -> tuple[Problem]:
    return (Problem(message=f"The {job} agent {defuse(str(error))[:_LONGEST_CAUSE]}", fault=True),)
