"""A document to passages that can be quoted: whole sentences, or rows under their headings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.reading import read_blocks, segments_with_sections
from deep_inquire.facts.tables.statements import SURE, statement_of
from deep_inquire.processor.extract.document import UNIT, Document
from deep_inquire.processor.extract.sections import NOTE, sections_of
from deep_inquire.processor.passages.packing import Piece, prose_pieces, table_pieces
from deep_inquire.text.safety import defuse
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Block, Heading, Paragraph, Table
from deep_inquire.types.evidence import HEADING_SEPARATOR, Passage, PassageOrigin
from deep_inquire.types.facts import Fact

_CAPTION_LINES = 4
_CAPTION_LENGTH = 300


def split_passages(
    document: Document, origin: PassageOrigin, only: Sequence[Block] | None = None
) -> list[Passage]:
    """`only` is a section to keep, whose facts are still read with all the rest in view."""
    identity = document.identity
    source = Passage(
        text="",
        url=document.url,
        title=defuse(document.title),
        origin=origin,
        author=defuse(document.author),
        published=document.date,
        publication=document.publication,
        identity=replace(
            identity, company=defuse(identity.company), aliases=tuple(map(defuse, identity.aliases))
        ),
    )
    blocks = _with_statements(_with_captions(document.blocks))
    facts = dict(zip(map(id, blocks), read_blocks(blocks, source.identity), strict=True))
    if identity.form:
        read = (fact for own in facts.values() for fact in own or ())
        segments = segments_with_sections(blocks, read, identity)
        source = replace(source, identity=replace(source.identity, segments=segments))
    if only:
        first = next(number for number, block in enumerate(blocks) if block is only[0])
        blocks = list(sections_of(blocks[first:])[0].blocks)
    # An entry of a bibliography is cited as the work that it describes.
    entries = {
        one.entry: replace(source, title=one.title, author=one.byline, publication=one)
        for one in document.listed
    }
    return [
        replace(
            entries.get(heading, source),
            text=defuse(text),
            page=page,
            heading=defuse(heading),
            table=table,
            facts=own,
            scan=scan,
        )
        for heading, section in _sections(blocks, is_filing=identity.form not in ("", "release"))
        for (page, scan), on_page in groupby(section, key=lambda block: (block.page, block.scan))
        for text, table, own in _pieces(on_page, facts)
    ]


def _pieces(
    blocks: Iterable[Paragraph | Table], facts: Mapping[int, tuple[Fact, ...] | None]
) -> Iterator[Piece]:
    for is_table, group in groupby(blocks, lambda block: isinstance(block, Table)):
        run = list(group)
        for table in (block for block in run if isinstance(block, Table)):
            yield from table_pieces(table, facts[id(table)])
        if not is_table:
            yield from prose_pieces([(b.markdown, facts.get(id(b)) or ()) for b in run])


def _with_statements(blocks: Sequence[Block]) -> list[Block]:
    """Marks the tables that are the company's own statements, and makes every cell harmless."""
    marked: list[Block] = []
    path: list[Heading] = []
    for block in blocks:
        if isinstance(block, Heading):
            path = [*(above for above in path[-3:] if above.level < block.level), block]
        elif isinstance(block, Table):
            statement, sureness = statement_of(block, [heading.text for heading in path])
            statement = statement if sureness >= SURE else ""
            if marked and (before := _part_before(block, marked[-1])):
                statement = statement or before.statement
            block = _defused(replace(block, statement=statement))
        marked.append(block)
    return marked


def _part_before(table: Table, block: Block) -> Table | None:
    """`block`, if `table` carries it on over a page, under the same headings and no new title."""
    if not (isinstance(block, Table) and block.page and table.page == block.page + 1):
        return None
    said = "\n".join(block.caption)
    is_same = any(table.header) and table.header == block.header
    return block if is_same and all(text in said for text in table.caption) else None


def _defused(table: Table) -> Table:
    text = "|".join(map("|".join, (table.caption, table.header, *table.rows)))
    if defuse(text) == text:
        return table
    header, caption, *rows = (
        tuple(map(defuse, r)) for r in (table.header, table.caption, *table.rows)
    )
    return replace(table, header=header, caption=caption, rows=tuple(rows))


def _with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Gives each table the titles and unit that stand just above it."""
    result: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            before = _part_before(block, result[-1]) if result else None
            caption = list((before or block).caption)
            for above in result[: -_CAPTION_LINES - 1 : -1]:
                # A table that opens a page may have left its title on the page before.
                if isinstance(above, Table) or above.page != result[-1].page:
                    break
                line = (split_sentences(above.text) or [""])[-1]
                is_label = isinstance(above, Heading) or (len(line) < 120 and line[-1:] != ".")
                introduces = re.search(r":$|\b(?:table|following|follows)\b", line)
                if len(line) > _CAPTION_LENGTH or not (is_label or introduces or UNIT.search(line)):
                    break
                caption = [
                    line,
                    *(text for text in caption if text not in line or periods_in(text)),
                ]
                is_whole = isinstance(above, Paragraph) and line == above.text and not above.tags
                if is_whole and above is result[-1] and above.page == block.page:
                    result.pop()
                if line != above.text or not is_label:
                    break
            block = replace(block, caption=tuple(caption))
        result.append(block)
    return result


def _sections(
    blocks: Sequence[Block], *, is_filing: bool
) -> Iterator[tuple[str, list[Paragraph | Table]]]:
    path: list[Heading] = []
    outline: list[Heading] = []  # the part, item and note, by which a filing is cited
    body: list[Paragraph | Table] = []
    for is_heading, group in groupby(blocks, key=lambda block: isinstance(block, Heading)):
        run = list(group)
        if not is_heading:
            body += [block for block in run if not isinstance(block, Heading)]
            inner = [heading for heading in path[-4:] if not is_filing or heading.level > NOTE]
            yield _name([*outline, *inner]), body
            body = []
            continue
        headings = [block for block in run if isinstance(block, Heading)]
        for ranked in (heading for heading in headings if is_filing and heading.level <= NOTE):
            outline = [*(above for above in outline if above.level < ranked.level), ranked]
        # Covers and slides are headings alone. All but the last few are their text.
        body = list(map(_as_text, headings[:-3]))
        path = [*(h for h in path if h.level < min(new.level for new in headings)), *headings[-3:]]
    if blocks and isinstance(blocks[-1], Heading):
        yield "", [*body, *map(_as_text, headings[-3:])]


def _as_text(heading: Heading) -> Paragraph:
    return Paragraph(heading.text, heading.page, scan=heading.scan)


def _name(path: Sequence[Heading]) -> str:
    return HEADING_SEPARATOR.join(heading.text[:_CAPTION_LENGTH] for heading in path)
