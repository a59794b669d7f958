"""The bytes of a page or file to a `Document`: its main text, tables and details."""

from deep_inquire.processor.extract.document import Document, Link, Unreadable
from deep_inquire.processor.extract.formats import extract

__all__ = ["Document", "Link", "Unreadable", "extract"]
