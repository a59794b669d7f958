"""Word that a service is making us wait, from the thread that waits to whoever asked."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_LISTENER: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def tell_of_wait(why: str) -> None:
    if listener := _LISTENER.get():
        listener(why)


@contextmanager
def hearing_of_waits(hear: Callable[[str], None]) -> Iterator[None]:
    """Calls `hear`, on this event loop, for the waits of the tasks and threads started inside."""
    loop, is_open = asyncio.get_running_loop(), True

    def deliver(why: str) -> None:
        if is_open:  # an abandoned thread goes on, but nobody waits for it
            hear(why)

    def listen(why: str) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(deliver, why)

    token = _LISTENER.set(listen)
    try:
        yield
    finally:
        is_open = False
        _LISTENER.reset(token)
