"""The memory in one home folder. Its methods block, and any thread or process can call them."""

import json
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from deep_inquire.errors import StoreError, UsageError
from deep_inquire.memory.exclusions import Exclusions
from deep_inquire.memory.files.backups import Backups
from deep_inquire.memory.files.exports import FILES, copy_exports, export
from deep_inquire.memory.files.restoring import restore
from deep_inquire.memory.forgetting.erasing import erase_old_lookups
from deep_inquire.memory.forgetting.finishing import finish
from deep_inquire.memory.forgetting.naming import addresses_named, shown
from deep_inquire.memory.learning.merge import merge
from deep_inquire.memory.lesson import Lesson
from deep_inquire.memory.signals import Signal, find_signals
from deep_inquire.memory.sql import stamp
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.settings import Settings
from deep_inquire.store.database import BUSY_SECONDS, Database
from deep_inquire.store.files import DRAFTS, explained, write_private
from deep_inquire.store.home import FORGETTING
from deep_inquire.types.codec import from_plain, to_plain


class Memory:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.home / "memory"
        self.store = settings.home / "store.sqlite3"
        self.backups = Backups(self.folder / "backups")
        self.exclusions = Exclusions(self.folder)

    def reading(self) -> closing[Database]:
        self.settings.folder()
        self.finish_forgetting()
        return closing(Database(self.store))

    @contextmanager
    def alone(self) -> Iterator[Database]:
        """One writer at a time. What an earlier one left undone is done first."""
        with self._locked(), closing(Database(self.store)) as database:
            finish(self, database)
            self._drain(database)
            yield database

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """As `alone`, and the files follow."""
        with self.alone() as database:
            yield database
            export(self.store, self.folder)

    def finish_forgetting(self) -> None:
        """If a crash cut it short."""
        if (self.settings.home / FORGETTING).exists():
            with self._locked(), closing(Database(self.store)) as database:
                finish(self, database)

    def allow(self, thing: str) -> list[str]:
        """Lets runs read a forgotten source again, and gives the addresses that are allowed."""
        self.finish_forgetting()
        with self._locked():
            listed = self.exclusions.listed()
            named = Addresses(addresses_named(thing, listed) if "\0" not in thing else ())
            typed = thing.split("://")[-1].rstrip("/").casefold()
            if not (allowed := [one for one in listed if one in named or one.casefold() == typed]):
                there = ", ".join(map(shown, listed)) or "none"
                raise UsageError(f"Nothing matches {thing!r}. The forgotten sources: {there}.")
            self.exclusions.remove(allowed)
        return allowed

    def learn(self, lesson: Lesson) -> None:
        """Tries three times. If it raises StoreError, the next write takes the lesson up."""
        failed, wait = retry_if_exception_type(StoreError), wait_exponential(0.1, exp_base=4)
        retrying = Retrying(retry=failed, wait=wait, stop=stop_after_attempt(3), reraise=True)
        try:
            retrying(self._learn, lesson)
        except StoreError as error:
            self.queue(lesson)
            raise StoreError(f"{error} What the run found is queued for the next write.") from error

    def queue(self, lesson: Lesson) -> None:
        self.settings.folder("memory")
        write_private(self.folder / "queue" / f"{lesson.run_id}.json", json.dumps(to_plain(lesson)))

    def signals(self, now: datetime) -> list[Signal]:
        if not self.settings.memory:
            return []
        with self.reading() as database:
            return find_signals(database, now)

    def reliability(self) -> dict[str, float]:
        """Of each site that has been verified."""
        with self.reading() as database:
            return dict(map(tuple, database.rows("SELECT site, reliability FROM sites")))

    def export(self, folder: Path | None = None) -> list[Path]:
        """Brings the files up to date, and copies them to `folder`."""
        with self.writing():
            paths = [self.folder / name for name in FILES]
        if folder is None or folder.resolve() == self.folder.resolve():
            return paths
        with self._locked():
            return copy_exports(self.folder, folder)

    def restore(self, name: str = "") -> str:
        """Goes back to a backup, and says what became of the memory that was there."""
        with self._locked():
            said = restore(self.store, self.backups, name)
            with closing(Database(self.store)) as database:
                finish(self, database)  # only now, since the store may have been damaged
            export(self.store, self.folder)
        return said

    def _learn(self, lesson: Lesson) -> None:
        with self.writing() as database:
            with database.transaction() as connection:
                merge(connection, self.exclusions.applied_to(lesson))
            if not self.backups.path(today := str(date.today())).exists():
                expired = datetime.now() - timedelta(days=self.settings.memory_fresh_days)
                with database.transaction() as connection:
                    erase_old_lookups(connection, stamp(expired))
                self.backups.add(database, today, self.settings.memory_backups)

    def _drain(self, database: Database) -> None:
        for path in sorted(self.folder.glob("queue/*.json"), key=lambda path: path.stat().st_mtime):
            try:
                lesson = from_plain(Lesson, json.loads(path.read_bytes()))
            except ValueError:
                aside = path.replace(path.with_suffix(".damaged"))
                raise StoreError(f"A queued write was damaged. It is now {aside}.") from None
            with database.transaction() as connection:
                merge(connection, self.exclusions.applied_to(lesson))
            path.unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with explained(self.folder):
            _keep_private(self.settings.folder())
            lock = FileLock(self.settings.folder("memory") / ".lock")
            try:
                lock.acquire(timeout=BUSY_SECONDS)
            except Timeout:
                raise StoreError(f"Another process keeps {self.folder} locked.") from None
            try:
                for folder in (self.folder, self.folder / "backups"):
                    for draft in folder.glob(DRAFTS):  # left by a crash
                        draft.unlink()
                yield
            finally:
                lock.release()


def _keep_private(home: Path) -> None:
    """A home folder that the user made is as open as their umask left it."""
    if (mode := stat.S_IMODE(home.stat().st_mode)) & 0o077:
        home.chmod(mode & ~0o077)
