"""Opening the database, and bringing it up to this version's schema."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

from deep_inquire.errors import StoreError

BUSY_SECONDS = 10.0
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


class Database:
    """One connection, for one thread at a time. Any failure is a `StoreError`."""

    def __init__(self, path: Path | None, migrations: Sequence[Path] = MIGRATIONS) -> None:
        """With no path, the database lives in memory."""
        self._name = str(path or ":memory:")
        with self.explained():
            self.connection = sqlite3.connect(
                self._name, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self.connection.row_factory = sqlite3.Row
            try:
                self._prepare(migrations)
            except (sqlite3.Error, StoreError):
                self.close()
                raise

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self.explained():
            return self.connection.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.explained(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    def _prepare(self, migrations: Sequence[Path]) -> None:
        # Checked before the first write, so that a newer store is left exactly as it was.
        version = self._version(len(migrations))
        self._use_write_ahead_log()
        for pragma in ("synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
            self.connection.execute(f"PRAGMA {pragma}")
        if version == len(migrations):
            return
        with self.transaction() as connection:
            # Read again under the lock: another process may have migrated meanwhile.
            for migration in migrations[self._version(len(migrations)) :]:
                for statement in _statements(migration.read_text("utf-8")):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _version(self, newest_known: int) -> int:
        version: int = self.connection.execute("PRAGMA user_version").fetchone()[0]
        if version > newest_known:
            raise StoreError(
                f"{self._name} was written by a newer Deep Inquire (format {version}; this one "
                f"reads up to {newest_known}). Upgrade, or set another DEEP_INQUIRE_HOME."
            )
        return version

    def _use_write_ahead_log(self) -> None:
        # SQLite's busy timeout does not cover a change of journal mode.
        busy = retry_if_exception(lambda e: getattr(e, "sqlite_errorname", "") == "SQLITE_BUSY")
        stop = stop_after_delay(BUSY_SECONDS)
        retrying = Retrying(retry=busy, wait=wait_fixed(0.02), stop=stop, reraise=True)
        retrying(self.connection.execute, "PRAGMA journal_mode = WAL")

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_FULL":
                cause = "the disk is full. Free some space; what was stored is safe"
            elif name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
                cause = f"{error}. The disk may be full or read-only; what was stored is safe"
            elif name.startswith("SQLITE_BUSY"):
                cause = f"another program has kept it locked for {BUSY_SECONDS:.0f} s"
            else:
                cause = str(error)
            raise StoreError(f"Cannot use the store {self._name}: {cause}.") from error


def _statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction around them."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""
