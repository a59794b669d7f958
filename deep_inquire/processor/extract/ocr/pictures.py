"""Each page's pixels through OCR, once. Like pdfium, this runs in a process of its own."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy
import pypdfium2
import pypdfium2.raw as pdfium
from filelock import FileLock
from PIL import Image

from deep_inquire.net.cache import DiskCache
from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Unreadable
from deep_inquire.processor.extract.ocr import ScannedPage, images, models
from deep_inquire.processor.extract.ocr.models import LONGEST_SIDE, Pixels, Run, Sighting
from deep_inquire.processor.extract.ocr.page import read_page
from deep_inquire.processor.processes import limited

_DPI = 200
_POINTS_AN_INCH = 72
_LEAST_SIDE = 1000  # pixels; small print in a smaller picture is missed
_LEAST_CONTRAST = 32  # of 255
_CACHE_BYTES = 200 * limits.MEGABYTE
_KEPT_SECONDS = 365 * 86_400


def read_pictures(
    data: bytes, numbers: Sequence[int], cache_folder: Path | None
) -> dict[int, ScannedPage]:
    read = {}
    is_pdf = b"%PDF-" in data[:1024]
    pictures = _pdf_pages(data, numbers) if is_pdf else _image_pages(data, numbers)
    with limited(limits.OCR_SECONDS_PER_PAGE * max(len(numbers), 1), limits.PDF_MEMORY_BYTES):
        for number, (picture, scale) in zip(numbers, pictures, strict=True):
            pixels = numpy.asarray(picture)
            turns, runs = _sighting(pixels, cache_folder)
            read[number] = read_page(numpy.rot90(pixels, turns), runs, scale)
    return read


def _pdf_pages(data: bytes, numbers: Sequence[int]) -> Iterator[tuple[Image.Image, float]]:
    """Each with its pixels to a point, and without its own text, which needs no OCR."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as file:
            for number in numbers:
                page = file[number - 1]
                for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]):
                    mode = pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
                    pdfium.FPDFTextObj_SetTextRenderMode(text.raw, mode)
                scale = _scale(max(page.get_size()), _DPI / _POINTS_AN_INCH)
                yield page.render(scale=scale, grayscale=True).to_pil().convert("L"), scale
    except pypdfium2.PdfiumError as error:
        raise Unreadable("it is a broken PDF") from error


def _image_pages(data: bytes, numbers: Sequence[int]) -> Iterator[tuple[Image.Image, float]]:
    for frame in images.frames(data, numbers):
        scale = _scale(max(frame.size), 1)
        width, height = (max(round(side * scale), 1) for side in frame.size)
        yield frame.resize((width, height), Image.Resampling.LANCZOS), _DPI / _POINTS_AN_INCH


def _scale(longest: float, usual: float) -> float:
    return min(max(usual, _LEAST_SIDE / longest), LONGEST_SIDE / longest)


def _sighting(pixels: Pixels, cache_folder: Path | None) -> Sighting:
    if numpy.ptp(pixels) < _LEAST_CONTRAST or min(pixels.shape) < models.SHORTEST_SIDE:
        return Sighting(0, [])
    if cache_folder is None:
        return models.recognize(pixels)
    kept = DiskCache(cache_folder / "ocr", _CACHE_BYTES)
    key = f"{_version()} {pixels.shape} {hashlib.sha256(pixels.tobytes()).hexdigest()}"
    # A page takes most of a gigabyte and several cores, so a folder's files take turns.
    with FileLock(cache_folder / "ocr.lock"):
        if not (found := kept.get(key, _KEPT_SECONDS)):
            kept.put(key, found := json.dumps(models.recognize(pixels)).encode())
    turns, runs = json.loads(found)
    return Sighting(turns, [Run(*run) for run in runs])


@cache
def _version() -> str:
    return version("rapidocr") + hashlib.sha256(Path(models.__file__).read_bytes()).hexdigest()
