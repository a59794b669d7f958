"""The memory in one home folder."""

from contextlib import closing
from datetime import datetime

from deep_inquire.memory.signals import Signal, find_signals
from deep_inquire.settings import Settings
from deep_inquire.store.database import Database


class Memory:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def signals(self, now: datetime) -> list[Signal]:
        if not self.settings.memory:
            return []
        with closing(Database(self.settings.folder() / "store.sqlite3")) as database:
            return find_signals(database, now)
