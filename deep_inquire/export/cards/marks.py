"""Which cells and words of a passage to mark. What cannot be told apart is left unmarked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deep_inquire.facts.passages import blocks_of
from deep_inquire.text.tables import markdown_cells
from deep_inquire.types.documents import Paragraph, Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot

Range = tuple[int, int]
HEADER = -1  # as a row. In a PDF, a table's first figures may have been read into it
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class InTable:
    block: int  # among the passage's
    row: int
    column: int | None = None
    number: Range | None = None  # in that cell


@dataclass(frozen=True)
class InProse:
    block: int
    sentence: Range
    number: Range | None = None


Mark = InTable | InProse


def marks_of(passage: Passage, spots: Sequence[Spot], support: Sequence[str] = ()) -> list[Mark]:
    """Of `spots`, and of those sentences and rows of `support` that hold none of them."""
    blocks = blocks_of(passage)
    exact = [mark for spot in spots if (mark := _of_spot(blocks, spot))]
    in_table = any(isinstance(mark, InTable) for mark in exact)
    taken = {(m.block, m.sentence) for m in exact if isinstance(m, InProse)}
    quoted = [
        mark
        for words in support
        if words.strip()
        for mark in _of_words(blocks, words)
        if not (in_table if isinstance(mark, InTable) else (mark.block, mark.sentence) in taken)
    ]
    return list(dict.fromkeys((*exact, *quoted)))


def _of_spot(blocks: Sequence[Paragraph | Table], spot: Spot) -> Mark | None:
    if spot.column is None:
        return _in_prose(blocks, spot)
    tables = [(n, block) for n, block in enumerate(blocks) if isinstance(block, Table)]
    if spot.table >= len(tables):
        return None
    number, table = tables[spot.table]
    row = HEADER if spot.row is None else spot.row
    if row >= len(table.rows) or spot.column >= len(table.header):
        return None
    cell = (table.header if row == HEADER else table.rows[row])[spot.column]
    digits = NUMBER.search(spot.printed)
    found = _places(spot.printed, cell) or (_places(digits[0], cell) if digits else [])
    if not found and not any(map(str.isalnum, cell)):  # a dash, which is read as 0
        found = [(0, len(cell))]
    return InTable(number, row, spot.column, found[0]) if found else InTable(number, row)


def _in_prose(blocks: Sequence[Paragraph | Table], spot: Spot) -> InProse | None:
    paragraphs = [(n, b.text) for n, b in enumerate(blocks) if isinstance(b, Paragraph)]
    lead, rest = spot.words[: spot.at], spot.words[spot.at :]
    if rest.startswith(spot.printed):
        parts = map(_pattern, (lead, spot.printed, rest[len(spot.printed) :]))
        sentence = re.compile(r"{}\s*({})\s*{}".format(*parts).removeprefix(r"\s*"))
        for number, text in paragraphs:
            if found := sentence.search(text):
                whole = found.start(), found.start() + len(found[0].rstrip())
                return InProse(number, whole, found.span(1))
    everywhere = [(n, at) for n, text in paragraphs for at in _places(spot.printed, text)]
    if len(everywhere) != 1:
        return None
    ((number, at),) = everywhere
    return InProse(number, at, at)


def _of_words(blocks: Sequence[Paragraph | Table], words: str) -> Iterator[Mark]:
    cells = list(filter(None, markdown_cells(words)))
    for number, block in enumerate(blocks):
        if isinstance(block, Table):
            rows = enumerate(block.rows)
            yield from (InTable(number, n) for n, row in rows if list(filter(None, row)) == cells)
        elif found := _places(words, block.text):
            yield InProse(number, found[0])


def _places(words: str, text: str) -> list[Range]:
    """Never inside a longer number."""
    pattern = rf"(?<!\d)(?<!\d[.,]){_pattern(words)}(?!(?<=\d)[.,]?\d)"
    return [found.span() for found in re.finditer(pattern, text)] if words.strip() else []


def _pattern(words: str) -> str:
    return r"\s+".join(map(re.escape, words.split()))
