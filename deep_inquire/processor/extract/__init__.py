"""The bytes of a page or file to a `Document`: its main text, tables and details."""

from deep_inquire.processor.extract.document import Document, Link, Unreadable
from deep_inquire.processor.extract.ocr import Ocr

__all__ = ["Document", "Link", "Ocr", "Unreadable", "extract"]


def extract(data: bytes, *, url: str, content_type: str = "", ocr: Ocr | None = None) -> Document:
    """See `formats.extract`, which is imported late so that pdfium's process starts quickly."""
    from deep_inquire.processor.extract import formats

    return formats.extract(data, url=url, content_type=content_type, ocr=ocr)
