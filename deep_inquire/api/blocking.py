"""Waiting for a coroutine from code that is not async, even where an event loop is running."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Runs `work` on a loop in another thread. An interrupt cancels it before going on."""
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()
    task = loop.create_task(work)

    def finish() -> T:
        with runner:
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(finish).result()
        finally:
            with suppress(RuntimeError):  # the loop has closed: the work is done
                loop.call_soon_threadsafe(task.cancel)
