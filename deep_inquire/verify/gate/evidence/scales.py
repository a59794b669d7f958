"""The scale of a table that states none, from the same figures where they are given with one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from deep_inquire.facts.periods.naming import can_be_same
from deep_inquire.facts.tables.units import scaled
from deep_inquire.facts.values import is_telling
from deep_inquire.facts.vocabulary import PHRASING
from deep_inquire.facts.worded import WordedFact

_SCALES = (3, 6, 9)


def with_scales(
    facts: Mapping[str, list[WordedFact]], others: Sequence[WordedFact]
) -> dict[str, list[WordedFact]]:
    """The facts of each passage, in the scale that `others` agree on where it has none."""
    by_word: defaultdict[str, list[WordedFact]] = defaultdict(list)
    for other in others:
        if other.kind != "cell" or other.readings[0].scale:
            for word in other.name - PHRASING:
                by_word[word].append(other)
    return {key: _scaled(own, by_word) if by_word else own for key, own in facts.items()}


def _scaled(facts: list[WordedFact], by_word: Mapping[str, list[WordedFact]]) -> list[WordedFact]:
    tables: defaultdict[object, list[WordedFact]] = defaultdict(list)
    for fact in facts:
        if fact.kind == "cell":
            tables[fact.table].append(fact)
    changed: dict[WordedFact, WordedFact] = {}
    for cells in tables.values():
        if any(cell.readings[0].scale for cell in cells):
            continue
        amounts = list(filter(_is_an_amount, cells))
        scales = {
            scale
            for cell in amounts
            for word in cell.name - PHRASING
            for other in by_word.get(word, ())
            for scale in _SCALES
            if _is_the_same(cell, scale, other)
        }
        for scale in scales if len(scales) == 1 else ():
            changed |= {c: replace(c, readings=(scaled(c.readings[0], scale),)) for c in amounts}
    return [changed.get(fact, fact) for fact in facts]


def _is_an_amount(cell: WordedFact) -> bool:
    """Not a rate, a count or a price, which a table's scale leaves alone."""
    reading = cell.readings[0]
    has_cents = reading.precision.adjusted() < -1
    return not (reading.unit or has_cents) and bool(reading.currency)


def _is_the_same(cell: WordedFact, scale: int, other: WordedFact) -> bool:
    mine, theirs = scaled(cell.readings[0], scale), other.readings[0]
    slack = max(mine.precision, theirs.precision) / 2
    if abs(abs(mine.value) - abs(theirs.value)) > slack or not is_telling(cell.said):
        return False
    if not (is_telling(other.said) or cell.name - PHRASING == other.name - PHRASING):
        return False
    pairs = [(one, another) for one in cell.periods for another in other.periods]
    return not pairs or any(can_be_same(*pair) for pair in pairs)
