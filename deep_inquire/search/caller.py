"""Calling one engine: within its rate and quota, with retries, and never twice in a run."""

import asyncio
import json
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tenacity import AsyncRetrying

from deep_inquire.net import Deadline, HttpClient, HttpError, Refused, Throttled
from deep_inquire.net.errors import Unanswered
from deep_inquire.net.retries import retries
from deep_inquire.net.threads import Threads, in_thread
from deep_inquire.search.engine import Busy, Denied, EngineError, QuotaSpent, Search, WrongAddress
from deep_inquire.search.engines import engine_class, missing_setting
from deep_inquire.search.quota import take_quota
from deep_inquire.settings import Settings
from deep_inquire.settings.search import EngineName
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.evidence import Hit

RETRIES = 3
_WAIT_WORTH_TELLING = 2000  # milliseconds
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
    delay: str = ""  # a sentence, if the answer was long held up


class EngineCaller:
    def __init__(self, name: EngineName, settings: Settings, http: HttpClient) -> None:
        self.name = name
        self.engine = engine_class(name)(settings, http)
        self._missing = missing_setting(name, settings)
        self._address_hint = settings.check_hint(f"{name}_base_url")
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
        deadline = Deadline(seconds)
        waits: Counter[str] = Counter()
        searches = 0
        try:
            hits = self._tidy(await self._with_retries(search, deadline, waits))
            searches = 1
            if not hits and self.engine.can_widen(search):
                wider = replace(search, wider=True)
                hits, searches = self._tidy(await self._with_retries(wider, deadline, waits)), 2
        except EngineError as error:
            return Answer(
                self._tidy(error.hits),
                f"{self.engine.label} {error}",
                denied=isinstance(error, Denied),
                until_tomorrow=isinstance(error, QuotaSpent),
                searches=searches,
            )
        if run_id:
            await in_thread(self._keep, key, hits)
        delay = ""
        if waits.total() >= _WAIT_WORTH_TELLING:
            why = waits.most_common(1)[0][0] or "has a rate limit"
            delay = f"A search had to wait: {self.engine.label} {why}"
        return Answer(hits, searches=searches, delay=delay)

    async def _with_retries(
        self, search: Search, deadline: Deadline, waits: Counter[str]
    ) -> list[Hit]:
        if self._missing:
            raise Denied(f"cannot be used without the setting {self._missing}")
        retrying = AsyncRetrying(**retries(deadline, RETRIES, lambda got: isinstance(got, Busy)))
        return await retrying(self._try, search, deadline, waits)

    async def _try(self, search: Search, deadline: Deadline, waits: Counter[str]) -> list[Hit]:
        try:
            for wait, why in self.engine.rate.turn(deadline):
                waits[why] += round(wait * 1000)
                await asyncio.sleep(wait)
            async with asyncio.timeout(deadline.left):
                allowed = replace(search, seconds=min(search.seconds, deadline.left))
                return await self._threads.run(self._call, allowed)
        except Throttled as error:
            raise EngineError(error.phrase) from None
        except TimeoutError:
            late = f"did not answer within {deadline.seconds:.3g} s{self._address_hint}"
            raise EngineError(late) from None
        except Busy as error:
            if error.retry_after:
                self.engine.rate.pause(error.retry_after, str(error))
            raise

    def _call(self, search: Search) -> list[Hit]:
        with _counting:
            take_quota(self._quota_file, self.name, self._per_day, self.engine.quota_zone)
        try:
            return self.engine.search(search)
        except Throttled:
            raise
        except WrongAddress as error:
            raise EngineError(f"{error}{self._address_hint}") from error
        except Refused as error:
            raise Denied(f"cannot be used: {error}") from error
        except HttpError as error:
            kind = EngineError if isinstance(error, Unanswered) else Busy
            raise kind(f"cannot be reached: {error}{self._address_hint}") from error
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
