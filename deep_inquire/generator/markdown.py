"""Outside text set into Markdown so that it stays text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from deep_inquire.text.safety import IN_TAG, strip_controls

_IMAGE = re.compile(r"!\[[^\]]{0,300}\]\([^)]{0,2000}\)")
_LINK = re.compile(r"\[([^\]]{1,300})\]\((?:[a-z]+:|[/#.])[^)]{0,2000}\)", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?:\b[a-z][a-z+]{1,9}://|\bwww\.|\bmailto:)[^\s<>\"）。，]*[^\s<>\".,;:!?)）。，]",
    re.IGNORECASE,
)
_ADDRESS_SIGN = re.compile(r":|[wW]\.")  # quick to look for
_STRONG = re.compile(r"\*\*(?=\S)([^*]{1,300})\*\*")
_ACTIVE = re.compile(
    rf"[\\`*|]|(?<![^\W_])_|_(?![^\W_])|<(?={IN_TAG})|&(?=#?\w+;)|~(?=~)|(?<=\$)\$|\$(?=\$)"
)
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>+=-]))")
# Square brackets belong to citations, marks and links, which only code may make.
_BRACKETS = str.maketrans("[]【】", "()()")
_LINKABLE = ("http://", "https://", "file://")


def inert(text: str) -> str:
    """`text` on one line, with nothing that Markdown acts on. An address gives way to `…`."""
    words = _LINK.sub(r"\1", _IMAGE.sub("…", " ".join(strip_controls(text).split())))
    words = _STRONG.sub(r"\1", _ADDRESS.sub("…", words))
    return _ACTIVE.sub(r"\\\g<0>", words.translate(_BRACKETS))


def has_address(text: str) -> bool:
    return bool(_ADDRESS_SIGN.search(text) and _ADDRESS.search(_LINK.sub(r"\1", text)))


def shorten(text: str, length: int) -> str:
    """`text` cut to about `length` characters, between words where it has any."""
    if len(text) <= length:
        return text
    head, _, _ = text[:length].rpartition(" ")
    return (head if len(head) > length // 2 else text[:length]) + " …"


def link(title: str, url: str) -> str:
    if not url.lower().startswith(_LINKABLE):
        return inert(title)
    return f"[{inert(title)}]({quote(strip_controls(url), safe='%/:?#@!&=+,;~')})"


def line(text: str) -> str:
    """`text` fit to start a line, where it must not open a heading, a quotation or a list."""
    return _BLOCK_START.sub(r"\g<0>\\", text)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {line(item)}" for item in items)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A pipe table, less the columns in which no row has anything."""
    width = max(len(row) for row in (header, *rows))
    lines = [[*row, *[""] * (width - len(row))] for row in (header, ["---"] * width, *rows)]
    used = [column for column in range(width) if any(row[column] for row in lines[2:])]
    return "\n".join("| " + " | ".join(row[column] for column in used) + " |" for row in lines)


def fenced(text: str) -> str:
    """`text` as a code block that nothing inside can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{strip_controls(text).strip()}\n{fence}"


def formula(latex: str) -> str:
    return "$$" + " ".join(latex.replace("$$", "").split()) + "$$"


def blocks(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
