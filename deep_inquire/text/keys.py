"""The keys by which evidence is cited: [E12] for a passage, [F3] for a figure."""

import re

_EXACT = r"[EF]\d{1,6}"
_LETTER = "[EFef]"
_NAME = rf"{_LETTER}\s*+\d{{1,6}}"

# As code writes them. These are pieces of patterns, and hold in verbose ones too.
WRITTEN = rf"\[{_EXACT}\]"
# As a model or a page may write them, without the brackets: "E1, 2 and f3", "E4-E6".
LISTED = rf"{_NAME}(?:\s*+(?:(?:,\ and|and|[,;，、–-])?\s*+{_NAME}|[,;，、–-]\s*+\d{{1,6}}))*+"

KEY = re.compile(rf"\[({_EXACT})\]")


def keys_listed(listed: str) -> list[str]:
    """Each key of a match of `LISTED`, once, with short ranges filled in."""
    keys: list[str] = []
    letter = ""
    for dash, given, number in re.findall(rf"([–-]?)\s*+({_LETTER}?)\s*+(\d+)", listed.upper()):
        letter = given or letter
        first = int(keys[-1][1:]) + 1 if dash and keys else int(number)
        numbers = range(first, int(number) + 1) if 0 <= int(number) - first < 10 else [int(number)]
        keys += [f"{letter}{each}" for each in numbers]
    return list(dict.fromkeys(keys))
