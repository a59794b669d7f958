"""Some fonts do not say which letters a ligature joins. The words that it stands in do."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from deep_inquire.processor.extract.pdf.lines import Cell, Line, line_of

# Pieces of common English words, in which no other ligature would make a word.
_TELLING = {
    "fi": "financ first fiscal signific specific defin benefit profit confid figur field final "
    "find firm fixed ified filing file five",
    "fl": "flow reflect inflat fluctu influen flex float conflict fleet flight floor flood",
    "ff": "effect affect differ offer effort staff offset tariff suffer afford",
    "ffi": "offic effici suffic diffic affili affirm traffic effica",
    "ffl": "offline offload shuffl afflu",
    "ft": "after softw draft shift often craft",
    "ti": "tion ting tive time ities tial tinu tic until estim",
    "tt": "better attr matter settl ttee letter little written attach",
    "tti": "etting itting utting",
    "tf": "portfol platform",
    "Th": "The This Thr",
}
_FIRST, _MOST = 0xF0000, 0x1000  # private characters
_STAND_IN = re.compile(f"[{chr(_FIRST)}-{chr(_FIRST + _MOST)}]")
_UNKNOWN = "\ufffd"


class Ligatures:
    def __init__(self) -> None:
        self._glyphs: dict[Hashable, str] = {}

    def stand_in(self, glyph: Hashable) -> str:
        """One character for each glyph, until the whole file has been seen."""
        if len(self._glyphs) == _MOST:
            return self._glyphs.get(glyph, _UNKNOWN)
        return self._glyphs.setdefault(glyph, chr(_FIRST + len(self._glyphs)))

    def restored(self, pages: list[list[Line]]) -> list[list[Line]]:
        if not self._glyphs:
            return pages
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for line in (line for lines in pages for line in lines):
            for found in _STAND_IN.finditer(line.text):
                if votes[found[0]].total() < 50:
                    votes[found[0]].update(_fitting(found))
        letters = {glyph: _agreed(counts) for glyph, counts in votes.items()}
        return [[new for line in lines if (new := _mended(line, letters))] for lines in pages]


def _fitting(found: re.Match[str]) -> list[str]:
    """The ligatures that make the longest known piece of a word there."""
    before, after = found.string[: found.start()].lower(), found.string[found.end() :]
    sizes = {
        letters: len(piece) - len(letters)
        for letters, pieces in _TELLING.items()
        for piece in pieces.split()
        for start, _, end in [piece.partition(letters)]
        if before.endswith(start) and after.startswith(end)
        if letters.islower() or not before[-1:].isalpha()
    }
    return [letters for letters, size in sizes.items() if size == max(sizes.values())]


def _agreed(votes: Counter[str]) -> str:
    return next((letters for letters, n in votes.items() if n > 0.7 * votes.total()), "")


def _mended(line: Line, letters: dict[str, str]) -> Line | None:
    def spelled(found: re.Match[str]) -> str:
        if letters[found[0]]:
            return letters[found[0]]
        fitting = _fitting(found)
        around = found.string[max(found.start() - 1, 0) : found.end() + 1]
        is_in_word = any(map(str.isalnum, around))  # alone, it is a bullet or an ornament
        return fitting[0] if len(fitting) == 1 else _UNKNOWN * is_in_word

    if not _STAND_IN.search(line.text):
        return line
    cells = [Cell(_STAND_IN.sub(spelled, c.text).strip(), c.left, c.right) for c in line.cells]
    cells = [cell for cell in cells if cell.text]
    return line_of(cells, line.y, line.height, line.bold) if cells else None
