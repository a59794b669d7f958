"""Limits on time: a deadline for one piece of work, and a pace for one service."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from deep_inquire.net.errors import Refused, Throttled
from deep_inquire.net.waits import tell_of_wait

LONGEST_PAUSE = 3600.0
_WORTH_TELLING = 2.0  # seconds in the queue; a pause is told however short it is


class Deadline:
    """A moment `seconds` from now."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._at = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._at - time.monotonic())

    def timeout(self) -> float:
        """The time left, for a blocking call. Raises TimeoutError if there is none."""
        if left := self.left:
            return left
        raise TimeoutError


@dataclass
class _Schedule:
    due: float = 0.0  # when every turn that was given out will have been used
    paused_until: float = 0.0
    why: str = ""  # of the pause


class RateLimit:
    """Spaces out the calls of all who share it. After a lull, `burst` calls may go at once.

    The user is told of the waits for a service that has a `label`.
    """

    _clock = staticmethod(time.monotonic)

    def __init__(self, per_second: float, burst: int = 1, label: str = "") -> None:
        self._label = label
        self._interval = 1 / per_second
        self._head_start = (burst - 1) * self._interval
        self._own = _Schedule()
        self._lock = threading.Lock()

    def turn(self, deadline: Deadline) -> Iterator[tuple[float, str]]:
        """Each wait before a call may go, and the pause's reason if there is one.

        The caller does the sleeping. Raises Throttled if the turn would come after the deadline.
        """
        while True:
            with self._schedule() as schedule:
                now, paused_until = self._clock(), schedule.paused_until
                due = max(schedule.due, now)
                wait = max(0.0, due - self._head_start - now)
                why = schedule.why if paused_until > now else ""
                if wait > deadline.left:
                    raise Throttled(why or "has a rate limit", wait)
                schedule.due = due + self._interval
            if not wait:
                return
            if self._label and (why or wait >= _WORTH_TELLING):
                tell_of_wait(f"Waiting for {self._label}: it {why or 'has a rate limit'}.")
            yield wait, why
            with self._schedule() as schedule:
                if schedule.paused_until == paused_until:  # or else it was paused meanwhile
                    return

    def pause(self, seconds: float, why: str) -> None:
        """Gives nobody a turn for `seconds`. `why` is a phrase that follows the service's name."""
        with self._schedule() as schedule:
            until = self._clock() + min(seconds, LONGEST_PAUSE)
            if until > schedule.paused_until:
                schedule.paused_until, schedule.why = until, why
                schedule.due = max(schedule.due, until + self._head_start)

    @contextmanager
    def _schedule(self) -> Iterator[_Schedule]:
        with self._lock:
            yield self._own


class SharedRateLimit(RateLimit):
    """One that all processes keep to, through a file."""

    _clock = staticmethod(time.time)

    def __init__(self, path: Path, per_second: float, burst: int = 1, label: str = "") -> None:
        super().__init__(per_second, burst, label)
        self._path = path

    @contextmanager
    def _schedule(self) -> Iterator[_Schedule]:
        from filelock import FileLock

        try:
            with FileLock(f"{self._path}.lock").acquire(timeout=10, poll_interval=0.005):
                schedule = _Schedule()
                with suppress(FileNotFoundError, ValueError):  # a writer was killed: start anew
                    schedule = _Schedule(**json.loads(self._path.read_bytes()))
                if schedule.due > self._clock() + 2 * LONGEST_PAUSE:  # the clock was set back
                    schedule = _Schedule()
                yield schedule
                self._path.write_text(json.dumps(asdict(schedule)))
        except OSError as error:
            raise Refused(f"the rate limit cannot be kept in {self._path}: {error}") from error
