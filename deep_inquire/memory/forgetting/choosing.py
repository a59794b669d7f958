"""Shows what would go and what would stay, and then does it."""

import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from deep_inquire.errors import StoreError, UsageError
from deep_inquire.memory.files.backups import copy_in
from deep_inquire.memory.forgetting import leftovers
from deep_inquire.memory.forgetting import runs as stored
from deep_inquire.memory.forgetting.caches import is_cached
from deep_inquire.memory.forgetting.erasing import Contents, erase
from deep_inquire.memory.forgetting.finishing import finish, record
from deep_inquire.memory.forgetting.intent import Intent
from deep_inquire.memory.forgetting.matching import Marks, file_holds
from deep_inquire.memory.forgetting.naming import shown
from deep_inquire.memory.forgetting.targets import Kind, Targets
from deep_inquire.store.database import Database
from deep_inquire.store.files import explained
from deep_inquire.store.home import our_logs
from deep_inquire.store.readings import spared_holding
from deep_inquire.store.runs import Store
from deep_inquire.text.paths import path_of

if TYPE_CHECKING:
    from deep_inquire.memory.memory import Memory

_PLAIN_TEXT = (".txt", ".md", ".csv", ".tsv", ".htm", ".html")
_CACHES_SAID = {
    "all": "The caches and logs are emptied.",
    "documents": "The cache of documents is emptied. Web pages that it read stay cached.",
    "none": "Pages and files that it read stay cached.",
}


@dataclass(frozen=True, kw_only=True)
class Loss:
    names: list[str]
    goes: dict[str, list[str]]  # topics, facts, sources, stored runs and uploads
    passages: int
    stays: list[str]
    note: str  # of the caches, and of copies elsewhere


