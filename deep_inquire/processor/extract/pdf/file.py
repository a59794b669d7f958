"""A file's pages through pdfium, which is not thread-safe and cannot be interrupted.

So this runs in a process of its own, and imports little.
"""

import math
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Unreadable
from deep_inquire.processor.extract.pdf.characters import Characters
from deep_inquire.processor.extract.pdf.ligatures import Ligatures
from deep_inquire.processor.extract.pdf.lines import Line, Pages
from deep_inquire.processor.extract.pdf.struck import struck_spans
from deep_inquire.processor.extract.pdf.words import LineReader
from deep_inquire.processor.processes import Allowance, limited

_LONGEST_STAMP = 300  # characters
_MOST_PAGES_FOR_STRUCK_TEXT = 60  # looking for it is slow on a long filing
_MANY_SHAPES = 200  # as where letters were turned into outlines


def read_pages(data: bytes, enough_lines: float = math.inf) -> Pages:
    """All of them, or the first ones, until they have `enough_lines`."""
    try:
        with (
            limited(limits.PDF_SECONDS, limits.PDF_MEMORY_BYTES) as allowance,
            closing(pypdfium2.PdfDocument(data)) as file,
        ):
            return _read_file(file, allowance, enough_lines)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("it is encrypted, and needs a password") from error
        raise Unreadable("it is a broken PDF") from error


def _read_file(file: Any, allowance: Allowance, enough_lines: float) -> Pages:
    count = len(file)
    try:
        details = file.get_metadata_dict()
    except UnicodeDecodeError:  # the text is still worth having
        details = {}
    if count > limits.PDF_PAGES:
        raise Unreadable(f"it has {count:,} pages, over the limit of {limits.PDF_PAGES:,}")
    pages, scanned, overlaid = [], [], []
    size, before = 0, None
    ligatures = Ligatures()
    for number in range(count):
        page = file[number]
        if before is not None:
            before.close()  # only now, or the fonts that the two share would be parsed again
        with closing((before := page).get_textpage()) as text_page:
            size += text_page.count_chars()
            limits.check_size(size, limits.TEXT_BYTES, "its text")
            characters = Characters(text_page, ligatures)
            if count <= _MOST_PAGES_FOR_STRUCK_TEXT:
                characters.leave_out(struck_spans(page, text_page))
            pages.append(LineReader(characters).lines())
            if _is_a_picture(page, pages[-1]):
                scanned.append(number + 1)
            elif _is_unseen(text_page, characters.text):
                overlaid.append(number + 1)
        allowance.until += limits.PDF_SECONDS_PER_PAGE
        if (enough_lines := enough_lines - len(pages[-1])) <= 0:
            break
    return Pages(ligatures.restored(pages), details, scanned, overlaid)


def _is_unseen(text_page: Any, text: str) -> bool:
    middle = next((n for n in range(len(text) // 2, len(text)) if text[n].isalnum()), 0)
    drawn = pdfium.FPDFText_GetTextObject(text_page.raw, middle)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(drawn) if drawn else None
    return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_a_picture(page: Any, lines: list[Line]) -> bool:
    """It has no text, or only a stamp on images that cover most of it."""
    if sum(len(line.text) for line in lines) > _LONGEST_STAMP:
        return False
    images = list(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    if not lines:
        return bool(images) or pdfium.FPDFPage_CountObjects(page.raw) > _MANY_SHAPES
    width, height = page.get_size()
    return bool(sum(map(_area, images)) > 0.5 * width * height)


def _area(image: Any) -> float:
    area, part = 1.0, image
    while part is not None:  # an image is a unit square, scaled by each form that holds it
        matrix = part.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        part = part.container
    return area
