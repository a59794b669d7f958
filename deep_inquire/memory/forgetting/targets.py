"""From what the user named to an intent, with the runs, uploads and tasks that go with it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from deep_inquire.errors import UsageError
from deep_inquire.memory.browsing import find_topic
from deep_inquire.memory.forgetting import runs as stored
from deep_inquire.memory.forgetting.intent import Caches, Intent
from deep_inquire.memory.forgetting.matching import Marks, file_holds
from deep_inquire.memory.forgetting.naming import addresses_named
from deep_inquire.memory.learning.entities import name_key
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.store.database import Database
from deep_inquire.store.home import UPLOAD_ID, our_logs, our_uploads
from deep_inquire.store.runs import Store
from deep_inquire.text.paths import path_of
from deep_inquire.text.sites import host_of

Kind = Literal["words", "source", "topic", "run"]

_ALIASES = """
    SELECT DISTINCT name FROM aliases WHERE entity IN (SELECT entity FROM aliases WHERE key = ?)
"""


class Targets:
    """It only reads, so that runs can write while it searches theirs."""

    def __init__(self, database: Database, store: Store, home: Path) -> None:
        self._database, self._store, self._home = database, store, home
        self._connection: Connection = database.connection
        self.requests = stored.stored_requests(self._connection)
        self.uploads = {file: one.name for one in our_uploads(home) for file in one.glob("*")}

    def intent(self, thing: str, kind: Kind, *, keep_runs: bool) -> Intent:
        if kind == "run":
            intent = self._of_run(self._store.find(thing))
        else:
            intent = self._of_topic(thing) if kind == "topic" else self._of_words(thing, kind)
            logs = tuple(log.name for log in our_logs(self._home / "logs"))
            intent = replace(intent, logs=logs)
        runs = () if keep_runs else tuple(run for run in self.requests if run in intent.related)
        kept = self.uploads_read_by(self.requests.keys() - set(runs))
        uploads = (self.uploads_read_by(runs) - kept).union(intent.uploads)
        caches: Caches = "all" if kind != "run" else "documents" if uploads else "none"
        intent = replace(intent, runs=runs, uploads=tuple(sorted(uploads)), caches=caches)
        return self._with_provenance(intent)

    def uploads_read_by(self, runs: Iterable[str]) -> set[str]:
        given = {Path(path) for run in runs for path in self.requests[run].options.docs}
        names = {part for path in given for part in path.parts[-2:]}
        return names.intersection(self.uploads.values())

    def _of_run(self, run: str) -> Intent:
        question = self.requests[run].question

        def holds(text: str) -> bool:
            return run in text or question in text

        logs = tuple(log.name for log in our_logs(self._home / "logs") if file_holds(log, holds))
        return Intent(related=(run,), unlearned=(run,), logs=logs)

    def _of_topic(self, thing: str) -> Intent:
        number = find_topic(self._database, thing)
        [(name, private)] = self._database.rows(
            "SELECT name, private FROM topics WHERE id = ?", number
        )
        runs = stored.runs_of_topic(self._connection, self.requests, name, bool(private))
        related = self._with_what_came_of(runs, Marks(), [(number, name)])
        return Intent(topics=((name, bool(private)),), related=related, unlearned=related)

    def _of_words(self, thing: str, kind: Kind) -> Intent:
        known = [*stored.known_urls(self._connection), *(file.as_uri() for file in self.uploads)]
        addresses = addresses_named(thing, known)
        if kind == "source" and not addresses:
            raise UsageError(f"Nothing matches {thing!r}: no run or topic has such a source.")
        # A page that no run cited may still be in the cache, or in a backup.
        addresses = addresses or (thing,) * bool(host_of(thing))
        is_exact = kind == "source" or (addresses and "://" in thing)
        phrases = () if is_exact else self._names_of(thing)
        marks = Marks(phrases, addresses)
        uploads = {
            upload
            for file, upload in self.uploads.items()
            if marks.are_in(file.as_uri()) or (phrases and file_holds(file, marks.are_said_in))
        }
        runs = stored.runs_holding(self._connection, marks)
        runs |= {run for run in self.requests if self.uploads_read_by([run]) & uploads}
        # An upload is deleted, and to send it again is to allow it.
        kept_out = tuple(one for one in addresses if not self._is_upload(one))
        sent = (file.as_uri() for file, upload in self.uploads.items() if upload in uploads)
        return Intent(
            phrases=phrases,
            addresses=tuple(dict.fromkeys((*addresses, *sent))),
            related=self._with_what_came_of(runs, marks, ()),
            uploads=tuple(uploads),
            kept_out=kept_out,
        )

    def _is_upload(self, address: str) -> bool:
        """Even one that has gone."""
        folder = path_of(address).parent if address.startswith("file:") else self._home
        return folder.parent == self._home / "uploads" and bool(re.match(UPLOAD_ID, folder.name))

    def _names_of(self, phrase: str) -> tuple[str, ...]:
        aliases = (row["name"] for row in self._database.rows(_ALIASES, name_key(phrase)))
        # A ticker such as A must not take every "A" with it.
        return (phrase, *(one for one in aliases if len(one) > 1 and one.lower() != phrase.lower()))

    def _with_what_came_of(
        self, runs: set[str], marks: Marks, topics: Collection[tuple[int, str]]
    ) -> tuple[str, ...]:
        suggested = {run for _, run in stored.tasks_about(self._connection, marks, topics) if run}
        return tuple(sorted(stored.with_followers(self.requests, runs | suggested)))

    def _with_provenance(self, intent: Intent) -> Intent:
        from deep_inquire.memory.forgetting import provenance  # loads the readers of facts

        addresses = Addresses(intent.addresses)
        learned = {row[0] for row in self._database.rows("SELECT run_id FROM lessons")}
        citing = learned.intersection(intent.related, self.requests) if addresses else set()
        statements = (
            s for run in citing for s in provenance.resting_on(addresses, self._store, run)
        )
        shared = provenance.found_by_others(self._database, self._store, intent.unlearned)
        return replace(intent, statements=tuple(statements), shared=tuple(shared))
