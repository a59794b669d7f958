"""The words that changed between two stretches of text, and why each change matters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from deep_inquire.processor.jobs.diff.dates import CUE_LENGTH, Roll
from deep_inquire.processor.jobs.diff.tokens import Token, tokens_of
from deep_inquire.processor.jobs.diff.weights import weight_of
from deep_inquire.types.redlines import Mark, Weight

Extent = tuple[int, int]

_MOST_PAIRS = 250_000  # of words, for difflib, which reads best but takes quadratic time
_CHANCE = 2  # words that two rewritten clauses can share by chance


class _Change(NamedTuple):
    """Ranges of tokens."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def size(self) -> int:
        return max(self.old_end - self.old_start, self.new_end - self.new_start)


@dataclass
class Findings:
    marks: list[Mark] = field(default_factory=list)
    weights: set[Weight] = field(default_factory=set)
    rolled: list[str] = field(default_factory=list)

    def add(self, other: "Findings") -> None:
        self.marks += other.marks
        self.weights |= other.weights
        self.rolled += other.rolled


class Stretch:
    """Some sentences of `text`, or a cell."""

    def __init__(self, text: str, sentences: Sequence[Extent]) -> None:
        self.text, self._start = text, sentences[0][0]
        self.tokens: list[Token] = []
        self.sentences: list[Extent] = []  # each token's
        for start, end in sentences:
            own = tokens_of(text[start:end], start)
            self.tokens += own
            self.sentences += [(start, end)] * len(own)

    def printed(self, place: int, before: int = 0) -> str:
        token = self.tokens[place]
        return self.text[max(0, token.start - before) : token.end]

    def following(self, place: int, length: int) -> str:
        return self.text[self.tokens[place].end : self.tokens[place].end + length]

    def opens(self, place: int) -> bool:
        """Whether a sentence begins at this token, or the stretch ends."""
        return place in (0, len(self.tokens)) or self.sentences[place - 1] != self.sentences[place]

    def around(self, first: int, end: int) -> tuple[Extent, Extent]:
        """The spaces and punctuation before these tokens, and after them."""
        tokens, sentences = self.tokens, self.sentences
        if not tokens:
            return (self._start, self._start), (self._start, self._start)
        start = tokens[first - 1].end if first else sentences[0][0]
        stop = tokens[end].start if end < len(tokens) else sentences[-1][1]
        if first == end:
            return (start, stop), (start, stop)
        return (start, tokens[first].start), (tokens[end - 1].end, stop)


def compare_words(old: Stretch, new: Stretch, roll: Roll, *, is_header: bool = False) -> Findings:
    changes: list[_Change] = []
    dated: list[_Change] = []  # moved as far as the period did
    for tag, *ends in _opcodes([t.shape for t in old.tokens], [t.shape for t in new.tokens]):
        change = _Change(*ends)
        if tag != "equal":
            changes.append(change)
            continue
        for i, j in zip(range(ends[0], ends[1]), range(ends[2], ends[3]), strict=True):
            one, other = old.tokens[i], new.tokens[j]
            if one.key == other.key or _is_respelled(one, other):
                continue
            moves = one.when and other.when and roll.moves(one.when, other.when)
            is_read = "/" not in old.printed(i) or (one.when and one.when.day)
            (dated if moves and is_read else changes).append(_Change(i, i + 1, j, j + 1))
    rolled = _rolled(dated, old, roll, is_header)
    changes = _merged(sorted({*changes, *dated} - rolled), old, new)
    found = Findings()
    with_figures = set()
    for change in changes:
        found.weights.add(weight_of(old.tokens, new.tokens, *change))
        if any(token.kind == "number" for token in old.tokens[change.old_start : change.old_end]):
            with_figures.update(new.sentences[change.new_start : change.new_end])
    if is_header and roll.is_new_period and found.weights == {"date"}:
        found.weights = {"period"}
    covered = {place for change in changes for place in range(change.new_start, change.new_end)}
    for change in sorted(rolled):
        if change.new_start in covered:
            continue
        if new.sentences[change.new_start] in with_figures:  # or the old figure would be misdated
            changes.append(change)
        else:
            found.rolled.append(
                f"{old.printed(change.old_start)} → {new.printed(change.new_start)}"
            )
    found.marks = [_mark(change, old, new) for change in sorted(changes)]
    return found


