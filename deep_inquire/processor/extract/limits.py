"""Sizes past which a file is refused, so that no single file can stall a run."""

from deep_inquire.processor.extract.document import Unreadable

MEGABYTE = 1_000_000

FILE_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
TEXT_BYTES = 30 * MEGABYTE
LATEX_BYTES = MEGABYTE
PDF_PAGES = 3_000
PDF_SECONDS = 20  # of processor time, and a little more for each page that has been read
PDF_SECONDS_PER_PAGE = 0.1
PDF_MEMORY_BYTES = 2_000 * MEGABYTE
OCR_PAGES = 50
OCR_SECONDS_PER_PAGE = 120  # of processor time, on all cores together
IMAGE_PIXELS = 80_000_000
FOLDER_IMAGES = 50
TABLE_CELLS = 2_000_000
MAIL_PARTS = 100
HTML_DEPTH = 250
MARKDOWN_DEPTH = 60
FOLDER_DEPTH = 40


def check_size(size: int, limit: int, what: str = "it") -> None:
    if size > limit:
        raise Unreadable(f"{what} is over the limit of {limit // MEGABYTE} MB")


def check_cells(count: int) -> None:
    if count > TABLE_CELLS:
        raise Unreadable(f"it has more than the limit of {TABLE_CELLS:,} table cells")
