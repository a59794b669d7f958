"""A page's characters to lines: words join into cells, and raised marks stay apart from them."""

import re
from itertools import groupby
from typing import Protocol

from deep_inquire.processor.extract import marks
from deep_inquire.processor.extract.document import printable
from deep_inquire.processor.extract.pdf.characters import Box
from deep_inquire.processor.extract.pdf.lines import Cell, Line, line_of

_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")  # pdfium's mark for a hyphen that ends a line
_WORD = re.compile(r"\S+")
# Three words or more of running text are measured as one.
_PHRASE = re.compile(r"([A-Za-z][a-z]*,?(?: [a-z][a-z-]*,?){2,}(?!\S))|\S+")
_WIDEST_LETTERS = 0.47  # on average, in line heights
_CURRENCY = frozenset(("$", "€", "£", "¥", "US$"))
_CLOSER = re.compile(r"[)%]+|\([a-z]\)(?:\([a-z]\))*|\*+|pts?|bps")
_NUMBER = re.compile(r"[-−(]?\$?\(?\d[\d,.]*\)?%?\)?(?<!,)|\$?[—–]%?")
_MARK = re.compile(r"(?:[-−(\[]?\d\d?[)\]]?,?)+(?<!\d{3})")
_LAST_DIGIT = re.compile(r"\d[a-z]?(?=[^\w\s]*(?:\s|$))")
_GROUPED = re.compile(r"[-−–+(]?[$€£¥]?\(?[1-9]\d{0,2}(?: \d{3})*")
_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?[)%]*(?![\d,.])")
_COMMA_GROUP = re.compile(r",(?<=[1-9],)\d{3}\b")
_HAS_DIGIT = re.compile(r"\d").search


class Placed(Protocol):
    """A page's text with the place of each character, from the file itself or from OCR."""

    text: str

    def box(self, index: int, /) -> Box: ...
    def is_bold(self, index: int) -> bool: ...


