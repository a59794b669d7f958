"""A document to passages that can be quoted: whole sentences, or rows under their headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from deep_inquire.processor.extract.document import (
    UNIT,
    Block,
    Document,
    Heading,
    Paragraph,
    Table,
    pipe_row,
)
from deep_inquire.text.safety import defuse
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Passage, PassageOrigin

PROSE_TOKENS = 220
TABLE_TOKENS = 420
_CAPTION_LINES = 4
_CAPTION_LENGTH = 300
HEADING_SEPARATOR = " › "


def split_passages(document: Document, origin: PassageOrigin) -> list[Passage]:
    source = Passage(
        text="",
        url=document.url,
        title=defuse(document.title),
        origin=origin,
        author=defuse(document.author),
        published=document.date,
    )
    return [
        replace(source, text=defuse(text), page=page, heading=defuse(heading))
        for heading, section in _sections(_with_captions(document.blocks))
        for page, blocks in groupby(section, key=lambda block: block.page)
        for text in _texts(blocks)
    ]


def _with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Gives each table the titles and unit that stand just above it."""
    result: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            caption = list(block.caption)
            for above in result[: -_CAPTION_LINES - 1 : -1]:
                if isinstance(above, Table) or above.page != block.page:
                    break
                line = (split_sentences(above.text) or [""])[-1]
                is_label = isinstance(above, Heading) or (len(line) < 120 and line[-1:] != ".")
                introduces = re.search(r":$|\b(?:table|following|follows)\b", line)
                if len(line) > _CAPTION_LENGTH or not (is_label or introduces or UNIT.search(line)):
                    break
                caption = [line, *(text for text in caption if text not in line)]
                if isinstance(above, Paragraph) and line == above.text and above is result[-1]:
                    result.pop()
                if line != above.text or not is_label:
                    break
            block = replace(block, caption=tuple(caption))
        result.append(block)
    return result


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Paragraph | Table]]]:
    path: list[Heading] = []
    body: list[Paragraph | Table] = []
    for is_heading, group in groupby(blocks, key=lambda block: isinstance(block, Heading)):
        run = list(group)
        if not is_heading:
            body += [block for block in run if not isinstance(block, Heading)]
            yield _name(path), body
            body = []
            continue
        headings = [block for block in run if isinstance(block, Heading)]
        # Covers and slides are headings alone. All but the last few are their text.
        body = [Paragraph(heading.text, heading.page) for heading in headings[:-3]]
        path = [*(h for h in path if h.level < min(new.level for new in headings)), *headings[-3:]]
    if blocks and isinstance(blocks[-1], Heading):
        yield "", body + [Paragraph(heading.text, heading.page) for heading in headings[-3:]]


def _name(path: Sequence[Heading]) -> str:
    return HEADING_SEPARATOR.join(heading.text[:_CAPTION_LENGTH] for heading in path[-4:])


def _texts(blocks: Iterable[Paragraph | Table]) -> Iterator[str]:
    pieces: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            yield from _pack(pieces, "\n\n", PROSE_TOKENS)
            yield from _table_texts(block)
            pieces = []
        elif count_tokens(block.text) <= PROSE_TOKENS:
            pieces.append(block.text)
        elif "\n" in block.text:  # code
            pieces += _pack(_bounded(block.text.split("\n")), "\n", PROSE_TOKENS)
        else:
            pieces += _pack(_bounded(split_sentences(block.text)), " ", PROSE_TOKENS)
    yield from _pack(pieces, "\n\n", PROSE_TOKENS)


def _table_texts(table: Table) -> Iterator[str]:
    head = replace(table, rows=()).markdown
    rows = [pipe_row(row) for row in table.rows]
    if count_tokens(head) + max(map(count_tokens, rows), default=0) > 2 * TABLE_TOKENS:
        # Too wide to quote as a table, so each value goes with its heading.
        for row in table.rows:
            pairs = (
                f"{name}: {cell}" for name, cell in zip(table.header, row, strict=True) if cell
            )
            values = _bounded(s for pair in pairs for s in split_sentences(pair))
            lead = "\n".join((*table.caption, row[0]))[:_CAPTION_LENGTH]
            yield from (f"{lead}\n{text}" for text in _pack(values, "\n", PROSE_TOKENS))
        return
    group = ""  # a row such as "Current assets:" names the rows below it, in the next passage too
    for text in _pack(rows, "\n", max(TABLE_TOKENS - count_tokens(head), TABLE_TOKENS // 2)):
        yield "\n".join(filter(None, (head, group, text)))
        for line in text.split("\n"):
            if re.fullmatch(r"\| [^|]+ \|(?:  \|)+", line):
                group = line
            elif line.lower().startswith(("| total", "| net cash")):
                group = ""


def _pack(pieces: Iterable[str], separator: str, most_tokens: int) -> Iterator[str]:
    """Joins pieces into texts of like size, so that none is left as a scrap."""
    sized = [(piece, count_tokens(piece)) for piece in pieces]
    total = sum(size for _, size in sized)
    target = total / (total // most_tokens + 1)
    held: list[str] = []
    tokens = 0
    for piece, size in sized:
        if held and (tokens >= target or tokens + size > 1.25 * most_tokens):
            yield separator.join(held)
            held, tokens = [], 0
        held.append(piece)
        tokens += size
    if held:
        yield separator.join(held)


def _bounded(pieces: Iterable[str]) -> Iterator[str]:
    """Cuts text that has no sentence ends, at a space where there is one."""
    for piece in pieces:
        if count_tokens(piece) <= TABLE_TOKENS:
            yield piece
        else:
            yield from _pack(re.findall(r"\S{1,100}\s*", piece), "", PROSE_TOKENS)
