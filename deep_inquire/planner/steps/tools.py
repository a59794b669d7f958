"""The tools of one branch. Each call is a node of the tree, and adds to the branch's result."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

from deep_inquire.planner.plans.depths import Ration, Share
from deep_inquire.planner.recall import recall, with_reliability
from deep_inquire.planner.requests import source_filter
from deep_inquire.planner.state.run import Reply, Run
from deep_inquire.planner.steps.answers import merge_answers
from deep_inquire.planner.steps.digest import is_private, tally
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.outcome import Problem
from deep_inquire.types.plans import StepResult, Tool
from deep_inquire.types.requests import Answer, Request

_TRAVEL_SECONDS = 0.5  # for a worker's reply to get back before the round is cut off


class Toolbox:
    def __init__(self, run: Run, result: StepResult, ration: Ration, public_question: str) -> None:
        """`public_question` is what may go to the web if the step's own wording may not."""
        self.result = result
        self.tried: list[str] = []
        self._run = run
        self._ration = ration
        self._public_question = public_question
        self._number = result.sub_question.number

    async def search(self, question: str, share: Share, tool: Tool = "search") -> None:
        """The web and the user's documents."""
        outward = self._public_question if question == self.result.question else question
        web = not self._run.options.no_web and bool(outward)
        where = "the web and documents" if self._run.documents else "the web"
        where = "papers" if tool == "scholar" else where
        query = replace(
            self._query(question, share),
            web_question=outward if outward != question else None,
            search=web,
            vertical="scholar" if tool == "scholar" else "auto",
            variants=share.variants,
            already_asked=tuple(self._run.asked),
            already_read=tuple(source.url for source in self._run.pool.sources),
            documents=self._run.documents,
        )
        found = await self._gather(tool, f"Search {where if web else 'documents'}", query)
        pages = sum(not source.url.startswith("file:") for source in found.sources)
        self._ration.give_back(share, pages, len(found.asked))

    async def visit(self, question: str, urls: tuple[str, ...], share: Share) -> None:
        title = f"Read {urls[0]}" if len(urls) == 1 else f"Read {len(urls)} pages"
        query = replace(self._query(question, share), urls=urls, max_sources=len(urls))
        await self._gather("visit", title, query)

    async def read(self, question: str, name: str, share: Share) -> None:
        """The file called `name`, or all of the user's documents."""
        named = tuple(document for document in self._run.documents if document.name == name)
        query = replace(self._query(question, share), documents=named or self._run.documents)
        await self._gather("read", f"Read {name if named else 'documents'}", query)

    async def look_up(self, question: str) -> FigureReply:
        """Figures from filings and markets."""
        return await self._figures("finance", "Look up figures", self._figure_query(question))

    async def compute(self, question: str, code: str = "") -> FigureReply:
        """Arithmetic on what the branch holds."""
        query = replace(
            self._figure_query(question),
            providers=False,
            figures=self.result.figures,
            passages=self.result.passages,
            code=code,
        )
        if code:
            return await self._figures("python", "Run Python", query)
        return await self._figures("finance", "Calculate", query)

    def _query(self, question: str, share: Share) -> Query:
        options = self._run.options
        return Query(
            run_id=self._run.request.run_id,
            question=question,
            search=False,
            fresh=self._run.request.fresh,
            filter=source_filter(self._run.request),
            max_sources=share.sources,
            link_depth=self._ration.limits.link_depth,
            pages_per_source=self._ration.limits.pages,
            look_up="none" if options.no_web else "all" if options.share_docs else "web",
            token_budget=share.tokens,
            seconds=max(0.1, self._run.budget.research_seconds_left - _TRAVEL_SECONDS),
            request=self._request(question),
        )

    def _figure_query(self, question: str) -> FigureQuery:
        return FigureQuery(
            run_id=self._run.request.run_id,
            question=question,
            now=self._run.request.asked_at,
            timezone=self._run.options.timezone,
            as_of=self._run.options.as_of,
            fresh=self._run.request.fresh,
            allowance=self._run.budget.for_tool(),
            request=self._request(question),
        )

    def _request(self, question: str) -> Request | None:
        step = self.result.sub_question
        return step.request if question == step.question else None

    async def _gather(self, tool: Tool, title: str, query: Query) -> Evidence:
        async def gather() -> Evidence:
            known = None if query.fresh else await recall(self._run, query)
            return known or await self._run.workers.gather(await with_reliability(self._run, query))

        found = await self._call(tool, title, query, Evidence, gather)
        self._run.pool.add_sources(found.sources)
        self._run.asked += found.asked
        self._run.unknown += found.unknown
        self._extend(
            asked=found.asked,
            sources=found.sources,
            passages=self._run.pool.add_passages(found.passages),
            figures=self._run.pool.add_figures(found.figures),
            notes=found.notes,
        )
        if query.question == self.result.question:
            self._take_answers(found.answers, overrides=bool(query.documents))
        self._observe(tally(found.passages, found.figures), found.problems)
        return found

    async def _figures(self, tool: Tool, title: str, query: FigureQuery) -> FigureReply:
        reply = await self._call(
            tool, title, query, FigureReply, lambda: self._run.workers.figures(query)
        )
        self._run.pool.add_conflicts(reply.conflicts)
        self._extend(
            figures=self._run.pool.add_figures(reply.figures),
            passages=self._run.pool.add_passages(reply.passages),
            notes=reply.notes,
        )
        if query.question == self.result.question:
            self._take_answers(reply.answers)
        if query.providers and not reply.answers:
            self._extend(missing=reply.missing)
        self._observe(tally(reply.passages, reply.figures), reply.problems)
        return reply

    def _take_answers(self, answers: Sequence[Answer], *, overrides: bool = False) -> None:
        if self._run.adviser.available and self.result.sub_question.kind == "qualitative":
            # The model planned it as a question for words, whatever rules make of its wording.
            answers = [answer for answer in answers if answer.value]
        merged = merge_answers(self.result.answers, answers, overrides=overrides)
        earlier = {answer.missing for answer in self.result.answers}
        kept = (gap for gap in self.result.missing if gap not in earlier)
        missing = (*kept, *(answer.missing for answer in merged if answer.missing))
        self.result = replace(self.result, answers=merged, missing=tuple(dict.fromkeys(missing)))

    async def _call(
        self,
        tool: Tool,
        title: str,
        query: Query | FigureQuery,
        kind: type[Reply],
        work: Callable[[], Awaitable[Reply]],
    ) -> Reply:
        self._extend(tools=(tool,))
        self.tried.append(f"{tool}: {query.question}")
        if query.question != self.result.question:
            title += f": {query.question}"
        log, step = self._run.log, f"step-{self._number}"
        log.set_node(step, "running", title[0].lower() + title[1:])
        log.add_node(self._node("tool"), step, "tool_call", title)
        call = {"tool": tool, "question": query.question, "request": to_plain(query)}
        return await self._run.call_once(self._node("tool"), call, kind, work)

    def _observe(self, outcome: str, problems: tuple[Problem, ...]) -> None:
        self._extend(problems=problems)
        self._run.note(*problems)
        log, call = self._run.log, self._node("tool")
        fault = next((problem.message for problem in problems if problem.fault), None)
        log.add_node(self._node("observation"), call, "observation", outcome, "complete")
        log.set_node(call, "failed" if fault else "complete", fault or "")

    def _node(self, prefix: str) -> str:
        return f"{prefix}-{self._number}-{len(self.tried)}"

    def _extend(self, **more: tuple[Any, ...]) -> None:
        merged: dict[str, Any] = {}
        for name, items in more.items():
            held = getattr(self.result, name)
            merged[name] = (*held, *(item for item in items if item not in held))
        self.result = replace(self.result, **merged)

    @property
    def holds_private_text(self) -> bool:
        return self.result.private or any(map(is_private, self.result.passages))
