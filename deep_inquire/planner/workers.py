"""The planner's three ways to reach its workers, and their form as direct calls."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from deep_inquire.processor.documents import read_document
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import DocumentRef, Evidence, Query
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.writing import Brief, Written

if TYPE_CHECKING:
    from deep_inquire.finance.tools import FinanceTools
    from deep_inquire.generator.writer import Writer
    from deep_inquire.processor.gather import Gatherer
    from deep_inquire.search.searcher import Searcher

_IN_ORDER_OF_NEED = ("search.searcher", "processor.gather", "finance.tools", "generator.writer")
_SECONDS_TO_SEND = 0.2


class Workers(Protocol):
    """Each raises a `RunError` only if its worker cannot be reached or breaks down."""

    async def gather(self, query: Query) -> Evidence: ...

    async def figures(self, query: FigureQuery) -> FigureReply: ...

    def write(self, brief: Brief) -> AsyncGenerator[Written, None]: ...


class LocalWorkers:
    """The workers in this process. Each is imported when a run first needs it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def import_all(self) -> None:
        """For the wait on the plan. Not in a thread: two that import at once can deadlock."""
        await asyncio.sleep(_SECONDS_TO_SEND)
        for module in _IN_ORDER_OF_NEED:
            import_module(f"deep_inquire.{module}")
            await asyncio.sleep(0.01)

    async def gather(self, query: Query) -> Evidence:
        if query.search:
            self._gatherer.warm_up()  # while the search is out
        return await self._gatherer.gather(await self._searcher.search(query), _load)

    async def figures(self, query: FigureQuery) -> FigureReply:
        return await self._finance.answer(query)

    async def write(self, brief: Brief) -> AsyncGenerator[Written, None]:
        async with aclosing(self._writer.write(brief)) as steps:
            async for written in steps:
                yield written

    async def aclose(self) -> None:
        for name in ("_writer", "_finance"):
            if worker := vars(self).get(name):
                await worker.aclose()
        for name in ("_searcher", "_gatherer"):
            if worker := vars(self).get(name):
                await asyncio.to_thread(worker.close)

    @cached_property
    def _searcher(self) -> "Searcher":
        from deep_inquire.search.searcher import Searcher

        return Searcher(self._settings)

    @cached_property
    def _gatherer(self) -> "Gatherer":
        from deep_inquire.processor.gather import Gatherer

        return Gatherer(self._settings)

    @cached_property
    def _finance(self) -> "FinanceTools":
        from deep_inquire.finance.tools import FinanceTools

        return FinanceTools(self._settings)

    @cached_property
    def _writer(self) -> "Writer":
        from deep_inquire.generator.writer import Writer

        return Writer(self._settings)


async def _load(document: DocumentRef) -> bytes:
    return await asyncio.to_thread(read_document, document)
