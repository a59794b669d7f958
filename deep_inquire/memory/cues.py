"""The words that tell one kind of sentence, name or question from another."""

import re
import tomllib
from functools import cache
from pathlib import Path

from deep_inquire.text.words import is_unspaced


@cache
def cue(name: str) -> re.Pattern[str]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[name]
    patterns = (words if is_unspaced(words) else rf"\b(?:{words})\b" for words in listed)
    return re.compile("|".join(patterns), re.IGNORECASE)


def first_cued(text: str, *names: str) -> str:
    return next((name for name in names if cue(name).search(text)), "")
