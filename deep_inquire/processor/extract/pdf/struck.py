"""Struck text. A PDF has no mark for it: there is only a thin line drawn through the letters."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

_THICKEST = 2.5  # points


def struck_spans(page: Any, text_page: Any) -> Iterator[range]:
    """The places of the characters that a line crosses, where it starts and ends with them."""
    box = pdfium.FS_RECTF()
    for left, right, y in _level_lines(page):
        first = pdfium.FPDFText_GetCharIndexAtPos(text_page.raw, left + 1, y, 8, 1)
        if first < 0:
            continue
        inside = []
        for index in range(max(first - 2, 0), text_page.count_chars()):
            pdfium.FPDFText_GetLooseCharBox(text_page.raw, index, box)
            height = box.top - box.bottom
            is_crossed = box.bottom + 0.33 * height < y < box.bottom + 0.65 * height
            if is_crossed and left < (box.left + box.right) / 2 < right:
                inside.append((index, box.left, box.right, height))
            elif index > first + 1 and height > 1:
                break
        # A chart's grid or a table's rule runs on past the text that it crosses.
        if inside and max(inside[0][1] - left, right - inside[-1][2]) < 0.5 * inside[0][3]:
            yield range(inside[0][0], inside[-1][0] + 1)


def _level_lines(page: Any) -> Iterator[tuple[float, float, float]]:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    for number in range(pdfium.FPDFPage_CountObjects(page.raw)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, number)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(drawn, *edges)
            if top.value - bottom.value < _THICKEST < right.value - left.value:
                yield left.value, right.value, (top.value + bottom.value) / 2
