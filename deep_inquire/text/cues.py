"""Signs in the wording of a question or a sentence."""

import re
import tomllib
from importlib.resources import files

_DATA = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
_PATTERNS: dict[str, re.Pattern[str]] = {
    name: re.compile(pattern, re.IGNORECASE) for name, pattern in _DATA.items()
}


def cue(name: str, text: str) -> bool:
    return bool(_PATTERNS[name].search(text))


def cues(name: str, text: str) -> set[str]:
    return {found[0].lower() for found in _PATTERNS[name].finditer(text)}


def without(name: str, text: str) -> str:
    return _PATTERNS[name].sub(" ", text)
