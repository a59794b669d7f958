"""One page's characters, and where each stands."""

import ctypes
import math
import re
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pypdfium2.raw as pdfium

from deep_inquire.processor.extract.pdf.ligatures import Ligatures

Box = tuple[float, float, float, float]
"""Left, right, top and bottom, as seen with the text upright. Heights grow down the page."""

_RECTANGLE = struct.Struct("4f")


def unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """For one that is called for nearly every word: checking its arguments takes longer than it."""
    bare: Any = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None
    return bare


_loose_box = unchecked(pdfium.FPDFText_GetLooseCharBox)


@lru_cache(1000)
def _is_bold(font: bytes) -> bool:
    return bool(re.search(rb"(?i)bold|black|demi|medi|cmbx", font))


class Characters:
    def __init__(self, text_page: Any, ligatures: Ligatures) -> None:
        self._page = text_page.raw
        self._font = ctypes.create_string_buffer(128)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count else ""
        if len(self.text) != count:  # places in the text must be pdfium's own indexes
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        self.text = re.sub("[\0\ufffe]", lambda at: self._unnamed(at.start(), ligatures), self.text)
        angles = sorted(pdfium.FPDFText_GetCharAngle(self._page, count * n // 8) for n in range(8))
        self.box = self._boxes(round(max(angles[4], 0) / (math.pi / 2)) % 4)

    def is_bold(self, index: int) -> bool:
        return _is_bold(self._font_name(index))

    def _font_name(self, index: int) -> bytes:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._page, index, self._font, 128, None)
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
