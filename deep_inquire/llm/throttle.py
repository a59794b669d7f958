"""Bounds the calls made at once, and backs off when the server says that they are too many."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Throttle:
    """A 429 halves the limit and pauses every call; each success raises it by one again."""

    def __init__(self, most: int) -> None:
        self._most = self._limit = most
        self._running = 0
        self._paused_until = 0.0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        while True:
            if (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            elif self._running >= self._limit:
                self._freed.clear()
                await self._freed.wait()
            else:
                break
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._freed.set()

    def back_off(self, seconds: float) -> None:
        now = time.monotonic()
        if now >= self._paused_until:  # refusals of one burst count once
            self._limit = max(1, self._limit // 2)
        self._paused_until = max(self._paused_until, now + seconds)

    def recover(self) -> None:
        self._limit = min(self._most, self._limit + 1)
        self._freed.set()
