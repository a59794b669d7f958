"""A memo's file, as the segments to check and the links that they cite."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.generator.language import in_every_language
from deep_inquire.processor.documents.scan import read_file
from deep_inquire.processor.extract import Document, Unreadable
from deep_inquire.processor.extract.formats import gunzipped, read_content, suffix_of
from deep_inquire.text.decoding import decode_text
from deep_inquire.types.documents import Paragraph
from deep_inquire.verify.audit.links import Cited, read_report

COMMENTER = "Deep Inquire"
MOST_SEGMENTS = 5_000
_LONGEST = 1_000_000  # characters
_ZIP = b"PK\x03\x04"
_NOTE_MARK = re.compile(r"(?m)(?:^|(?<=[.,;:!?%)”\"]))[⁰¹²³⁴-⁹˒]+")
_REVIEWER = re.compile(r"Comment(?: by [^:]*)?: ")


@dataclass(frozen=True, kw_only=True)
class Memo:
    name: str
    sha256: str
    report: list[Cited]
    links: tuple[str, ...] = ()  # hyperlinks, of which the reader does not keep the sentence
    word: bytes | None = None  # the file, if it is a Word document
    notes: tuple[str, ...] = ()


def open_memo(path: str) -> Memo:
    try:
        data, _ = read_file(path)
    except Unreadable as error:
        raise UsageError(f"Cannot read {path}: {error}") from error
    return read_memo(data, Path(path).name)


def read_memo(data: bytes, name: str) -> Memo:
    """Raises UsageError, with the cause, for a file that is locked, broken or too long."""
    suffix, sha256 = suffix_of(name) or ".md", hashlib.sha256(data).hexdigest()
    try:
        data = gunzipped(data)
        document = read_content(data, suffix=suffix)
    except Unreadable as error:
        raise UsageError(f"Cannot read {name}: {error}") from error
    is_word = data.startswith(_ZIP) and b"word/" in data
    is_text = suffix in (".md", ".markdown", ".mdx", ".txt", ".text") and not data.startswith(
        (_ZIP, b"%PDF-")
    )
    # The readers keep a text's words, but not which sentence holds which link.
    text = decode_text(data) if is_text else ""
    if "://" not in text:
        text = _own_words(document, is_word=is_word)
    if len(text) > _LONGEST:
        raise UsageError(f"{name} is over the limit of {_LONGEST:,} characters for a memo")
    report, notes = _without_bookkeeping(text)
    if len(report) > MOST_SEGMENTS:
        raise UsageError(f"{name} is over the limit of {MOST_SEGMENTS:,} sentences and rows")
    if document.unread:
        notes.append(f"Not checked in {name}: {document.unread}.")
    return Memo(
        name=name,
        sha256=sha256,
        report=report,
        links=tuple(link.url for link in document.links) if is_word else (),
        word=data if is_word else None,
        notes=tuple(notes),
    )


def is_commented_copy(document: Document) -> bool:
    """Whether it is a memo that an earlier check gave back."""
    return any(block.markdown.startswith(f"Comment by {COMMENTER}:") for block in document.blocks)


def _own_words(document: Document, *, is_word: bool) -> str:
    """Without reviewers' comments, or note marks that would join two sentences."""
    blocks = tuple(
        block
        for block in document.blocks
        if not (is_word and isinstance(block, Paragraph) and _REVIEWER.match(block.text))
    )
    return _NOTE_MARK.sub("", replace(document, blocks=blocks).text)


def _without_bookkeeping(markdown: str) -> tuple[list[Cited], list[str]]:
    """Our own reports also speak of the run that made them, which no source can bear out."""
    report = read_report(markdown)
    notices = in_every_language("no_model") | in_every_language("all_by_code")
    names = ("agreement", "disagreement", "gaps", "problems", "confidence", "method")
    headings = {heading for name in names for heading in in_every_language(name)}
    has_notice = any(notice in markdown for notice in notices)
    if not has_notice and headings.isdisjoint(cited.section for cited in report):
        return report, []
    report = read_report(re.sub(r"(?m)^> .*", "", markdown))  # code's notes are set so
    skipped = dict.fromkeys(c.section for c in report if c.section in headings and not c.urls)
    notes = [f"Not checked: uncited text under {', '.join(skipped)}."] if skipped else []
    return [cited for cited in report if cited.urls or cited.section not in skipped], notes
