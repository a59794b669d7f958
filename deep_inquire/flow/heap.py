"""Keeps a long-lived node's memory small, and its garbage collection cheap."""

import asyncio
import ctypes
import gc
import platform
import time

from deep_inquire.text.caches import empty_caches

_QUIET_SECONDS = 5.0
_QUIET_SHARE = 0.05  # of a core
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call it before any thread starts, or each keeps a heap at its largest size."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def prepare_heap() -> None:
    """Call it after the imports."""
    import pyarrow as pa

    # What the imports made would be walked by every full collection.
    gc.freeze()
    gc.set_threshold(20_000)
    pa.set_memory_pool(pa.system_memory_pool())
    share_one_heap()


async def give_back_when_quiet() -> None:
    """Returns freed memory to the system after each spell of work."""
    has_worked = False
    while True:
        before = time.process_time()
        await asyncio.sleep(_QUIET_SECONDS)
        is_working = time.process_time() - before > _QUIET_SHARE * _QUIET_SECONDS
        if has_worked and not is_working:
            empty_caches()
            gc.collect()
            if _GLIBC:
                _GLIBC.malloc_trim(0)
        has_worked = is_working
