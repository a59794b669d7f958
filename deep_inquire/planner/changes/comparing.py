"""Two readings of one source to what changed in it. The redline's aligner pairs the statements.

A figure has moved only if the words and the headings around it are the same. In any doubt, both
statements are shown whole.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from deep_inquire.facts.vocabulary import Terms
from deep_inquire.planner.changes.statements import Section, Statement, flat, give_labels
from deep_inquire.planner.changes.wording import Slot, Wording
from deep_inquire.processor.jobs.diff.order import alike
from deep_inquire.processor.jobs.diff.pairing import groups_of
from deep_inquire.processor.jobs.diff.tokens import key_of
from deep_inquire.verify.audit.wording import opposes

Kind = Literal["Reversed", "Moved", "Changed", "Gone", "New"]

_STAMP_WORDS = 4  # that a line with a counter or a date stamp may have, and be nothing more


@dataclass(frozen=True)
class Change:
    kind: Kind
    old: tuple[Statement, ...] = ()
    new: tuple[Statement, ...] = ()
    moves: tuple[str, ...] = ()  # "$205 → $255"


def changes_between(old: Sequence[Section], new: Sequence[Section], asked: Terms) -> list[Change]:
    return _Comparison(asked).of(old, new)


def edits_of_excerpts(old: Sequence[Section], new: Sequence[Section], asked: Terms) -> list[Change]:
    """When `old` is a part of the source, perhaps cut and read by other rules than today's."""
    whole = "".join(_letters(one) for one in flat(new))
    return [
        change
        for change in _Comparison(asked, is_whole=False).of(old, new)
        if change.old and change.new and _letters(*change.old) not in whole
        if _letters(*change.new) not in _letters(*change.old)
        if change.kind == "Moved" or change.old[0].unit.kind == "text"
    ]


def _letters(*statements: Statement) -> str:
    text = "".join(one.unit.text for one in statements)
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text)).casefold()


