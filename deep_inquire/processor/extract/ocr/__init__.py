"""Pictures of text, read by OCR into the lines that a PDF's own text gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from deep_inquire.processor import processes
from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.pdf.lines import Line
from deep_inquire.types.documents import Scan

HOW_TO_INSTALL = "install it with pip install '.[ocr]'"


class ScannedPage(NamedTuple):
    lines: list[Line]
    scan: Scan


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


@dataclass
class Ocr:
    """For one file, all of whose parts share the limit of pages."""

    cache: Path | None = None  # the home's `cache` folder
    wanted: bool = True
    pages_left: int = limits.OCR_PAGES

    def read(self, data: bytes, pages: Sequence[int]) -> tuple[dict[int, ScannedPage], str]:
        """Those pages of a PDF or an image that could be read, and why the others were not."""
        if not pages:
            return {}, ""
        if not (self.wanted and is_installed()):
            cure = "save it and give it with --docs" if is_installed() else HOW_TO_INSTALL
            return {}, f"{pages_named(pages)} may be scanned, and would need OCR: {cure}"
        taken, over = pages[: self.pages_left], pages[self.pages_left :]
        self.pages_left -= len(taken)
        function = f"{__name__}.pictures:read_pictures"
        read: dict[int, ScannedPage] = processes.call(function, data, taken, self.cache)
        reasons = []
        if blank := [number for number in taken if not read[number].lines]:
            reasons.append(f"{pages_named(blank)} may be scanned, but OCR found no text there")
        if over:
            limit = f"OCR reads at most {limits.OCR_PAGES} pages of a file"
            reasons.append(f"{pages_named(over)} may be scanned, but {limit}: split it")
        return {number: page for number, page in read.items() if page.lines}, "; ".join(reasons)


def pages_named(pages: Sequence[int]) -> str:
    runs = (
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])
    )
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{'pp.' if pages[1:] else 'p.'} {spans}"
