"""Marked groups as edits, the most material first, each with its place in both documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from deep_inquire.processor.extract.document import Document
from deep_inquire.processor.jobs.diff.marking import BETWEEN_PARAGRAPHS, Marked
from deep_inquire.processor.jobs.diff.pairing import Group
from deep_inquire.processor.jobs.diff.units import BETWEEN_CELLS, Unit
from deep_inquire.processor.jobs.diff.words import Findings
from deep_inquire.types.evidence import HEADING_SEPARATOR, Passage
from deep_inquire.types.redlines import Edit, Mark, Weight, Where

_WEIGHTS: tuple[Weight, ...] = get_args(Weight)
_MOSTLY = 0.7  # of a risk factor's text must be new, or gone, for the risk factor to be


class Side:
    """One document, and the passages of it that the edits cite."""

    def __init__(self, document: Document, units: Sequence[Unit]) -> None:
        self.document, self.units = document, units
        self.passages: dict[str, Passage] = {}

    def cite(self, unit: Unit, text: str) -> Where:
        document = self.document
        passage = Passage(
            text=text,
            url=document.url,
            title=document.title,
            page=unit.page,
            heading=HEADING_SEPARATOR.join(unit.path),
            origin="document" if document.url.startswith("file:") else "web",
            author=document.author,
            published=document.date,
            identity=document.identity,
        )
        held = self.passages.setdefault(text, passage)
        # A run keeps one passage for each text, and that one may stand elsewhere.
        is_here = held.page == unit.page and held.headings[0] == "".join(unit.path[:1])
        return Where(page=unit.page, item=unit.item, passage=held.digest if is_here else "")


def edits_of(every: Sequence[Marked], old: Side, new: Side) -> list[Edit]:
    changed = [one for one in _with_whole_risks(every) if one.found.marks]
    nearest = _counterparts([one.group for one in every], old.units, new.units)
    retitled = {
        group.old[0].path: group.new[0].path
        for group in (one.group for one in every)
        if group.old and group.new and _is_title(group.old[0]) and _is_title(group.new[0])
    }
    ranked = []
    for one in changed:
        before, after = one.group.old, one.group.new
        path = _first_changed(one).path
        in_old = before[0] if before else nearest[after[0]]
        in_new = after[0] if after else nearest[before[0]]
        is_row = all(unit.kind == "row" for unit in (*before, *after)) and len(before + after) < 3
        edit = Edit(
            id="",
            change="reworded" if before and after else "added" if after else "removed",
            section=HEADING_SEPARATOR.join(path if after else retitled.get(path, path)),
            old=one.old or None,
            new=one.new or None,
            marks=tuple(one.found.marks),
            weight=min(one.found.weights or {"text"}, key=_WEIGHTS.index),
            is_row=is_row and (len(before), len(after)) in ((1, 1), (1, 0), (0, 1)),
            old_columns=_columns(before),
            new_columns=_columns(after),
            in_old=old.cite(in_old, one.old or in_old.text),
            in_new=new.cite(in_new, one.new or in_new.text),
        )
        amount = 0 if edit.is_row else _amount(edit.marks)
        ranked.append(((_WEIGHTS.index(edit.weight), -amount, in_new.number, in_old.number), edit))
    ranked.sort(key=lambda pair: pair[0])
    return [replace(edit, id=f"D{number}") for number, (_, edit) in enumerate(ranked, 1)]


def _is_title(unit: Unit) -> bool:
    return unit.kind == "heading" or unit.opens_risk


def _amount(marks: Sequence[Mark]) -> float:
    """What was taken out counts half."""
    return sum(m.new_end - m.new_start + (m.old_end - m.old_start) / 2 for m in marks)


def _columns(units: Sequence[Unit]) -> str:
    return BETWEEN_CELLS.join(units[0].columns[1:]).strip(" |") if units else ""


def _first_changed(one: Marked) -> Unit:
    units = one.group.new or one.group.old
    at = one.found.marks[0].new_start if one.group.new else one.found.marks[0].old_start
    for unit in units:
        if (at := at - len(unit.text) - len(BETWEEN_PARAGRAPHS)) < 0:
            return unit
    return units[-1]


def _counterparts(
    groups: Sequence[Group], old: Sequence[Unit], new: Sequence[Unit]
) -> dict[Unit, Unit]:
    """For each unit, the other document's copy of the last one before it that both have."""
    partner = {u: g.new[-1] for g in groups if g.new for u in g.old}
    partner |= {u: g.old[-1] for g in groups if g.old for u in g.new}
    nearest = {}
    for own, other in ((old, new), (new, old)):
        last = other[0]
        for unit in own:
            # What came from another item says nothing of where this would stand.
            found = partner.get(unit)
            last = found if found and (found.item == unit.item or not found.item) else last
            nearest[unit] = last
    return nearest


def _with_whole_risks(every: Sequence[Marked]) -> Iterator[Marked]:
    """A risk factor that came or went is one edit, less any paragraph that both documents have."""
    sizes: Counter[tuple[bool, int]] = Counter()
    alone: dict[tuple[bool, int], list[Marked]] = defaultdict(list)
    for one in every:
        for is_new, units in ((False, one.group.old), (True, one.group.new)):
            for unit in units:
                if unit.risk is not None:
                    sizes[is_new, unit.risk] += len(unit.text)
                    if not (one.group.old and one.group.new):
                        alone[is_new, unit.risk].append(one)
    merged = set()
    for (is_new, risk), parts in alone.items():
        first = (parts[0].group.new or parts[0].group.old)[0]
        marks = [mark for part in parts for mark in part.found.marks]
        changed = sum(m.new_end - m.new_start + m.old_end - m.old_start for m in marks)
        has_text = len(parts) > 1 or len(first.text) > len("".join(first.path[-1:])) + 10
        if first.opens_risk and has_text and changed >= _MOSTLY * sizes[is_new, risk]:
            merged.update(parts)
            yield _as_one(parts, is_new)
    yield from (one for one in every if one not in merged)


def _as_one(parts: Sequence[Marked], is_new: bool) -> Marked:
    marks, offset = [], 0
    for part in parts:
        for mark in part.found.marks:
            added = Mark(0, 0, mark.new_start + offset, mark.new_end + offset)
            removed = Mark(mark.old_start + offset, mark.old_end + offset, 0, 0)
            marks.append(added if is_new else removed)
        offset += len(part.new or part.old) + len(BETWEEN_PARAGRAPHS)
    group = Group([u for p in parts for u in p.group.old], [u for p in parts for u in p.group.new])
    return Marked(group, Findings(marks, {"risk"}))
