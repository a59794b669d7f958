"""A number that completes a name, as in "Python 3.11", and is no score."""

import re
from collections.abc import Sequence

from deep_inquire.facts.vocabulary import METRICS, PHRASING, QUALIFIERS, terms_of
from deep_inquire.text.designations import Designation, marked_designations
from deep_inquire.text.numbers import MONTH, Quantity, find_quantities

_NAME = re.compile(r"(?<![\w'’])([A-Z][A-Za-z]+|[a-z]+[A-Z]\w+) $")
_ORDINARY = re.compile(r"[A-Z][a-z]+(?:ly|ing|ed)")  # "Averaging 3.5 goals"
_NUMBER = re.compile(r"\d{1,3}(\.\d\d?)?")
# The verb is left out, as in "Chile scored 2.1, and Peru 3.4".
_AN_ITEM = re.compile(r"(?:[,;]|\b(?:and|or|but|versus|vs\.?|against))(?: (?:in|for|at))? $")
_A_VALUE = re.compile(r"(?:[(:=|]|\b(?:mean|median|average)) ?$")
_MEASURES = re.compile(r" (?:[-+($]?\d|points?\b|out of\b)")  # the first is a table's next cell
_A_DATE = re.compile(rf"(?:FY|CY|[QH])\d|{MONTH}")  # "Q1-2024" has an identifier's form
_A_COUNT = re.compile(r" (?!(?:is|was|has|does|and|or|on|in|for|to|with|through)\b)[a-z]")


def versions_among(quantities: Sequence[Quantity], sentence: str) -> list[Designation]:
    found: list[Designation] = []
    for count, quantity in enumerate(quantities):
        start, end = quantity.span
        number = _NUMBER.fullmatch(quantity.text)
        name = number and _NAME.search(sentence, max(0, start - 30), start)
        if not (number and name) or quantity.in_range or _ORDINARY.fullmatch(name[1]):
            continue
        words, lead = terms_of(name[1]), sentence[max(0, name.start() - 15) : name.start()]
        if not words or words & (METRICS | PHRASING | QUALIFIERS):
            continue
        is_an_item = count > len(found) and _AN_ITEM.search(lead)
        is_a_value = _MEASURES.match(sentence, end) or not (lead or sentence[end:].strip(" ."))
        is_a_count = not number[1] and _A_COUNT.match(sentence, end)
        if not (is_an_item or is_a_value or is_a_count or _A_VALUE.search(lead)):
            found.append(Designation(name[1], quantity.text, quantity.span))
    return found


def designations_in(sentence: str) -> list[Designation]:
    """The sections, versions and identifiers that it names."""
    quantities = find_quantities(sentence)
    marked = [
        one
        for one in marked_designations(sentence)
        if not any(q.span[0] < one.span[1] and one.span[0] < q.span[1] for q in quantities)
        and not _A_DATE.match(one.number)
    ]
    return marked + versions_among(quantities, sentence)
