"""What the processes of one home folder know of one endpoint. It holds no key and no prompt."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from filelock import FileLock

Limit = Literal["at once", "alone", "requests", "tokens"]  # the last two are for a minute

MEMORY_SECONDS = 600.0  # a limit that the server has not repeated for this long is forgotten
_LOCK_SECONDS = 1.0
_PULSE_SECONDS = 0.2


@dataclass
class Entries:
    """Times are the wall clock's, which processes share."""

    paused_until: float = 0.0
    pause_reason: str = ""
    limits: dict[str, tuple[int, float]] = field(default_factory=dict)  # a value, and its date
    running: dict[str, tuple[int, int]] = field(default_factory=dict)  # a process, and its calls
    sent: dict[str, tuple[float, int]] = field(default_factory=dict)  # a call's time and tokens

    def limit(self, name: Limit) -> int:
        """0 if none is known."""
        value, learned = self.limits.get(name, (0, 0.0))
        return value if abs(time.time() - learned) < MEMORY_SECONDS else 0

    def learn(self, name: Limit, value: int) -> None:
        self.limits[name] = value, time.time()


class Ledger:
    """A disk that is full or read-only stops no call: this process then goes by what it knows."""

    def __init__(self, folder: Path, name: str) -> None:
        self._file, self._pulse = folder / f"{name}.json", folder / f"{name}.pulse"
        self._lock = FileLock(folder / f"{name}.lock", timeout=_LOCK_SECONDS)
        self._entries = Entries()
        self._stored = ""
        self._last_token = self._last_pulse = self._last_read = 0.0
        self._has_warned = False

    @contextmanager
    def open(self) -> Iterator[Entries]:
        """The entries, to read or change. Nothing may be awaited meanwhile."""
        self._last_read = time.monotonic()
        with ExitStack() as locked:
            with self._despite_the_disk():
                self._make_folders()
                locked.enter_context(self._lock)
                self._load()
            yield self._entries
            if self._lock.is_locked and (text := json.dumps(vars(self._entries))) != self._stored:
                with self._despite_the_disk():
                    self._file.write_text(text, encoding="ascii")
                    self._stored = text

    @property
    def recent(self) -> Entries:
        """The entries as they were a moment ago, to read only."""
        if time.monotonic() - self._last_read < _PULSE_SECONDS:
            return self._entries
        with self.open() as entries:
            return entries

    @property
    def last_token(self) -> float:
        """When any call of any process last got a token, on `time.monotonic`."""
        with suppress(OSError):  # none has yet
            if (age := time.time() - self._pulse.stat().st_mtime) >= 0:
                return max(self._last_token, time.monotonic() - age)
        return self._last_token

    def note_token(self) -> None:
        self._last_token = time.monotonic()
        if self._last_token - self._last_pulse > _PULSE_SECONDS:
            self._last_pulse = self._last_token
            with self._despite_the_disk():
                self._pulse.touch()

    def _make_folders(self) -> None:
        if not (folder := self._file.parent).is_dir():
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)

    def _load(self) -> None:
        # A file that is missing, or was cut by a crash, is written anew.
        with suppress(FileNotFoundError, ValueError, TypeError):
            if (text := self._file.read_text(encoding="ascii")) != self._stored:
                self._entries, self._stored = Entries(**json.loads(text)), text

    @contextmanager
    def _despite_the_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not self._has_warned:
                message = "The model server's limits are not shared with other processes: %s"
                logging.getLogger("deep_inquire").warning(message, error)
            self._has_warned = True
