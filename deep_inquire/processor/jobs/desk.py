"""The documents of one query, whole: the user's files and the pages at its addresses."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TypeVar

from deep_inquire.errors import RunError
from deep_inquire.finance.answers.library import Filing
from deep_inquire.processor.answers import filing_of
from deep_inquire.processor.documents import DocumentIndex, LoadDocument
from deep_inquire.processor.extract import Document, extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.types.evidence import DocumentRef, Evidence, Passage, Query
from deep_inquire.types.outcome import Problem, Usage

T = TypeVar("T")


class Desk:
    def __init__(
        self, query: Query, index: DocumentIndex, reader: PageReader, load: LoadDocument
    ) -> None:
        self.query = query
        self._index, self._reader, self._load = index, reader, load
        self._problems: list[Problem] = []

    async def do_job(self) -> Evidence:
        job = self.query.job
        assert job
        found: Evidence = await import_module(f"{__package__}.{job.kind}").read(self, job)
        problems = (*self._problems, *found.problems)
        hashes = {ref.url: ref.sha256 for ref in self.query.documents}
        passages = tuple(replace(one, sha256=hashes.get(one.url, "")) for one in found.passages)
        usage = Usage(pages=len(self.query.urls))
        return replace(found, passages=passages, problems=problems, usage=usage)

    async def document(self, url: str) -> Document:
        """With its sections and paragraphs, read anew. Raises `RunError` if it cannot be."""
        ref = next((one for one in self.query.documents if one.url == url), None)
        if ref is None:
            return (await self._reader.read(url)).document
        return await asyncio.to_thread(extract, await self._load(ref), url=url)

    async def with_filings(self, use: Callable[[Sequence[Filing]], T]) -> T:
        """Calls `use` in a thread, with the documents that say whose they are."""
        fetched = await asyncio.gather(*map(self._fetched, self.query.urls))
        pages = [filing for filing in fetched if filing]
        results, problems = await self._index.with_filings(
            self.query.documents, self._load, lambda own: [use([*own, *pages])]
        )
        self._problems += problems
        return results[0] if results else await asyncio.to_thread(use, pages)

    async def matching(
        self, question: str, documents: Sequence[DocumentRef], token_budget: int
    ) -> list[Passage]:
        """The best passages of some of the user's documents, which need not say whose they are."""
        found, _ = await self._index.search(
            question, documents, self._load, token_budget=token_budget, offline=True
        )
        return found

    async def _fetched(self, url: str) -> Filing | None:
        try:
            passages = await asyncio.to_thread(split_passages, await self.document(url), "web")
        except RunError as error:
            self._problems.append(Problem(message=f"Could not read {url}: {error}", fault=True))
            return None
        return filing_of(passages) if passages and passages[0].identity.company else None
