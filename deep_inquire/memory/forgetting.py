"""Forgetting a thing everywhere in the home folder, and saying where it is left."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from deep_inquire.errors import StoreError, UsageError
from deep_inquire.memory.backups import INDEXES, copy_in, copy_out
from deep_inquire.memory.browsing import find_topic, show_topic
from deep_inquire.memory.caches import our_caches
from deep_inquire.memory.entities import name_key
from deep_inquire.memory.erasing import Phrases, erase_phrases, erase_topic, in_json
from deep_inquire.memory.memory import Memory
from deep_inquire.store.database import Database
from deep_inquire.store.files import explained
from deep_inquire.store.home import our_logs
from deep_inquire.store.runs import Store

_COUNTED = ("topics", "facts", "passages", "sources")
_ALIASES = """
    SELECT DISTINCT name FROM aliases WHERE entity IN (SELECT entity FROM aliases WHERE key = ?)
"""
_RUNS_HOLDING = f"""
    SELECT id FROM runs WHERE {in_json("request")}
    OR EXISTS (SELECT 1 FROM events WHERE run_id = runs.id AND {in_json("data")})
    OR EXISTS (SELECT 1 FROM journal
        WHERE run_id = runs.id AND ({in_json("input")} OR {in_json("output")}))
"""


@dataclass(frozen=True)
class Loss:
    counts: dict[str, int]
    runs: list[str]


class Forgetting:
    """Of everything that holds a phrase or, for an entity, any of its names. Or of one topic."""

    def __init__(self, memory: Memory, thing: str, *, is_topic: bool = False) -> None:
        if not any(character.isalnum() for character in thing):
            raise UsageError("Name what to forget: a name, a phrase, a site or a file.")
        self._memory = memory
        self._topic: int | None = None
        with memory.writing() as database:
            if is_topic:
                self._topic = find_topic(database, thing)
                self.phrases = Phrases(show_topic(database, self._topic)["name"])
            else:
                aliases = database.rows(_ALIASES, name_key(thing))
                self.phrases = Phrases(thing.strip(), (row["name"] for row in aliases))

    def loss(self) -> Loss:
        """What would go."""
        with self._memory.reading() as database, database.transaction() as connection:
            runs, before = self._runs(connection), _counts(connection)
            self._erase(connection)
            after = _counts(connection)
            connection.rollback()
        return Loss({table: before[table] - after[table] for table in _COUNTED}, runs)

    def carry_out(self, *, keep_runs: bool = False) -> list[str]:
        """Gives the places where the thing is left."""
        with self._memory.writing() as database:
            with database.transaction() as connection:
                runs = [] if keep_runs else self._runs(connection)
                self._erase(connection)
                for index in INDEXES:
                    # Until it is merged, an index keeps the words of deleted rows.
                    connection.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
            left = [*self._delete_runs(runs), *self._erase_from_backups()]
            if database.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0]["busy"]:
                left.append("The store's write-ahead log is in use. Forget again to empty it.")
        with explained(self._memory.settings.home):
            self._clear_cache()
            return [*left, *self._check_files()]

    def _erase(self, connection: Connection) -> None:
        if self._topic is None:
            erase_phrases(connection, self.phrases)
        else:
            erase_topic(connection, self._topic)

    def _runs(self, connection: Connection) -> list[str]:
        if self._topic is None:
            self.phrases.lend_to(connection)
            return [row[0] for row in connection.execute(_RUNS_HOLDING)]
        sql = "SELECT id FROM runs JOIN lessons ON run_id = id WHERE topic = ?"
        return [row[0] for row in connection.execute(sql, (self._topic,))]

    def _delete_runs(self, runs: list[str]) -> Iterator[str]:
        with Store(self._memory.settings) as store:
            for run_id in runs:
                try:
                    store.delete(run_id)
                except UsageError as error:
                    yield str(error)

    def _erase_from_backups(self) -> Iterator[str]:
        for path in self._memory.backups.ours():
            try:
                with closing(Database(None)) as copy:
                    copy_in(copy, path)
                    with copy.transaction() as connection:
                        self._erase(connection)
                    copy_out(copy, path)
            except StoreError as error:
                yield f"The backup {path} could not be rewritten: {error.__cause__}."

    def _clear_cache(self) -> None:
        """All of ours, since its entries are compressed and filed by hash."""
        for path in our_caches(self._memory.settings.home):
            path.unlink(missing_ok=True)

    def _check_files(self) -> Iterator[str]:
        home = self._memory.settings.home
        logs = our_logs(home / "logs")
        for path in sorted(home.rglob("*")):
            if path.is_file() and os.access(path, os.R_OK) and self._is_in(path):
                if path in logs:
                    path.write_bytes(b"")
                elif path == self._memory.store:
                    yield f"{path} still holds it, as a watch or a stored run may."
                else:
                    yield f"{path} still holds it, and is yours to edit or delete."

    def _is_in(self, path: Path) -> bool:
        with path.open(encoding="utf-8", errors="replace") as lines:
            return any(map(self.phrases.are_in, lines))


def _counts(connection: Connection) -> dict[str, int]:
    return {t: connection.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in _COUNTED}
