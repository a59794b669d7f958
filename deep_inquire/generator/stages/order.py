"""The stages of a run's text, in the order in which they are shown."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from deep_inquire.types.writing import ChunkType


@dataclass(frozen=True)
class Stage:
    number: int
    name: str
    type: ChunkType
    task: str = ""  # what the model is asked to write


@cache
def tasks() -> dict[str, Any]:
    path = files("deep_inquire.generator.model").joinpath("prompts", "tasks.toml")
    return tomllib.loads(path.read_text("utf-8"))


def default_phase_prompts() -> tuple[str, ...]:
    return tuple(tasks()["phases"].values())


def waves(phase_prompts: Sequence[str] | None) -> list[list[Stage]]:
    """Stages that run at once. Each wave builds on the one before, and the last is the report."""
    names = {task: name for name, task in tasks()["phases"].items()}
    prompts = default_phase_prompts() if phase_prompts is None else phase_prompts
    phases = [(names.get(task, f"Phase {n}"), task) for n, task in enumerate(prompts, 1)]
    planned: list[tuple[ChunkType, Sequence[tuple[str, str]]]] = [
        ("thinking", list(tasks()["thinking"].items())),
        ("thinking", list(tasks()["summary"].items())),
        ("content", phases),
        ("completion", [("Completion", "")]),
    ]
    made: list[list[Stage]] = []
    for kind, named in planned:
        first = sum(map(len, made))
        made.append([Stage(n, name, kind, task) for n, (name, task) in enumerate(named, first)])
    return [wave for wave in made if wave]
