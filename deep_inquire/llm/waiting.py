"""Time spent waiting for the model, and time limits that can leave it out."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager


class Waits:
    """Who in a piece of work is waiting, and why. `tell` gets each new reason, or "" for none."""

    def __init__(self, tell: Callable[[str], None] = lambda why: None) -> None:
        self._tell = tell
        self._reasons: dict[object, str] = {}
        self._since = 0.0
        self._earlier = 0.0

    @property
    def seconds(self) -> float:
        """For how long anyone has waited. Waits that overlap count once."""
        return self._earlier + (time.monotonic() - self._since if self._reasons else 0.0)

    def set(self, who: object, why: str) -> None:
        """An empty reason ends the wait."""
        known = set(self._reasons.values())
        self._earlier, self._since = self.seconds, time.monotonic()
        self._reasons.pop(who, None)
        if why:
            self._reasons[who] = why
        if (why and why not in known) or (known and not self._reasons):
            self._tell(why)


@asynccontextmanager
async def moving_timeout(left: Callable[[], float | None]) -> AsyncIterator[asyncio.Timeout]:
    """Like `asyncio.timeout`, but `left` is asked again when the time seems to be up."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle | None = None

    def check() -> None:
        nonlocal timer
        if (seconds := left()) is None or limit.expired():
            return
        if seconds <= 0:
            limit.reschedule(0)
        else:
            timer = loop.call_later(max(seconds, 0.01), check)

    async with asyncio.timeout(None) as limit:
        check()
        try:
            yield limit
        finally:
            if timer:
                timer.cancel()
