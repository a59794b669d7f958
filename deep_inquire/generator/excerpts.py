"""Passages cut into the pieces that can be quoted: sentences and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from deep_inquire.generator.cues import cue
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tables import markdown_cells
from deep_inquire.types.evidence import Passage

_MARKER = re.compile(r"^(?:[-*•+●▪]|\d{1,2}[.)]|>)\s+")
_RULE = re.compile(r"[\s|:-]+")
_CAPTION_LINES = 3
_LONGEST_CAPTION = 160
_LONGEST_JOINED = 500


@dataclass(frozen=True)
class Table:
    caption: str
    header: tuple[str, ...]


@dataclass(frozen=True)
class Excerpt:
    """Words of a passage, unchanged. A row has `cells`, and the `table` that explains them."""

    passage: Passage
    position: int
    text: str
    heading: str = ""
    table: Table | None = None
    cells: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The cells that say what a row is about."""
        return " ".join(c for i, c in enumerate(self.cells) if i == 0 or re.search(r"[^\W\d]", c))


def excerpts_of(passage: Passage) -> list[Excerpt]:
    runs = [
        list(lines)
        for _, lines in groupby(passage.text.splitlines(), lambda line: line.lstrip()[:1] == "|")
    ]
    found: list[Excerpt] = []
    caption = ""
    for index, lines in enumerate(runs):
        if lines[0].lstrip().startswith("|"):
            found += _rows(passage, lines, caption, len(found))
            continue
        if index + 1 < len(runs):
            lines, caption = _split_caption(lines)
        found += _sentences(passage, "\n".join(lines), len(found))
    return found


def _split_caption(lines: list[str]) -> tuple[list[str], str]:
    """The prose above a table, and its last short lines, which name the table and its unit."""
    prose, caption = list(lines), list[str]()
    while prose and len(caption) < _CAPTION_LINES and len(prose[-1]) <= _LONGEST_CAPTION:
        line = prose.pop().strip().lstrip("# ")
        if line:
            caption.insert(0, line)
        elif caption:
            break
    return prose, " · ".join(caption)


def _rows(passage: Passage, lines: list[str], caption: str, start: int) -> Iterator[Excerpt]:
    has_header = len(lines) > 1 and _RULE.fullmatch(lines[1])
    table = Table(caption, tuple(markdown_cells(lines[0])) if has_header else ())
    if cue("contents", " ".join(table.header).strip()):
        return
    group = ""
    for position, line in enumerate(lines[2:] if has_header else lines, start):
        cells = tuple(markdown_cells(line))
        if any(cells[1:]) or len(table.header) == 1:
            yield Excerpt(passage, position, line.strip(), group, table, cells)
        else:
            group = cells[0]


def _sentences(passage: Passage, text: str, start: int) -> list[Excerpt]:
    """A sentence stays with the list that it announces, and with the next if that leans on it."""
    found: list[Excerpt] = []
    heading, before, announced = passage.heading, "", False
    for piece in (" ".join(piece.split()) for piece in split_sentences(text)):
        if re.match(r"#+ ", piece):
            heading, before = piece.lstrip("# "), ""
            continue
        is_item = bool(_MARKER.match(piece))
        announced = is_item and (announced or before.endswith((":", "：")))
        belongs = announced or (cue("refers_back", piece) and before.endswith((".", "”", '"')))
        if before and belongs and len(before) + len(piece) <= _LONGEST_JOINED:
            before = f"{found.pop().text} {piece}"
        else:
            before, announced = _MARKER.sub("", piece), False
        found.append(Excerpt(passage, start + len(found), before, heading))
    return found
