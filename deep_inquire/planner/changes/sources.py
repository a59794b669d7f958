"""The sources of a watched run, read whole."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from deep_inquire.errors import RunError
from deep_inquire.planner.requests import source_filter
from deep_inquire.planner.state.run import Run
from deep_inquire.processor.ranking.urls import page_key
from deep_inquire.types.evidence import DocumentRef, Query
from deep_inquire.types.outcome import Usage
from deep_inquire.types.readings import Reading

TOO_LATE = "time ran out"
_AT_ONCE = 4
_SHARE_OF_TIME = 0.6  # of what is left; the rest is for the report


@dataclass(frozen=True)
class Watched:
    url: str
    is_named: bool  # by the user, and not found by a search or in a folder
    sha256: str = ""  # of a file
    reading: Reading | None = None
    cause: str = ""  # why there is no reading
    usage: Usage = Usage()


async def read_sources(run: Run, last: Mapping[str, Reading]) -> list[Watched]:
    """The named pages, the user's files, and the pages that the run found and took words from."""
    deadline = asyncio.get_running_loop().time() + run.budget.seconds_left * _SHARE_OF_TIME
    turns = asyncio.Semaphore(_AT_ONCE)

    async def read(source: Watched, ref: DocumentRef | None = None) -> Watched:
        if ref and (known := last.get(ref.url)) and known.sha256 == ref.sha256 and known.is_whole:
            return replace(source, reading=known)
        try:
            async with asyncio.timeout_at(deadline), turns:
                return await _read(run, source, ref)
        except TimeoutError:
            return replace(source, cause=TOO_LATE)
        except RunError as error:
            return replace(source, cause=str(error))

    named = {page_key(url): url for url in run.options.urls}
    files = set(map(file_url, run.options.docs))
    own = await asyncio.gather(
        *(read(Watched(url, is_named=True)) for url in named.values()),
        *(read(Watched(ref.url, ref.url in files, ref.sha256), ref) for ref in run.documents),
    )
    taken = {*named, *(page_key(one.reading.url) for one in own if one.reading)}
    pages = {page_key(p.url): p.url for p in run.pool.passages if p.origin == "web"}
    found = [url for key, url in pages.items() if key not in taken and not run.options.no_web]
    return [*own, *await asyncio.gather(*(read(Watched(url, is_named=False)) for url in found))]


def file_url(path: str) -> str:
    return Path(path).resolve().as_uri()


async def _read(run: Run, source: Watched, ref: DocumentRef | None) -> Watched:
    query = Query(
        run_id=run.request.run_id,
        question=run.request.question,
        search=False,
        urls=() if ref else (source.url,),
        documents=(ref,) if ref else (),
        filter=source_filter(run.request),
        fresh=True,
        seconds=run.budget.seconds_left,
        whole=True,
    )
    found = await run.workers.gather(query)
    if not (found.query.urls or found.query.documents):
        return replace(source, is_named=False)  # it is kept out on purpose, which is no failure
    cause = "; ".join(problem.message for problem in found.problems)
    return replace(source, reading=found.reading, cause=cause, usage=found.usage)
