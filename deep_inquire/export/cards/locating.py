"""Where a marked cell or sentence stands on its PDF page.

A row is known by its figures, its label and the rows around it, and a cell by its order in the row.
In doubt the answer is the row, or nothing: never a number that only looks the same.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from deep_inquire.export.cards.marks import NUMBER, InProse, InTable
from deep_inquire.export.cards.pdf_page import Box, PageText
from deep_inquire.types.documents import Row, Table

_SAME_LABEL = 0.8
_CLEAR_LEAD = 0.05
_TELLING_DIGITS = 8  # in a row's figures, for it to be known without its label
_TELLING_LETTERS = 20
# Letters before and after. A page may end, or a column break, on either side.
_CONTEXTS = ((200, 200), (60, 60), (25, 25), (50, 0), (0, 50), (0, 0))
_SIGNS_BEFORE, _SIGNS_AFTER = "($€£¥-−", ")%"


class Located(NamedTuple):
    boxes: list[Box]
    is_number: bool  # or else its row or its sentence


class _Number(NamedTuple):
    text: str
    letters: list[int]  # their places on the page


class _Line(NamedTuple):
    letters: list[int]  # left to right, without spaces
    numbers: list[_Number]


class Locator:
    def __init__(self, page: PageText) -> None:
        self._page = page
        self._lines = [self._line(words) for words in self._words_by_line()]
        kept = [(n, plain) for n, letter in enumerate(page.letters) for plain in _bare(letter)]
        self._places, self._bare = [n for n, _ in kept], "".join(plain for _, plain in kept)

    def cell(self, table: Table, mark: InTable) -> Located | None:
        row = table.rows[mark.row]
        first = 0 if mark.column == 0 else 1
        figures = _numbers(row[first:])
        fits = [(n, e) for n, line in enumerate(self._lines) if (e := _embeddings(figures, line))]
        scored = []
        for number, embeddings in fits:
            likeness = self._likeness(row[0] * first, number, embeddings[0][0])
            neighbours = self._neighbours(table, mark.row, number)
            is_telling = len(figures) > 1 and sum(map(len, figures)) >= _TELLING_DIGITS
            if likeness >= _SAME_LABEL or neighbours or (is_telling and len(fits) == 1):
                scored.append((likeness + neighbours, number, embeddings))
        scored.sort(reverse=True)
        if not scored or (scored[1:] and scored[0][0] - scored[1][0] < _CLEAR_LEAD):
            return None
        _, number, embeddings = scored[0]
        line = self._lines[number]
        if mark.column is not None and mark.number:
            cell, (start, end) = row[mark.column], mark.number
            before = len(_numbers((*row[first : mark.column], cell[:start])))
            count = len(_numbers([cell[start:end]]))
            places = {tuple(each[before : before + count]) for each in embeddings}
            if count and len(places) == 1:
                letters = [n for place in places.pop() for n in line.numbers[place].letters]
                return Located([self._box(self._with_signs(letters))], is_number=True)
        return Located([self._box(line.letters)], is_number=False)

    def words(self, text: str, mark: InProse) -> Located | None:
        start, end = mark.number or mark.sentence
        before, wanted, after = _bare(text[:start]), _bare(text[start:end]), _bare(text[end:])
        for back, ahead in _CONTEXTS if wanted else ():
            lead = before[max(0, len(before) - back) :]
            phrase = lead + wanted + after[:ahead]
            if len(phrase) < min(_TELLING_LETTERS, len(before + wanted + after)):
                continue
            found = [at.start() + len(lead) for at in re.finditer(re.escape(phrase), self._bare)]
            if len(found) > 1:
                return None
            if found:
                first, last = self._places[found[0]], self._places[found[0] + len(wanted) - 1]
                around = self._page.letters[max(first - 2, 0) : last + 3]
                if mark.number and not set(_numbers([text[start:end]])) <= set(_numbers([around])):
                    continue  # 1.5 is not 15, nor 21.5
                letters = self._with_signs(range(first, last + 1))
                return Located(self._boxes_by_line(letters), is_number=bool(mark.number))
        return None

    def _likeness(self, label: str, number: int, first_figure: int) -> float:
        """A long label wraps onto the lines around its figures."""
        line = self._lines[number]
        own = self._said(line.letters[: line.letters.index(line.numbers[first_figure].letters[0])])
        if not (wanted := _alphabetic(label)):
            return 0.0 if own else _SAME_LABEL / 2
        far, above, below = (
            self._said(self._lines[n].letters) if 0 <= n < len(self._lines) else ""
            for n in (number - 2, number - 1, number + 1)
        )
        wrapped = (above + own, own + below, above + own + below, far + above + own)
        ratios = [0.9 * SequenceMatcher(None, wanted, said).ratio() for said in wrapped]
        beside_another_table = _SAME_LABEL * own.endswith(wanted)
        return max(SequenceMatcher(None, wanted, own).ratio(), beside_another_table, *ratios)

    def _neighbours(self, table: Table, row: int, number: int) -> int:
        """How many of the rows of figures around `row` stand around that line, in their order."""
        count = 0
        for step, last in ((-1, -1), (1, len(table.rows))):
            rows = filter(
                None, (_numbers(table.rows[n][1:]) for n in range(row + step, last, step))
            )
            lines = (self._lines[:number][::-1] if step < 0 else self._lines[number + 1 :])[:12]
            waiting = [line for line in lines if line.numbers]
            for figures in rows:
                # A wrapped label may have a number of its own, on a line between.
                near = [n for n, line in enumerate(waiting[:2]) if _embeddings(figures, line)]
                if not near:
                    break
                count, waiting = count + 1, waiting[near[0] + 1 :]
        return count

    def _words_by_line(self) -> list[list[range]]:
        words = [range(*word.span()) for word in re.finditer(r"\S+", self._page.letters)]
        lines: list[list[range]] = []
        level = 0.0
        for word in sorted(words, key=lambda word: self._page.boxes[word[0]].bottom):
            box = self._page.boxes[word[0]]
            if not lines or box.bottom - level > 0.55 * (box.bottom - box.top):
                lines.append([])
                level = box.bottom
            lines[-1].append(word)
        return [sorted(line, key=lambda word: self._page.boxes[word[0]].left) for line in lines]

    def _line(self, words: Sequence[range]) -> _Line:
        numbers = [
            _Number(found[0], list(range(*found.span())))
            for word in words
            for found in NUMBER.finditer(self._page.letters, word.start, word.stop)
        ]
        return _Line([letter for word in words for letter in word], numbers)

    def _said(self, letters: Iterable[int]) -> str:
        return _alphabetic("".join(self._page.letters[n] for n in letters))

    def _with_signs(self, letters: Sequence[int]) -> list[int]:
        text, boxes, first, last = self._page.letters, self._page.boxes, letters[0], letters[-1]
        reach = (boxes[first].bottom - boxes[first].top) / 2
        signs = [first - 1] if first and text[first - 1] in _SIGNS_BEFORE else []
        signs += [last + 1] if last + 1 < len(text) and text[last + 1] in _SIGNS_AFTER else []
        left, right = boxes[first].left - reach, boxes[last].right + reach
        near = (n for n in signs if boxes[n].right > left and boxes[n].left < right)
        return sorted((*letters, *near))

    def _boxes_by_line(self, letters: Sequence[int]) -> list[Box]:
        wanted = set(letters)
        lines = ((n, at) for n, line in enumerate(self._lines) for at in line.letters)
        by_line = groupby((pair for pair in lines if pair[1] in wanted), lambda pair: pair[0])
        return [self._box([letter for _, letter in pairs]) for _, pairs in by_line]

    def _box(self, letters: Sequence[int]) -> Box:
        lefts, tops, rights, bottoms = zip(*(self._page.boxes[n] for n in letters), strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _embeddings(figures: Sequence[str], line: _Line) -> list[list[int]]:
    """The ways in which a line prints these in order: in a run, or else with marks between."""
    printed = [number.text for number in line.numbers]
    size = len(figures)
    runs = [n for n in range(len(printed) - size + 1) if printed[n : n + size] == figures]
    if runs or not size:
        return [list(range(n, n + size)) for n in runs if size]
    earliest = _in_order(figures, list(enumerate(printed)))
    latest = _in_order(figures[::-1], list(enumerate(printed))[::-1])[::-1]
    return [earliest, latest] if len(earliest) == size else []


def _in_order(figures: Sequence[str], printed: Sequence[tuple[int, str]]) -> list[int]:
    places: list[int] = []
    for place, text in printed:
        if len(places) < len(figures) and text == figures[len(places)]:
            places.append(place)
    return places


def _numbers(cells: Row | Sequence[str]) -> list[str]:
    # A raised mark is a digit like any other among the page's letters.
    return NUMBER.findall(unicodedata.normalize("NFKC", " ".join(cells)))


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _alphabetic(text: str) -> str:
    return "".join(filter(str.isalpha, _bare(text)))
