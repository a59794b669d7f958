"""How every reader writes raised text, the lines of a cell and what it could not read."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

UNKNOWN = "?"  # in place of a value that could not be read, since a blank would pass for nil

_LOWER = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISE = str.maketrans("0123456789+-−–=()[]", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾⁽⁾")
_STAYS_PLAIN = re.compile(r"st|nd|rd|th|TM|SM|[®™©℠°ºª*†‡§¶%$€£¥.,]+", re.IGNORECASE)
_ENDS_IN_NUMBER = re.compile(r"(?<![QH])[\d⁰¹²³⁴-⁹][%)⁾]*$")  # Q1 is a name
_STARTS_WITH_NUMBER = re.compile(r"[-+−–(.,$€£¥]*\d")


class Piece(NamedTuple):
    text: str
    alignment: str = ""  # "superscript", "subscript", or "mark" for a note's mark, already raised


def joined(pieces: Iterable[Piece]) -> str:
    """The pieces of a line as one text. One mark may come in several, as "(", "1" and ")"."""
    line: list[str] = []
    for alignment, group in groupby(
        filter(lambda one: one.text, pieces), lambda one: one.alignment
    ):
        text = ("˒" if alignment == "mark" else "").join(piece.text for piece in group)
        if alignment == "superscript":
            text = raised(text)
        elif alignment == "subscript" and line and line[-1][-1].isdigit():
            text = text.translate(_LOWER)
        line.append(text)
    return "".join(line)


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


def listed(places: Sequence[str]) -> str:
    """The first few of the places that a notice is about."""
    return ", ".join(places[:6]) + (f" and {len(places) - 6:,} more" if len(places) > 6 else "")
