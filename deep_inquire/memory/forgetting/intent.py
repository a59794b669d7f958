"""What is to go. It is plain data, so that another process can finish after a crash."""

from dataclasses import dataclass
from typing import Literal

from deep_inquire.memory.lesson import Lesson

Caches = Literal["all", "documents", "none"]


@dataclass(frozen=True, kw_only=True)
class Intent:
    phrases: tuple[str, ...] = ()  # a phrase, and then its aliases
    addresses: tuple[str, ...] = ()  # of pages, sites, files and folders
    statements: tuple[str, ...] = ()  # that rest on those, though credited to another source
    topics: tuple[tuple[str, bool], ...] = ()  # name and privacy: a backup may number it otherwise
    related: tuple[str, ...] = ()  # the runs that hold the thing, and what was built on them
    unlearned: tuple[str, ...] = ()  # the runs whose lessons go
    shared: tuple[Lesson, ...] = ()  # what other runs found too, of what those lessons held
    runs: tuple[str, ...] = ()  # to delete
    tasks: tuple[int, ...] = ()
    uploads: tuple[str, ...] = ()  # ids
    kept_out: tuple[str, ...] = ()  # addresses that no run may read from now on
    logs: tuple[str, ...] = ()  # names
    caches: Caches = "all"
