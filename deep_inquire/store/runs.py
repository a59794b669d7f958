"""The store of runs. Several processes can use it at once."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from sqlite3 import Row
from types import TracebackType
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout

from deep_inquire.errors import StoreError, UsageError
from deep_inquire.settings import Settings
from deep_inquire.store.database import Database
from deep_inquire.store.views import RunView
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.runs import Event, Report, RunRequest


@dataclass(frozen=True)
class Entry:
    """A finished piece of work in a run's journal. A tree node's has the node's id as its name."""

    name: str
    input: Any
    output: Any


@dataclass(frozen=True)
class RunSummary:
    id: str
    question: str
    status: str
    created: str


_SUMMARIES = "SELECT id, question, status, json_extract(request, '$.asked_at') AS created FROM runs"


class Store:
    def __init__(self, settings: Settings, *, in_memory: bool = False) -> None:
        self._locks = settings.folder("locks")
        self._database = Database(None if in_memory else settings.folder() / "store.sqlite3")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._database.close()

    def create(self, request: RunRequest) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO runs (id, question, request) VALUES (?, ?, ?)",
                (request.run_id, request.question, json.dumps(to_plain(request))),
            )

    def append(
        self,
        run_id: str,
        events: Sequence[Event],
        entry: Entry | None = None,
        status: str | None = None,
        dropped: Sequence[str] = (),
    ) -> None:
        """Stores all of these, or none. `dropped` names entries to take out of the journal."""
        with self._database.transaction() as connection:
            connection.executemany(
                "DELETE FROM journal WHERE run_id = ? AND name = ?",
                [(run_id, name) for name in dropped],
            )
            connection.executemany(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
                [(run_id, e.seq, e.time, e.kind, json.dumps(e.data)) for e in events],
            )
            if entry is not None:
                connection.execute(
                    "REPLACE INTO journal (run_id, name, input, output) VALUES (?, ?, ?, ?)",
                    (run_id, entry.name, json.dumps(entry.input), json.dumps(entry.output)),
                )
            if status is not None:
                connection.execute("UPDATE runs SET status = ? WHERE id = ?", (status, run_id))

    def delete(self, run_id: str) -> None:
        """Removes a run that is not under way."""
        with self.hold(run_id), self._database.transaction() as connection:
            connection.execute("DELETE FROM runs WHERE id = ?", (run_id,))

    def __contains__(self, run_id: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM runs WHERE id = ?", run_id))

    def find(self, start: str) -> str:
        """The id of the one run that begins with `start`, or of the newest for `last`."""
        rows = self._database.rows(
            "SELECT id FROM runs WHERE ?1 = 'last' OR (?1 != '' AND instr(id, ?1) = 1) "
            "ORDER BY id = ?1 DESC, number DESC LIMIT 2",
            start,
        )
        if not rows:
            raise UsageError(f"There is no run {start!r}. `deep-inquire runs` lists them.")
        if len(rows) > 1 and start not in ("last", rows[0]["id"]):
            raise UsageError(f"Several runs begin with {start!r}. Give more of the id.")
        return str(rows[0]["id"])

    def runs(
        self, limit: int = -1, containing: str = "", *, watched: bool = True
    ) -> list[RunSummary]:
        """Newest first. Each word of `containing` is in the question, in any case or accent."""
        words = _folded(containing).split()
        rows = self._database.rows(
            f"{_SUMMARIES} WHERE ? OR id NOT IN (SELECT run_id FROM tasks WHERE watch != '')"
            " ORDER BY number DESC LIMIT ?",
            watched,
            -1 if words else limit,
        )
        found = (row for row in rows if all(map(_folded(row["question"]).__contains__, words)))
        return list(map(self._summary, islice(found, None if limit < 0 else limit)))

    def leading_to(self, run_id: str) -> list[RunSummary]:
        """The runs that this one follows, oldest first, as far back as none was deleted."""
        thread: list[RunSummary] = []
        while rows := self._database.rows(
            f"{_SUMMARIES} WHERE id = ?", self.request(run_id).options.follow
        ):
            thread.insert(0, self._summary(rows[0]))
            run_id = thread[0].id
        return thread

    def follow_ups(self, run_id: str) -> list[RunSummary]:
        """Oldest first."""
        sql = f"{_SUMMARIES} WHERE json_extract(request, '$.options.follow') = ? ORDER BY number"
        return list(map(self._summary, self._database.rows(sql, run_id)))

    def asking(self, question: str) -> list[str]:
        """The ids of the runs of this very question, newest first."""
        sql = "SELECT id FROM runs WHERE question = ? ORDER BY number DESC"
        return [row["id"] for row in self._database.rows(sql, question)]

    def request(self, run_id: str) -> RunRequest:
        rows = self._database.rows("SELECT request FROM runs WHERE id = ?", run_id)
        if not rows:
            raise UsageError(f"There is no run {run_id!r}.")
        return from_plain(RunRequest, json.loads(rows[0]["request"]))

    def events(self, run_id: str, since: int = 0, limit: int = -1) -> list[Event]:
        rows = self._database.rows(
            "SELECT * FROM events WHERE run_id = ? AND seq >= ? ORDER BY seq LIMIT ?",
            run_id,
            since,
            limit,
        )
        return [Event(**{**dict(row), "data": json.loads(row["data"])}) for row in rows]

    def length(self, run_id: str) -> int:
        """How many events the run has."""
        sql = "SELECT coalesce(max(seq) + 1, 0) FROM events WHERE run_id = ?"
        return int(self._database.rows(sql, run_id)[0][0])

    def journal(self, run_id: str) -> dict[str, Entry]:
        """By name, oldest first."""
        rows = self._database.rows("SELECT * FROM journal WHERE run_id = ? ORDER BY number", run_id)
        return {
            row["name"]: Entry(row["name"], json.loads(row["input"]), json.loads(row["output"]))
            for row in rows
        }

    def status(self, run_id: str) -> str:
        rows = self._database.rows("SELECT status FROM runs WHERE id = ?", run_id)
        return self._status(run_id, rows[0]["status"]) if rows else "deleted"

    def mentions(self, text: str) -> bool:
        """Whether any run's request holds `text`, such as a folder's name."""
        return bool(self._database.rows("SELECT 1 FROM runs WHERE instr(request, ?) LIMIT 1", text))

    def node(self, run_id: str, node_id: str) -> dict[str, Any] | None:
        """A node of the tree, with its full input and output once it has finished."""
        node = RunView(self.events(run_id)).tree.get(node_id)
        if node is None:
            return None
        # An observation is what its call returned, and a branch's summary is what it handed up.
        name = node.parent_id if node_id.startswith(("observation-", "summary-")) else node_id
        entry = self.journal(run_id).get(name or "", Entry(node_id, None, None))
        return {**to_plain(node), "input": entry.input, "output": entry.output}

    def report(self, run_id: str) -> Report:
        request = self.request(run_id)
        # Asked first: a run that ends between the two reads must not look interrupted.
        unfinished = self._status(run_id, "running")
        return RunView(self.events(run_id)).report(request, unfinished)

    def hold(self, run_id: str, wait: float = 0.2) -> BaseFileLock:
        """Takes a run for this process. The system lets go of it if the process dies."""
        lock = self._lock(run_id)
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise UsageError(f"Run {run_id} is still running in another process.") from None
        except OSError as error:
            raise StoreError(f"Cannot write in {self._locks}: {error.strerror}.") from error
        return lock

    def _summary(self, row: Row) -> RunSummary:
        status = self._status(row["id"], row["status"])
        return RunSummary(row["id"], row["question"], status, row["created"])

    def _lock(self, run_id: str) -> BaseFileLock:
        return FileLock(self._locks / run_id, thread_local=False)

    def _status(self, run_id: str, stored: str) -> str:
        if stored != "running":
            return stored
        try:
            with self._lock(run_id).acquire(timeout=0):
                return "interrupted"
        except Timeout:
            return "running"


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
