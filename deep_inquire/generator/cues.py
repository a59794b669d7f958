"""Signs in the wording of a question or a sentence."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    text = files("deep_inquire.generator").joinpath("cues.toml").read_text("utf-8")
    return {name: re.compile(value, re.IGNORECASE) for name, value in tomllib.loads(text).items()}


def cue(name: str, text: str) -> bool:
    return bool(_patterns()[name].search(text))


def cues(name: str, text: str) -> set[str]:
    return {found[0].lower() for found in _patterns()[name].finditer(text)}
