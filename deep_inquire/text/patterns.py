"""Regular expressions made from lists of words."""

import re
from collections import defaultdict
from collections.abc import Iterable

_MATCH_AS_LATIN = str.maketrans("İıſ", "iis")


def lowered(matched: str) -> str:
    """The listed word that a pattern matched. Ignoring case, `re` also takes "MİLLİON" for one."""
    return (matched if matched.isascii() else matched.translate(_MATCH_AS_LATIN)).lower()


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` that does not stop inside a Latin word."""
    return f"(?:{_branches(set(words))}(?:(?![A-Za-z])|(?<![A-Za-z])))"


def _branches(endings: set[str]) -> str:
    """A tree by shared beginnings, since `re` tries a flat list's words one by one."""
    by_first = defaultdict(set)
    for ending in filter(None, endings):
        by_first[ending[0]].add(ending[1:])
    ways = [re.escape(first) + _branches(by_first[first]) for first in sorted(by_first)]
    if "" in endings:
        ways.append("")
    return ways[0] if len(ways) == 1 else f"(?:{'|'.join(ways)})"
