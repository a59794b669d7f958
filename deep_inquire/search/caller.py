"""Calling one engine: within its rate and quota, with retries, and never twice in a run."""

import asyncio
import json
import random
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_inquire.net import Deadline, HttpClient, HttpError, Refused
from deep_inquire.net.threads import Threads, in_thread
from deep_inquire.search.engine import Busy, Denied, EngineError, QuotaSpent, Search
from deep_inquire.search.engines import engine_class, missing_setting
from deep_inquire.search.quota import take_quota
from deep_inquire.settings import Settings
from deep_inquire.settings.search import EngineName
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.evidence import Hit

RETRIES = 3
_FIRST_BACKOFF = 0.3
_LONGEST_PAUSE = 3600
_KEPT_FOR_A_RUN = 7 * 86400
_SNIPPET_CHARACTERS = 2000
_counting = threading.Lock()  # SQLite's own wait for its lock is a slow poll


@dataclass(frozen=True)
class Answer:
    hits: tuple[Hit, ...] = ()
    failure: str = ""  # a sentence, if the engine gave no full answer
    denied: bool = False
    until_tomorrow: bool = False
    searches: int = 0  # those that the engine answered just now


class EngineCaller:
    def __init__(self, name: EngineName, settings: Settings, http: HttpClient) -> None:
        self.name = name
        self.engine = engine_class(name)(settings, http)
        self._missing = missing_setting(name, settings)
        self._per_day = settings.search_quotas.get(name, self.engine.per_day)
        self._quota_file = settings.folder() / "quotas.sqlite"
        self._cache = http.cache
        self._threads = Threads(64)

    async def ask(self, search: Search, run_id: str, seconds: float) -> Answer:
        if search.vertical not in self.engine.verticals:
            search = replace(search, vertical="web")
        key = repr((run_id, self.name, search))
        if run_id and (kept := await in_thread(self._cache.get, key, _KEPT_FOR_A_RUN)):
            return Answer(tuple(from_plain(Hit, hit) for hit in json.loads(kept)))
        try:
            hits = self._tidy(await self._with_retries(search, Deadline(seconds)))
        except EngineError as error:
            failure = f"{self.engine.label} {error}"
            return Answer(
                self._tidy(error.hits),
                failure,
                denied=isinstance(error, Denied),
                until_tomorrow=isinstance(error, QuotaSpent),
            )
        if run_id:
            await in_thread(self._keep, key, hits)
        return Answer(hits, searches=1)

    async def _with_retries(self, search: Search, deadline: Deadline) -> list[Hit]:
        if self._missing:
            raise Denied(f"cannot be used without the setting {self._missing}")
        failure = Busy("allows no more searches just now, by its rate limit")
        for attempt in range(RETRIES + 1):
            if (turn := self.engine.rate.reserve(within=deadline.left)) is None:
                break
            await asyncio.sleep(turn)
            try:
                async with asyncio.timeout(deadline.left):
                    allowed = replace(search, seconds=min(search.seconds, deadline.left))
                    return await self._threads.run(self._call, allowed)
            except TimeoutError:
                raise Busy(f"did not answer within {deadline.seconds:.3g} s") from None
            except Busy as error:
                failure = error
            if failure.wait:
                self.engine.rate.pause(min(failure.wait, _LONGEST_PAUSE))
                failure = Busy(f"{failure}, and asks for a wait of {failure.wait:.0f} s")
            elif attempt < RETRIES:
                backoff = _FIRST_BACKOFF * 2**attempt * random.uniform(1, 1.3)
                if backoff >= deadline.left:
                    break
                await asyncio.sleep(backoff)
        raise failure

    def _call(self, search: Search) -> list[Hit]:
        with _counting:
            take_quota(self._quota_file, self.name, self._per_day)
        try:
            return self.engine.search(search)
        except Refused as error:
            raise Denied(f"cannot be used: {error}") from error
        except HttpError as error:
            raise Busy(f"cannot be reached: {error}") from error
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            raise Busy("sent a reply in a form that we do not know") from error

    def _tidy(self, hits: Sequence[Hit]) -> tuple[Hit, ...]:
        return tuple(
            replace(
                hit,
                engine=self.name,
                position=hit.position or position,
                snippet=hit.snippet[:_SNIPPET_CHARACTERS],
            )
            for position, hit in enumerate(hits, 1)
            if hit.url
        )

    def _keep(self, key: str, hits: Sequence[Hit]) -> None:
        self._cache.put(key, json.dumps([to_plain(hit) for hit in hits]).encode())
