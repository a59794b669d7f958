"""Fills the index. A folder's documents are read on every core."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from functools import partial
from weakref import WeakValueDictionary

from deep_inquire.errors import RunError, StoreError
from deep_inquire.net.threads import in_thread
from deep_inquire.processor import processes
from deep_inquire.processor.documents.scan import check_unchanged, skipped
from deep_inquire.processor.documents.shelf import Record, Shelf, record_of
from deep_inquire.processor.extract import Ocr, Unreadable
from deep_inquire.processor.extract.formats import read_content, suffix_of
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.types.evidence import DocumentRef
from deep_inquire.types.outcome import Problem

LoadDocument = Callable[[DocumentRef], Awaitable[bytes]]
Reader = Callable[[bytes, str, Ocr], Record]

# Less than this is read sooner than other processes would start.
_WORTH_PROCESSES_BYTES = 1_000_000
_LEAST_BYTES_A_FILE = 2_000  # what a file costs, however short
_RETRY_SECONDS = 300  # so that each step of a run does not wait for the same limit again


class Indexer:
    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._stopped: dict[str, tuple[float, str]] = {}

    async def add(
        self, shelf: Shelf, new: Mapping[str, DocumentRef], load: LoadDocument, reader: Reader
    ) -> list[Problem]:
        """`new` has the documents by their keys. Returns why any could not be stored."""
        now = time.monotonic()
        self._stopped = {key: stop for key, stop in self._stopped.items() if stop[0] > now}
        work = sum(max(ref.size, _LEAST_BYTES_A_FILE) for ref in new.values())
        is_shared = len(new) > 1 and processes.CORES > 1 and work > _WORTH_PROCESSES_BYTES
        name = f"{reader.__module__}:{reader.__name__}"
        read = partial(processes.call, name) if is_shared else reader
        problems: dict[str, Problem | None] = {}

        async def take_turns(keys: Iterator[str]) -> None:
            for key in keys:
                problems[key] = await self._add(shelf, key, new[key], load, read)

        # The largest first, so that no core is left alone with one at the end.
        keys = iter(sorted(new, key=lambda key: -new[key].size))
        lanes = [asyncio.create_task(take_turns(keys)) for _ in range(processes.CORES)]
        try:
            await asyncio.gather(*lanes)
        finally:
            for lane in lanes:
                lane.cancel()
        return [problem for key in new if (problem := problems[key])]

    async def _add(
        self,
        shelf: Shelf,
        key: str,
        ref: DocumentRef,
        load: LoadDocument,
        read: Reader,
    ) -> Problem | None:
        def store(data: bytes) -> None:
            check_unchanged(ref, data)
            shelf.add(key, read(data, suffix_of(ref.name), Ocr(shelf.folder)))

        # Branches of a run ask at the same moment: one reads the file while the others wait.
        async with self._turns.setdefault(key, asyncio.Lock()):
            if key in self._stopped:
                return skipped(ref.name, self._stopped[key][1])
            if await asyncio.to_thread(shelf.entries, [key]):
                return None
            try:
                await in_thread(store, await load(ref))
            except processes.Stopped as error:
                self._stopped[key] = (time.monotonic() + _RETRY_SECONDS, str(error))
                return skipped(ref.name, error)
            except Unreadable as error:
                return skipped(ref.name, error)
            except StoreError:
                raise
            except RunError as error:
                return Problem(message=f"Could not get {ref.name}: {error}", fault=True)
        return None


def read_record(data: bytes, suffix: str, ocr: Ocr) -> Record:
    try:
        # Read without its name, which others with the same bytes must not be shown.
        document = read_content(data, suffix=suffix, ocr=ocr)
    except Unreadable as error:
        return record_of([], str(error))
    passages = split_passages(document, "document")
    problem = document.unread if passages else "it has no text until its scripts are run"
    return record_of(passages, problem)
