"""Which reader a file gets: by its first bytes, then its media type, then its name."""

import re
import warnings
import zlib
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.processor.extract.structure import structured
from deep_inquire.text.decoding import decode_text

# Importing trafilatura warns about a feature of its downloader, which is not used.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".xlsx", ".xlsm"), "office"),
    ".pdf": "pdf",
}
_FORMAT_BY_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/pdf": "pdf",
}
_HTML_START = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_CHARSET = re.compile(
    r"""(?:(?:\A[^<]*?|<meta[^<>]*)charset|<\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.I
)


def extract(data: bytes, *, url: str, content_type: str = "") -> Document:
    """Reads `data`. The `url` is never opened: it names the document and resolves its links.

    A page that is empty until its scripts run has `needs_javascript` set, and may have no text.
    """
    name = PurePosixPath(unquote(urlsplit(url).path).lower().removesuffix(".gz"))
    document = read_content(data, suffix=name.suffix, content_type=content_type, base=url)
    return replace(document, url=url, title=document.title or title_from_url(url))


def read_content(data: bytes, *, suffix: str, content_type: str = "", base: str = "") -> Document:
    """What the bytes themselves hold: no URL, and no title unless they state one."""
    limits.check_size(len(data), limits.FILE_BYTES)
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if not data.strip():
        raise Unreadable("it is empty")
    media_type = content_type.partition(";")[0].strip().lower()
    named = _FORMAT_BY_TYPE.get(media_type) or FORMAT_BY_SUFFIX.get(suffix, "")
    document = _read(data, named, base, content_type)
    if not document.blocks and not document.needs_javascript:
        raise Unreadable("it has no text")
    return structured(document)


def title_from_url(url: str) -> str:
    parts = urlsplit(url)
    return one_line(PurePosixPath(unquote(parts.path)).stem) or parts.netloc


def _read(data: bytes, named: str, url: str, content_type: str) -> Document:
    if data.lstrip().startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in data[:1024]):
        from deep_inquire.processor.extract.pdf import read_pdf

        return read_pdf(data)
    if data.startswith(b"PK\x03\x04"):
        from deep_inquire.processor.extract.office import read_office

        return read_office(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it is encrypted, or in an old Office format: save it as DOCX or XLSX")
    if named in ("pdf", "office"):
        raise Unreadable("it is broken, or not the kind of file that its name says")
    limits.check_size(len(data), limits.TEXT_BYTES, "its text")
    head = data[:8192].decode("latin-1") if named in ("html", "") else ""
    declared = _CHARSET.search(f"{content_type}<{head}")
    try:
        text = decode_text(data, declared[1] if declared else "")
    except ValueError:
        raise Unreadable("it is not text, HTML, PDF, DOCX or XLSX") from None
    return _read_text(text, named, url)


def _read_text(text: str, named: str, url: str) -> Document:
    if named == "html" or _HTML_START.match(text[:4096]):
        from deep_inquire.processor.extract.html import read_html

        return read_html(text, url)
    if named == "csv":
        from deep_inquire.processor.extract.delimited import read_delimited

        return read_delimited(text)
    from deep_inquire.processor.extract.markdown import read_markdown, read_plain_text

    return read_markdown(text) if named == "markdown" else read_plain_text(text)


def _gunzip(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        unpacked = stream.decompress(data, limits.TEXT_BYTES + 1)
    except zlib.error as error:
        raise Unreadable("it is a broken gzip file") from error
    limits.check_size(len(unpacked), limits.TEXT_BYTES, "unpacked, it")
    if not stream.eof:
        raise Unreadable("it is a gzip file that was cut short")
    return unpacked
