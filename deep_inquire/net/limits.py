"""Limits on time: a deadline for one piece of work, and a pace for one service."""

import threading
import time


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


class RateLimit:
    """Spaces out the calls of all who share it. After a lull, `burst` calls may go at once."""

    def __init__(self, per_second: float, burst: int = 1) -> None:
        self._interval = 1 / per_second
        self._head_start = (burst - 1) * self._interval
        self._due = float("-inf")
        self._lock = threading.Lock()

    def reserve(self, within: float) -> float | None:
        """Takes the next turn and gives the wait for it, or None if that is over `within`."""
        with self._lock:
            now = time.monotonic()
            due = max(self._due, now)
            wait = max(0.0, due - self._head_start - now)
            if wait > within:
                return None
            self._due = due + self._interval
            return wait

    def pause(self, seconds: float) -> None:
        """Gives nobody a new turn for `seconds`, as a service may ask."""
        with self._lock:
            self._due = max(self._due, time.monotonic() + seconds + self._head_start)
