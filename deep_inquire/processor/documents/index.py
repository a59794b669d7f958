"""Searches the user's documents, reading only those that have not been indexed before."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from deep_inquire.errors import DeepInquireError, StoreError
from deep_inquire.finance.answers.library import Filing
from deep_inquire.processor.answers import with_answers
from deep_inquire.processor.documents.covers import cover_key, cover_record, of_other_companies
from deep_inquire.processor.documents.indexing import Indexer, LoadDocument, read_record
from deep_inquire.processor.documents.scan import skipped
from deep_inquire.processor.documents.shelf import Entry, LeftOut, Shelf, ShelfCorpus
from deep_inquire.processor.extract.formats import reading_of, suffix_of
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.question import parse_question
from deep_inquire.processor.passages.relevance import unknown_words
from deep_inquire.processor.passages.select import select_from
from deep_inquire.settings import Settings
from deep_inquire.types.documents import Identity
from deep_inquire.types.evidence import DocumentRef, Evidence, Passage, Query
from deep_inquire.types.outcome import Problem

Found = TypeVar("Found")
LeaveOut = Callable[[Mapping[str, Identity]], set[str]]


class DocumentIndex:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._indexer = Indexer()
        self._by_meaning = None
        if settings.embedding_model:
            from deep_inquire.processor.documents.by_meaning import MeaningSearch  # loads numpy

            self._by_meaning = MeaningSearch(settings)

    async def search(
        self,
        question: str,
        refs: Sequence[DocumentRef],
        load: LoadDocument,
        *,
        token_budget: int,
        offline: bool = False,
    ) -> tuple[list[Passage], list[Problem]]:
        """The best passages, and the documents that were skipped. No ref's URL is opened."""

        async def read(corpus: ShelfCorpus, problems: list[Problem]) -> list[Passage]:
            matcher = await asyncio.to_thread(Matcher, parse_question(question), corpus)
            return await self._select(matcher, token_budget, problems, may_download=not offline)

        others = partial(of_other_companies, question, None)
        found, problems = await self._with_corpus(refs, load, read, others)
        return found or [], problems

    async def consult(self, query: Query, load: LoadDocument) -> Evidence:
        """As `search`, with an answer for each figure that the query asks for.

        It downloads no model, since the run may be one that keeps off the web.
        """

        async def read(corpus: ShelfCorpus, problems: list[Problem]) -> Evidence:
            question = parse_question(query.question)
            matcher = await asyncio.to_thread(Matcher, question, corpus, query.request)
            passages = await self._select(matcher, query.token_budget, problems, may_download=False)
            if not passages:
                problems += (Problem(message=message) for message in matcher.scope.absent)
            found = await asyncio.to_thread(lambda: with_answers(query, passages, corpus.filings()))
            return replace(found, unknown=await asyncio.to_thread(unknown_words, matcher))

        others = partial(of_other_companies, query.question, query.request)
        try:
            found, problems = await self._with_corpus(query.documents, load, read, others)
        except LeftOut:  # a second reading of the question has found another name in it
            found, problems = await self._with_corpus(query.documents, load, read)
        found = found or Evidence(query=query)
        return replace(found, problems=(*problems, *found.problems))

    async def with_filings(
        self, refs: Sequence[DocumentRef], load: LoadDocument, use: Callable[[list[Filing]], Found]
    ) -> tuple[Found | None, list[Problem]]:
        """`use` is called in a thread, while the index is open."""
        return await self._with_corpus(
            refs, load, lambda corpus, _: asyncio.to_thread(lambda: use(corpus.filings()))
        )

    async def _select(
        self, matcher: Matcher, token_budget: int, problems: list[Problem], *, may_download: bool
    ) -> list[Passage]:
        closeness = None
        if self._by_meaning:
            try:
                closeness = await self._by_meaning.compare(matcher, problems, may_download)
            except DeepInquireError as error:
                problems.append(Problem(message=str(error), fault=True))
                return []
        return await asyncio.to_thread(select_from, matcher, token_budget, closeness=closeness)

    async def _with_corpus(
        self,
        refs: Sequence[DocumentRef],
        load: LoadDocument,
        use: Callable[[ShelfCorpus, list[Problem]], Awaitable[Found]],
        leave_out: LeaveOut | None = None,
    ) -> tuple[Found | None, list[Problem]]:
        if not refs:
            return None, []
        folder, days = self._settings.folder("cache"), self._settings.document_index_days
        try:
            shelf = await asyncio.to_thread(Shelf, folder, days)
            try:
                corpus, problems = await self._corpus(shelf, refs, load, leave_out)
                return await use(corpus, problems), problems
            finally:
                await asyncio.to_thread(shelf.close)
        except StoreError as error:
            return None, [Problem(message=str(error), fault=True)]

    async def _corpus(
        self,
        shelf: Shelf,
        refs: Sequence[DocumentRef],
        load: LoadDocument,
        leave_out: LeaveOut | None,
    ) -> tuple[ShelfCorpus, list[Problem]]:
        left_out = []
        pdfs = {_key(ref): ref for ref in refs if suffix_of(ref.name) == ".pdf"}
        if leave_out and len(pdfs) > 1:
            identities = await self._identities(shelf, pdfs, load)
            others = await asyncio.to_thread(leave_out, identities)
            left_out = [(ref, identities[key]) for key, ref in pdfs.items() if key in others]
            refs = [ref for ref in refs if _key(ref) not in others]
        keys = [_key(ref) for ref in refs]
        known = await asyncio.to_thread(shelf.entries, keys)
        new = {key: ref for key, ref in zip(keys, refs, strict=True) if key not in known}
        problems = await self._indexer.add(shelf, new, load, read_record)
        entries = await asyncio.to_thread(shelf.entries, keys)
        readable: dict[str, tuple[DocumentRef, Entry]] = {}
        for key, ref in zip(keys, refs, strict=True):
            entry = entries.get(key)
            if entry and entry.problem:
                name = f"part of {ref.name}" if entry.size else ref.name
                problems.append(skipped(name, entry.problem))
            if entry and entry.size:
                readable.setdefault(key, (ref, entry))
        await asyncio.to_thread(shelf.forget_unused)
        corpus = await asyncio.to_thread(ShelfCorpus, shelf, list(readable.values()), left_out)
        return corpus, problems

    async def _identities(
        self, shelf: Shelf, pdfs: Mapping[str, DocumentRef], load: LoadDocument
    ) -> dict[str, Identity]:
        """From the index, or else from the cover. One that cannot be had is absent."""
        known = await asyncio.to_thread(shelf.entries, pdfs)
        unread = {cover_key(key): ref for key, ref in pdfs.items() if key not in known}
        covers = await asyncio.to_thread(shelf.entries, unread)
        if new := {key: ref for key, ref in unread.items() if key not in covers}:
            # Its problems are told when such a file is then read whole.
            await self._indexer.add(shelf, new, load, cover_record)
            covers = await asyncio.to_thread(shelf.entries, unread)
        entries = {key: known.get(key) or covers.get(cover_key(key)) for key in pdfs}
        return {key: entry.identity for key, entry in entries.items() if entry}


def _key(ref: DocumentRef) -> str:
    """The same bytes read differently as .csv and as .txt."""
    return ref.sha256 + reading_of(ref.name)
