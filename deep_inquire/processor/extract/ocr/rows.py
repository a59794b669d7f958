"""What OCR saw, as words on level rows in reading order. Lengths are in pixels."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from deep_inquire.processor.extract.ocr.dashes import find_dashes
from deep_inquire.processor.extract.ocr.models import Pixels, Run

# A currency sign that opens the next column can stand closer to this one's figure.
_WORD = re.compile(r"\S+?[\d)](?=[$€£]\S*)|\S+")
_LEAST_PROSE = 25  # letters in a line of a column
_LEAST_COLUMN = 4  # lines


class Word(NamedTuple):
    text: str
    left: float
    right: float
    score: float  # of its least sure character


@dataclass
class Phrase:
    words: list[Word]
    y: float  # of its middle
    height: float

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def is_prose(self) -> bool:
        return sum(c.isalpha() for word in self.words for c in word.text) >= _LEAST_PROSE


@dataclass
class Row:
    y: float
    height: float
    phrases: list[Phrase] = field(default_factory=list)

    @property
    def words(self) -> list[Word]:
        return sorted((w for phrase in self.phrases for w in phrase.words), key=lambda w: w.left)


def rows_of(pixels: Pixels, runs: Sequence[Run]) -> list[Row]:
    slope = _slope(runs)
    phrases = [_phrase(run, slope) for run in runs]
    usual = median(phrase.height for phrase in phrases)
    rows: list[Row] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.y):
        if not rows or phrase.y - rows[-1].y > 0.4 * min(phrase.height, rows[-1].height):
            rows.append(Row(phrase.y, phrase.height))
        row = rows[-1]
        row.phrases.append(phrase)
        row.y = median(one.y for one in row.phrases)
        row.height = median(one.height for one in row.phrases)
    dashes = sorted((x + slope * y, y - slope * x, w) for x, y, w in find_dashes(pixels, usual))
    for row in rows:
        # Boxes are drawn loosely, and a line that seems taller would pass for a heading.
        row.height = usual if 0.65 < row.height / usual < 1.4 else row.height
        _add_dashes(row, [(x, w) for x, y, w in dashes if abs(y - row.y) < 0.22 * usual])
        row.phrases.sort(key=lambda phrase: phrase.left)
    return _by_columns(rows)


def _slope(runs: Sequence[Run]) -> float:
    """Of a page that lay askew on the scanner, as its longest lines show it."""
    edges = sorted(((b[0] - a[0], b[1] - a[1]) for a, b, *_ in (r.corners for r in runs)))[-15:]
    return median(down / across if across else 0 for across, down in edges)


def _phrase(run: Run, slope: float) -> Phrase:
    corners = [(x + slope * y, y - slope * x) for x, y in run.corners]
    left, right = (corners[0][0] + corners[3][0]) / 2, (corners[1][0] + corners[2][0]) / 2
    height = math.dist(corners[0], corners[3])
    middles = [left + place * (right - left) for place in run.places]
    words, start = [], 0
    for text in _WORD.findall(run.text):
        end = start + len(text)
        margin = (0.4 if max(text) >= "\u3000" else 0.2) * height  # half a character
        edges = middles[start] - margin, middles[end - 1] + margin
        scores = (s for c, s in zip(text, run.scores[start:end], strict=True) if c != "$")
        words.append(Word(text, *edges, min(scores, default=1.0)))
        start = end
    return Phrase(words, sum(y for _, y in corners) / 4, height)


def _add_dashes(row: Row, dashes: Sequence[tuple[float, float]]) -> None:
    """One that touches a figure is a minus sign that was missed, or else a speck."""
    for x, width in dashes:
        left, right, reach = x - width / 2, x + width / 2, 0.2 * row.height
        if sum(abs(other - x) < width + row.height for other, _ in dashes) > 1:
            continue  # a dashed line
        near = [
            (phrase.words, number)
            for phrase in row.phrases
            for number, word in enumerate(phrase.words)
            if word.left - reach < right and left < word.right + reach
        ]
        if not near:
            row.phrases.append(Phrase([Word("—", left, right, 1.0)], row.y, row.height))
        for words, number in near if len(near) == 1 else ():
            word = words[number]
            if x < word.left and word.text[0].isdigit():
                words[number] = Word(f"-{word.text}", left, word.right, 0.0)


def _by_columns(rows: list[Row]) -> list[Row]:
    """Prose in columns is read a column at a time."""
    gaps = {number: gap for number, row in enumerate(rows) if (gap := next(_gaps(row), None))}
    if len(gaps) < _LEAST_COLUMN:
        return rows
    gutter = median(gaps.values())
    ordered: list[Row] = []
    band: list[int] = []
    for number, row in enumerate([*rows, None]):
        if row and _may_be_in_columns(row, gutter):
            band.append(number)
            continue
        within = [rows[n] for n in band]
        if sum(n in gaps for n in band) >= _LEAST_COLUMN:
            first, rest = (_side(within, gutter, is_left=side) for side in (True, False))
            within = [*first, *(_by_columns(rest) if first else rest)]
        ordered += [*within, *([row] if row else [])]
        band = []
    return ordered


def _gaps(row: Row) -> Iterator[float]:
    pairs = pairwise(row.phrases)
    return (b.left - row.height / 2 for a, b in pairs if a.is_prose and b.is_prose)


def _may_be_in_columns(row: Row, gutter: float) -> bool:
    """Nothing crosses the gutter, and it is not a label with its figures."""
    beyond = [word for word in row.words if word.left > gutter]
    is_tabular = beyond and not any(c.isalpha() for word in beyond for c in word.text)
    return not is_tabular and not any(p.left < gutter < p.right for p in row.phrases)


def _side(rows: Sequence[Row], gutter: float, *, is_left: bool) -> list[Row]:
    parts = (
        Row(row.y, row.height, [p for p in row.phrases if (p.left < gutter) == is_left])
        for row in rows
    )
    return [row for row in parts if row.phrases]
