"""Copies of memory's tables. Runs and watches are not in them, so a restore leaves those alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.memory.files import replacing
from deep_inquire.store.database import Database

# Each comes after those that it refers to.
TABLES = (
    "topics", "lessons", "sources", "sites", "passages", "lookups", "lookup_passages", "facts",
    "entities", "aliases", "mentions", "relations", "topic_links", "gaps",
)  # fmt: skip
BEFORE_RESTORE = "before-restore"


class Backups:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, name: str) -> Path:
        return self._folder / f"{name}.sqlite3"

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.sqlite3"))

    def find(self, name: str) -> Path:
        """The backup called `name`, or with no name the newest daily one."""
        name = name or max(self._days(), default="")
        if name not in self.names():
            there = ", ".join(self.names()) or "none yet"
            raise UsageError(f"There is no backup{name and f' {name!r}'}. The backups: {there}.")
        return self.path(name)

    def add(self, database: Database, day: str, most: int) -> None:
        copy_out(database, self.path(day))
        for old in self._days()[:-most]:
            self.path(old).unlink()

    def _days(self) -> list[str]:
        return [name for name in self.names() if name != BEFORE_RESTORE]


def copy_out(database: Database, path: Path) -> None:
    with replacing(path) as draft, _attached(database, draft):
        database.rows("PRAGMA copy.journal_mode = OFF")  # a broken draft is thrown away
        with database.transaction() as connection:
            for table in TABLES:
                connection.execute(f"CREATE TABLE copy.{table} AS SELECT * FROM main.{table}")


def copy_in(database: Database, path: Path) -> None:
    """Replaces all of memory, or nothing if the backup cannot be read."""
    with _attached(database, path), database.transaction() as connection:
        for table in reversed(TABLES):
            connection.execute(f"DELETE FROM main.{table}")
        for table in TABLES:
            connection.execute(f"INSERT INTO main.{table} SELECT * FROM copy.{table}")


@contextmanager
def _attached(database: Database, path: Path) -> Iterator[None]:
    database.rows("ATTACH ? AS copy", str(path))
    try:
        yield
    finally:
        database.rows("DETACH copy")
