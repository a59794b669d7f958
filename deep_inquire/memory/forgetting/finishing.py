"""Carries out an intent. It is on disk until the last step, and every step can be done again."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from deep_inquire.errors import StoreError
from deep_inquire.memory.files.backups import INDEXES, copy_in, copy_out
from deep_inquire.memory.files.exports import export
from deep_inquire.memory.forgetting.caches import our_caches
from deep_inquire.memory.forgetting.erasing import erase
from deep_inquire.memory.forgetting.intent import Intent
from deep_inquire.memory.forgetting.matching import Marks
from deep_inquire.store.database import Database
from deep_inquire.store.files import explained, write_private
from deep_inquire.store.home import FORGETTING, our_logs, our_uploads
from deep_inquire.store.readings import spare_readings
from deep_inquire.types.codec import from_plain, to_plain

if TYPE_CHECKING:
    from deep_inquire.memory.memory import Memory


def record(memory: "Memory", intent: Intent) -> None:
    """Before this nothing has gone, and after it everything will."""
    write_private(memory.settings.home / FORGETTING, json.dumps(to_plain(intent)))


def finish(memory: "Memory", database: Database) -> list[str]:
    """Call it as memory's one writer. Gives what could not be reached."""
    path = memory.settings.home / FORGETTING
    if not path.exists():
        return []
    try:
        with explained(memory.settings.home):
            left = _carry_out(memory, database, _read(path))
            path.unlink()
    except StoreError as error:
        raise StoreError(f"{error} Forgetting will be finished once that is mended.") from error
    return left


def _read(path: Path) -> Intent:
    try:
        return from_plain(Intent, json.loads(path.read_bytes()))
    except ValueError:
        raise StoreError(f"{path} is damaged. Delete it, and forget again.") from None


def _carry_out(memory: "Memory", database: Database, intent: Intent) -> list[str]:
    memory.exclusions.add(intent.kept_out)
    with database.transaction() as connection:
        erase(connection, intent)
        if marks := Marks(intent.phrases, intent.addresses):
            spare_readings(connection, intent.runs, marks.are_in)
        elif intent.topics:
            spare_readings(connection, (), lambda _: True)
        connection.executemany("DELETE FROM runs WHERE id = ?", zip(intent.runs))
        connection.executemany("DELETE FROM tasks WHERE id = ?", zip(intent.tasks))
        for index in INDEXES:
            # Until it is merged, an index keeps the words of deleted rows.
            connection.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    _remove_files(memory.settings.home, intent)
    left = list(_erase_from_backups(memory, intent))
    if memory.settings.memory or (memory.folder / ".generated").exists():
        export(memory.store, memory.folder)
    # Deleted rows are overwritten, but not the copies that moving them between pages left behind.
    database.rows("VACUUM")
    if database.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0]["busy"]:
        left.append(f"{memory.store}-wal holds it until the program that is reading it ends.")
    return left


def _remove_files(home: Path, intent: Intent) -> None:
    for upload in our_uploads(home):
        if upload.name in intent.uploads:
            with suppress(FileNotFoundError):
                shutil.rmtree(upload)
    for path in our_caches(home, intent.caches):
        path.unlink(missing_ok=True)  # all of them, since entries are filed by hash
    for log in our_logs(home / "logs"):
        if log.name in intent.logs:
            log.write_bytes(b"")  # a process may have it open


def _erase_from_backups(memory: "Memory", intent: Intent) -> Iterator[str]:
    for path in memory.backups.ours():
        try:
            with closing(Database(None)) as copy:
                copy_in(copy, path)
                with copy.transaction() as connection:
                    changed = connection.total_changes
                    erase(connection, intent)
                if connection.total_changes > changed:
                    copy_out(copy, path)
        except StoreError as error:
            yield f"The backup {path} could not be rewritten: {error.__cause__}."
