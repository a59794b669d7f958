"""One page of a PDF, with its text upright: as a picture, and as letters with their boxes.

pdfium is not thread-safe and cannot be interrupted, so this runs in a process of its own.
"""

import io
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from deep_inquire.processor.extract import Unreadable, limits
from deep_inquire.processor.processes import limited

_LONGER_SIDE = 1700  # pixels
_FINE = 100  # pdfium places points on a grid of whole numbers
_LEVELS = 16  # of each colour: enough for print, at half the size


class Box(NamedTuple):
    """In points, from the picture's top left corner."""

    left: float
    top: float
    right: float
    bottom: float


class PageText(NamedTuple):
    width: float
    height: float
    letters: str
    boxes: list[Box]  # one for each letter
    is_last: bool


def text(data: bytes, number: int) -> PageText:
    import pypdfium2

    with _upright(data, number) as (page, text_page):
        width, height = page.get_size()
        grid = pypdfium2.PdfPosConv(page, (0, 0, round(width * _FINE), round(height * _FINE), 0))
        letters, boxes = [], []
        for index in range(text_page.count_chars()):
            code = pypdfium2.raw.FPDFText_GetUnicode(text_page, index)
            left, bottom, right, top = text_page.get_charbox(index, loose=True)
            xs, ys = zip(grid.to_bitmap(left, top), grid.to_bitmap(right, bottom), strict=True)
            letters.append(chr(code) if code < 0x110000 else " ")
            boxes.append(Box(min(xs) / _FINE, min(ys) / _FINE, max(xs) / _FINE, max(ys) / _FINE))
        return PageText(width, height, "".join(letters), boxes, number == len(page.pdf))


def picture(data: bytes, number: int) -> bytes:
    with _upright(data, number) as (page, _):
        image = page.render(scale=_LONGER_SIDE / max(page.get_size())).to_pil().convert("RGB")
    step = 255 / (_LEVELS - 1)
    flat = image.point(lambda shade: round(round(shade / step) * step))
    flat.save(saved := io.BytesIO(), "WEBP", lossless=True, quality=20, method=2)
    if saved.tell() > 150_000:  # a photograph or a scan
        image.save(saved := io.BytesIO(), "WEBP", quality=35, method=2)
    return saved.getvalue()


@contextmanager
def _upright(data: bytes, number: int) -> Iterator[tuple[Any, Any]]:
    import pypdfium2

    try:
        with (
            limited(limits.PDF_SECONDS, limits.PDF_MEMORY_BYTES),
            closing(pypdfium2.PdfDocument(data)) as file,
        ):
            if not 1 <= number <= len(file):
                raise Unreadable(f"it has no page {number}")
            page = file[number - 1]
            text_page = page.get_textpage()
            if count := text_page.count_chars():
                angle = pypdfium2.raw.FPDFText_GetCharAngle
                usual = sorted(angle(text_page, count * n // 8) for n in range(8))[4]
                page.set_rotation(-round(max(usual, 0) / (math.pi / 2)) % 4 * 90)
            yield page, text_page
    except pypdfium2.PdfiumError as error:
        raise Unreadable("it is a broken PDF") from error
