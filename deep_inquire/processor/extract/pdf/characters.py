"""One page's characters, and where each stands."""

import ctypes
import math
import re
import struct
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import pypdfium2.raw as pdfium

from deep_inquire.processor.extract.pdf.ligatures import Ligatures

Box = tuple[float, float, float, float]
"""Left, right, top and bottom, as seen with the text upright. Heights grow down the page."""

_UNNAMED = re.compile("[\0\ufffe]")
_RECTANGLE = struct.Struct("4f")


def _unchecked(function: Any) -> Any:
    """For one that is called for nearly every word: checking its arguments takes longer than it."""
    bare: Any = ctypes.PYFUNCTYPE(ctypes.c_int)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None
    return bare


_loose_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
_font_info = _unchecked(pdfium.FPDFText_GetFontInfo)
_FONT_NAME_BYTES = ctypes.c_ulong(128)


@lru_cache(1000)
def _is_bold(font: bytes) -> bool:
    return bool(re.search(rb"(?i)bold|black|demi|medi|cmbx", font))


class Characters:
    def __init__(self, text_page: Any, ligatures: Ligatures) -> None:
        self._page = text_page.raw
        self._font = ctypes.create_string_buffer(_FONT_NAME_BYTES.value)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count else ""
        if len(self.text) != count:  # places in the text must be pdfium's own indexes
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        if "\0" in self.text or "\ufffe" in self.text:
            self.text = _UNNAMED.sub(lambda at: self._unnamed(at.start(), ligatures), self.text)
        angles = sorted(pdfium.FPDFText_GetCharAngle(self._page, count * n // 8) for n in range(8))
        self.box = self._boxes(round(max(angles[4], 0) / (math.pi / 2)) % 4)

    def leave_out(self, spans: Iterable[range]) -> None:
        for span in spans:
            self.text = self.text[: span.start] + " " * len(span) + self.text[span.stop :]

    def is_bold(self, index: int) -> bool:
        return _is_bold(self._font_name(index))

    def _font_name(self, index: int) -> bytes:
        self._font.value = b""
        _font_info(self._page, index, self._font, _FONT_NAME_BYTES, None)
        return self._font.value

    def _unnamed(self, index: int, ligatures: Ligatures) -> str:
        """Either a hyphen that ends a line, or a glyph whose font does not say what it is."""
        if pdfium.FPDFText_GetUnicode(self._page, index):
            return "\x02"
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._page, index, *edges)
        shape = (right.value - left.value) / ((top.value - bottom.value) or 1)
        return ligatures.stand_in((self._font_name(index), round(shape, 3))) if shape else " "

    def _boxes(self, quarter_turns: int) -> Callable[[int], Box]:
        page, unpack = self._page, _RECTANGLE.unpack
        rectangle = ctypes.create_string_buffer(_RECTANGLE.size)

        def box(index: int) -> Box:
            _loose_box(page, index, rectangle)
            left, top, right, bottom = unpack(rectangle)
            if not quarter_turns:
                return left, right, -top, -bottom
            if quarter_turns == 1:
                return -top, -bottom, -right, -left
            if quarter_turns == 2:
                return -right, -left, bottom, top
            return bottom, top, left, right

        return box
