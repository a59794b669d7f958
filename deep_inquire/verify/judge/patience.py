"""How long to wait for a verdict: for as long as the model keeps writing, however slowly."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deep_inquire.llm import ModelClient


@asynccontextmanager
async def while_answering(client: ModelClient, silence: float) -> AsyncIterator[None]:
    """Raises `TimeoutError` once no call has had a token for `silence` seconds.

    Tokens for other calls count, since a local server answers one call at a time.
    """
    started = time.monotonic()

    async def watch(limit: asyncio.Timeout) -> None:
        while (left := max(started, client.last_progress) + silence - time.monotonic()) > 0:
            await asyncio.sleep(left)
        limit.reschedule(0)

    async with asyncio.timeout(None) as limit:
        watching = asyncio.create_task(watch(limit))
        try:
            yield
        finally:
            watching.cancel()
