"""What a front end needs of a planner, whether it is in this process or in a dataflow."""

from collections.abc import AsyncGenerator
from typing import Protocol

from deep_inquire.types.runs import Command, Event, RunRequest


class Client(Protocol):
    stores_runs: bool

    def events(self, request: RunRequest, since: int = 0) -> AsyncGenerator[Event, None]: ...

    def command(self, command: Command) -> None: ...
