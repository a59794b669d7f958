"""What every format is read into."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from deep_inquire.errors import RunError
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.documents import Block, Identity
from deep_inquire.types.publications import Publication

UNIT = re.compile(
    r"\b(?:in|of) (?:\S{1,8} )?(?:thousands|millions?|billions?)\b(?! of (?!\S* ?(?:dol|eur|sha)))"
    r"|\((?:\S{1,4} ?)?(?:thousand|million|billion)s?\b|[$€£]\s?(?:m|mn|bn|'?000s?)\b|单位|単位",
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff\ufffe\U000e0000-\U000e007f]")
_NEEDS_CARE = re.compile("[^ -~‐–—‘’“”•€£]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


class Unreadable(RunError):
    """A file or page that cannot be read. The message gives the reason but not the name."""


@dataclass(frozen=True)
class Link:
    url: str
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Document:
    url: str = ""
    title: str = ""
    author: str = ""
    date: datetime.date | None = None
    identity: Identity = Identity()
    publication: Publication | None = None
    listed: tuple[Publication, ...] = ()  # a bibliography's works
    blocks: tuple[Block, ...] = ()
    links: tuple[Link, ...] = ()
    noindex: bool = False
    canonical: str = ""
    publisher: str = ""
    sponsored: bool = False
    needs_javascript: bool = False
    unread: str = ""  # which part was left out, and why
    short_of_rows: tuple[str, ...] = ()  # the sheets of which that is whole rows; a CSV's is ""
    furniture: int = 0  # how many running headers, footers and page numbers were left out

    @property
    def text(self) -> str:
        """The main text, as Markdown."""
        return "\n\n".join(block.markdown for block in self.blocks)


def printable(text: str) -> str:
    """`text` in composed form, without control codes, invisible characters or ligatures."""
    if text.isprintable() and (text.isascii() or not _NEEDS_CARE.search(text)):
        return text
    text = _INVISIBLE.sub("", strip_controls(re.sub("[\v\f\r\x85]", " ", text)))
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str | None) -> str:
    return " ".join(printable(text or "").split())


def join_lines(lines: Iterable[str]) -> str:
    """Wrapped lines as one, with no space put inside Chinese or Japanese text."""
    wide = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
    return one_line(re.sub(f"\n(?<={wide}\n)(?={wide})", "", "\n".join(map(str.strip, lines))))


def reads_as_heading(text: str) -> bool:
    """Whether a line that stands out is short, has a word, and is no sentence."""
    is_sentence = text.endswith((".", ",", ";", "。")) and len(text.split()) > 6
    return len(text) < 120 and not is_sentence and bool(re.search(r"[^\W\d]{2}", text))


def parse_date(text: str | None) -> datetime.date | None:
    """The date at the start of 2024-03-05T10:00, 2024/3/5 or a PDF's D:20240305."""
    match = re.match(r"(?:D:)?(\d{4})[-/]?(\d\d?)[-/]?(\d\d?)", (text or "").strip())
    try:
        return datetime.date(int(match[1]), int(match[2]), int(match[3])) if match else None
    except ValueError:
        return None
