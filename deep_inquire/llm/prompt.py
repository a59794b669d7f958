"""Prompts, which are text files beside the code that uses them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Template


@dataclass(frozen=True)
class Prompt:
    """`stable` is what several calls share. It goes first, so that providers can cache it."""

    stable: str
    task: str

    @property
    def text(self) -> str:
        return "\n\n".join(part for part in (self.stable, self.task) if part)


def load_prompt(package: str, name: str, /, **variables: object) -> str:
    """`<package>/prompts/<name>.txt`, filled in. A missing `$variable` raises KeyError."""
    return _template(package, name).substitute(variables).strip()


@cache
def _template(package: str, name: str) -> Template:
    return Template((files(package) / "prompts" / f"{name}.txt").read_text(encoding="utf-8"))