class _Comparison:
    def __init__(self, asked: Terms, *, is_whole: bool = True) -> None:
        self._wording = cache(lambda text: Wording(text, asked))
        self._is_whole = is_whole

    def of(self, old: Sequence[Section], new: Sequence[Section]) -> list[Change]:
        found = [c for pair in self._paired(old, new) for c in self._in_section(*pair)]
        gone, come = (
            [c for c in found if c.kind == kind and not self._is_stamp(*c.old, *c.new)]
            for kind in ("Gone", "New")
        )
        moved = {c for pair in alike(gone, come, lambda c: _key(*c.old, *c.new)) for c in pair}
        return [
            *(change for change in found if change.old and change.new),
            *(change for change in (*gone, *come) if change not in moved),
        ]

    def _paired(
        self, old: Sequence[Section], new: Sequence[Section]
    ) -> Iterator[tuple[Section, Section]]:
        """By their headings, so that one product's figure is never held against another's."""
        left, right = list(old), list(new)
        counts = [Counter(one.unit.key for one in flat(side)) for side in (old, new)]

        def own_words(section: Section) -> Hashable:
            """Its longest statement that both versions have once. It was only retitled."""
            keys = (one.unit.key for one in section[1:] if not one.is_fragment)
            once = [key for key in keys if counts[0][key] == counts[1][key] == 1]
            return max(once, key=len) if len(once) * 2 > len(section) - 1 else None

        keys: list[Callable[[Section], Hashable]] = [
            lambda section: (section[0].headings, _key(*section)),
            lambda section: tuple(map(key_of, section[0].headings)),
            lambda section: tuple(map(self._name, section[0].headings)),
            own_words,
        ]
        if not self._is_whole:
            keys.append(lambda section: section[0].unit.path[-1:])
        for number, key in enumerate(keys):
            pairs = list(alike(left, right, key, unique=number > 1))
            yield from pairs if number else ()
            taken = {id(section) for pair in pairs for section in pair}
            left, right = ([s for s in side if id(s) not in taken] for side in (left, right))
        if len(left) == len(right) == 1 == len(left[0]) == len(right[0]):
            yield left[0], right[0]  # a heading with nothing under it, such as "In stock"
        else:
            yield from ((section, []) for section in left)
            yield from (([], section) for section in right)

    def _name(self, heading: str) -> Hashable:
        """The same if a price or a stamp in it changed, but not for "Plan 1" and "Plan 2"."""
        wording = self._wording(heading)
        return wording.frame, tuple(slot.value for slot in wording.slots if not slot.is_measured)

    def _in_section(self, old: Section, new: Section) -> Iterator[Change]:
        give_labels(old, new)
        sides = [
            {replace(one.unit, number=n, text=one.text): one for n, one in enumerate(section)}
            for section in (old, new)
        ]
        gone: list[Statement] = []
        come: list[Statement] = []
        for group in groups_of(list(sides[0]), list(sides[1])):
            before = [sides[0][unit] for unit in group.old]
            after = [sides[1][unit] for unit in group.new]
            if _key(*before) == _key(*after):
                continue
            same = {one for pair in alike(before, after, _key) for one in pair}
            before, after = ([one for one in side if one not in same] for side in (before, after))
            change = self._edit(before, after) if before and after else None
            if change is None:
                gone += before
                come += after
            elif change.old:
                yield change
        yield from self._unpaired(gone, come)

    def _unpaired(self, gone: list[Statement], come: list[Statement]) -> Iterator[Change]:
        """A sentence that was put in other words has no phrase left for the aligner to know."""
        keys: tuple[Callable[[Wording], Hashable], ...] = (
            lambda wording: wording.bag or None,
            lambda wording: frozenset(wording.values) or None,
        )
        for key in keys:
            said = {one: key(self._wording(one.text)) for one in (*gone, *come)}
            for old, new in list(alike(gone, come, said.get, unique=True)):
                change = self._edit([old], [new])
                if change and (change.kind != "Changed" or not change.old):
                    gone.remove(old)
                    come.remove(new)
                    yield from [change] if change.old else ()
        yield from (Change("Gone", old=(one,)) for one in gone)
        yield from (Change("New", new=(one,)) for one in come)

    def _edit(self, old: Sequence[Statement], new: Sequence[Statement]) -> Change | None:
        """None if they are of different things. One with no statements if they say the same."""
        same, change = Change("Changed"), Change("Changed", tuple(old), tuple(new))
        if len(old) == len(new) == 1 and old[0].unit.kind == new[0].unit.kind == "row":
            return self._row(old[0], new[0])
        one, other = (self._wording(" ".join(s.text for s in side)) for side in (old, new))
        if self._is_stamp(*old) and self._is_stamp(*new) and not (one.bag or other.bag):
            return same
        has_same_figures = len(one.slots) == len(other.slots) and all(
            any(map(slot.rounds_to, other.slots)) for slot in one.slots
        )
        if one.frame == other.frame:
            is_same_thing, is_unmoved = old[0].unit.kind != "header", one.values == other.values
        else:
            is_same_thing = one.bag == other.bag and not _swaps_words(one.frame, other.frame)
            is_unmoved = is_same_thing and has_same_figures
        if is_unmoved:
            return same
        if is_same_thing and (moves := _moves(one, other)):
            return replace(change, kind="Moved", moves=moves)
        has_other_names = bool(one.capitalised - other.bag and other.capitalised - one.bag)
        if not has_same_figures and (has_other_names or _opens_otherwise(one, other)):
            return None
        is_reversed = opposes(one.text, other.text) and not has_other_names
        return replace(change, kind="Reversed") if is_reversed else change

    def _row(self, old: Statement, new: Statement) -> Change | None:
        """A cell is held against the one under the same heading."""
        before, after = old.unit, new.unit
        if self._name(before.cells[0]) != self._name(after.cells[0]):
            is_relabelled = before.cells[1:] == after.cells[1:]
            return Change("Changed", (old,), (new,)) if is_relabelled else None
        left, right = (list(enumerate(unit.columns)) for unit in (before, after))
        pairs = [(i, j) for (i, _), (j, _) in alike(left, right, lambda one: self._name(one[1]))]
        moves, is_edited = [], not len(pairs) == len(before.cells) == len(after.cells)
        for i, j in pairs:
            one, other = self._wording(before.cells[i]), self._wording(after.cells[j])
            column = after.columns[j]
            if one.frame != other.frame:
                is_edited = True
            elif one.values != other.values and self._wording(f"{column}: {other.text}").slots:
                moves.append(f"{column}: " * bool(column) + f"{one.text} → {other.text}")
                is_edited |= not _moves(one, other)
        if is_edited and before.cells != after.cells:
            return Change("Changed", (old,), (new,))
        return Change("Moved", (old,), (new,), tuple(moves)) if moves else Change("Changed")

    def _is_stamp(self, *statements: Statement) -> bool:
        """A line that is a counter or a date and little else."""
        wording = self._wording(" ".join(one.text for one in statements))
        if not wording.bag and all(slot.is_time for slot in wording.slots):
            return all(one.unit.kind == "text" for one in statements)
        return wording.has_noise and not wording.slots and len(wording.bag) <= _STAMP_WORDS


def _key(*statements: Statement) -> str:
    return "".join(one.unit.key for one in statements)


def _moves(old: Wording, new: Wording) -> tuple[str, ...]:
    """None where a figure changed with its date or its name, and so is of another thing."""
    if len(old.slots) != len(new.slots):
        return ()
    pairs = [(a, b) for a, b in zip(old.slots, new.slots, strict=True) if a.value != b.value]
    if old.frame != new.frame:
        pairs = list(zip(_only_in(old, new), _only_in(new, old), strict=False))
        pairs = pairs if len(pairs) == 1 else []
    kinds = {slot.is_time for pair in pairs for slot in pair}
    renames = len(pairs) > 1 and any(old.is_numbered_name(a) and not a.is_time for a, _ in pairs)
    return () if len(kinds) > 1 or renames else tuple(f"{a.text} → {b.text}" for a, b in pairs)


def _only_in(one: Wording, other: Wording) -> list[Slot]:
    return [slot for slot in one.slots if slot.value not in other.values]


def _swaps_words(old: Sequence[str], new: Sequence[str]) -> bool:
    """As "A bought B" and "B bought A" do."""
    return sorted(old) == sorted(new) and sum(a != b for a, b in zip(old, new, strict=True)) == 2


def _opens_otherwise(old: Wording, new: Wording) -> bool:
    """Whether no word before the first figure is the same: "Basic: $10" and "Pro: $20"."""
    one, other = (
        set(w.frame[: w.frame.index("#")]) if "#" in w.frame else set() for w in (old, new)
    )
    return bool(one and other) and one.isdisjoint(other) and old.bag != new.bag
