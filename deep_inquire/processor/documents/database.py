"""SQLite files in the cache folder, which several processes use at once."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deep_inquire.errors import StoreError

_WAIT_SECONDS = 60


def connect(path: Path, schema: str) -> sqlite3.Connection:
    database = sqlite3.connect(
        path, timeout=_WAIT_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
    )
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            database.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; {schema}")
            return database
        except sqlite3.Error as error:
            # SQLite does not wait for its turn when two processes both switch a new file to WAL.
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                database.close()
                raise
            time.sleep(0.02)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(
            f"Cannot use {path}: {error}. It is a cache, and can be deleted."
        ) from error
