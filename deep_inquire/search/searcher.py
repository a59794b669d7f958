"""One request for hits: its queries go out at once, each down the list of engines."""

import asyncio
from dataclasses import replace

from deep_inquire.net import Deadline, HttpClient
from deep_inquire.search.caller import Answer, EngineCaller
from deep_inquire.search.engine import Search
from deep_inquire.search.engines import enabled_engines
from deep_inquire.search.queries import make_queries
from deep_inquire.search.questions import Question, read_question
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query, SearchResult
from deep_inquire.types.outcome import Problem, Usage

_MOST_SECONDS = 30.0
_SHARE_OF_THE_TIME = 0.6  # the rest is for reading
_SPECIALIST_SECONDS = 5.0  # beside a web engine, a slow specialist is not worth waiting for
_SCHOLARLY = ("openalex", "semantic_scholar", "arxiv")


class Searcher:
    """Long-lived, so that rate limits and open connections are shared by all runs."""

    def __init__(self, settings: Settings) -> None:
        self._http = HttpClient(settings)
        callers = [EngineCaller(name, settings, self._http) for name in enabled_engines(settings)]
        self._web = [caller for caller in callers if caller.engine.whole_web]
        self._specialists = [caller for caller in callers if not caller.engine.whole_web]

    async def search(self, query: Query) -> SearchResult:
        if not query.search:
            return SearchResult(query=query)
        if not self._web and not self._specialists:
            problem = Problem(message="Every search engine is switched off", fault=True)
            return SearchResult(query=query, problems=(problem,))
        deadline = Deadline(min(_MOST_SECONDS, query.seconds * _SHARE_OF_THE_TIME))
        question = read_question(query.web_question or query.question)
        texts = make_queries(
            question, query.variants if self._web else 1, query.already_asked, query.filter
        )
        if not texts:
            return SearchResult(query=query)

        blank = Search(text="", since=query.filter.since, until=query.filter.until)
        searches = [
            replace(blank, text=text, vertical=_vertical(query, question, n))
            for n, text in enumerate(texts)
        ]
        subject = replace(blank, text=question.subject, question=question.text)
        *chains, specialists = await asyncio.gather(
            *(self._ask_the_web(search, query.run_id, deadline) for search in searches),
            self._ask_specialists(query, question, subject, deadline),
        )
        if not self._web:
            chains, specialists = [specialists], []
        answers = [answer for chain in (*chains, specialists) for answer in chain]
        answered = [any(not answer.failure for answer in chain) for chain in chains]
        return SearchResult(
            query=query,
            hits=tuple(hit for answer in answers for hit in answer.hits),
            asked=tuple(text for text, ok in zip(texts, answered, strict=True) if ok),
            problems=_problems(chains, answered, specialists),
            usage=Usage(searches=sum(answer.searches for answer in answers)),
            seconds=deadline.seconds - deadline.left,
        )

    def close(self) -> None:
        self._http.close()

    async def _ask_the_web(self, search: Search, run_id: str, deadline: Deadline) -> list[Answer]:
        """The answers of one engine after another, until one of them works."""
        answers = []
        for caller in self._web:
            seconds = deadline.left if caller is self._web[-1] else deadline.left / 2
            answers.append(answer := await caller.ask(search, run_id, seconds))
            if not answer.failure:
                break
        is_narrow = search.vertical != "web" and any(
            search.vertical in caller.engine.verticals for caller in self._web
        )
        if is_narrow and not answers[-1].hits and not answers[-1].denied and deadline.left:
            answers += await self._ask_the_web(replace(search, vertical="web"), run_id, deadline)
        return answers

    async def _ask_specialists(
        self, query: Query, question: Question, search: Search, deadline: Deadline
    ) -> list[Answer]:
        wanted = _SCHOLARLY if query.vertical == "scholar" else question.kind.engines
        # With no web engine all are asked, but filings only when the question is about them.
        chosen = [one for one in self._specialists if one.name != "edgar" or one.name in wanted]
        seconds = deadline.left
        if self._web:
            chosen = [
                caller for caller in chosen if caller.name in wanted or caller.engine.always_asked
            ]
            seconds = min(seconds, _SPECIALIST_SECONDS)
        return await asyncio.gather(*(one.ask(search, query.run_id, seconds) for one in chosen))


def _vertical(query: Query, question: Question, number: int) -> str:
    if query.vertical != "auto":
        return query.vertical
    return question.kind.vertical if number == 1 else "web"


def _problems(
    chains: list[list[Answer]], answered: list[bool], specialists: list[Answer]
) -> tuple[Problem, ...]:
    """Each failure once. It is a fault if no query was answered, or if no more can be."""
    faults: dict[str, bool] = {}
    for chain, ok in (*zip(chains, answered, strict=True), (specialists, True)):
        fault = not ok and (not any(answered) or all(answer.denied for answer in chain))
        for answer in chain:
            if answer.delay:
                faults[answer.delay] = False
            if answer.failure:
                faults[answer.failure] = fault or faults.get(answer.failure, False)
    spent = {a.failure for chain in (*chains, specialists) for a in chain if a.until_tomorrow}
    return tuple(
        Problem(message=message, fault=fault, until_tomorrow=message in spent)
        for message, fault in faults.items()
    )
