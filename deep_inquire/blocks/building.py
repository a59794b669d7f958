"""Blocks from pieces of text. Every string is taken for outside text, and can only be text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Line, ReportBlock, Span

Piece = str | Span | Line

_IMAGE = re.compile(r"!\[[^\]]{0,300}\]\([^)]{0,2000}\)")
_LINK = re.compile(r"\[([^\]]{1,300})\]\((?:[a-z]+:|[/#.])[^)]{0,2000}\)", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?:\b[a-z][a-z+]{1,9}://|\bwww\.|\bmailto:)[^\s<>\"）。，]*[^\s<>\".,;:!?)）。，]",
    re.IGNORECASE,
)
_ADDRESS_SIGN = re.compile(r":|[wW]\.")  # quick to look for
_STRONG = re.compile(r"\*\*(?=\S)([^*]{1,300})\*\*")
# Square brackets belong to citations, marks and links, which only code may make.
_BRACKETS = str.maketrans("[]【】", "()()")


def harmless(text: str) -> str:
    """`text` on one line, with nothing that passes for a link or a citation."""
    words = _LINK.sub(r"\1", _IMAGE.sub("…", re.sub(r"\s+", " ", strip_controls(text))))
    return _STRONG.sub(r"\1", _ADDRESS.sub("…", words)).translate(_BRACKETS)


def has_address(text: str) -> bool:
    return bool(_ADDRESS_SIGN.search(text) and _ADDRESS.search(_LINK.sub(r"\1", text)))


def is_web_link(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def shorten(text: str, length: int) -> str:
    """`text` cut to about `length` characters, between words where it has any."""
    if len(text) <= length:
        return text
    head, _, _ = text[:length].rpartition(" ")
    return (head if len(head) > length // 2 else text[:length]) + " …"


def line(*pieces: Piece) -> Line:
    spans: list[Span] = []
    for piece in filter(None, pieces):
        if isinstance(piece, tuple):
            spans += piece
        else:
            spans.append(Span(harmless(piece)) if isinstance(piece, str) else piece)
    return tuple(spans)


def separated(pieces: Iterable[Piece], separator: str) -> Line:
    return line(*(part for piece in pieces if piece for part in (separator, piece)))[1:]


def bold(*pieces: Piece) -> Line:
    return tuple(replace(span, bold=True) for span in line(*pieces))


def link(text: str, url: str) -> Line:
    """A file is named and not linked: its path means nothing to whoever the report is sent to."""
    return tuple(replace(span, href=url if is_web_link(url) else "") for span in line(text))


def cite(*keys: str) -> Line:
    return (Span(keys=tuple(dict.fromkeys(keys))),) if keys else ()


def text_of(spans: Line) -> str:
    """The words alone, with no citation or mark."""
    return "".join(span.text for span in spans if not (span.keys or span.mark))


def uncited(spans: Line) -> Line:
    kept: list[Span] = []
    for span in spans:
        if not span.keys:
            kept.append(span)
        elif kept:
            kept[-1] = replace(kept[-1], text=kept[-1].text.rstrip())
    return tuple(kept)


def heading(text: str, level: int = 2) -> ReportBlock:
    return ReportBlock(kind="heading", line=line(text), level=level)


def paragraph(*pieces: Piece) -> ReportBlock:
    return ReportBlock(kind="paragraph", line=line(*pieces))


def note(*pieces: Piece) -> ReportBlock:
    return ReportBlock(kind="note", line=line(*pieces))


def items(pieces: Iterable[Piece]) -> tuple[ReportBlock, ...]:
    return tuple(ReportBlock(kind="item", line=line(piece)) for piece in pieces if piece)


def table(
    header: Sequence[Piece], rows: Sequence[Sequence[Piece]], title: Piece = ""
) -> ReportBlock:
    """Less the columns in which no row has anything."""
    width = max(len(row) for row in (header, *rows))
    grid = [[*map(line, row), *[()] * (width - len(row))] for row in (header, *rows)]
    used = [column for column in range(width) if any(row[column] for row in grid[1:])]
    top, *body = (tuple(row[column] for column in used) for row in grid)
    return ReportBlock(kind="table", line=line(title), header=top, rows=tuple(body))


def code(text: str) -> ReportBlock:
    return ReportBlock(kind="code", text=strip_controls(text).strip())


def formula(latex: str) -> ReportBlock:
    return ReportBlock(kind="formula", text=" ".join(latex.replace("$$", "").split()))


def lines_of(block: ReportBlock) -> list[Line]:
    return [block.line, *block.header, *(cell for row in block.rows for cell in row)]


def with_lines(block: ReportBlock, change: Callable[[Line], Line]) -> ReportBlock:
    """`change` is applied in reading order."""
    return replace(
        block,
        line=change(block.line),
        header=tuple(map(change, block.header)),
        rows=tuple(tuple(map(change, row)) for row in block.rows),
    )
