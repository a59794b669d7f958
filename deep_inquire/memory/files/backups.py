"""Copies of memory's tables. Runs and watches are not in them, so a restore leaves those alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.store.database import Database
from deep_inquire.store.files import explained, replacing, write_private
from deep_inquire.store.home import named

# Each comes after those that it refers to.
TABLES = (
    "topics", "lessons", "sources", "sites", "passages", "lookups", "lookup_passages", "facts",
    "entities", "aliases", "mentions", "relations", "topic_links", "gaps",
)  # fmt: skip
INDEXES = ("topic_index", "fact_index", "passage_index")
_UNDO = "before-restore"


class Backups:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, name: str) -> Path:
        return self._folder / f"{name}.sqlite3"

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.sqlite3"))

    def ours(self) -> list[Path]:
        """Without the copies that the user has put here."""
        return [*self._days(), *self._undos()]

    def find(self, name: str) -> Path:
        """The backup called `name`. No name, or `before-restore`, is the newest of its kind."""
        if newest := {"": self._days(), _UNDO: self._undos()}.get(name):
            return newest[-1]
        if name not in self.names():
            there = ", ".join(self.names()) or "none yet"
            raise UsageError(f"There is no backup{name and f' {name!r}'}. The backups: {there}.")
        return self.path(name)

    def add(self, database: Database, day: str, most: int) -> None:
        copy_out(database, self.path(day))
        for old in self._days()[:-most]:
            old.unlink()

    def number_undos(self) -> None:
        """Gives an undo that has no number one, so that later ones do not hide it."""
        if self.path(_UNDO).exists():
            self.path(_UNDO).rename(self.next_undo())

    def next_undo(self) -> Path:
        return self.path(f"{_UNDO}-{max(map(_number, self._undos()), default=0) + 1}")

    def note_restored(self, backup: Path) -> None:
        write_private(self._folder / ".restored", backup.stem)

    def last_restored(self) -> Path | None:
        note = self._folder / ".restored"
        name = note.read_text("utf-8", "surrogateescape") if note.exists() else ""
        return self.path(name) if name in self.names() else None

    def _days(self) -> list[Path]:
        return named(self._folder, r"\d{4}-\d\d-\d\d\.sqlite3")

    def _undos(self) -> list[Path]:
        return sorted(named(self._folder, rf"{_UNDO}(-\d+)?\.sqlite3"), key=_number)


def _number(undo: Path) -> int:
    return int(undo.stem.removeprefix(_UNDO).lstrip("-") or 0)


def copy_out(database: Database, path: Path) -> None:
    with explained(path), replacing(path, private=True) as draft, attached(database, draft):
        database.rows("PRAGMA copy.journal_mode = OFF")  # a broken draft is thrown away
        with database.transaction() as connection:
            for table in TABLES:
                connection.execute(f"CREATE TABLE copy.{table} AS SELECT * FROM main.{table}")


def copy_in(database: Database, path: Path) -> None:
    """Replaces all of memory, or nothing if the backup cannot be read."""
    with attached(database, path), database.transaction() as connection:
        for table in reversed(TABLES):
            connection.execute(f"DELETE FROM main.{table}")
        for table in TABLES:
            connection.execute(f"INSERT INTO main.{table} SELECT * FROM copy.{table}")


@contextmanager
def attached(database: Database, path: Path) -> Iterator[None]:
    database.rows("ATTACH ? AS copy", str(path))
    try:
        yield
    finally:
        database.rows("DETACH copy")
