"""A document's checks on its own reading: totals add up, and a figure printed twice agrees."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from deep_inquire.facts.tables.layout import TOTAL
from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.types.facts import Fact

_TELLING_DIGITS = 3  # fewer agree by chance
_MOST_TERMS = 40
_WHOLE = re.compile(r"(?i)\b(?:total|consolidated)\b")
_NOT_DIGITS = re.compile(r"[^\d.]+")


def with_totals_checked(facts: Sequence[Fact]) -> list[Fact]:
    """One table's facts. A total is doubted where its rows add up in other columns but not here."""
    rows = [
        {fact.column: fact for fact in row if fact.unit != "%"}
        for _, row in groupby(facts, lambda fact: fact.row)
    ]
    doubts: dict[int, str] = {}
    for number, totals in enumerate(rows):
        if len(totals) > 1 and TOTAL.match(next(iter(totals.values())).label):
            doubts |= _misses(rows[max(0, number - _MOST_TERMS) : number], totals)
    blanks = {
        id(fact) for row in rows for fact in row.values() if _is_left_blank(fact, row.values())
    }
    facts = [replace(fact, value=None) if id(fact) in blanks else fact for fact in facts]
    return [replace(fact, doubt=doubts[id(fact)]) if id(fact) in doubts else fact for fact in facts]


def _is_left_blank(fact: Fact, row: Iterable[Fact]) -> bool:
    """A dash under "Total" is no zero where the parts beside it do not cancel out."""
    if fact.value != 0 or not _WHOLE.search(fact.heading):
        return False
    parts = (one for one in row if one.periods == fact.periods and not _WHOLE.search(one.heading))
    return len({_amount(part) > 0 for part in parts if _amount(part)}) == 1


def _misses(
    above: Sequence[dict[int | None, Fact]], totals: dict[int | None, Fact]
) -> dict[int, str]:
    sums = dict.fromkeys(totals, Decimal(0))
    terms: Counter[int | None] = Counter()
    best: dict[int, str] = {}
    printed = [(column, printed_number(fact)) for column, fact in totals.items()]
    for count, row in enumerate(reversed(above), 1):
        for column in row.keys() & sums.keys():
            sums[column] += (amount := _amount(row[column]))
            terms[column] += bool(amount)
        off = {c for c, n in printed if 2 * abs(sums[c] - n.value) > n.precision * (count + 1)}
        sound = [c for c in totals.keys() - off if terms[c] > 1 and _is_telling(totals[c])]
        if sound and not off:
            return {}
        alike = {(totals[c].unit, _step(totals[c])) for c in sound}
        if len(sound) >= len(off) and not best:
            best = {
                id(totals[c]): f"the rows above it add up to {sums[c]:,}"
                for c in off
                if terms[c] > 1
                and (totals[c].unit, _step(totals[c])) in alike
                and totals[c].metric == totals[sound[0]].metric
                and _name(totals[c]) == _name(totals[sound[0]])
            }
    return best


def _name(fact: Fact) -> str:
    """Columns with other names, such as prices beside counts, need not add up alike."""
    return "".join(filter(str.isalpha, fact.heading))


def _amount(fact: Fact) -> Decimal:
    return printed_number(fact).value


def _step(fact: Fact) -> Decimal:
    return printed_number(fact).precision


def _is_telling(fact: Fact) -> bool:
    return len(_digits(fact).replace(".", "").strip("0")) >= _TELLING_DIGITS


def _digits(fact: Fact) -> str:
    return _NOT_DIGITS.sub("", fact.printed)


class Repeats:
    """The scale of each figure that is printed with one, for where it is printed again."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._scales: defaultdict[str, set[int]] = defaultdict(set)
        self._values: defaultdict[object, set[Decimal]] = defaultdict(set)
        for fact in facts:
            if fact.value and fact.scale and _is_telling(fact):
                self._scales[_digits(fact)].add(fact.scale)
                self._values[_identity(fact)].add(abs(fact.value))
        self._is_at_odds = any(len(values) > 1 for values in self._values.values())

    def scale_of(self, facts: Iterable[Fact]) -> int:
        """The scale that several of a table's figures have elsewhere, or else 0."""
        unknown = {_digits(fact) for fact in facts if fact.value is None and _is_telling(fact)}
        known = [self._scales[digits] for digits in unknown if digits in self._scales]
        shared = set.intersection(*known) if len(known) >= max(2, len(unknown) / 8) else set()
        return shared.pop() if len(shared) == 1 else 0

    def checked(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """The same digits for the same line and days, in two scales: one of them is misread."""
        for fact in facts:
            is_read = fact.value and fact.scale and fact.end and not fact.tag
            if is_read and self._is_at_odds and len(self._values.get(_identity(fact), ())) > 1:
                yield replace(fact, value=None, doubt="it is printed elsewhere in another scale")
            else:
                yield fact


class StatementLines:
    """The company's own lines. Notes and segments print other numbers under the same labels."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._sizes: defaultdict[object, set[Decimal]] = defaultdict(set)
        for fact in facts:
            if fact.metric and fact.end and fact.value is not None and not fact.segment:
                self._sizes[_line_of(fact)].add(abs(fact.value))

    def with_parts_marked(self, facts: list[Fact]) -> list[Fact]:
        """One table's facts."""
        parts = {fact.row for fact in facts if self._agrees(fact) is False}
        wholes = {(fact.row, fact.column) for fact in facts if parts and self._agrees(fact)}
        return [
            replace(f, is_part=True) if f.row in parts and (f.row, f.column) not in wholes else f
            for f in facts
        ]

    def _agrees(self, fact: Fact) -> bool | None:
        sizes = self._sizes.get(_line_of(fact)) if fact.metric and not fact.segment else None
        if not sizes or fact.value is None or fact.basis:
            return None
        slack = _step(fact).scaleb(fact.scale)
        return any(abs(abs(fact.value) - size) <= slack for size in sizes)


def _line_of(fact: Fact) -> object:
    return fact.entity, fact.metric, fact.start, fact.end


def _identity(fact: Fact) -> object:
    return _digits(fact), fact.label.lower(), fact.start, fact.end, fact.unit
