"""A document as the headings, paragraphs and rows that are compared, each with its place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from deep_inquire.processor.extract.sections import ITEM, NOTE, PART, Section
from deep_inquire.processor.jobs.diff.risks import risk_titles
from deep_inquire.processor.jobs.diff.tokens import key_of, keys_of, without_numbers
from deep_inquire.text.words import terms
from deep_inquire.types.documents import Block, Heading, Paragraph, Row, Table

BETWEEN_CELLS = " | "
_OFTEN = 3
_BELOW_ALL = 20  # levels of headings


@dataclass(eq=False, kw_only=True)
class Unit:
    number: int  # in its document
    kind: Literal["heading", "text", "header", "row"]
    text: str
    page: int | None
    item: str
    path: tuple[str, ...]  # the headings over it, and its own
    risk: int | None = None  # the number of the unit that opens its risk factor
    series: str = ""  # which one it is in of sections that are all laid out alike, such as segments
    table: int | None = None
    cells: Row = ()
    columns: Row = ()

    @cached_property
    def keys(self) -> list[str]:
        return keys_of(self.text)

    @cached_property
    def key(self) -> str:
        return "".join(self.keys)

    @cached_property
    def shape(self) -> str:
        return without_numbers(self.key)

    @cached_property
    def terms(self) -> list[str]:
        """What it is about: no stop words and no numbers."""
        return [term for term in terms(self.text) if not term[0].isdigit()]

    @cached_property
    def under(self) -> str:
        return self.series + _name("".join(self.path[-1:]))

    @property
    def opens_risk(self) -> bool:
        return self.risk == self.number


def units_of(blocks: Sequence[Block], form: str, only: Section | None = None) -> list[Unit]:
    first = next(n for n, block in enumerate(blocks) if block is only.heading) if only else 0
    end = first + len(only.blocks) if only else len(blocks)
    titles, repeated = risk_titles(blocks, form), _repeated_headings(blocks)
    units: list[Unit] = []
    opened: list[Heading] = []
    title: tuple[str, ...] = ()
    item, risk, table = "", None, 0
    for place, block in enumerate(blocks[:end]):
        if isinstance(block, Heading):
            level = block.level + _BELOW_ALL * (place in repeated)
            opened = [*(one for one in opened if one.level < level), replace(block, level=level)]
            title, risk = (), None
            if block.level <= ITEM:
                item = (number := Section(block, ()).item) and f"Item {number}"
        if place in titles:
            risk = len(units)
            if isinstance(block, Paragraph):
                # A short risk's heading was read as a heading, and must not stand over the next.
                opened = [one for one in opened if one.text not in titles.values()]
                title = (titles[place],)
        if place < first:
            risk = None
            continue
        path = (*(one.text for one in opened if not (item and one.level == PART)), *title)
        in_series = len(opened) > 1 and opened[-1].level > _BELOW_ALL
        goes_on = place > first and _goes_on(blocks[place - 1], block)
        table = table if goes_on else place
        for kind, cells in _pieces(block, goes_on):
            in_table = isinstance(block, Table) and kind in ("header", "row")
            unit = Unit(
                number=len(units),
                kind=kind,
                text=BETWEEN_CELLS.join(cells).rstrip(" |") if in_table else cells[0],
                page=block.page,
                item=item,
                path=path,
                risk=risk,
                series=_name(opened[-2].text) if in_series else "",
                table=table if in_table else None,
                cells=cells if in_table else (),
                columns=block.header if isinstance(block, Table) and in_table else (),
            )
            if re.search(r"[^\W_]", unit.text):
                units.append(unit)
    return units


@lru_cache(1000)
def _name(heading: str) -> str:
    return without_numbers(key_of(heading))


def _repeated_headings(blocks: Sequence[Block]) -> set[int]:
    """Such as "2024 compared with 2023" under each segment, set in the same type as it."""
    places = defaultdict(list)
    within = 0
    for place, block in enumerate(blocks):
        if isinstance(block, Heading) and block.level <= NOTE:
            within = place
        elif isinstance(block, Heading):
            places[within, _name(block.text)].append(place)
    every = sorted(place for own in places.values() for place in own)
    following = dict(pairwise(every))
    return {
        place
        for own in places.values()
        if len(own) >= _OFTEN and all(following[a] != b for a, b in pairwise(own))
        for place in own
    }


def _goes_on(before: Block, block: Block) -> bool:
    """A table that runs over a page repeats its headings there."""
    if not (isinstance(before, Table) and isinstance(block, Table)):
        return False
    return before.header == block.header and block.caption in ((), before.caption)


def _pieces(
    block: Block, goes_on: bool
) -> Iterator[tuple[Literal["heading", "text", "header", "row"], Row]]:
    if not isinstance(block, Table):
        yield "heading" if isinstance(block, Heading) else "text", (" ".join(block.text.split()),)
        return
    if not goes_on:
        yield from (("text", (line,)) for line in block.caption)
        yield "header", block.header
    yield from (("row", row) for row in block.rows if row != block.header)
