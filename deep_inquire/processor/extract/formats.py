"""Which reader a file gets: by its first bytes, then its media type, then its name."""

import gzip
import io
import re
import warnings
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import PurePosixPath
from typing import cast
from urllib.parse import unquote, urlsplit

from deep_inquire.processor.extract import limits, plugin
from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.processor.extract.ocr import Ocr
from deep_inquire.settings.plugins import Plugin, installed
from deep_inquire.text.decoding import decode_text

# Importing trafilatura warns about a feature of its downloader, which is not used.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
_FORMAT_BY_SUFFIX = {
    **dict.fromkeys(IMAGE_SUFFIXES, "image"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".xlsx", ".xlsm", ".pptx", ".pptm"), "office"),
    ".pdf": "pdf",
    ".eml": "mail",
    **dict.fromkeys((".xml", ".nxml", ".jats"), "xml"),
    **dict.fromkeys((".tex", ".ltx"), "latex"),
    ".bib": "bibtex",
    ".ris": "ris",
    ".ipynb": "notebook",
}
_OWN = tuple(suffix[1:] for suffix in _FORMAT_BY_SUFFIX)
_FORMAT_BY_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/pdf": "pdf",
    "message/rfc822": "mail",
    "application/x-bibtex": "bibtex",
    "application/x-research-info-systems": "ris",
}
_NOT_READ = "not a kind of file that is read"
_IMAGE_START = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|RIFF.{4}WEBP", re.S)
_OWNERSHIP_FORM = re.compile(
    r"(?:\A|<XML>)\s*(?:<\?[^<>]*>\s*|<!--[^<>]*-->\s*)*<(?:\w+:)?"
    r"(?:ownershipDocument|informationTable|edgarSubmission[^<>]*thirteenffiler)\b"
)
# What follows the last dot of Apache-2.0, 2301.04104v2 or "Dr. Ng's notes" tells no format.
_ANY_SUFFIX = re.compile(r"\.[a-z][\w+~-]*(?:\.\d+)*$", re.I)
_NO_DOCUMENT = re.compile(r"\A#!|PRIVATE KEY(?: BLOCK)?-----|\APuTTY-User-Key")
_JATS = re.compile(
    r"<!DOCTYPE (?:article|pmc-articleset)\b[^<>]*(?:JATS|NLM)|<(?:article|journal)-meta\b"
)
_OF_PAPERS = ("bibtex", "ris", "latex", "notebook")  # each a module of papers/, with read_NAME
_HTML_START = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_CHARSET = re.compile(
    r"""(?:(?:\A[^<]*?|<meta[^<>]*)charset|<\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.I
)


def extract(data: bytes, *, url: str, content_type: str = "", ocr: Ocr | None = None) -> Document:
    """Reads `data`. The `url` is never opened: it names the document and resolves its links.

    A page that is empty until its scripts run has `needs_javascript` set, and may have no text.
    """
    suffix = suffix_of(unquote(urlsplit(url).path))
    document = read_content(data, suffix=suffix, content_type=content_type, base=url, ocr=ocr)
    return replace(document, url=url, title=document.title or title_from_url(url))


def suffix_of(name: str) -> str:
    """The ending that tells a file's format, also under .gz; empty if it tells none."""
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    return suffix if suffix in _FORMAT_BY_SUFFIX or _plugin_for(suffix) else ""


def reading_of(name: str) -> str:
    """What decides, beside its bytes and our own code, how a file of this name is read."""
    suffix = suffix_of(name)
    # An email's attachments may be of any kind.
    readers = installed("readers", _OWN).values() if suffix == ".eml" else [_plugin_for(suffix)]
    return suffix + "".join(plugin.version_of(reader) for reader in readers if reader)


def _plugin_for(suffix: str) -> Plugin | None:
    is_foreign = suffix and suffix not in _FORMAT_BY_SUFFIX
    return installed("readers", _OWN).get(suffix[1:]) if is_foreign else None


def has_no_suffix(name: str) -> bool:
    return not _ANY_SUFFIX.search(name.lower().removesuffix(".gz"))


def why_left_out(name: str, start: Callable[[], bytes]) -> str:
    """Why a file that is found in a folder is no document. Empty if it is worth reading.

    `start` gives its first bytes, and is called only when the name does not tell.
    """
    suffix = suffix_of(name)
    if suffix == ".xml":  # other XML is some program's
        text = start().decode("ascii", "ignore").replace("\0", "")
        return "" if is_ownership_form(text) or _JATS.search(text) else _NOT_READ
    if suffix or not has_no_suffix(name):
        return "" if suffix else _NOT_READ
    if (data := start()).lstrip().startswith(b"%PDF-"):
        return ""
    try:
        text = decode_text(data)
    except ValueError:
        return "not text, and no suffix names a format"
    return "a program or a private key, not a document" if _NO_DOCUMENT.search(text) else ""


def read_content(
    data: bytes, *, suffix: str, content_type: str = "", base: str = "", ocr: Ocr | None = None
) -> Document:
    """What the bytes themselves hold: no URL, and no title unless they state one."""
    # Late, as the readers are: listing a folder needs only this file's names of formats.
    from deep_inquire.processor.extract.papers.first_page import described
    from deep_inquire.processor.extract.structure import structured

    data = gunzipped(data)
    if not data.strip():
        raise Unreadable("it is empty")
    media_type = content_type.partition(";")[0].strip().lower()
    named = _FORMAT_BY_TYPE.get(media_type) or _FORMAT_BY_SUFFIX.get(suffix, "")
    if not named and (reader := _plugin_for(suffix)):
        document = plugin.read_with(reader, data)
    else:
        document = _read(data, named, base, content_type, ocr or Ocr())
    if not document.blocks and not document.needs_javascript:
        raise Unreadable(document.unread or "it has no text")
    return described(structured(document))


def may_be_scanned(data: bytes) -> bool:
    return b"%PDF-" in data[:1024] or bool(_IMAGE_START.match(data))


def is_ownership_form(text: str) -> bool:
    is_submission = text.startswith(("<SEC-DOCUMENT>", "<SUBMISSION>"))
    return bool(
        (_OWNERSHIP_FORM.search if is_submission else _OWNERSHIP_FORM.match)(text[:100_000])
    )


def title_from_url(url: str) -> str:
    parts = urlsplit(url)
    path = PurePosixPath(unquote(parts.path).removesuffix(".gz"))
    return one_line(path.name if has_no_suffix(path.name) else path.stem) or parts.netloc


def _read(data: bytes, named: str, url: str, content_type: str, ocr: Ocr) -> Document:
    if data.lstrip().startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in data[:1024]):
        from deep_inquire.processor.extract.pdf.reader import read_pdf

        return read_pdf(data, ocr)
    if _IMAGE_START.match(data):
        from deep_inquire.processor.extract.pdf.reader import read_image

        return read_image(data, ocr)
    if data.startswith(b"PK\x03\x04"):
        from deep_inquire.processor.extract.office import read_office
        from deep_inquire.processor.extract.papers.first_page import with_publication

        return with_publication(read_office(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(
            "it is encrypted, or in an old Office format: save it as DOCX, XLSX or PPTX"
        )
    if named in ("pdf", "office", "image"):
        raise Unreadable("it is broken, or not the kind of file that its name says")
    if named == "mail":
        from deep_inquire.processor.extract.mail import read_mail

        return read_mail(data, partial(_read_mail_part, ocr=ocr))
    head = data[:8192].decode("latin-1") if named in ("html", "xml", "") else ""
    return _read_text(_text(data, f"{content_type}<{head}"), named, url)


def _read_mail_part(data: bytes, name: str, content_type: str, ocr: Ocr) -> Document:
    suffix = suffix_of(name)
    if suffix == ".eml":  # packed mail could hold itself
        raise Unreadable("it is an email attached as a file: save it and name it by itself")
    if not suffix and not content_type.startswith(("text/plain", *_FORMAT_BY_TYPE)):
        raise Unreadable(_NOT_READ)
    if content_type.startswith("text/html") and not name:
        from deep_inquire.processor.extract.html.tree import parse_html, tree_blocks

        # A letter has no site around it to cut away.
        return Document(blocks=tuple(tree_blocks(parse_html(_text(data, content_type)))))
    # Mail programs give an attachment any type, so its name counts for more.
    stated = content_type.partition(";")[2] if suffix else content_type
    try:
        return read_content(data, suffix=suffix, content_type=stated, ocr=ocr)
    except plugin.ReaderFailed as error:  # the letter itself is still read
        raise Unreadable(str(error)) from None


def _text(data: bytes, declarations: str) -> str:
    limits.check_size(len(data), limits.TEXT_BYTES, "its text")
    declared = _CHARSET.search(declarations)
    try:
        return decode_text(data, declared[1] if declared else "")
    except ValueError:
        raise Unreadable("it is not text, HTML, PDF, an Office file or an image") from None


def _read_text(text: str, named: str, url: str) -> Document:
    if is_ownership_form(text):
        from deep_inquire.processor.extract.ownership import read_ownership_form

        return read_ownership_form(text)
    if named in ("xml", "") and text.lstrip().startswith("<") and _JATS.search(text[:4096]):
        return _papers_reader("jats")(text)
    if named in _OF_PAPERS and not _HTML_START.match(text[:4096]):
        return _papers_reader(named)(text)
    if named == "html" or _HTML_START.match(text[:4096]):
        from deep_inquire.processor.extract.html import read_html

        return read_html(text, url)
    if named == "csv":
        from deep_inquire.processor.extract.delimited import read_delimited

        return read_delimited(text)
    from deep_inquire.processor.extract.markdown import read_markdown, read_plain_text
    from deep_inquire.processor.extract.papers.first_page import with_stated_publication

    document = read_markdown(text) if named == "markdown" else read_plain_text(text)
    return with_stated_publication(document)


def _papers_reader(name: str) -> Callable[[str], Document]:
    module = import_module(f"{__package__}.papers.{name}")
    return cast(Callable[[str], Document], getattr(module, f"read_{name}"))


def gunzipped(data: bytes) -> bytes:
    """The file itself, if it is not packed."""
    limits.check_size(len(data), limits.FILE_BYTES)
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as file:
            unpacked = file.read(limits.FILE_BYTES + 1)
    except EOFError as error:
        raise Unreadable("it is a gzip file that was cut short") from error
    except (OSError, zlib.error) as error:
        raise Unreadable("it is a broken gzip file") from error
    limits.check_size(len(unpacked), limits.FILE_BYTES, "unpacked, it")
    return unpacked
