"""A document's tree of sections, with the parts, items and notes of a filing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from deep_inquire.errors import UsageError
from deep_inquire.processor.extract.document import reads_as_heading
from deep_inquire.text.words import terms
from deep_inquire.types.documents import Block, Heading, Paragraph, Table

PART, ITEM, NOTE, OTHER = 1, 2, 3, 4

_ITEM = re.compile(r"(?i)items? (\d{1,2}(?:\.\d\d)?) ?\(?([A-J])?\b\)?[.:—–-]? *(.*)")
_PART = re.compile(r"(?i)part (IV|I{1,3})\b[\W ]*(?:(?:financial|other) information\W*)?")
_NOTE = re.compile(r"(?i)note \d{1,2}\b ?[.:—–-]? *[A-Z]")
_LONGEST_TITLE = 200
_A_LINE = 120  # characters
_SHORT_NAMES = {"md&a": "management's discussion and analysis"}


@dataclass(frozen=True)
class Section:
    heading: Heading
    blocks: Sequence[Block]  # from its heading to the next of its rank, subsections and all

    @property
    def item(self) -> str:
        found = _ITEM.match(self.heading.text) if self.heading.level == ITEM else None
        return f"{found[1]}{(found[2] or '').upper()}" if found else ""

    @property
    def size(self) -> int:
        return sum(len(block.markdown) for block in self.blocks)


def sections_of(blocks: Sequence[Block]) -> list[Section]:
    """In reading order, so a section is followed by those inside it."""
    found: dict[int, Section] = {}
    opened: list[tuple[int, Heading]] = []
    for number, block in enumerate([*blocks, Heading("", 0)]):
        if isinstance(block, Heading):
            while opened and opened[-1][1].level >= block.level:
                start, heading = opened.pop()
                found[start] = Section(heading, blocks[start:number])
            opened.append((number, block))
    return [found[start] for start in sorted(found)]


def find_section(blocks: Sequence[Block], name: str) -> Section:
    """By an item's number, such as 1A or "Part II, Item 1", or by words of its title."""
    sections = sections_of(blocks)
    part = _PART.match(name.strip())
    wanted = name.strip()[part.end() if part else 0 :]
    if part:
        parts = [
            s
            for s in sections
            if (own := _PART.match(s.heading.text)) and own[1].upper() == part[1].upper()
        ]
        if parts and not wanted:
            return parts[0]
        sections = sections_of(parts[0].blocks) if parts else []
    number = re.sub(r"(?i)^item *|[. ]+$", "", wanted).upper()
    words = terms(_SHORT_NAMES.get(wanted.lower(), wanted))
    matches = [s for s in sections if s.item == number] or [
        s
        for s in sections
        if words and f" {' '.join(words)} " in f" {' '.join(terms(s.heading.text))} "
    ]
    if not matches:
        top = min((section.heading.level for section in sections), default=0) + 1
        listed = [s.heading.text[:60] for s in sections if s.heading.level <= top][:40]
        has = f"Its sections are: {'; '.join(listed)}" if listed else "It has no headings"
        raise UsageError(f"There is no section {name!r}. {has}")
    return min(
        matches, key=lambda s: (s.heading.level, len(terms(s.heading.text)) * (not s.item), -s.size)
    )


def with_items(blocks: Sequence[Block], form: str) -> list[Block]:
    """A filing's blocks, with its parts, items and notes as headings of their own ranks."""
    blocks = [part for block in blocks for part in _with_titles_apart(block)]
    items = _true_items(blocks, restarts=form.startswith("10-Q"))
    ranked: list[Block] = []
    for number, block in enumerate(blocks):
        if number - 1 in items and _completes(ranked[-1], block):
            ranked[-1] = Heading(
                f"{ranked[-1].markdown[ITEM + 1 :]} {block.markdown.lstrip('# ')}", ITEM, block.page
            )
            continue
        if number in items and not isinstance(block, Table):
            block = Heading(block.text, ITEM, block.page)
        elif not isinstance(block, Table) and _PART.fullmatch(block.text) and _opens(number, items):
            block = Heading(block.text, PART, block.page)
        elif isinstance(block, Heading) and _is_a_listed_note(blocks[number : number + 2]):
            block = Paragraph(block.text, block.page)
        elif isinstance(block, Heading):
            block = replace(
                block, level=NOTE if _NOTE.match(block.text) else max(block.level, OTHER)
            )
        ranked.append(block)
    return ranked


def with_any_items(blocks: Sequence[Block]) -> Sequence[Block]:
    """An excerpt of a filing has its items but no cover to say so."""
    if not _true_items(blocks, restarts=False):
        return blocks
    below = [replace(b, level=b.level + NOTE) if isinstance(b, Heading) else b for b in blocks]
    return with_items(below, "")


def _completes(heading: Block, block: Block) -> bool:
    """An item's number and its title are often set apart."""
    is_bare = isinstance(heading, Heading) and (item := _ITEM.match(heading.text)) and not item[3]
    return bool(is_bare) and not isinstance(block, Table) and reads_as_heading(block.text)


def _is_a_listed_note(blocks: Sequence[Block]) -> bool:
    """In an index of notes, all that follows a title is its page's number."""
    title, *after = (block.markdown.lstrip("# ") for block in blocks)
    return bool(_NOTE.match(title) and after and re.fullmatch(r"(?:F-)?\d{1,3}", after[0]))


def _opens(number: int, items: set[int]) -> bool:
    return any(number + ahead in items for ahead in range(1, 8))


def _with_titles_apart(block: Block) -> list[Block]:
    """A part's title and its first item's often run together."""
    part = None if isinstance(block, Table) else _PART.match(block.text)
    if part and not isinstance(block, Table) and _ITEM.match(block.text, part.end()):
        return [replace(block, text=part[0].strip()), replace(block, text=block.text[part.end() :])]
    return [block]


def _true_items(blocks: Sequence[Block], *, restarts: bool) -> set[int]:
    """The places of the items' own headings, apart from contents pages and running headers."""
    found: list[tuple[int, str]] = []
    part = ""
    for number, block in enumerate(blocks):
        if isinstance(block, Table) or len(block.text) > _LONGEST_TITLE:
            continue
        if opened := _PART.fullmatch(block.text):
            part = opened[1].upper().removeprefix("I") * restarts
        elif (item := _ITEM.fullmatch(block.text)) and not re.match(r"[a-z,“\"]", item[3]):
            found.append((number, f"{part} {item[1]}{item[2] or ''}".upper()))
    offsets = [0, *accumulate(len(block.markdown) for block in blocks)]
    places = [number for number, _ in found]
    is_bare = [offsets[b] - offsets[a + 1] < _A_LINE for a, b in pairwise([*places, len(blocks)])]
    merits: defaultdict[str, list[tuple[bool, bool, int]]] = defaultdict(list)
    for index, (number, name) in enumerate(found):
        around = is_bare[max(0, index - 3) : index + 4]
        # In a table of contents, most entries have next to nothing under them.
        is_listed = len(around) > 3 and sum(around) > 0.6 * len(around)
        merit = (
            is_listed,
            not isinstance(blocks[number], Heading),
            -number if is_listed else number,
        )
        merits[name].append(merit)
    # The last entries of the contents have text under them, but stand before the first item.
    first = abs(min(merits[found[0][1]])[2]) if found else 0
    return {abs(min(own, key=lambda m: (abs(m[2]) < first, m))[2]) for own in merits.values()}
