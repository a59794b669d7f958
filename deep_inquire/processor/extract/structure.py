"""What is true of a document in any format: who it is by, its sections, and its whole tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.identity import COVER_LINES, named, read_cover, title_of
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.reading import dated_identity
from deep_inquire.processor.extract.document import Document
from deep_inquire.processor.extract.numbered import nested
from deep_inquire.processor.extract.sections import with_items
from deep_inquire.types.documents import Block, Heading, Identity, Paragraph, Table

_PAGE_NUMBER = re.compile(
    r"^\d{1,3}(?=\.?$| \|? ?[A-Z])|(?<![\d.,$])(?<!Item )(?<!ITEM )\d{1,3}(?=\.?$)"
)
_MANY_PAGES = 8
_FILED_BY = 180  # days after its period
_CARRIES_ON = re.compile(r"(?i)continued|cont['’]d|^table of contents$|^\d{1,3}$")


def structured(document: Document) -> Document:
    blocks, identity = list(document.blocks), document.identity
    if identity == Identity():
        identity = read_cover(list(_lines(blocks)))
    if identity.form and identity.form != "release":
        kept = _without_furniture(blocks)
        document = replace(document, furniture=document.furniture + len(blocks) - len(kept))
        blocks = with_items(kept, identity.form)
    elif not identity.form:
        blocks = nested(blocks)
    blocks = list(_with_headings_carried_on(blocks))
    title = title_of(identity, document.title)
    identity = dated_identity(named(identity), blocks)
    # A filing's file may have been printed years later.
    is_reprint = identity.end and document.date and (document.date - identity.end).days > _FILED_BY
    day = identity.end if is_reprint else document.date
    return replace(document, title=title, date=day, identity=identity, blocks=tuple(blocks))


def _without_furniture(blocks: Sequence[Block]) -> list[Block]:
    """A filing in HTML has no pages, but keeps each page's number and its link to the contents."""
    short = [b for b in blocks if not (isinstance(b, Table) or b.page) and len(b.text) < 80]
    forms = defaultdict(list)
    for block in short:
        forms[_PAGE_NUMBER.sub("#", block.text)].append(block)
    furniture = {
        id(block)
        for form, alike in forms.items()
        if len(alike) >= _MANY_PAGES
        if "table of contents" in form.lower() or len({b.text for b in alike}) > 0.8 * len(alike)
        for block in alike
    }
    furniture |= set(map(id, _counting_up([block for block in short if block.text.isdecimal()])))
    return [block for block in blocks if id(block) not in furniture]


def _counting_up(numbers: Sequence[Heading | Paragraph]) -> list[Block]:
    """The pages' own, among those of a table of contents: the longest run that goes up by one."""
    lengths: dict[int, int] = {}  # of the longest run so far that ends in each number
    for block in numbers:
        lengths[int(block.text)] = lengths.get(int(block.text) - 1, 0) + 1
    number = max(lengths, key=lengths.__getitem__, default=0)
    run: list[Block] = []
    for block in reversed(numbers):
        if int(block.text) == number - len(run):
            run.append(block)
    return run if len(run) >= _MANY_PAGES else []


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for number, block in enumerate(blocks):
        if not isinstance(block, Table):
            yield block.text
        elif number < COVER_LINES:  # a cover is often laid out as a table
            rows = (block.caption, block.header, *block.rows[:20])
            yield from (cell for row in rows for cell in dict.fromkeys(row) if cell)


def _with_headings_carried_on(blocks: Sequence[Block]) -> Iterator[Block]:
    """A table that runs over a page keeps its caption and headings there."""
    last: Table | None = None
    for block in blocks:
        if not isinstance(block, Table):
            last = (
                last if last and len(block.text) < 120 and _CARRIES_ON.search(block.text) else None
            )
        else:
            if last and len(last.header) == len(block.header) and _is_a_further_part(block, last):
                block = replace(block, header=last.header, caption=block.caption or last.caption)
            last = block
        yield block


def _is_a_further_part(table: Table, last: Table) -> bool:
    dated = (periods_in(cell) for row in table.rows[:1] for cell in row[1:])
    return not any(table.header) and any(last.header) and not any(dated)
