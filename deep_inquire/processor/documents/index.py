"""Searches the user's documents, reading only those that have not been indexed before."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from weakref import WeakValueDictionary

from deep_inquire.errors import RunError, StoreError
from deep_inquire.processor.documents.scan import check_unchanged, skipped
from deep_inquire.processor.documents.shelf import Entry, Shelf, ShelfCorpus
from deep_inquire.processor.extract import Unreadable
from deep_inquire.processor.extract.formats import read_content, suffix_of
from deep_inquire.processor.passages.select import select_from
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import DocumentRef, Passage
from deep_inquire.types.outcome import Problem

LoadDocument = Callable[[DocumentRef], Awaitable[bytes]]


class DocumentIndex:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def search(
        self, question: str, refs: Sequence[DocumentRef], load: LoadDocument, *, token_budget: int
    ) -> tuple[list[Passage], list[Problem]]:
        """The best passages, and the documents that were skipped. No ref's URL is opened."""
        if not refs:
            return [], []
        folder, days = self._settings.folder("cache"), self._settings.document_index_days
        try:
            shelf = await asyncio.to_thread(Shelf, folder, days)
            try:
                return await self._search(shelf, question, refs, load, token_budget)
            finally:
                await asyncio.to_thread(shelf.close)
        except StoreError as error:
            return [], [Problem(message=str(error), fault=True)]

    async def _search(
        self,
        shelf: Shelf,
        question: str,
        refs: Sequence[DocumentRef],
        load: LoadDocument,
        token_budget: int,
    ) -> tuple[list[Passage], list[Problem]]:
        keys = [_key(ref) for ref in refs]
        known = await asyncio.to_thread(shelf.entries, keys)
        problems = []
        for key, ref in zip(keys, refs, strict=True):
            if key not in known and (problem := await self._index(shelf, key, ref, load)):
                problems.append(problem)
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
        corpus = await asyncio.to_thread(ShelfCorpus, shelf, list(readable.values()))
        return await asyncio.to_thread(select_from, question, corpus, token_budget), problems

    async def _index(
        self, shelf: Shelf, key: str, ref: DocumentRef, load: LoadDocument
    ) -> Problem | None:
        # Branches of a run ask at the same moment: one reads the file while the others wait.
        async with self._turns.setdefault(key, asyncio.Lock()):
            if await asyncio.to_thread(shelf.entries, [key]):
                return None
            try:
                await asyncio.to_thread(_add, shelf, key, ref, await load(ref))
            except Unreadable as error:
                return skipped(ref.name, error)
            except StoreError:
                raise
            except RunError as error:
                return Problem(message=f"Could not get {ref.name}: {error}", fault=True)
        return None


def _key(ref: DocumentRef) -> str:
    """The same bytes read differently as .csv and as .txt."""
    return ref.sha256 + suffix_of(ref.name)


def _add(shelf: Shelf, key: str, ref: DocumentRef, data: bytes) -> None:
    check_unchanged(ref, data)
    try:
        # Read without its name, which others with the same bytes must not be shown.
        document = read_content(data, suffix=suffix_of(ref.name))
    except Unreadable as error:
        shelf.add(key, [], str(error))
        return
    passages = split_passages(document, "document")
    problem = document.unread if passages else "it has no text until its scripts are run"
    shelf.add(key, passages, problem)
