"""Passages cut into the pieces that can be quoted: sentences and table rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile, zip_longest

from deep_inquire.facts.passages import blocks_of
from deep_inquire.text.cues import cue
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Paragraph, Table, pipe_row
from deep_inquire.types.evidence import Passage

_MARKER = re.compile(r"^(?:(?:[-*+]|\d{1,2}[.)]|>)\s+|[•●▪]\s*)")
_CAPTION_LINES = 3
_LONGEST_CAPTION = 160
_LONGEST_CONTEXT = 600
_LONGEST_JOINED, _LONGEST_LIST = 500, 880


@dataclass(frozen=True)
class Excerpt:
    """Words of a passage, unchanged. A row has `cells`, and the `table` that explains them."""

    passage: Passage
    position: int
    text: str
    heading: str = ""
    table: Table | None = None
    cells: tuple[str, ...] = ()
    row: int = 0
    table_number: int = 0  # among its passage's

    @property
    def label(self) -> str:
        """The cells that say what a row is about."""
        return " ".join(c for i, c in enumerate(self.cells) if i == 0 or re.search(r"[^\W\d]", c))


def excerpts_of(passage: Passage) -> list[Excerpt]:
    found: list[Excerpt] = []
    blocks = blocks_of(passage)
    tables = count()
    for block, following in zip_longest(blocks, blocks[1:]):
        if isinstance(block, Paragraph):
            lines = block.text.rstrip().splitlines()
            titles = _titles(following.caption) if isinstance(following, Table) else ()
            while lines and lines[-1].strip().lstrip("# ") in ("", *titles):
                lines.pop()
            found += _sentences(passage, "\n".join(lines), len(found))
        else:
            found += _rows(passage, block, next(tables), len(found))
    return found


def in_context(excerpt: Excerpt) -> Excerpt:
    """With the sentences after it, since the one with a question's words often only leads up."""
    text = " ".join(excerpt.passage.text.split())
    _, said, after = text.partition(excerpt.text)
    if excerpt.table or excerpt.passage.table or not said or "| ---" in text:
        return excerpt
    for sentence in split_sentences(after):
        if len(said) + len(sentence) > _LONGEST_CONTEXT:
            break
        end = after.index(sentence) + len(sentence)
        said, after = said + after[:end], after[end:]
    return replace(excerpt, text=said)


def _titles(caption: Sequence[str]) -> tuple[str, ...]:
    """The last short lines above a table, which name it and its unit."""
    short = takewhile(lambda line: len(line) <= _LONGEST_CAPTION, reversed(caption))
    return tuple(line.strip().lstrip("# ") for line in short)[:_CAPTION_LINES][::-1]


def _rows(passage: Passage, table: Table, number: int, start: int) -> Iterator[Excerpt]:
    if cue("contents", " ".join(table.header).strip()):
        return
    head = Table(table.header, (), _titles(table.caption))
    group = ""
    for row, cells in enumerate(table.rows):
        if any(cells[1:]) or len(cells) == 1:
            yield Excerpt(passage, start + row, pipe_row(cells), group, head, cells, row, number)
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
        if (
            before
            and belongs
            and len(before) + len(piece) <= (_LONGEST_LIST if announced else _LONGEST_JOINED)
        ):
            before = f"{found.pop().text} {piece}"
        else:
            before, announced = _MARKER.sub("", piece), False
        found.append(Excerpt(passage, start + len(found), before, heading))
    return found
