"""Every setting, in one flat namespace. Each section is a file beside this one."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from deep_inquire.errors import UsageError
from deep_inquire.settings.fields import Env
from deep_inquire.settings.finance import FinanceSettings
from deep_inquire.settings.memory import MemorySettings
from deep_inquire.settings.model import ModelSettings
from deep_inquire.settings.reading import ReadingSettings
from deep_inquire.settings.research import ResearchSettings
from deep_inquire.settings.search import SearchSettings
from deep_inquire.settings.serving import ServingSettings
from deep_inquire.settings.sources import gather
from deep_inquire.settings.watching import WatchingSettings
from deep_inquire.settings.writing import WritingSettings


class Settings(
    ModelSettings,
    SearchSettings,
    ReadingSettings,
    FinanceSettings,
    WritingSettings,
    ResearchSettings,
    ServingSettings,
    MemorySettings,
    WatchingSettings,
):
    """Keywords win over the environment, then .env.secret and .env, then config.yaml."""

    home: Path

    def __init__(self, **overrides: Any) -> None:
        given = gather(type(self).model_fields, overrides)
        try:
            super().__init__(**{name: entry.value for name, entry in given.items()})
        except ValidationError as error:
            # Not chained: pydantic's own message shows the value, which may be a key.
            first = error.errors()[0]
            name, *inner = first["loc"] or ("",)
            place = given[str(name)].place if name in given else str(name)
            path = "".join(f", at {part}" for part in inner[:3])
            cause = first["msg"].removeprefix("Value error, ")
            raise UsageError(f"Bad setting {place}{path}: {cause}") from None

    @classmethod
    def variable(cls, name: str) -> str:
        """The environment variable that sets a field."""
        extras = cls.model_fields[name].metadata
        names = (variable for extra in extras if isinstance(extra, Env) for variable in extra.names)
        return next(names, f"DEEP_INQUIRE_{name.upper()}")

    def check_hint(self, name: str) -> str:
        """The end of an error's message, which points at a setting if the user has set it."""
        return f"; check {self.variable(name)}" if name in self.model_fields_set else ""

    def folder(self, name: str = "") -> Path:
        """A folder in the home folder, made if need be, that only its owner can read."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.home / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot use {self.home} as the home folder: {error}") from error
        return self.home / name
