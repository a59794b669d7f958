"""A row or a column of a table, held against the whole that its cells may be the parts of."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import takewhile

from deep_inquire.facts.tables.layout import TOTAL, bare
from deep_inquire.finance.answers.library import Held


@dataclass(frozen=True)
class Run:
    """Cells of one period that stand side by side, or one under the other."""

    cells: Sequence[Held]
    adds_up: bool | None  # None if the document has no whole to hold them against

    @property
    def url(self) -> str:
        return self.cells[0].passage.url

    @property
    def names(self) -> frozenset[str]:
        return frozenset(held.fact.segment.casefold() for held in self.cells)

    @property
    def total(self) -> Decimal:
        return sum((held.fact.value or Decimal(0) for held in self.cells), Decimal(0))

    def is_like(self, other: "Run") -> bool:
        """A part may be missing from a year, and profit has rows that revenue has not."""
        return 2 * len(self.names & other.names) > len(self.names | other.names)


def run_of(wholes: Sequence[Held], cells: Sequence[Held]) -> Run:
    parts: list[Held] = []
    complete: list[Held] = []
    for held in cells:
        if held.fact.value and not _is_subtotal(held, parts):
            parts.append(held)
            if parts[1:] and any(_adds_up(parts, whole) for whole in wholes):
                complete = list(parts)
    return Run(_named(complete) if complete else parts, bool(complete) if wholes else None)


def _named(parts: Sequence[Held]) -> list[Held]:
    """What all the parts of the whole share, as a column "Total Nike", narrows none of them."""
    names = [held.fact.segment.split(", ") for held in parts]
    start, end = _shared(names), _shared([name[::-1] for name in names])
    short = [", ".join(name[start : len(name) - end] or name) for name in names]
    counts = Counter(short)
    named = []
    for held, name in zip(parts, short, strict=True):
        group = bare(held.fact.path[-2]) if counts[name] > 1 and held.fact.path[1:] else ""
        segment = f"{name} {group}".strip()  # Europe and Asia may each have an "Other"
        named.append(replace(held, fact=replace(held.fact, segment=segment)))
    return named


def _shared(names: Sequence[Sequence[str]]) -> int:
    """How many pieces they all begin with."""
    return len(list(takewhile(lambda same: len(set(same)) == 1, zip(*names, strict=False))))


def _is_subtotal(held: Held, above: Sequence[Held]) -> bool:
    if _adds_up(above, held) and above[1:]:
        return True
    is_called_so = TOTAL.match(held.fact.label) or TOTAL.match(held.fact.heading)
    starts = range(1, len(above) - 1) if is_called_so else ()
    return any(_adds_up(above[start:], held) for start in starts)


def _adds_up(parts: Sequence[Held], whole: Held) -> bool:
    """But for rounding, and for the sign of an outflow."""
    total = sum((held.fact.value or Decimal(0) for held in parts), Decimal(0))
    slack = sum(map(_last_place, (whole, *parts))) / 2
    return abs(abs(total) - abs(whole.fact.value or Decimal(0))) <= slack


def _last_place(held: Held) -> Decimal:
    decimals = re.search(r"\.(\d+)", held.fact.printed)
    return Decimal(10) ** (held.fact.scale - (len(decimals[1]) if decimals else 0))
