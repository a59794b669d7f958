"""Engines, data providers and file readers that other packages offer through entry points."""

import logging
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationError

from deep_inquire.errors import RunError
from deep_inquire.text.safety import strip_controls

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

Kind = Literal["engines", "providers", "readers"]
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_URL_QUERY = re.compile(r"\?[\w%.-]+=\S+")


class PluginError(RunError):
    """A plug-in could not be loaded, or raised. The message is a phrase that follows its label."""


@dataclass(frozen=True, eq=False)
class Plugin:
    entry: "EntryPoint"

    @property
    def label(self) -> str:
        package = self.entry.dist
        return f"{self.entry.name} (plug-in{f' from {package.name}' if package else ''})"

    def load(self) -> Any:
        with self.running("could not be loaded"):
            return self.entry.load()

    @contextmanager
    def running(self, failure: str = "failed") -> Iterator[None]:
        """Whatever the plug-in's code raises in this block leaves it as a PluginError."""
        try:
            yield
        except PluginError:
            raise
        except (Exception, SystemExit) as error:  # noqa: BLE001 (the plug-in's edge)
            raise PluginError(f"{failure}: {_described(error)}") from None


@cache
def installed(kind: Kind, built_in: Collection[str] = ()) -> dict[str, Plugin]:
    """By name, with none of them imported. A name that is taken stays with its first owner."""
    plugins: dict[str, Plugin] = {}
    for entry in sorted(_entry_points().select(group=f"deep_inquire.{kind}"), key=repr):
        name = entry.name.lower().lstrip(".")
        if name in built_in or name in plugins:
            label = Plugin(entry).label
            logging.getLogger(__name__).warning("%s is not used: its name is taken", label)
        else:
            plugins[name] = Plugin(entry)
    return plugins


def known_name(name: str, kind: Kind, built_in: tuple[str, ...]) -> str:
    """Checks a name in a setting. Packages are searched only for one that is not ours."""
    name = name.lower()
    if name not in built_in and name not in (others := installed(kind, built_in)):
        raise ValueError(f"{name!r} is none of the {kind}: {', '.join((*built_in, *others))}")
    return name


@cache
def _entry_points() -> "EntryPoints":
    from importlib.metadata import EntryPoints, distributions

    # Unlike entry_points(), this reads no package's metadata to find its name.
    ours = (
        entry
        for package in distributions()
        if "deep_inquire." in (package.read_text("entry_points.txt") or "")
        for entry in package.entry_points
    )
    return EntryPoints({(e.group, e.name, e.value): e for e in reversed(list(ours))}.values())


def _described(error: BaseException) -> str:
    """In one line, and without the keys that other people's errors tend to quote."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return f"its reply has the wrong shape ({place + ': ' if place else ''}{first['msg']})"
    words = _URL_QUERY.sub("?…", str(error))
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value) >= 8:
            words = words.replace(value, "…")
    return " ".join(strip_controls(f"{type(error).__name__}: {words}").split())[:300]
