"""The only file that calls pdfium: the lines of each page, cut into cells at wide gaps."""

import ctypes
import math
import re
import threading
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Unreadable, printable

# pdfium is not thread-safe, even across documents. The lock is taken a page at a time, so that a
# long filing does not hold up a short one.
_LOCK = threading.Lock()

_LINE = re.compile(
    r"[^\r\n\x02\ufffe]+[\x02\ufffe]?"
)  # pdfium's marks for a hyphen that ends a line
_WORD = re.compile(r"\S+")
_CURRENCY = frozenset(("$", "€", "£", "¥", "US$"))
_CLOSER = re.compile(r"[)%]+|\([a-z]\)(?:\([a-z]\))*|\*+|pts?|bps")
_NUMBER = re.compile(r"[-−(]?\$?\(?\d[\d,.]*\)?%?\)?(?<!,)|[—–]%?")
_MARK = re.compile(r"\(?\d\d?\)?")


@dataclass(slots=True)
class Cell:
    text: str
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(slots=True)
class Line:
    cells: list[Cell]
    y: float  # grows down the page
    height: float
    bold: bool

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right


class Pages(NamedTuple):
    lines: list[list[Line]]
    details: dict[str, str]  # the file's own
    scanned: list[int]  # the numbers of pages with an image and no text


def read_lines(data: bytes) -> Pages:
    try:
        with _LOCK:
            file = pypdfium2.PdfDocument(data)
        try:
            return _read_file(file)
        finally:
            with _LOCK:
                file.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("it is encrypted, and needs a password") from error
        raise Unreadable("it is a broken PDF") from error


def _read_file(file: Any) -> Pages:
    with _LOCK:
        count = len(file)
        try:
            details = file.get_metadata_dict()
        except UnicodeDecodeError:  # the text is still worth having
            details = {}
    if count > limits.PDF_PAGES:
        raise Unreadable(f"it has {count:,} pages, over the limit of {limits.PDF_PAGES:,}")
    pages, scanned = [], []
    size = 0
    for number in range(count):
        with _LOCK, closing(file[number]) as page, closing(page.get_textpage()) as text_page:
            size += text_page.count_chars()
            limits.check_size(size, limits.TEXT_BYTES, "its text")
            pages.append(_PageReader(text_page).lines())
            if not pages[-1] and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number + 1)
    return Pages(pages, details, scanned)


class _PageReader:
    def __init__(self, text_page: Any) -> None:
        self._page = text_page.raw
        self._box = pdfium.FS_RECTF()
        self._font = ctypes.create_string_buffer(128)
        count = text_page.count_chars()
        self._text: str = text_page.get_text_range() if count else ""
        if len(self._text) != count:  # places in the text must be pdfium's own indexes
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self._text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
        angles = sorted(pdfium.FPDFText_GetCharAngle(self._page, count * n // 8) for n in range(8))
        self._quarter_turns = round(max(angles[4], 0) / (math.pi / 2)) % 4

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for match in _LINE.finditer(self._text):
            words = list(_WORD.finditer(self._text, *match.span()))
            if not words:
                continue
            _, _, top, bottom = self._place(max(words[:3], key=lambda word: len(word[0])).start())
            line = Line([], bottom, max(bottom - top, 1), self._is_bold(words))
            # A raised mark or a change of font can make pdfium break a line in two.
            if lines and self._continues(lines[-1], line, words[0].start()):
                line = lines.pop()
            if not line.cells and _is_plain_prose(match[0]):
                # Most lines are, and asking where each word stands takes most of the time.
                left, right = self._place(words[0].start())[0], self._place(words[-1].end() - 1)[1]
                line.cells.append(Cell(" ".join(match[0].split()), left, right))
            else:
                for word in words:
                    self._add(line, word)
            for cell in line.cells:
                cell.text = printable(re.sub("[\x02\ufffe]", "‐", cell.text))
            line.cells = [cell for cell in line.cells if cell.text.strip(". ")]
            if line.cells:
                lines.append(line)
        return lines

    def _continues(self, previous: Line, line: Line, index: int) -> bool:
        is_level = abs(previous.y - line.y) < 0.6 * max(previous.height, line.height)
        return is_level and self._place(index)[0] > previous.right - 1

    def _add(self, line: Line, word: re.Match[str]) -> None:
        left, _, top, bottom = self._place(word.start())
        # Small digits are footnote marks, and would pass for a column or a figure's last digit.
        height = line.height if line.cells and _MARK.fullmatch(word[0]) else bottom - top
        for end in range(word.end(), word.start(), -1):
            _, right, top, bottom = self._place(end - 1)
            if bottom - top > 0.75 * height or self._text[end - 1] not in "0123456789()":
                break
            if not line.cells[1:] and bottom > line.y - 0.1 * height:
                break  # a subscript, as in CO2
        else:
            return
        text = self._text[word.start() : end]
        last = line.cells[-1] if line.cells else None
        if last is None:
            line.cells.append(Cell(text, left, right))
            return
        gap = (left - last.right) / line.height
        if last.text in _CURRENCY:
            line.cells[-1] = Cell(last.text + text, left, right)
        elif _CLOSER.fullmatch(text) and gap < 2 and _NUMBER.fullmatch(last.text):
            last.right = last.right if line.cells[1:] else right
            last.text += text if text[0] in ")%" else f" {text}"
        elif gap > 0.8 or (_NUMBER.fullmatch(last.text) and _starts_figure(text, gap, line)):
            line.cells.append(Cell(text, left, right))
        else:
            last.text += text if gap < 0.05 and text[0] in ",.;:)%" else f" {text}"
            last.right = right

    def _place(self, index: int) -> tuple[float, float, float, float]:
        """Left, right, top and bottom of a character, as seen with the text upright."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._page, index, box)
        match self._quarter_turns:
            case 0:
                return box.left, box.right, -box.top, -box.bottom
            case 1:
                return -box.top, -box.bottom, -box.right, -box.left
            case 2:
                return -box.right, -box.left, box.bottom, box.top
            case _:
                return box.bottom, box.top, box.left, box.right

    def _is_bold(self, words: list[re.Match[str]]) -> bool:
        for word in (words[0], words[-1]):
            self._font.value = b""
            pdfium.FPDFText_GetFontInfo(self._page, word.start(), self._font, 128, None)
            if not re.search(rb"(?i)bold|black|demi|medi|cmbx", self._font.value):
                return False
        return True


def _is_plain_prose(text: str) -> bool:
    """A long line of mostly lower-case words, with no figure at its end and no footnote mark."""
    words = text.split()
    is_running_text = len(words) > 11 and sum(map(str.islower, words)) > 0.6 * len(words)
    return is_running_text and words[-1][0].isalpha() and not re.search(r"[a-z][.,]?\(?\d", text)


def _starts_figure(text: str, gap: float, line: Line) -> bool:
    """Columns of figures can be as close as words are."""
    is_figure = text in _CURRENCY or bool(_NUMBER.fullmatch(text))
    return is_figure and (gap > 0.35 or (len(line.cells) > 1 and not re.fullmatch(r"\(\d\)", text)))
