"""OCR's words as a PDF's characters, for the one reader of lines."""

import re
from collections.abc import Sequence

from deep_inquire.processor.extract.ocr import ScannedPage
from deep_inquire.processor.extract.ocr.commas import restore_commas
from deep_inquire.processor.extract.ocr.models import Pixels, Run
from deep_inquire.processor.extract.ocr.rows import Row, Word, rows_of
from deep_inquire.processor.extract.pdf.characters import Box
from deep_inquire.processor.extract.pdf.words import LineReader
from deep_inquire.types.documents import Scan

_SURE = 0.8
_TYPE_SIZE = 0.85  # of a box's height
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_PLAIN = str.maketrans("（），．：％＄", "(),.:%$")  # the model also knows the wide forms


def read_page(pixels: Pixels, runs: Sequence[Run], scale: float) -> ScannedPage:
    """`scale` is the pixels to a point. Places are measured as pdfium's are, from the foot."""
    rows = rows_of(pixels, runs) if runs else []
    restore_commas(rows)
    characters = _Characters(rows, scale, foot=len(pixels))
    unsure = (word for row in rows for word in row.words if word.score < _SURE)
    numbers = dict.fromkeys(n for word in unsure for n in _NUMBER.findall(_tidy(word)))
    return ScannedPage(LineReader(characters).lines(), Scan(unsure=tuple(numbers)))


def _tidy(word: Word) -> str:
    return word.text.translate(_PLAIN) if re.search("[0-9]", word.text) else word.text


class _Characters:
    def __init__(self, rows: Sequence[Row], scale: float, foot: float) -> None:
        self.text = ""
        self._boxes: list[Box] = []
        for row in rows:
            top, bottom = (row.y - foot + side * _TYPE_SIZE * row.height for side in (-0.5, 0.5))
            words = row.words
            for word, following in zip(words, [*words[1:], None], strict=True):
                text = "$" if _is_a_dollar_sign(word, following, row) else _tidy(word)
                step = (word.right - word.left) / len(text)
                self.text += text + (" " if following else "\n")
                for left in (word.left + step * number for number in range(len(text) + 1)):
                    box = left / scale, (left + step) / scale, top / scale, bottom / scale
                    self._boxes.append(box)

    def box(self, index: int) -> Box:
        return self._boxes[index]

    def is_bold(self, index: int) -> bool:
        return False


def _is_a_dollar_sign(word: Word, following: Word | None, row: Row) -> bool:
    """An S that stands by itself before a figure."""
    is_alone = any(phrase.words == [word] for phrase in row.phrases[1:])
    opens_a_figure = following and re.match(r"[(—\d]", following.text)
    return word.text in ("S", "s") and is_alone and bool(opens_a_figure)
