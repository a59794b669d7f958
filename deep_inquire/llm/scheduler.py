"""Decides when a call may go to an endpoint, by the limits that its replies have shown."""

import asyncio
import os
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from deep_inquire.llm.ledger import Entries, Ledger, Limit

MINUTE = 60.0
_POLL_SECONDS = 0.2  # another process gives no sign when its call ends
_CALLS_KEPT = 60  # a server that allows more in a minute is left to say when to wait
QUEUED = "other calls are ahead in the queue"


@dataclass
class Turn:
    tokens: int  # the most that the call may use; set it to what it did use
    is_alone: bool = False  # no other call of ours may run beside it
    stated_tokens: int = 0  # the allowance for a minute, if the reply's headers gave it
    succeeded: bool = False


class Scheduler:
    """`most` calls at once is this process's own bound. All else is shared through the ledger."""

    def __init__(self, ledger: Ledger, most: int) -> None:
        self._ledger, self._most = ledger, most
        self._name = uuid.uuid4().hex[:8]
        self._slots = asyncio.Semaphore(most)
        self._front = asyncio.Lock()  # only the first in the queue reads the ledger
        self._freed = asyncio.Event()
        self._running = 0
        self.holding = ""  # why the queue stands still, if it is for a limit of the server's

    @property
    def tokens_a_minute(self) -> int:
        """0 if no limit is known."""
        return self._ledger.recent.limit("tokens")

    @asynccontextmanager
    async def turn(self, size: Callable[[], int]) -> AsyncIterator[Turn]:
        """`size` gives the call's tokens, which a limit learned during the wait may lower."""
        call = uuid.uuid4().hex[:8]
        async with self._slots:
            async with self._front:
                turn = await self._admit(call, size)
            try:
                yield turn
            finally:
                self._leave(call, turn)

    def pause(self, seconds: float, reason: str, *, fewer: bool = False) -> None:
        """Holds back every call. With `fewer`, half as many go at once afterwards."""
        with self._ledger.open() as entries:
            now = time.time()
            if fewer and now >= entries.paused_until:  # refusals of one burst count once
                entries.learn("at once", max(1, (entries.limit("at once") or self._most) // 2))
            if now + seconds > entries.paused_until:
                entries.paused_until, entries.pause_reason = now + seconds, reason

    def learn(self, name: Limit, value: int) -> None:
        with self._ledger.open() as entries:
            entries.learn(name, value)

    async def _admit(self, call: str, size: Callable[[], int]) -> Turn:
        try:
            while True:
                tokens = size()
                with self._ledger.open() as entries:
                    recent = [
                        s for s in entries.sent.items() if 0 <= time.time() - s[1][0] < MINUTE
                    ]
                    entries.sent = dict(recent[-_CALLS_KEPT:])
                    self.holding = _obstacle(entries, tokens)
                    if not self.holding:
                        entries.sent[call] = time.time(), tokens
                        self._count(entries, +1)
                        return Turn(tokens, is_alone=bool(entries.limit("alone")))
                self._freed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._freed.wait()
        finally:
            self.holding = ""

    def _leave(self, call: str, turn: Turn) -> None:
        with self._ledger.open() as entries:
            self._count(entries, -1)
            if not turn.tokens:  # it was refused, which servers do not count
                entries.sent.pop(call, None)
            elif call in entries.sent:
                entries.sent[call] = entries.sent[call][0], turn.tokens
            if turn.stated_tokens:
                entries.learn("tokens", turn.stated_tokens)
            if turn.succeeded and (at_once := entries.limit("at once")):
                entries.learn("at once", at_once + 1 if at_once < self._most else 0)
        self._freed.set()

    def _count(self, entries: Entries, change: int) -> None:
        self._running += change
        entries.running[self._name] = os.getpid(), self._running
        if not self._running:
            del entries.running[self._name]


def _obstacle(entries: Entries, tokens: int) -> str:
    """Why a call of this size may not go now, if it may not."""
    if time.time() < entries.paused_until:
        return entries.pause_reason
    if (requests := entries.limit("requests")) and len(entries.sent) >= requests:
        return f"its rate limit is {requests:,} requests a minute"
    used = sum(size for _, size in entries.sent.values())
    if (allowed := entries.limit("tokens")) and used and used + tokens > allowed:
        return f"its rate limit is {allowed:,} tokens a minute"
    if at_once := entries.limit("alone") or entries.limit("at once"):
        import psutil

        entries.running = {n: r for n, r in entries.running.items() if psutil.pid_exists(r[0])}
        if sum(calls for _, calls in entries.running.values()) >= at_once:
            return QUEUED
    return ""
