"""Figures read by OCR: any digit may be wrong, so each is held against the sums of its table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from deep_inquire.facts.tables.layout import TOTAL
from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.types.documents import Scan
from deep_inquire.types.facts import Fact

READ_BY_OCR = "read by OCR"

_NOTES = {"": "", "read": READ_BY_OCR, "summed": f"{READ_BY_OCR}, and its column adds up"}
_UNSURE = "OCR was not sure of it"
_MOST_TERMS = 40
_TELLING_DIGITS = 3
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_GROUPED_BY_COMMAS = re.compile(r"\d{1,3}(?:,\d{3})+")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")

Cells = dict[int | None, Fact]  # a row's, by column


class _Sum(NamedTuple):
    terms: Sequence[Cells]
    sound: set[int | None]  # the columns in which it comes out
    off: dict[int | None, Decimal]  # and what the terms come to in the others


def ocr_note(fact: Fact) -> str:
    return _NOTES[fact.ocr]


def as_scanned(fact: Fact, scan: Scan) -> Fact:
    is_unsure = any(number in scan.unsure for number in _NUMBER.findall(fact.printed))
    return replace(fact, ocr="read", doubt=fact.doubt or _UNSURE * is_unsure)


def with_scan_checked(facts: Sequence[Fact], scan: Scan) -> list[Fact]:
    """One table's facts. A sum that fails puts each of its figures in doubt, not just the total.

    A sum that comes out clears its figures, whatever OCR thought of them.
    """
    facts = list(_with_points_doubted(facts))
    rows = [
        {fact.column: fact for fact in row if fact.unit != "%"}
        for _, row in groupby(facts, lambda fact: fact.row)
    ]
    summed: set[int] = set()
    doubts: dict[int, str] = {}
    for total, (terms, sound, off) in _sums([row for row in rows if row]):
        for column, fact in (cell for row in (*terms, total) for cell in row.items()):
            if column in sound:
                summed.add(id(fact))
            elif column in off:
                name = f"“{total[column].label}”" if total[column].label else "a total"
                doubts[id(fact)] = (
                    f"{name} reads {total[column].printed}, but its rows come to {off[column]:,}"
                )
    return [
        replace(fact, ocr="summed")
        if id(fact) in summed
        else as_scanned(replace(fact, doubt=fact.doubt or doubts.get(id(fact), "")), scan)
        for fact in facts
    ]


def _with_points_doubted(facts: Sequence[Fact]) -> Iterator[Fact]:
    """No sum clears these: 1.200 and 2.300 make 3.500 either way."""
    numbers = [(fact, "".join(_NUMBER.findall(fact.printed))) for fact in facts]
    has_commas = any(_GROUPED_BY_COMMAS.fullmatch(number) for _, number in numbers)
    for fact, number in numbers:
        is_odd = (has_commas or fact.scale) and _GROUPED_BY_POINTS.fullmatch(number)
        if is_odd and fact.unit != "%":
            # An amount per share is often printed so, but hardly one in millions.
            value = fact.value if fact.value == printed_number(fact).value else None
            fact = replace(fact, value=value, doubt="OCR may have taken its comma for a point")
        yield fact


def _sums(rows: Sequence[Cells]) -> Iterator[tuple[Cells, _Sum]]:
    """Each row that the rows above it come to, whatever it is called. It then stands for them."""
    open_rows: list[Cells] = []
    for row in rows:
        if found := _best_sum(open_rows[-_MOST_TERMS:], row):
            del open_rows[-len(found.terms) :]
            yield row, found
        open_rows.append(row)


def _best_sum(above: Sequence[Cells], total: Cells) -> _Sum | None:
    is_named = TOTAL.match(next(iter(total.values())).label)
    tried = list(_tries(above, total))
    # One column can come out by chance, but hardly with three digits or under the name of a total.
    likely = [
        one
        for one in tried
        if len(one.sound) >= len(one.off)
        if any(_is_long(total[c]) for c in one.sound) or len(one.sound) > (not is_named)
    ]
    if likely:
        return min(likely, key=lambda one: len(one.off))
    if is_named and tried:  # no column shows which rows are meant, so take those that come nearest
        nearest = min(tried, key=lambda one: _miss(one, total))
        return nearest if nearest.sound or len(total) == 1 else None
    return None


def _is_long(fact: Fact) -> bool:
    return len(printed_number(fact).value.as_tuple().digits) >= _TELLING_DIGITS


def _miss(one: _Sum, total: Cells) -> tuple[int, Decimal]:
    gaps = (abs(amount - printed_number(total[c]).value) for c, amount in one.off.items())
    return len(one.off), sum(gaps, Decimal(0))


def _tries(above: Sequence[Cells], total: Cells) -> Iterator[_Sum]:
    """The last two rows, the last three and so on: added up, and taken from the first of them."""
    wanted = {column: printed_number(fact).value for column, fact in total.items()}
    rest = dict.fromkeys(total, Decimal(0))
    for count, row in enumerate(reversed(above), 1):
        first = {c: printed_number(row[c]).value if c in row else Decimal(0) for c in total}
        for sign in (1, -1) if count > 1 else ():
            comes_to = {c: first[c] + sign * rest[c] for c in total}
            off = {c: amount for c, amount in comes_to.items() if amount != wanted[c]}
            # A figure that is only repeated below a row of nils proves nothing.
            sound = {c for c in total.keys() - off if rest[c] and (first[c] or count > 2)}
            yield _Sum(above[-count:], sound, off)
        rest = {c: rest[c] + first[c] for c in total}
