"""How every reader writes raised text and the lines of a cell, so that no number changes."""

import re
from collections.abc import Iterable

_RAISE = str.maketrans("0123456789+-−–=()[]", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾⁽⁾")
_STAYS_PLAIN = re.compile(r"st|nd|rd|th|TM|SM|[®™©℠°ºª*†‡§¶%$€£¥.,]+", re.IGNORECASE)
_ENDS_IN_NUMBER = re.compile(r"(?<![QH])[\d⁰¹²³⁴-⁹][%)⁾]*$")  # Q1 is a name
_STARTS_WITH_NUMBER = re.compile(r"[-+−–(.,$€£¥]*\d")


def raised(text: str) -> str:
    """Raised `text` as it is written in a line: "1" is "¹", "(1)" is "⁽¹⁾", and "a" is " a "."""
    mark = text.strip()
    if not mark or _STAYS_PLAIN.fullmatch(mark):
        return text
    written = mark.translate(_RAISE)
    if any(character.isalpha() for character in mark):
        # Its digits are raised all the same, or "note 2" would bring a figure into the line.
        return " " + re.sub(r"\d+", lambda digits: digits[0].translate(_RAISE), mark) + " "
    if any(character.isdigit() for character in mark):
        written = re.sub(r"\s*,\s*", "˒", written).replace(".", "˙")
    return text.replace(mark, written)


def cell_text(lines: Iterable[str]) -> str:
    """The lines of one cell as one line, with "; " where two numbers would meet."""
    pieces: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if pieces:
            meet = _ENDS_IN_NUMBER.search(pieces[-1][-8:]) and _STARTS_WITH_NUMBER.match(line)
            pieces.append("; " if meet else " ")
        pieces.append(line)
    return "".join(pieces)
