"""Sends the small items of a burst together, since dora's cost is by the message, not the byte."""

import asyncio
from collections.abc import Callable
from itertools import groupby

import pyarrow as pa

_WAIT_SECONDS = 0.03
_MOST_BYTES = 32_000


class Outbox:
    """One output. Its messages leave in the order in which they were put."""

    def __init__(self, send: Callable[[pa.Array], None]) -> None:
        self._send = send
        self._held: list[pa.Array] = []
        self._bytes = 0
        self._timer: asyncio.TimerHandle | None = None

    def put(self, message: pa.Array, *, may_wait: bool) -> None:
        size = message.get_total_buffer_size()
        if may_wait and self._bytes + size < _MOST_BYTES:
            self._held.append(message)
            self._bytes += size
            loop = asyncio.get_running_loop()
            self._timer = self._timer or loop.call_later(_WAIT_SECONDS, self._flush)
        else:
            self._flush()
            self._send(message)

    def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._bytes, self._timer = self._held, [], 0, None
        for _, alike in groupby(held, key=lambda message: message.type):
            self._send(pa.concat_arrays(list(alike)))
