"""Two documents to a redline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import is_called
from deep_inquire.processor.extract.document import Document
from deep_inquire.processor.extract.sections import find_section, with_any_items
from deep_inquire.processor.jobs.diff.dates import roll_between
from deep_inquire.processor.jobs.diff.edits import Side, edits_of
from deep_inquire.processor.jobs.diff.furniture import BULLET, without_pages
from deep_inquire.processor.jobs.diff.marking import Marked, marked_groups
from deep_inquire.processor.jobs.diff.order import in_order
from deep_inquire.processor.jobs.diff.pairing import groups_of
from deep_inquire.processor.jobs.diff.units import Unit, units_of
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.redlines import MOST_CHARACTERS, Count, Edit, Redline


@dataclass(frozen=True)
class Comparison:
    redline: Redline
    edits: tuple[Edit, ...]
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class _Text:
    units: list[Unit]
    section: str
    furniture: int


def compare(old: Document, new: Document, section: str = "") -> Comparison:
    """Raises `UsageError` if one lacks the section, or is too long."""
    before, after = _text(old, section), _text(new, section)
    roll = roll_between(old.identity, new.identity, before.units)
    every, moved_sentences = marked_groups(groups_of(before.units, after.units), roll)
    sides = Side(old, before.units), Side(new, after.units)
    edits = edits_of(every, *sides)
    for side in sides:  # so that a report of no changes still lists what was compared
        if not side.passages:
            side.cite(side.units[0], side.units[0].text)
    rolled = Counter(change for one in every for change in one.found.rolled)
    ignored = {
        "move": _moves(every) + moved_sentences,
        "split": sum(len(one.group.old) > 1 or len(one.group.new) > 1 for one in every),
        "date": rolled.total(),
        "typography": sum(map(_is_retyped, every)),
        "furniture": before.furniture + after.furniture,
    }
    redline = Redline(
        old=name_of(old),
        new=name_of(new),
        section=after.section,
        identical=[unit.text for unit in before.units] == [unit.text for unit in after.units],
        ignored=tuple(Count(*count) for count in ignored.items()),
        rolled=tuple(Count(*count) for count in rolled.most_common()),
        cautions=tuple(_cautions(old, new, every)),
    )
    passages = tuple(passage for side in sides for passage in side.passages.values())
    return Comparison(redline, tuple(edits), passages)


def name_of(document: Document) -> str:
    """A filing's title says which it is. Two drafts of a contract have only their names."""
    own = site_of(document.url) if document.url.startswith("file:") else ""
    if document.identity.form not in ("", "release"):
        return f"{document.title} ({own})" if own else document.title
    return own or f"{document.title} ({site_of(document.url)})"


def _text(document: Document, section: str) -> _Text:
    form = document.identity.form
    blocks = document.blocks if form else with_any_items(document.blocks)
    blocks, furniture = without_pages(blocks, is_filing=form not in ("", "release"))
    try:
        only = find_section(blocks, section) if section.strip() else None
    except UsageError as error:
        raise UsageError(f"{name_of(document)}: {error}") from error
    size = only.size if only else sum(len(block.markdown) for block in blocks)
    if size > MOST_CHARACTERS:
        raise UsageError(
            f"{name_of(document)} has {size:,} characters to compare, and the limit is "
            f"{MOST_CHARACTERS:,}. Compare one section at a time."
        )
    if not (units := units_of(blocks, form, only)):
        raise UsageError(f"{name_of(document)} has no words to compare.")
    return _Text(units, only.heading.text if only else "", document.furniture + furniture)


def _moves(every: Sequence[Marked]) -> int:
    """Paragraphs that moved together are one move."""
    paired = [one.group for one in every if one.group.old and one.group.new]
    ranks = {g: rank for rank, g in enumerate(sorted(paired, key=lambda g: g.old[0].number))}
    order = [ranks[group] for group in paired]
    stayed = in_order(order)
    return sum(
        not place or place - 1 in stayed or order[place - 1] != rank - 1
        for place, rank in enumerate(order)
        if place not in stayed
    )


def _is_retyped(one: Marked) -> bool:
    if one.found.marks or one.found.rolled or not (one.group.old and one.group.new):
        return False
    old, new = (
        " ".join(BULLET.sub("", unit.text, 1).strip() for unit in units)
        for units in (one.group.old, one.group.new)
    )
    return sorted(old.split()) != sorted(new.split())


def _cautions(old: Document, new: Document, every: Sequence[Marked]) -> Iterator[str]:
    one, other = old.identity, new.identity
    names = (one.company, *one.aliases)
    is_same = any(is_called(names, name) for name in (other.company, *other.aliases))
    if one.company and other.company and not is_same:
        yield f"These are documents of different companies: {one.company} and {other.company}."
    elif (
        len(every) > 10 and sum(bool(m.group.old and m.group.new) for m in every) < len(every) / 10
    ):
        yield "These documents have little in common, and may not be versions of one text."
    if one.end and other.end and one.end > other.end:
        yield (
            f"The order may be wrong: the old document is for {one.end} and the new one for "
            f"{other.end}, so what is shown as added was in fact removed. Swap them to go forward."
        )
    if one.form and other.form and one.form.removesuffix("/A") != other.form.removesuffix("/A"):
        yield (
            f"A {one.form} is compared with a {other.form}. What one of them leaves out "
            "may still hold."
        )
    for document in (old, new):
        if any(block.scan for block in document.blocks):
            yield (
                f"{name_of(document)} has scanned pages, which were read by OCR. "
                "A word or a figure that was misread is shown as a change."
            )
        if document.unread:
            yield (
                f"Part of {name_of(document)} was not read: {document.unread}. "
                "Text there may be shown as added or removed, and changes there are missed."
            )
