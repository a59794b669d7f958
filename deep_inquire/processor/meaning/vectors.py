"""Passages' vectors on disk, under a hash of the model and the text, so they outlast the index."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

from deep_inquire.processor.documents.database import connect, explained

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, used_on INTEGER, vector BLOB);
CREATE INDEX IF NOT EXISTS by_use ON vectors (used_on);
"""
_CHOSEN = "key IN (SELECT value FROM json_each(:keys))"
_DAY = 86_400


class VectorCache:
    def __init__(self, folder: Path, keep_days: int) -> None:
        self._path = folder / "document-vectors.sqlite3"
        self._keep_days = keep_days
        self._today = int(time.time() // _DAY)

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        """Those that are stored. They count as used today, and any long unused are dropped."""
        values = {"keys": json.dumps(keys), "today": self._today, "days": self._keep_days}
        with self._transaction() as database:
            database.execute(
                f"UPDATE vectors SET used_on = :today WHERE {_CHOSEN} AND used_on < :today", values
            )
            database.execute("DELETE FROM vectors WHERE used_on < :today - :days", values)
            rows = database.execute(f"SELECT key, vector FROM vectors WHERE {_CHOSEN}", values)
            return dict(rows.fetchall())

    def add(self, vectors: Mapping[str, bytes]) -> None:
        rows = [(key, self._today, vector) for key, vector in vectors.items()]
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with explained(self._path), closing(connect(self._path, _SCHEMA)) as database, database:
            yield database