class Forgetting:
    """Of one topic, source or run; or of all that holds some words, and any source they name."""

    def __init__(
        self, memory: "Memory", thing: str, kind: Kind = "words", *, keep_runs: bool = False
    ) -> None:
        self._thing = thing.strip()
        is_text = not any(
            unicodedata.category(one) in ("Cc", "Cs") for one in "".join(thing.split())
        )
        if not (is_text and any(character.isalnum() for character in thing)):
            raise UsageError("Name what to forget: a name, a phrase, a page, a site or a file.")
        self._memory, self._home = memory, memory.settings.home
        self._kind, self._keep_runs = kind, keep_runs

    def loss(self) -> Loss:
        """What would go. Raises `UsageError` if nothing would."""
        with self._memory.alone() as database, Store(self._memory.settings) as store:
            return self._plan(database, store)[1]

    def carry_out(self) -> Loss:
        """Does nothing if one of the runs is under way."""
        with (
            self._memory.alone() as database,
            Store(self._memory.settings) as store,
            ExitStack() as held,
        ):
            intent, loss = self._plan(database, store)
            for run in intent.runs:
                try:
                    held.callback(store.hold(run).release)
                except UsageError:
                    raise UsageError(
                        f"Run {run} holds it and is still running, so nothing was removed. "
                        "Stop it or let it end, and try again."
                    ) from None
            record(self._memory, intent)
            return replace(loss, stays=[*loss.stays, *finish(self._memory, database)])

    def _plan(self, database: Database, store: Store) -> tuple[Intent, Loss]:
        with explained(self._home), database.explained():
            targets = Targets(database, store, self._home)
            intent = targets.intent(self._thing, self._kind, keep_runs=self._keep_runs)
            lost, marks = _tried(database, intent), Marks(intent.phrases, intent.addresses)
            tasks = stored.tasks_about(database.connection, marks, lost.topics)
            intent = replace(intent, tasks=tuple(task for task, _ in tasks))
            stays = list(self._stays(database, targets, intent, lost))
            spared = spared_holding(database.connection, marks.are_in)
            matches = lost or intent.related or intent.uploads or intent.tasks or spared
            if not (matches or self._is_elsewhere(intent, marks)):
                places = self._stays(database, targets, replace(intent, kept_out=()), lost)
                raise UsageError(" ".join([self._nothing_matches(), *places]))
        questions = [targets.requests[run].question for run in intent.runs]
        names = intent.phrases or [name for name, _ in intent.topics] or [self._thing]
        return intent, Loss(
            names=questions if self._kind == "run" else list(map(shown, names)),
            goes={
                "topics": [name for n, name in sorted(lost.topics) if (n,) in lost.numbers],
                "facts": [text for _, text in sorted(lost.facts)],
                "sources": [shown(url) for url, _ in sorted(lost.sources)],
                "stored runs": questions,
                "uploads": [f.name for f, one in targets.uploads.items() if one in intent.uploads],
            },
            passages=len(lost.passages),
            stays=stays,
            note=f"{_CACHES_SAID[intent.caches]} Whatever you exported stays where you put it.",
        )

    def _nothing_matches(self) -> str:
        if self._thing in map(shown, self._memory.exclusions.listed()):
            return f"Nothing matches {self._thing!r}: it is forgotten already."
        return f"Nothing matches {self._thing!r} in memory, the stored runs or the caches."

    def _is_elsewhere(self, intent: Intent, marks: Marks) -> bool:
        """In a log, a cache or a backup alone."""
        logs = our_logs(self._home / "logs")
        if any(file_holds(log, marks.are_in) for log in logs) or is_cached(self._home, marks):
            return True
        for path in self._memory.backups.ours():
            with closing(Database(None)) as copy:
                try:
                    copy_in(copy, path)
                except StoreError:
                    held = file_holds(path, marks.are_in)
                else:
                    held = bool(_tried(copy, intent))
            if held:
                return True
        return False

    def _stays(
        self, database: Database, targets: Targets, intent: Intent, lost: Contents
    ) -> Iterator[str]:
        marks, requests = Marks(intent.phrases, intent.addresses), targets.requests
        related = [run for run in requests if run in intent.related]
        topics = [name for _, name in lost.topics]
        statements = {*topics, *(text for _, text in (*lost.facts, *lost.questions, *lost.gaps))}

        def holds(text: str) -> bool:
            return marks.are_in(text) or any(statement in text for statement in statements)

        for address in intent.kept_out:
            yield (
                f"The address {shown(address)}, on the list of forgotten sources. "
                "No run reads it until you allow it."
            )
        if kept := [run for run in related if run not in intent.runs]:
            yield f"These runs were kept: {', '.join(kept)}."
        for run in sorted(stored.with_followers(requests, related) - set(related)):
            yield f"The follow-up “{requests[run].question}”, which quotes this run."
        asked = {*topics, *(requests[run].question for run in related)}
        configured = [watch.name for watch in self._memory.settings.watches]
        for watch in stored.watches_about(database.connection, marks, related, asked, configured):
            yield f"The watch “{watch}”, which goes on asking until you remove it."
        yield from self._files(targets, intent, related, lost)
        titles = (title for _, title in lost.sources)
        yield from leftovers.edited_lines(self._memory, holds, topics, {*statements, *titles})
        yield from leftovers.other_files(self._memory, holds)

    def _files(
        self, targets: Targets, intent: Intent, related: list[str], lost: Contents
    ) -> Iterator[str]:
        read, unsearched = targets.uploads_read_by(related), []
        for file, upload in targets.uploads.items():
            if upload in intent.uploads:
                continue
            if upload in read:
                yield f"The upload {file.name}, which another run reads."
            elif intent.phrases and file.suffix.lower() not in _PLAIN_TEXT:
                unsearched.append(file.name)
        if unsearched:
            yield f"Uploads that were not searched, being no plain text: {', '.join(unsearched)}."
        files = [path_of(url) for url, _ in sorted(lost.sources) if url.startswith("file:")]
        if own := [path for path in files if path not in targets.uploads and path.exists()]:
            yield f"Your own files: {', '.join(shown(path.as_uri()) for path in own)}."


def _tried(database: Database, intent: Intent) -> Contents:
    with database.transaction() as connection:
        lost = erase(connection, intent)
        connection.rollback()
    return lost