class LineReader:
    def __init__(self, characters: Placed) -> None:
        self._characters = characters
        self._text, self._box = characters.text, characters.box
        self._groups_by_commas = len(_COMMA_GROUP.findall(self._text)) > 2
        self._lines: list[Line] = []
        self._cells: list[Cell] = []  # of the line being read
        self._y, self._height, self._bold = 0.0, 1.0, False

    def lines(self) -> list[Line]:
        for match in _LINE.finditer(self._text):
            start, text, words = match.start(), match[0], match[0].split()
            end = start + len(text.rstrip())
            _, _, top, bottom = self._box(start + text.index(max(words[:3], key=len)))
            height = max(bottom - top, 1)
            # A raised mark or a change of font can make pdfium break a line in two.
            is_new = not self._continues(start, bottom, height)
            if is_new:
                self._finish_line()
            elif height > 1.2 * self._height and _MARK.fullmatch(self._cells[0].text):
                is_new = not self._cells[1:]  # all there is so far is a footnote's number
                self._cells[0].text = marks.raised(self._cells[0].text)
            if is_new:
                is_bold = self._characters.is_bold
                self._y, self._height = bottom, height
                self._bold = is_bold(start) and is_bold(end - len(words[-1]))
            if not self._cells and self._is_plain_prose(words, start, end):
                # Most lines are, and asking where each word stands takes most of the time.
                self._cells += [Cell(" ".join(words), self._box(start)[0], self._box(end - 1)[1])]
            else:
                self._add_words(start, end)
        self._finish_line()
        return self._lines

    def _finish_line(self) -> None:
        for cell in self._cells:
            if not (cell.text.isascii() and cell.text.isprintable()):
                cell.text = printable(cell.text.replace("\x02", "‐"))
        if cells := [cell for cell in self._cells if cell.text.strip(". ")]:
            self._lines.append(line_of(cells, self._y, self._height, self._bold))
        self._cells.clear()

    def _continues(self, index: int, y: float, height: float) -> bool:
        if not self._cells or abs(self._y - y) >= 0.6 * max(self._height, height):
            return False
        return self._box(index)[0] > self._cells[-1].right - 0.5 * self._height

    def _is_plain_prose(self, words: list[str], start: int, end: int) -> bool:
        """A long line of mostly lower-case words, with no figure at its end and no raised mark."""
        if len(words) < 12 or not words[-1][0].isalpha():
            return False
        if sum(map(str.islower, words)) <= 0.6 * len(words):
            return False
        if not _HAS_DIGIT(self._text, start, end):
            return True
        places = [start, *(at.end() - 1 for at in _LAST_DIGIT.finditer(self._text, start, end))]
        return all(self._box(place)[3] > self._y - 0.2 * self._height for place in places)

    def _add_words(self, start: int, end: int, words: re.Pattern[str] = _PHRASE) -> None:
        cells, box, height = self._cells, self._box, self._height
        raised_above = self._y - 0.2 * height
        for word in words.finditer(self._text, start, end):
            text, (first_index, after) = word[0], word.span()
            first = box(first_index)
            final = box(after - 1) if after - first_index > 1 else first
            left, right = first[0], final[1]
            if word.lastindex and not 0 < right - left < _WIDEST_LETTERS * height * len(text):
                self._add_words(first_index, after, _WORD)  # there is a gap in it
                height, raised_above = self._height, self._y - 0.2 * self._height
                continue
            if not raised_above < first[3] < self._y + 0.4 * height and self._is_apart(first):
                self._finish_line()  # pdfium runs lines together where their boxes overlap
                self._y = first[3]
                self._height = height = max(first[3] - first[2], 1)
                raised_above = self._y - 0.2 * height
            if not (word.lastindex or text.isalpha()):
                inner = text[-1] in ".,;:" and len(text) > 2 and text[-2].isdigit()
                foot = box(after - 2)[3] if inner else final[3]
                if (foot < raised_above or first[3] < raised_above) and _HAS_DIGIT(text):
                    if self._is_mark(text, first):
                        self._add_mark(text, left, right)
                        continue
                    text = self._with_marks(first_index, after)
            if not cells:
                cells.append(Cell(text, left, right))
                continue
            last = cells[-1]
            gap = (left - last.right) / height
            if last.text in _CURRENCY and text[0].islower() and gap < 0.5:  # as in "2024 $ million"
                last.text, last.right = f"{last.text} {text}", right
                if cells[1:] and last.left - cells[-2].right < 0.5 * height:
                    cells[-2:] = [Cell(f"{cells[-2].text} {last.text}", cells[-2].left, right)]
            elif last.text in _CURRENCY:
                cells[-1] = Cell(last.text + text, left, right)
            elif gap >= 2:
                cells.append(Cell(text, left, right))
            elif text[0] in ")%(*pb" and _closes(text, last.text):
                last.right = last.right if cells[1:] else right
                last.text += text if text[0] in ")%" else f" {text}"
            elif gap > 0.8 or (not text[0].isalpha() and self._starts_figure(text, gap)):
                cells.append(Cell(text, left, right))
            elif gap < 0.05 and text[0] in ",.;:)%":
                last.text, last.right = last.text + text, right
            else:
                if gap > 0.4:
                    last.spaces += ((len(last.text), last.right, left),)
                last.text, last.right = f"{last.text} {text}", right

    def _is_apart(self, box: Box) -> bool:
        """Whether a word off the line's level goes back, or is further off than a mark would be."""
        left, _, top, bottom = box
        shift = abs(bottom - self._y) / self._height
        if not self._cells or shift < 0.4:
            return False
        is_full_size = bottom - top > 0.9 * self._height
        return left < self._cells[-1].right - self._height or (is_full_size and shift > 0.75)

    def _starts_figure(self, text: str, gap: float) -> bool:
        """Columns of figures can be as close as words are, and so are the groups of 98 452."""
        before = self._cells[-1].text
        is_grouped = not self._groups_by_commas and _GROUPED.fullmatch(before)
        if is_grouped and gap < 0.35 and _GROUP.match(text):
            return False
        if not (is_grouped or _NUMBER.fullmatch(before)):
            return False
        is_figure = text in _CURRENCY or bool(_NUMBER.fullmatch(text))
        return is_figure and (
            gap > 0.35 or (len(self._cells) > 1 and not re.fullmatch(r"\(\d\)", text))
        )

    def _is_mark(self, text: str, box: Box) -> bool:
        """Whether a word that starts above the line is a note's mark or a power, and no more."""
        left, _, top, bottom = box
        is_near = not self._cells or left - self._cells[-1].right < 0.15 * self._height
        is_small = bottom - top < (1.05 if is_near and self._cells else 0.85) * self._height
        is_raised = bottom < self._y - 0.2 * self._height
        return is_small and is_raised and bool(_MARK.fullmatch(text.rstrip(".;:")))

    def _add_mark(self, text: str, left: float, right: float) -> None:
        mark = text.rstrip(".,;:")
        text = marks.raised(mark) + text[len(mark) :]
        if not self._cells:
            self._cells.append(Cell(text, left, right))
            return
        last = self._cells[-1]
        last.text = re.sub("(?<=[⁰¹²³⁴-⁾]),$", "˒", last.text) + text
        # A mark hangs outside a column of figures, but it is part of a sentence's width.
        last.right = last.right if self._cells[1:] or left - last.right > self._height else right

    def _with_marks(self, start: int, end: int) -> str:
        """A word, with those of its characters that stand above the rest written as raised."""
        boxes = [self._box(index) for index in range(start, end)]
        _, _, top, foot = max(boxes, key=lambda box: box[3])
        above = (box[3] < foot - 0.2 * (foot - top) for box in boxes)
        runs = groupby(zip(self._text[start:end], above, strict=True), lambda pair: pair[1])
        return marks.joined(
            marks.Piece("".join(letter for letter, _ in run), "superscript" * is_raised)
            for is_raised, run in runs
        ).strip()


def _closes(text: str, before: str) -> bool:
    """Whether a sign or a note's letter belongs to the figure before it."""
    if not _CLOSER.fullmatch(text):
        return False
    return bool(_NUMBER.fullmatch(re.sub(r"(?<=\d) (?=\d{3})", "", before)))
