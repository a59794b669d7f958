"""The planner as a service: it starts, resumes and steers runs, many at once."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from filelock import BaseFileLock

from deep_inquire.errors import StoreError, cause_of
from deep_inquire.finance.listed.clock import time_context
from deep_inquire.llm import ModelClient
from deep_inquire.planner.following.rules import Unplaced
from deep_inquire.planner.loop import research
from deep_inquire.planner.plans.steering import Steering
from deep_inquire.planner.resuming import to_do_again
from deep_inquire.planner.state.log import RunLog
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.executor import Executor
from deep_inquire.planner.workers import LocalWorkers, Workers
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Entry, Store
from deep_inquire.types.outcome import Status
from deep_inquire.types.runs import Command, Event, RunRequest
from deep_inquire.types.writing import Article

CANCELLED = "cancelled"  # the journal's entry that says who stopped the run
_HANDOVER_SECONDS = 3.0  # a process that was just killed takes a moment to let go of its run


@dataclass
class _Attempt:
    run: Run
    steering: Steering
    task: asyncio.Task[None]


class Planner:
    stores_runs = True

    def __init__(self, settings: Settings, workers: Workers, store: Store) -> None:
        self.store = store
        self._settings = settings
        self._workers = workers
        self._client = ModelClient(settings) if settings.has_model else None
        self._attempts: dict[str, _Attempt] = {}
        self._closing = False

    async def events(self, request: RunRequest, since: int = 0) -> AsyncGenerator[Event, None]:
        """The run's events from `since` on. It is started or resumed if it is not under way.

        Leaving this stream does not end the run.
        """
        attempt = self._attempts.get(request.run_id)
        log = attempt.run.log if attempt else await self._begin(request)
        async for event in log.follow(since):
            yield event

    def command(self, command: Command) -> None:
        """A command for a run that has ended is too late, and is dropped."""
        if attempt := self._attempts.get(command.run_id):
            if command.action != "cancel":
                attempt.steering.obey(command)
            elif not attempt.task.cancelling():
                attempt.task.cancel()

    def open_run(self, request: RunRequest) -> Run:
        """A run's working state, from what the store holds of it."""
        if request.run_id not in self.store:
            context = request.time_context or time_context(request.asked_at)
            self.store.create(replace(request, time_context=context))
        request = self.store.request(request.run_id)
        follows = request.options.follow
        earlier = self.store.report(follows) if follows in self.store else None
        log = RunLog(self.store, request.run_id)
        return Run(request, self._settings, self._workers, log, self._client, earlier)

    async def aclose(self) -> None:
        self._closing = True
        tasks = [attempt.task for attempt in self._attempts.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._client:
            await self._client.aclose()

    async def _begin(self, request: RunRequest) -> RunLog:
        known = request.run_id in self.store
        lock = self.store.hold(request.run_id, _HANDOVER_SECONDS if known else 0)
        try:
            run = self.open_run(request)
            rewrites = request.report_from > run.log.view.report_from
            if run.log.is_final and not rewrites:
                run.log.close()
                lock.release()
                return run.log
            again = to_do_again(run.log, rewrites=rewrites)
            run.log.begin(run.request, self._settings.model_host, rewrites=rewrites, again=again)
        except BaseException:
            lock.release()
            raise
        executor = Executor(run)
        steering = Steering(run, executor)
        task = asyncio.create_task(self._attempt(run, executor, steering, lock))
        self._attempts[request.run_id] = _Attempt(run, steering, task)
        await asyncio.sleep(0)  # a task cancelled before it has begun would send no end chunk
        return run.log

    async def _attempt(
        self, run: Run, executor: Executor, steering: Steering, lock: BaseFileLock
    ) -> None:
        """The edge of a run: however it stops, it ends with exactly one end chunk."""
        try:
            try:
                await research(run, executor, steering)
            finally:
                await executor.aclose()
        except asyncio.CancelledError:
            if not run.log.is_final:
                reason = "Deep Inquire was stopped." if self._closing else "You stopped the run."
                with suppress(StoreError):  # the end chunk tells of that
                    run.log.record(Entry(CANCELLED, None, {"by_user": not self._closing}))
                run.log.cut_short("cancelled", reason)
        except Unplaced as error:
            run.log.cut_short("no_evidence", str(error))
        except Exception as error:  # noqa: BLE001 (the request's edge)
            cause = cause_of(error)
            if not run.log.is_final:
                status: Status = "partial" if run.pool else "failed"
                late = isinstance(error, TimeoutError) and run.budget.seconds_left <= 0
                limit = f"The time limit of {run.budget.seconds:g} s was reached."
                run.log.cut_short(status, limit if late else cause, _articles(run))
        finally:
            del self._attempts[run.request.run_id]
            lock.release()
            run.log.close()


@asynccontextmanager
async def local_planner(settings: Settings, *, stored: bool = True) -> AsyncIterator[Planner]:
    """A planner with its workers in this process."""
    workers = LocalWorkers(settings)
    with Store(settings, in_memory=not stored) as store:
        planner = Planner(settings, workers, store)
        importing = asyncio.create_task(workers.import_all()) if settings.has_model else None
        try:
            yield planner
        finally:
            if importing:
                importing.cancel()
            await planner.aclose()
            await workers.aclose()


def _articles(run: Run) -> tuple[Article, ...]:
    return tuple(
        Article(title=s.title, url=s.url, snippet=s.snippet, source=s.site, relevance=s.relevance)
        for s in run.pool.sources[: run.settings.max_articles]
    )
