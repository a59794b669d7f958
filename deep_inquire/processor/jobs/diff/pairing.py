"""Which paragraphs of the old document became which of the new.

The surest evidence is used first: the same words, then rare phrases in common, then a like
paragraph in the same place. Each step goes through an index or looks only at neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rapidfuzz.distance import Indel

from deep_inquire.processor.jobs.diff.order import alike
from deep_inquire.processor.jobs.diff.tables import paired_rows
from deep_inquire.processor.jobs.diff.units import Unit

Phrase = tuple[str, str]

_TELLING = 6  # words that make a text itself wherever it stands, as "None." is not
_COMMON = 6  # paragraphs that share a phrase, beyond which it is boilerplate
_CANDIDATES = 12
_NEARBY = 3  # how far apart the parts of a split paragraph may stand
_REACH = 8  # how many unpaired neighbours are compared
_ALIKE = 0.5


@dataclass(eq=False)
class Group:
    """Several on a side were split or joined. None on a side were added or removed."""

    old: list[Unit] = field(default_factory=list)
    new: list[Unit] = field(default_factory=list)


def groups_of(old: Sequence[Unit], new: Sequence[Unit]) -> list[Group]:
    """Every unit is in one."""
    return _Pairing(old, new).groups()


class _Pairing:
    def __init__(self, old: Sequence[Unit], new: Sequence[Unit]) -> None:
        self._old, self._new = old, new
        self._group: dict[Unit, Group] = {}
        self._in_both = {unit.series for unit in old} & {unit.series for unit in new} - {""}
        # "Sales grew 5%" under another heading than before is that one's figure, and not a move.
        shapes = Counter(shape for shape, _ in {(u.shape, u.key) for u in old if "#" in u.shape})
        self._templates = {shape for shape, count in shapes.items() if count > 1}

    def groups(self) -> list[Group]:
        for pair in paired_rows(self._old, self._new):
            self._join(*pair)
        self._by_key(lambda unit: unit.key)
        self._by_key(lambda unit: unit.shape if unit.table is None and unit.terms else None)
        self._by_phrases()
        self._take_in_fragments()
        self._by_place()
        self._take_in_fragments()
        self._pair(lambda unit: unit.key if len(unit.keys) > 2 or unit.kind == "heading" else None)
        for unit in self._free(self._old):
            self._group[unit] = Group(old=[unit])
        for unit in self._free(self._new):
            self._group[unit] = Group(new=[unit])
        groups = list(dict.fromkeys(self._group[unit] for unit in (*self._new, *self._old)))
        for group in groups:
            group.old.sort(key=lambda unit: unit.number)
            group.new.sort(key=lambda unit: unit.number)
        return groups

    def _free(self, units: Sequence[Unit]) -> list[Unit]:
        return [unit for unit in units if unit not in self._group]

    def _join(self, old: Unit, new: Unit) -> None:
        one = self._group.get(old) or Group(old=[old])
        other = self._group.get(new) or Group(new=[new])
        if one is not other:
            kept, gone = sorted((one, other), key=lambda group: -len(group.old) - len(group.new))
            kept.old += gone.old
            kept.new += gone.new
            self._group |= dict.fromkeys((old, new, *gone.old, *gone.new), kept)

    def _pair(self, key: Callable[[Unit], Hashable], *, unique: bool = False) -> None:
        for pair in alike(self._free(self._old), self._free(self._new), key, unique=unique):
            self._join(*pair)

    def _by_key(self, key: Callable[[Unit], str | None]) -> None:
        """A text that occurs twice goes with the copy that has the same neighbours or heading."""

        def telling(unit: Unit) -> Hashable:
            is_telling = key(unit) and (len(unit.keys) >= _TELLING or unit.kind == "heading")
            if unit.shape in self._templates:
                return (unit.under, key(unit)) if is_telling else None
            return (unit.series in self._in_both and unit.series, key(unit)) if is_telling else None

        def with_heading(unit: Unit) -> Hashable:
            return (unit.under, key(unit)) if key(unit) else None

        self._pair(telling, unique=True)
        for step in (1, -1):
            for before, after in self._beside_pairs(step):
                for old, new in zip(before, after, strict=False):
                    if not key(old) or key(old) != key(new):
                        break
                    self._join(old, new)
        self._pair(with_heading)
        self._pair(telling)

    def _beside_pairs(self, step: int) -> Iterator[tuple[Iterator[Unit], Iterator[Unit]]]:
        """The unpaired units that follow each pair, or that precede it, nearest first."""

        def run(units: Sequence[Unit], start: int) -> Iterator[Unit]:
            while 0 <= start < len(units) and units[start] not in self._group:
                yield units[start]
                start += step

        edge = max if step > 0 else min
        starts = [(0, 0) if step > 0 else (len(self._old) - 1, len(self._new) - 1)]
        starts += [
            (edge(u.number for u in g.old) + step, edge(u.number for u in g.new) + step)
            for g in dict.fromkeys(self._group.values())
        ]
        for old, new in starts:
            yield run(self._old, old), run(self._new, new)

    def _by_phrases(self) -> None:
        """A phrase is used up by the first pair that it joins, so look-alikes stay apart."""
        phrases = self._rare_phrases()
        unused = {unit: set(own) for unit, own in phrases.items()}
        candidates = self._sharing(phrases)
        # Headings of risks are much alike, so they wait to see what became of the text under them.
        candidates.sort(key=lambda pair: pair[0].opens_risk and pair[1].opens_risk)
        waiting: list[tuple[Unit, Unit]] = []  # until a part between them has joined
        for attempt in (candidates, waiting):
            for old, new in list(attempt):
                shared = unused[old] & unused[new]
                fewest, most = sorted((len(phrases[old]), len(phrases[new])))
                if old in self._group or new in self._group:
                    left = min(len(unused[old]), len(unused[new]))
                    is_part = len(shared) >= max(2, 0.5 * fewest) or len(shared) >= max(
                        6, 0.5 * left
                    )
                    fits = is_part and self._adjoins(old, new)
                    waiting += [(old, new)] * (is_part and not fits and attempt is candidates)
                else:
                    fits = len(shared) >= max(2, 0.35 * fewest, min(6, 0.25 * most))
                    fits = (fits or len(shared) >= 25) and self._may_pair(old, new)
                if fits:
                    self._join(old, new)
                    unused[old] -= shared
                    unused[new] -= shared

    def _rare_phrases(self) -> dict[Unit, set[Phrase]]:
        found: dict[Unit, set[Phrase]] = {}
        if not (self._free(self._old) and self._free(self._new)):
            return found
        common = set()
        for units in (self._old, self._new):
            counts = Counter(phrase for unit in units for phrase in set(pairwise(unit.terms)))
            common |= {phrase for phrase, count in counts.items() if count > _COMMON}
        for unit in self._free([*self._old, *self._new]):
            found[unit] = set(pairwise(unit.terms)) - common
        return found

    def _sharing(self, phrases: dict[Unit, set[Phrase]]) -> list[tuple[Unit, Unit]]:
        """The most alike first."""
        index = defaultdict(list)
        for new in self._free(self._new):
            for phrase in phrases.get(new, ()):
                index[phrase].append(new)
        scored = []
        for old in self._free(self._old):
            counts = Counter(
                new for phrase in phrases.get(old, ()) for new in index.get(phrase, ())
            )
            for new in sorted(counts, key=lambda new: (-counts[new], new.number))[:_CANDIDATES]:
                share = 2 * counts[new] / (len(phrases[old]) + len(phrases[new]))
                if old.table is None or new.table is None or share >= _ALIKE:
                    scored.append((share * (1.3 if old.under == new.under else 1), old, new))
        return [(old, new) for _, old, new in sorted(scored, key=lambda one: -one[0])]

    def _adjoins(self, old: Unit, new: Unit) -> bool:
        """Whether one stands beside what the other already became."""

        def is_near(unit: Unit, others: Sequence[Unit]) -> bool:
            return any(abs(unit.number - other.number) <= _NEARBY for other in reversed(others))

        return (old not in self._group or is_near(new, self._group[old].new)) and (
            new not in self._group or is_near(old, self._group[new].old)
        )

    def _may_pair(self, old: Unit, new: Unit) -> bool:
        if old.series != new.series and {old.series, new.series} <= self._in_both:
            return False  # one segment's sales did not become another's
        if not (old.opens_risk and new.opens_risk) or _is_run_in(old) or _is_run_in(new):
            return True
        has_text = _has_text(old, self._old) and _has_text(new, self._new)
        return not has_text or self._head_one_text(old, new)

    def _head_one_text(self, old: Unit, new: Unit) -> bool:
        for unit in self._old[old.number + 1 : old.number + 1 + _REACH]:
            group = self._group.get(unit) if unit.risk == old.number else None
            if group and any(other.risk == new.number for other in group.new):
                return True
        return False

    def _take_in_fragments(self) -> None:
        """A break can leave a few words of a paragraph on their own, too few to have a phrase."""
        for units, is_old in ((self._old, True), (self._new, False)):
            for ordered, ends in ((units, str.endswith), (units[::-1], str.startswith)):
                for beside, unit in pairwise(ordered):
                    group = None if unit in self._group else self._group.get(beside)
                    others = (group.new if is_old else group.old) if group else []
                    if unit.kind == "row" or not unit.key or ends(beside.key, unit.key):
                        continue
                    for other in others[-_NEARBY:]:
                        if ends(other.key, unit.key) and other.key != beside.key:
                            self._join(*((unit, other) if is_old else (other, unit)))

    def _by_place(self) -> None:
        for step in (-1, 1):
            for before, after in self._beside_pairs(step):
                olds, news = list(before), list(after)
                scored = [
                    (likeness - abs(i - j) / 100, old, new)
                    for i, old in enumerate(olds)
                    for j, new in enumerate(
                        news[max(0, i - _REACH) : i + _REACH], max(0, i - _REACH)
                    )
                    if (likeness := self._fit(old, new, step < 0 and i == j == 0, olds, news))
                ]
                for _, old, new in sorted(scored, key=lambda one: -one[0]):
                    if old not in self._group and new not in self._group:
                        self._join(old, new)

    def _fit(
        self, old: Unit, new: Unit, is_over_a_pair: bool, olds: list[Unit], news: list[Unit]
    ) -> float:
        likeness = _likeness(old, new)
        if not self._may_pair(old, new):
            return 0
        if old.opens_risk and new.opens_risk and self._head_one_text(old, new):
            return max(likeness, _ALIKE)
        is_retitled = is_over_a_pair and old.kind == new.kind == "heading"
        is_alone = len(olds) == len(news) == 1 and old.kind == new.kind
        is_brief = max(len(old.keys), len(new.keys)) < _TELLING and old.table is None
        has_same_figures = any(old.cells[1:]) and old.cells[1:] == new.cells[1:]
        if is_retitled or has_same_figures or (is_alone and is_brief):
            return max(likeness, _ALIKE)
        return likeness if likeness >= _ALIKE else 0


def _has_text(heading: Unit, units: Sequence[Unit]) -> bool:
    return any(unit.risk == heading.risk for unit in units[heading.number + 1 : heading.number + 2])


def _is_run_in(unit: Unit) -> bool:
    """A risk's heading that shares its paragraph with the text."""
    return len(unit.text) > len(unit.path[-1]) + 10


def _likeness(old: Unit, new: Unit) -> float:
    """From 0 to 1. A row is known by its label, so rows that have only figures are not alike."""
    one, other = (old.terms, new.terms) if old.terms or new.terms else (old.keys, new.keys)
    return Indel.normalized_similarity(one, other)
