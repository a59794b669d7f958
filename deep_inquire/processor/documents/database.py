"""SQLite files in the cache folder, which several processes use at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

from deep_inquire.errors import StoreError

_WAIT_SECONDS = 60


def connect(path: Path, schema: str) -> sqlite3.Connection:
    database = sqlite3.connect(
        path, timeout=_WAIT_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
    )
    # SQLite does not wait for its turn when two processes both switch a new file to WAL.
    busy = retry_if_exception(lambda e: "SQLITE_BUSY" in getattr(e, "sqlite_errorname", ""))
    stop = stop_after_delay(_WAIT_SECONDS)
    retrying = Retrying(retry=busy, wait=wait_fixed(0.02), stop=stop, reraise=True)
    script = f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; {schema}"
    try:
        retrying(database.executescript, script)
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(
            f"Cannot use {path}: {error}. It is a cache, and can be deleted."
        ) from error
