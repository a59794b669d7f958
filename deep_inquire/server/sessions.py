"""Research sessions: runs that the server starts, and that any number of clients follow.

Clients read the store at their own pace, so a slow one holds up no one and nothing piles up for it.
"""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace

from starlette.exceptions import HTTPException

from deep_inquire.errors import cause_of
from deep_inquire.planner.client import Client
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Command, Event, EventKind, RunRequest

KEEP_ALIVE_SECONDS = 10.0
_POLL_SECONDS = 0.25  # for a run that another client of the planner started
_PAGE = 100
_FAILURES_KEPT = 200
_COMMAND_SECONDS = 15.0


@dataclass
class _Relay:
    task: asyncio.Task[None] = field(init=False)
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def announce(self) -> None:
        news, self.news = self.news, asyncio.Event()
        news.set()


class Sessions:
    def __init__(self, client: Client, store: Store, most_at_once: int) -> None:
        self.client = client
        self.store = store
        self._most = most_at_once
        self._relays: dict[str, _Relay] = {}
        self._failures: dict[str, str] = {}

    async def start(self, request: RunRequest) -> None:
        """Starts or resumes a run, and returns once the store has it."""
        run_id = request.run_id
        if run_id in self._relays:
            return
        if len(self._relays) >= self._most:
            busy = f"{self._most} runs are under way, which is this server's limit. Try again soon."
            raise HTTPException(429, busy, {"Retry-After": "5"})
        self._failures.pop(run_id, None)
        relay = self._relays[run_id] = _Relay()
        relay.task = asyncio.create_task(self._relay(request, relay))
        await relay.news.wait()
        if run_id in self._failures:
            raise HTTPException(503, self._failures[run_id])

    async def steer(self, command: Command) -> None:
        """Returns once the run's log has the command. If it was not taken, the error says why."""
        command = replace(command, id=secrets.token_hex(6))
        since = self.store.length(command.run_id)
        self.client.command(command)
        try:
            async with (
                asyncio.timeout(_COMMAND_SECONDS),
                aclosing(self.follow(command.run_id, since)) as events,
            ):
                async for event in events:
                    if event and event.kind == EventKind.STEERED and event.data["id"] == command.id:
                        if event.data["state"] == "refused":
                            raise HTTPException(409, event.data["message"])
                        return
        except TimeoutError:
            unheard = "The run has not answered. It may be running in another process."
            raise HTTPException(503, unheard) from None
        raise HTTPException(409, "The run ended before it could take that.")

    def is_running(self, run_id: str) -> bool:
        return run_id in self._relays or self.store.status(run_id) == "running"

    def outcome(self, run_id: str) -> dict[str, str]:
        """With the cause, if the run broke off in a way that its log could not record."""
        return {"status": self.store.status(run_id), "reason": self._failures.get(run_id, "")}

    async def follow(self, run_id: str, since: int = 0) -> AsyncGenerator[Event | None, None]:
        """The events from `since` until the run stops. None stands for a quiet spell."""
        clock = asyncio.get_running_loop().time
        quiet_since = clock()
        while True:
            relay = self._relays.get(run_id)
            news = relay.news if relay else asyncio.Event()
            running = self.is_running(run_id)  # asked first, so that no last event is missed
            if events := self.store.events(run_id, since, _PAGE):
                for event in events:
                    yield event
                since, quiet_since = events[-1].seq + 1, clock()
                await asyncio.sleep(0)
                continue
            if not running:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), KEEP_ALIVE_SECONDS if relay else _POLL_SECONDS)
            if clock() - quiet_since >= KEEP_ALIVE_SECONDS:
                quiet_since = clock()
                yield None

    async def aclose(self) -> None:
        tasks = [relay.task for relay in self._relays.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _relay(self, request: RunRequest, relay: _Relay) -> None:
        run_id = request.run_id
        try:
            async with aclosing(self.client.events(request)) as events:
                async for event in events:
                    if event.data.get("end") and not self.store.events(run_id, event.seq, 1):
                        self._failures[run_id] = event.data["metadata"]["reason"]
                    relay.announce()
        except Exception as error:  # noqa: BLE001 (the request's edge)
            self._failures[run_id] = cause_of(error)
        finally:
            del self._relays[run_id]
            relay.announce()
            for old in list(self._failures)[:-_FAILURES_KEPT]:
                del self._failures[old]
