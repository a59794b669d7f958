"""Lining two lists up without comparing every pair."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def alike(
    old: Iterable[T], new: Iterable[T], key: Callable[[T], Hashable], *, unique: bool = False
) -> Iterator[tuple[T, T]]:
    """Pairs with the same key, first with first, in the order of `new`. None is no key."""
    waiting: dict[Hashable, deque[T]] = defaultdict(deque)
    for one in old:
        waiting[key(one)].append(one)
    keyed = [(key(one), one) for one in new]
    for name in [None, *(_repeated(waiting, keyed) if unique else ())]:
        waiting.pop(name, None)
    for name, one in keyed:
        if waiting.get(name):
            yield waiting[name].popleft(), one


def _repeated(old: dict[Hashable, deque[T]], new: Sequence[tuple[Hashable, T]]) -> set[Hashable]:
    counts = Counter(name for name, _ in new)
    return {name for name, found in old.items() if len(found) > 1 or counts[name] > 1}


def in_order(numbers: Sequence[int]) -> set[int]:
    """The places of a longest rising run, which need not be unbroken. The others have moved."""
    tails: list[int] = []
    before: list[int | None] = []
    for place, number in enumerate(numbers):
        length = bisect_left(tails, number, key=numbers.__getitem__)
        before.append(tails[length - 1] if length else None)
        tails[length : length + 1] = [place]
    kept, last = set(), tails[-1] if tails else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept
