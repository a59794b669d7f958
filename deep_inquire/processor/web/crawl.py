"""One query's reading: its pages at once, then their links, a level at a time."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence

from deep_inquire.errors import RunError
from deep_inquire.net import Deadline
from deep_inquire.net.threads import in_thread
from deep_inquire.processor.ranking.ranker import Candidate, Ranker
from deep_inquire.processor.ranking.urls import clean_url, page_key
from deep_inquire.processor.web.fetcher import Blocked, Visit
from deep_inquire.processor.web.links import relevant_links
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.processor.web.robots import says_noindex
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.evidence import Query

_MOST_ARE_IN = 0.6
_LEAST_PATIENCE = 1.5  # seconds more for the rest, or as long again as most took


class Crawl:
    def __init__(
        self, reader: PageReader, ranker: Ranker, query: Query, deadline: Deadline
    ) -> None:
        self.kept: list[Candidate] = []  # read, or at least fit to be cited by their snippets
        self.skipped: list[str] = []  # a sentence for each page
        self.downloads = 0
        self._reader = reader
        self._ranker = ranker
        self._query = query
        self._deadline = deadline
        self._read_before = {page_key(url) for url in query.already_read}

    async def run(self, sources: Sequence[Candidate]) -> None:
        self.kept += sources
        seen = self._read_before | {page_key(source.url) for source in sources}
        level = [(n, s) for n, s in enumerate(sources) if s.given or _has_a_page(s)]
        pages = Counter(number for number, _ in level)  # for each source, with its links
        for depth in range(1, self._query.link_depth + 1):
            await self._read_all([candidate for _, candidate in level])
            seen |= {page_key(candidate.url) for _, candidate in level}
            if depth == self._query.link_depth or not self._deadline.left:
                return
            level = await in_thread(self._next_level, level, pages, seen)
            self.kept += [candidate for _, candidate in level]

    def _next_level(
        self, level: list[tuple[int, Candidate]], pages: Counter[int], seen: set[str]
    ) -> list[tuple[int, Candidate]]:
        following = []
        for source, parent in level:
            if parent.document is None or page_key(parent.url) in self._read_before:
                continue
            for url in relevant_links(parent.document, self._ranker.wanted):
                has_room = pages[source] < self._query.pages_per_source
                if has_room and page_key(url) not in seen and self._ranker.permits(url):
                    seen.add(page_key(url))
                    pages[source] += 1
                    following.append((source, Candidate(url)))
        return following

    async def _read_all(self, candidates: list[Candidate]) -> None:
        arrived: set[asyncio.Task[None]] = set()
        tasks = {asyncio.create_task(self._read(c, arrived)): c for c in candidates}
        try:
            await self._wait_for_most(tasks, arrived)
            for task, candidate in tasks.items():
                if task not in arrived and not self._is_vital(candidate) and task.cancel():
                    self._skip(candidate, "it was too slow to wait for")
            if pending := [task for task in tasks if not task.done() and not task.cancelling()]:
                _, late = await asyncio.wait(pending, timeout=self._deadline.left)
                for task in late:
                    self._skip(tasks[task], "time ran out")
        finally:
            for task in tasks:
                task.cancel()

    async def _wait_for_most(
        self, tasks: dict[asyncio.Task[None], Candidate], arrived: set[asyncio.Task[None]]
    ) -> None:
        started, limit, pending = time.monotonic(), self._deadline, set(tasks)
        # Pages read before come from the cache at once, which says nothing of the others' speed.
        new = {task for task in tasks if page_key(tasks[task].url) not in self._read_before}
        while pending and limit.left:
            _, pending = await asyncio.wait(
                pending, timeout=limit.left, return_when=asyncio.FIRST_COMPLETED
            )
            hoped_for = new & (arrived | pending)
            if limit is self._deadline and len(new & arrived) >= _MOST_ARE_IN * len(hoped_for) > 0:
                patience = max(_LEAST_PATIENCE, time.monotonic() - started)
                limit = Deadline(min(patience, limit.left))

    def _is_vital(self, candidate: Candidate) -> bool:
        return candidate.given or self._reader.sites.class_of(candidate.url).tier == 1

    async def _read(self, candidate: Candidate, arrived: set[asyncio.Task[None]]) -> None:
        ranker = self._ranker
        visit = Visit(
            run_id=self._query.run_id,
            permits=(lambda url: not ranker.is_blocked(url)) if candidate.given else ranker.permits,
            is_news=any(hit.kind == "news" for hit in candidate.hits),
            fresh=self._query.fresh,
            cached_only=page_key(candidate.url) in self._read_before,
        )
        try:
            response = await self._reader.fetcher.fetch(candidate.url, visit)
            arrived.update(filter(None, [asyncio.current_task()]))
            self.downloads += not response.from_cache
            page = None if says_noindex(response) else await self._reader.understand(response)
            if page is None or page.document.noindex:
                raise Blocked("the page asks not to be indexed")
            candidate.url, candidate.document = clean_url(response.url), page.document
            if page.document.unread:
                self._skip(candidate, page.document.unread, "part of ")
        except Blocked as error:
            self.kept.remove(candidate)
            self._skip(candidate, str(error))
        except RunError as error:
            if not visit.cached_only:
                self._skip(candidate, str(error))
        except Exception as error:  # noqa: BLE001 - the edge of one page: the others go on
            self._skip(candidate, f"reading it failed unexpectedly ({type(error).__name__})")

    def _skip(self, candidate: Candidate, reason: str, part: str = "") -> None:
        self.skipped.append(strip_controls(f"Skipped {part}{candidate.url[:200]}: {reason}"))


def _has_a_page(candidate: Candidate) -> bool:
    return any(hit.readable for hit in candidate.hits)
