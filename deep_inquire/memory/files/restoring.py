"""Going back to a backup, in a way that can be undone and that leaves a store which works."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from deep_inquire.errors import StoreError
from deep_inquire.memory.files.backups import INDEXES, TABLES, Backups, attached, copy_in, copy_out
from deep_inquire.store.database import Database

_MEMORY = "memory"
# Each table comes after those that it refers to.
_PARTS = {
    "runs": ("runs", "events", "journal"),
    "watches": ("watches", "watch_timers"),
    "tasks": ("tasks", "alerts"),
    _MEMORY: TABLES,
}
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT")


def restore(store: Path, backups: Backups, name: str) -> str:
    """Says what became of the memory that was there."""
    backups.number_undos()
    backup = backups.find(name)
    try:
        with closing(Database(None)) as trial:
            copy_in(trial, backup)
    except StoreError as error:
        raise StoreError(f"The backup {backup} is damaged: {error.__cause__}.") from None
    said, lost = [f"Restored the backup {backup.stem}."], []
    if not _is_sound(store):
        aside = _set_aside(store)
        lost = [part for part, tables in _PARTS.items() if not _salvage(store, aside, tables)]
        said.append(f"The store was damaged: it is now {aside.name}. Restart any running `serve`.")
        said += [f"Its {', '.join(lost)} could not be read, and stay in that file."] * bool(lost)
    with closing(Database(store)) as database:
        if _MEMORY not in lost:
            said.append(f"To undo this: deep-inquire memory restore {_keep(database, backups)}")
        copy_in(database, backup)
    backups.note_restored(backup)
    return " ".join(said)


def _keep(database: Database, backups: Backups) -> str:
    """The name of a backup of memory as it is now.

    What the last restore left, unchanged, has one already. So after several restores in a row,
    `before-restore` still means the memory from before them all.
    """
    if last := backups.last_restored():
        with _unless_damaged():
            if _same(database, last):
                return last.stem
    copy_out(database, path := backups.next_undo())
    return path.stem


def _same(database: Database, backup: Path) -> bool:
    with attached(database, backup):
        return not any(
            database.rows(f"SELECT * FROM {one}.{table} EXCEPT SELECT * FROM {other}.{table}")
            for table in TABLES
            for one, other in (("main", "copy"), ("copy", "main"))
        )


def _is_sound(store: Path) -> bool:
    with _unless_damaged(), closing(Database(store)) as database:
        for index in INDEXES:
            database.rows(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")
        return bool(database.rows("PRAGMA integrity_check(1)")[0][0] == "ok")
    return False


def _set_aside(store: Path) -> Path:
    aside = store.with_name(f"damaged-{datetime.now():%Y%m%d-%H%M%S%f}-{store.name}")
    for suffix in ("-wal", "-shm", "-journal", ""):
        with suppress(FileNotFoundError):
            Path(f"{store}{suffix}").rename(f"{aside}{suffix}")
    return aside


def _salvage(store: Path, damaged: Path, tables: tuple[str, ...]) -> bool:
    """Copies all of these tables into the new store, or none."""
    with closing(Database(store)) as database, _unless_damaged(), attached(database, damaged):
        if all(database.rows(f"PRAGMA copy.integrity_check({t})")[0][0] == "ok" for t in tables):
            with database.transaction() as connection:
                for table in tables:
                    connection.execute(f"INSERT INTO main.{table} SELECT * FROM copy.{table}")
            return True
    return False


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """Damage ends the block quietly. A full disk, a lock or a newer format is still an error."""
    try:
        yield
    except StoreError as error:
        cause = error.__cause__
        name = getattr(cause, "sqlite_errorname", _DAMAGE[0])  # text that is not UTF-8 has none
        if not (isinstance(cause, sqlite3.Error) and name.startswith(_DAMAGE)):
            raise
