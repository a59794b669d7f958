"""The research loop: it finds what is due, runs it, and tells the user."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime

from deep_inquire.errors import cause_of
from deep_inquire.memory import Memory
from deep_inquire.planner.client import Client
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.triggers.alerts import Alerts
from deep_inquire.triggers.events import add_signals
from deep_inquire.triggers.news import News
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.runner import Outcome, Runner
from deep_inquire.triggers.watches import Watches

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0
_SIGNAL_SECONDS = 120.0

Clock = Callable[[], float]


class Loop:
    """`tell` hears of each task that ends, and `warn` of a feed or a notification that fails."""

    def __init__(
        self,
        queue: Queue,
        news: News,
        store: Store,
        client: Client,
        *,
        tell: Callable[[Outcome], None],
        warn: Callable[[str], None],
        clock: Clock,
    ) -> None:
        self.queue = queue
        self.watches = Watches(queue)
        self._news = news
        self._alerts = Alerts(queue)
        self._runner = Runner(queue, store, client, self._alerts)
        self._tell = tell
        self._warn = warn
        self._clock = clock
        self._working: set[asyncio.Task[Outcome]] = set()
        self._store_version = self._version_at_signals = -1
        self._signals_due = 0.0

    async def run_once(self, only: Collection[int] | None = None) -> None:
        """Does what is due, or else only the tasks with these ids, and waits for the end."""
        if only is None:
            self.watches.fire_schedules(self._clock())
            await self._poll_news()
            await self._read_signals()
        try:
            while self._advance(only):
                await asyncio.wait(
                    self._working, timeout=TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                await self._deliver()
            await self._deliver()
        finally:
            await self._stop_work()

    async def run_forever(self) -> None:
        """Each duty keeps its own time, so that a slow feed or mail server delays no task."""
        try:
            async with asyncio.TaskGroup() as duties:
                for duty in (self._tick, self._poll_news, self._follow_memory, self._deliver):
                    duties.create_task(self.repeat(duty))
        finally:
            await self._stop_work()

    async def repeat(
        self, duty: Callable[[], Awaitable[None]], seconds: float = TICK_SECONDS
    ) -> None:
        last_cause = ""
        while True:
            try:
                await duty()
                last_cause = ""
            except Exception as error:  # noqa: BLE001 (the node's edge: a full disk may clear)
                if (cause := cause_of(error)) != last_cause:
                    self._warn(last_cause := cause)
                await asyncio.sleep(10 * TICK_SECONDS)
            # On the wall clock's second, so that all duties share one waking of the process.
            await asyncio.sleep(seconds - time.time() % TICK_SECONDS)

    async def _tick(self) -> None:
        self.watches.fire_schedules(self._clock())
        self._advance()

    def _advance(self, only: Collection[int] | None = None) -> bool:
        """Reports what has ended, and starts what can start. Returns whether work is under way."""
        for ended in [work for work in self._working if work.done()]:
            self._working.remove(ended)
            self._tell(ended.result())
        for task in self.queue.claim(self._clock(), only):
            self._working.add(asyncio.create_task(self._runner.run(task)))
        return bool(self._working)

    async def _stop_work(self) -> None:
        await asyncio.sleep(0)  # work cancelled before it has begun would not put its task back
        for work in self._working:
            work.cancel()
        await asyncio.gather(*self._working, return_exceptions=True)
        self._working.clear()

    async def _poll_news(self) -> None:
        for error in await self._news.poll(self.watches.all(), self._clock()):
            self._warn(error)

    async def _deliver(self) -> None:
        for error in await self._alerts.deliver(self._clock()):
            self._warn(error)

    async def _follow_memory(self) -> None:
        """Asks the memory as soon as the store falls quiet after a write, and now and then."""
        if not self.queue.settings.auto_research:
            return
        version = self.queue.database.rows("PRAGMA data_version")[0][0]
        settled = version == self._store_version != self._version_at_signals
        self._store_version = version
        if settled or self._clock() >= self._signals_due:
            self._version_at_signals = version
            self._signals_due = self._clock() + _SIGNAL_SECONDS
            await self._read_signals()

    async def _read_signals(self) -> None:
        if self.queue.settings.auto_research:
            now, memory = self._clock(), Memory(self.queue.settings)
            signals = await asyncio.to_thread(memory.signals, datetime.fromtimestamp(now, UTC))
            add_signals(self.queue, signals, now)


@contextmanager
def open_loop(
    settings: Settings,
    client: Client,
    *,
    tell: Callable[[Outcome], None],
    warn: Callable[[str], None] = logger.warning,
    clock: Clock = time.time,
) -> Iterator[Loop]:
    with ExitStack() as stack:
        queue = stack.enter_context(closing(Queue(settings)))
        news = stack.enter_context(closing(News(queue)))
        store = stack.enter_context(Store(settings))
        yield Loop(queue, news, store, client, tell=tell, warn=warn, clock=clock)
