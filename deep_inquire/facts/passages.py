"""A passage's tables and facts, whether they came with it or have to be read from its text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deep_inquire.facts.reading import read_blocks
from deep_inquire.facts.tables.plain import text_blocks
from deep_inquire.facts.tables.units import read_units
from deep_inquire.text.caches import while_busy
from deep_inquire.types.documents import Identity, Paragraph, Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact, Spot

_UNIT_LINE = re.compile(r"(?i)[^.\n(]{0,40}\bin (?:thousands|millions|billions)\b[^.\n)]{0,120}")


def blocks_of(passage: Passage) -> tuple[Paragraph | Table, ...]:
    if passage.table:
        return (passage.table,)
    return (Paragraph(passage.text),) if passage.facts is not None else _found_in(passage.text)


def tables_of(passage: Passage) -> Iterator[tuple[Table, tuple[Fact, ...]]]:
    """Each table with the facts of its cells."""
    if passage.facts is None:
        yield from _read_alone(blocks_of(passage), passage.heading, passage.identity)
    elif passage.table:
        yield passage.table, passage.facts


def spot_of(fact: Fact, passage: Passage, sentence: str = "") -> Spot:
    tables = [facts for _, facts in tables_of(passage)] if fact.row is not None else []
    return Spot(
        passage=passage.digest,
        printed=fact.printed,
        section=passage.heading,
        words=(fact.sentence or sentence) if fact.row is None else fact.label,
        at=fact.at,
        anchor=fact.anchor,
        heading=fact.heading,
        table=next((n for n, facts in enumerate(tables) if len(tables) > 1 and fact in facts), 0),
        row=fact.row,
        column=fact.column,
    )


def prose_of(passage: Passage) -> str:
    return "\n\n".join(b.text for b in blocks_of(passage) if isinstance(b, Paragraph))


@while_busy(1024)
def _found_in(text: str) -> tuple[Paragraph | Table, ...]:
    return tuple(text_blocks(text))


@while_busy(1024)
def _read_alone(
    blocks: tuple[Paragraph | Table, ...], heading: str, identity: Identity
) -> list[tuple[Table, tuple[Fact, ...]]]:
    """In a text as short as a passage, a unit that is stated once is stated for all of it."""
    prose = (block.text for block in blocks if isinstance(block, Paragraph))
    lines = _UNIT_LINE.findall("\n".join([heading, *prose]))
    unit = lines[:1] if len({read_units(line).scale for line in lines}) == 1 else []
    tables = [block for block in blocks if isinstance(block, Table)]
    captioned = [replace(table, caption=(*unit, *table.caption)) for table in tables]
    return [
        (t, facts or ()) for t, facts in zip(tables, read_blocks(captioned, identity), strict=True)
    ]
