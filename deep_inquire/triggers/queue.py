"""The durable queue of tasks. Any number of processes can feed it and work from it."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from deep_inquire.errors import StoreError
from deep_inquire.planner.requests import new_run_id
from deep_inquire.settings import Settings
from deep_inquire.store.database import Database
from deep_inquire.triggers.quotas import allowance, obstacle, start_of_day
from deep_inquire.triggers.tasks import Task, Trigger
from deep_inquire.types.codec import from_plain, to_plain


class Queue:
    """A running task belongs to the process that holds its lock file.

    The system lets go of a dead process's locks, so no lease has to run out, and a machine that
    slept does not look dead.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.folder() / "store.sqlite3")
        self._locks = settings.folder("locks")
        self._held: dict[int, BaseFileLock] = {}
        self._last_survey: object = None

    def close(self) -> None:
        for lock in self._held.values():
            lock.release()
        self.database.close()

    def add(self, trigger: Trigger, now: float) -> Task:
        """Call it in a transaction, with the reads and writes that the trigger rests on."""
        row = to_plain(trigger) | {"options": json.dumps(to_plain(trigger.options)), "created": now}
        marks = ", ".join("?" * len(row))
        sql = f"INSERT INTO tasks ({', '.join(row)}) VALUES ({marks}) RETURNING *"
        return _task(self.database.rows(sql, *row.values())[0])

    def where(self, condition: str, *values: object) -> list[Task]:
        rows = self.database.rows(f"SELECT * FROM tasks WHERE {condition}", *values)
        return [_task(row) for row in rows]

    def get(self, task_id: int) -> Task | None:
        return next(iter(self.where("id = ?", task_id)), None)

    def unfinished(self) -> list[Task]:
        """In the order in which they start."""
        return self.where("status IN ('waiting', 'running') ORDER BY priority DESC, id")

    def recent(self, limit: int) -> list[Task]:
        return self.where("true ORDER BY id DESC LIMIT ?", limit)

    def previous(self, task: Task, condition: str) -> Task | None:
        """The last task that put the same question for the same watch, and meets the condition."""
        found = self.where(
            f"watch = ? AND question = ? AND {condition} ORDER BY started DESC, id DESC LIMIT 1",
            task.watch,
            task.question,
        )
        return next(iter(found), None)

    def claim(self, now: float, only: Collection[int] | None = None) -> list[Task]:
        """Takes every task that can start, most urgent first, and notes why the others wait."""
        survey = self._survey(now), only
        if survey == self._last_survey:
            return []
        locks: dict[int, BaseFileLock] = {}
        with self.database.transaction():
            self._recover()
            contended = False
            for task in self._startable(now, only):
                # A process that has just put a task back may not have let go of it yet.
                if lock := self._lock(task.id):
                    locks[task.id] = lock
                    self._start(task, now)
                contended |= lock is None
            claimed = [task for task in self.unfinished() if task.id in locks]
        self._held |= locks
        self._last_survey = None if contended or claimed else survey
        return claimed

    @contextmanager
    def releasing(self, task: Task) -> Iterator[None]:
        """If the task is still running when this ends, it is taken up again."""
        try:
            yield
        finally:
            self._held.pop(task.id).release()

    def update(self, task: Task, **fields: Any) -> Task:
        columns = ", ".join(f"{name} = ?" for name in fields)
        self.database.rows(f"UPDATE tasks SET {columns} WHERE id = ?", *fields.values(), task.id)
        return replace(task, **fields)

    def _survey(self, now: float) -> object:
        """All that `claim` depends on, read cheaply and without taking the write lock."""
        rows = self.database.rows(
            "SELECT id, status, not_before <= ? FROM tasks WHERE status IN ('waiting', 'running')",
            now,
        )
        if any(row["status"] == "running" and self._is_orphan(row["id"]) for row in rows):
            return object()  # unlike any other survey
        return start_of_day(now), [tuple(row) for row in rows]

    def _startable(self, now: float, only: Collection[int] | None) -> Iterator[Task]:
        running, today = self._load(now)
        for task in self.unfinished():
            if task.status != "waiting" or task.not_before > now:
                continue
            if reason := obstacle(task, running, today, self.settings):
                self.update(task, note=reason)
            elif only is None or task.id in only:
                yield task
                running, today = self._load(now)

    def _load(self, now: float) -> tuple[list[Task], list[Task]]:
        return self.where("status = 'running'"), self.where("started >= ?", start_of_day(now))

    def _start(self, task: Task, now: float) -> None:
        if task.unasked:
            share = allowance(self.settings)
            self.update(task, tokens=share.tokens, cost=share.cost or 0)
        run_id = task.run_id or new_run_id()
        self.update(task, status="running", note="", started=now, run_id=run_id)

    def _recover(self) -> None:
        for task in self.where("status = 'running'"):
            if self._is_orphan(task.id):
                self.update(task, status="waiting", deaths=task.deaths + 1)

    def _is_orphan(self, task_id: int) -> bool:
        if task_id in self._held or (lock := self._lock(task_id)) is None:
            return False
        lock.release()
        return True

    def _lock(self, task_id: int) -> BaseFileLock | None:
        lock = FileLock(self._locks / f"task-{task_id}", thread_local=False)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            return None
        except OSError as error:
            raise StoreError(f"Cannot write in {self._locks}: {error.strerror}.") from error
        return lock


def _task(row: sqlite3.Row) -> Task:
    return from_plain(Task, {**dict(row), "options": json.loads(row["options"])})
