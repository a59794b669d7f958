"""What changed within each group of paragraphs, or from one row to another."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.processor.jobs.diff.dates import Roll
from deep_inquire.processor.jobs.diff.order import alike, in_order
from deep_inquire.processor.jobs.diff.pairing import Group
from deep_inquire.processor.jobs.diff.tokens import key_of, keys_of, sentence_spans, without_numbers
from deep_inquire.processor.jobs.diff.units import BETWEEN_CELLS, Unit
from deep_inquire.processor.jobs.diff.words import Extent, Findings, Stretch, compare_words
from deep_inquire.types.redlines import Mark

BETWEEN_PARAGRAPHS = "\n\n"
_TELLING = 5  # words that a sentence needs to be known again in another place


@dataclass(eq=False)
class Marked:
    group: Group
    found: Findings = field(default_factory=Findings)

    @cached_property
    def old(self) -> str:
        return BETWEEN_PARAGRAPHS.join(unit.text for unit in self.group.old)

    @cached_property
    def new(self) -> str:
        return BETWEEN_PARAGRAPHS.join(unit.text for unit in self.group.new)


@dataclass(eq=False)
class _Sentence:
    owner: Marked
    extent: Extent
    key: str
    words: int


def marked_groups(groups: Sequence[Group], roll: Roll) -> tuple[list[Marked], int]:
    """With the number of sentences that moved."""
    every = list(map(Marked, groups))
    sentences: dict[Marked, tuple[list[_Sentence], list[_Sentence]]] = {}
    for one in every:
        old, new = one.group.old, one.group.new
        is_same = "".join(unit.key for unit in old) == "".join(unit.key for unit in new)
        if len(old) == len(new) == 1 and old[0].kind == new[0].kind == "row":
            # The same figure in another column is a change.
            if not is_same or (old[0].columns == new[0].columns and old[0].cells != new[0].cells):
                one.found = _compare_rows(old[0], new[0], roll)
        elif not is_same:
            sentences[one] = _sentences(one, old), _sentences(one, new)
    anchors = {one: _anchors(*sides) for one, sides in sentences.items()}
    settled = {sentence for pairs in anchors.values() for pair in pairs for sentence in pair}
    loose = [
        [s for sides in sentences.values() for s in sides[side] if s not in settled]
        for side in (0, 1)
    ]
    moved = _moved(loose[0], loose[1], roll)
    for one, (before, after) in sentences.items():
        _mark_between(one, before, after, anchors[one], moved, roll)
    return every, len(moved) // 2


def _sentences(owner: Marked, units: Sequence[Unit]) -> list[_Sentence]:
    found, offset = [], 0
    for unit in units:
        for start, end in sentence_spans(unit.text):
            keys = keys_of(unit.text[start:end])
            found.append(_Sentence(owner, (offset + start, offset + end), "".join(keys), len(keys)))
        offset += len(unit.text) + len(BETWEEN_PARAGRAPHS)
    return found


def _anchors(old: list[_Sentence], new: list[_Sentence]) -> list[tuple[_Sentence, _Sentence]]:
    """The sentences that stayed as and where they were."""
    pairs = list(alike(old, new, lambda sentence: sentence.key))
    kept = in_order([before.extent[0] for before, _ in pairs])
    return [pair for place, pair in enumerate(pairs) if place in kept]


def _moved(old: list[_Sentence], new: list[_Sentence], roll: Roll) -> set[_Sentence]:
    moved = {s for pair in alike(old, new, lambda s: (s.owner, s.key)) for s in pair}
    old, new = ([sentence for sentence in side if sentence not in moved] for side in (old, new))
    # One that has other figures where it stood was edited there, whoever now has its old figures.
    edited = {
        s for pair in alike(old, new, lambda s: (s.owner, without_numbers(s.key))) for s in pair
    }
    old, new = ([s for s in side if s not in edited and s.words >= _TELLING] for side in (old, new))
    moved |= {sentence for pair in alike(old, new, lambda s: s.key) for sentence in pair}
    old, new = ([sentence for sentence in side if sentence not in moved] for side in (old, new))
    for before, after in alike(old, new, lambda s: without_numbers(s.key), unique=True):
        if before.owner is not after.owner:
            one = Stretch(before.owner.old, [before.extent])
            found = compare_words(one, Stretch(after.owner.new, [after.extent]), roll)
            if not found.marks:
                moved |= {before, after}
                after.owner.found.add(found)
    return moved


def _mark_between(
    one: Marked,
    old: list[_Sentence],
    new: list[_Sentence],
    anchors: list[tuple[_Sentence, _Sentence]],
    moved: set[_Sentence],
    roll: Roll,
) -> None:
    is_header = any(unit.kind == "header" for unit in one.group.old)
    places = {sentence: place for side in (old, new) for place, sentence in enumerate(side)}
    i = j = 0
    for stop, new_stop in [*((places[a], places[b]) for a, b in anchors), (len(old), len(new))]:
        before = [sentence.extent for sentence in old[i:stop] if sentence not in moved]
        after = [sentence.extent for sentence in new[j:new_stop] if sentence not in moved]
        if before and after:
            stretches = Stretch(one.old, before), Stretch(one.new, after)
            found = compare_words(*stretches, roll, is_header=is_header)
            found.marks = [
                part for mark in found.marks for part in _around_moved(mark, before, after, one)
            ]
            one.found.add(found)
        else:
            at, new_at = old[i - 1].extent[1] if i else 0, new[j - 1].extent[1] if j else 0
            one.found.marks += [Mark(*run, new_at, new_at) for run in _runs(before, one.old)]
            one.found.marks += [Mark(at, at, *run) for run in _runs(after, one.new)]
        i, j = stop + 1, new_stop + 1


def _runs(sentences: Sequence[Extent], text: str) -> list[Extent]:
    """Those with nothing between them as one."""
    runs: list[Extent] = []
    for start, end in sentences:
        if runs and not text[runs[-1][1] : start].strip():
            start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _around_moved(mark: Mark, old: list[Extent], new: list[Extent], one: Marked) -> list[Mark]:
    """A mark in parts, if it would otherwise cover a sentence that only moved."""

    def parts(start: int, end: int, sentences: list[Extent], text: str) -> list[Extent]:
        near = sentences[max(0, bisect(sentences, (start,)) - 1) : bisect(sentences, (end,))]
        inside = [(max(start, a), min(end, b)) for a, b in near if start < b]
        return _runs(inside, text) or [(start, end)]

    gone, *more_gone = parts(mark.old_start, mark.old_end, old, one.old)
    come, *more_come = parts(mark.new_start, mark.new_end, new, one.new)
    return [
        Mark(*gone, *come),
        *(Mark(*part, come[1], come[1]) for part in more_gone),
        *(Mark(mark.old_end, mark.old_end, *part) for part in more_come),
    ]


def _compare_rows(old: Unit, new: Unit, roll: Roll) -> Findings:
    """A cell is held against the one under the same heading, wherever that column now stands."""
    old_cells, new_cells = _extents(old), _extents(new)
    headings = [list(map(key_of, unit.columns)) for unit in (old, new)]
    left, right = (list(enumerate(own))[1:] for own in headings)
    pairs = [(0, 0), *((i, j) for (i, _), (j, _) in alike(left, right, lambda column: column[1]))]
    by_place = [(place, place) for place in range(len(old.cells))]
    is_unchanged = list(map(key_of, old.cells[1:])) == list(map(key_of, new.cells[1:]))
    is_retitled = len(old.cells) == len(new.cells) and not roll.is_new_period
    if is_unchanged or (is_retitled and sorted(headings[0]) != sorted(headings[1])):
        pairs = by_place
    found = Findings()
    for i, j in pairs:
        if key_of(old.cells[i]) == key_of(new.cells[j]):
            continue
        cells = Stretch(old.text, [old_cells[i]]), Stretch(new.text, [new_cells[j]])
        own = compare_words(*cells, roll, is_header=not i)
        is_figures = own.weights & {"figure", "date"} or not re.search(r"[a-z]{4}", new.cells[j])
        if i and own.marks and is_figures and _has_new_figures(old.columns[i], roll):
            own.weights = {"period"}
        found.add(own)
    for side, (unit, extents) in enumerate(((old, old_cells), (new, new_cells))):
        paired = {pair[side] for pair in pairs}
        for place, extent in enumerate(extents):
            if place not in paired and key_of(unit.cells[place]):
                found.marks.append(Mark(0, 0, *extent) if side else Mark(*extent, 0, 0))
                found.weights.add("period" if roll.is_new_period else "figure")
    return found


def _has_new_figures(column: str, roll: Roll) -> bool:
    """Under the heading of a period that was already over, another figure has been recast."""
    years = [when.year for when in periods_in(column) if when.year]
    is_over = years and max(years) <= max(roll.year, roll.end.year if roll.end else 0)
    return roll.is_new_period and not is_over


def _extents(row: Unit) -> list[Extent]:
    starts = accumulate((len(cell) + len(BETWEEN_CELLS) for cell in row.cells), initial=0)
    return [(start, start + len(cell)) for start, cell in zip(starts, row.cells, strict=False)]
