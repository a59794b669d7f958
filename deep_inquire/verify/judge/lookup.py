"""Finds the number that the judge names among those that the evidence prints."""

import re
from collections.abc import Iterator, Sequence

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.prose.versions import versions_among
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.facts.tables.units import scaled
from deep_inquire.facts.values import RATES, as_printed
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.numbers import Quantity, find_quantities, parse_quantity
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Table
from deep_inquire.types.facts import Fact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.timing import can_be_then
from deep_inquire.verify.judge.arithmetic import Refused

_MOST_ALIKE = 3


def bare_key(key: str) -> str:
    return key.strip("[] ").upper()


def look_up(
    key: str, printed: str, claimed: Mention, shown: Sequence[str], index: EvidenceIndex
) -> list[WordedFact]:
    """The fact printed so that fits the claim best, and then others that it names as well."""
    key = bare_key(key)
    # Alone, "1995" is an amount and a dash is zero.
    number = next(iter(find_quantities(printed, counts_in_words=True)), None)
    number = number or cell_quantity(printed) or parse_quantity(printed)
    if not number or key not in shown:
        raise Refused("rests on a number that code did not find in the evidence")
    same = [fact for fact in index.facts[key] if _is_printed(number, fact)]
    same = same or [fact for fact in _in_cells(key, index) if _is_printed(number, fact)]
    same = same or [fact for fact in _after_names(key, index) if _is_printed(number, fact)]
    if not same:
        raise Refused("rests on a number that code did not find in the evidence")
    same = [fact for fact in same if fact.said.quantity.value < 0 and number.value < 0] or same

    def fit(fact: WordedFact) -> tuple[int, ...]:
        given = fact.said.quantity
        alike = (given.unit in RATES) == (number.unit in RATES)
        exact = (abs(given.value) == abs(number.value)) + (given.precision == number.precision)
        named = len(claimed.label & fact.labels) - len(fact.name - claimed.label)
        is_copied = (given.value < 0) == (number.value < 0)
        shared = len(claimed.words & fact.labels)
        return alike, exact, can_be_then(claimed, fact), is_copied, named, shared

    best, *others = sorted(same, key=fit, reverse=True)
    alike = (fact for fact in others if fit(fact)[:3] == fit(best)[:3])
    return [best, *(fact for fact in alike if fit(fact)[-1] >= fit(best)[-1])][:_MOST_ALIKE]


def _in_cells(key: str, index: EvidenceIndex) -> Iterator[WordedFact]:
    """The figures among a table's words, as in "net of an allowance of $21", and headings."""
    scales = {one.fact.label: one.readings[0].scale for one in index.facts[key] if one.fact}
    blocks = blocks_of(index.passages[key]) if key in index.passages else ()
    rows = (row for one in blocks if isinstance(one, Table) for row in (one.header, *one.rows))
    for cell in (cell for row in rows for cell in row):
        for said in read_mentions(cell):
            number = said.quantity
            is_an_amount = number.currency and not number.scale and number.precision >= 1
            yield WordedFact(
                key=key,
                kind="cell" if cell_quantity(cell) else "prose",
                said=said,
                readings=(scaled(number, scales.get(cell, 0)) if is_an_amount else number,),
                core=said.label,
                context=frozenset(),
                words=cell,
                fact=Fact(printed=number.text),
            )


def _after_names(key: str, index: EvidenceIndex) -> Iterator[WordedFact]:
    """Code may have taken "a BMI 27.5" for a version."""
    for sentence in split_sentences(index.text(key)):
        quantities = find_quantities(sentence)
        versions = {one.span for one in versions_among(quantities, sentence)}
        for number in (quantity for quantity in quantities if quantity.span in versions):
            yield WordedFact(
                key=key,
                kind="prose",
                said=Mention(quantity=number),
                readings=(number,),
                core=frozenset(),
                context=frozenset(),
                words=sentence,
                fact=Fact(printed=number.text),
            )


def _is_printed(number: Quantity, fact: WordedFact) -> bool:
    gap = abs(abs(number.value) - abs(fact.readings[0].value))
    if fact.figure:  # the judge was shown it rounded
        return gap <= number.precision / 2
    # The judge may leave out a unit such as "basis points" or "cents".
    digits = re.sub(r"[^\d.]", "", fact.said.quantity.text).strip(".")
    return not gap or as_printed(number, fact) or digits == f"{abs(number.value):f}"