def _opcodes(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    if len(old) * len(new) <= _MOST_PAIRS:
        yield from SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    else:
        yield from Levenshtein.opcodes(old, new).as_list()


def _is_respelled(old: Token, new: Token) -> bool:
    """As "Dec. 31, 2024" and "2024-12-31" are. Of 3/4/2024 only the year is read."""
    if not old.when or old.when != new.when:
        return False
    return bool(old.when.day) or max(old.key.count("#"), new.key.count("#")) < 2


def _rolled(dated: Sequence[_Change], old: Stretch, roll: Roll, is_header: bool) -> set[_Change]:
    years: dict[Extent, set[int]] = {}
    for place, *_ in dated:
        if (when := old.tokens[place].when) and when.year <= roll.year + bool(when.month):
            years.setdefault(old.sentences[place], set()).add(when.year)
    return {
        change
        for change in dated
        if (when := old.tokens[change.old_start].when)
        and roll.owns(
            when,
            old.printed(change.old_start, CUE_LENGTH),
            old.following(change.old_start, 2 * CUE_LENGTH),
            in_series=is_header or len(years.get(old.sentences[change.old_start], ())) > 1,
        )
    }


def _merged(changes: Sequence[_Change], old: Stretch, new: Stretch) -> list[_Change]:
    """A rewritten clause is one change, and words that were only spaced anew are none."""

    def is_respaced(change: _Change) -> bool:
        before = "".join(token.key for token in old.tokens[change.old_start : change.old_end])
        after = "".join(token.key for token in new.tokens[change.new_start : change.new_end])
        return before == after

    merged: list[_Change] = []
    for change in changes:
        if is_respaced(change):
            continue
        while merged:
            last = merged[-1]
            between = change.new_start - last.new_end
            both = _Change(last.old_start, change.old_end, last.new_start, change.new_end)
            is_chance = between <= _CHANCE and between < min(last.size, change.size) + (between < 2)
            is_chance &= max(last.size, change.size) > _CHANCE
            if between and not is_chance and not (between <= _CHANCE and is_respaced(both)):
                break
            merged.pop()
            change = both
        merged += [] if is_respaced(change) else [change]
    return [_slid(change, merged, place, old, new) for place, change in enumerate(merged)]


def _slid(
    change: _Change, every: Sequence[_Change], place: int, old: Stretch, new: Stretch
) -> _Change:
    """In "We buy. We sell.", it is "We buy." that came or went, and not "buy. We"."""
    is_added = change.old_start == change.old_end
    if not is_added and change.new_start != change.new_end:
        return change
    side, (first, end) = (new, change[2:]) if is_added else (old, change[:2])
    room = change.new_start - (every[place - 1].new_end if place else 0)
    for back in range(1, min(room, end - first) + 1):
        if side.opens(first) or side.tokens[first - back].key != side.tokens[end - back].key:
            break
        if side.opens(first - back):
            return _Change(*(edge - back for edge in change))
    return change


def _mark(change: _Change, old: Stretch, new: Stretch) -> Mark:
    """With the punctuation that came or went with the words, so that either text reads true."""
    sides = ((old, *change[:2]), (new, *change[2:]))
    is_one_sided = any(first == end for _, first, end in sides)
    if is_one_sided and all(side.opens(first) and side.opens(end) for side, first, end in sides):
        return Mark(*_sentences(*sides[0]), *_sentences(*sides[1]))
    (old_left, old_right), (new_left, new_right) = (side.around(*ends) for side, *ends in sides)
    head = Prefix.similarity(old.text[slice(*old_left)], new.text[slice(*new_left)])
    old_start, new_start = old_left[0] + head, new_left[0] + head
    old_tail = old.text[max(old_start, old_right[0]) : old_right[1]]
    new_tail = new.text[max(new_start, new_right[0]) : new_right[1]]
    tail = Postfix.similarity(old_tail, new_tail)
    return Mark(old_start, old_right[1] - tail, new_start, new_right[1] - tail)


def _sentences(side: Stretch, first: int, end: int) -> Extent:
    if first < end:
        return side.sentences[first][0], side.sentences[end - 1][1]
    at = side.sentences[first - 1][1] if first else side.around(0, 0)[0][0]
    return at, at
