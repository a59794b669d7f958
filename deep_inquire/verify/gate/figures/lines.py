"""Whether a fact is the very line that a claim names, and not a part of it or a neighbour."""

import re

from deep_inquire.facts.cell_names import short_name
from deep_inquire.facts.metrics import metric_printed_as
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import cause_at
from deep_inquire.facts.tables.layout import compares, label_terms
from deep_inquire.facts.vocabulary import (
    METRICS,
    PHRASING,
    PROFITS,
    QUALIFIERS,
    Terms,
    listed,
    metric_term,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.types.facts import Fact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.naming import COSTS, company_words, fit_of, subject_of

# These tell no line from another, once its metric is known.
_SPARE = PHRASING | COSTS | terms_of(" , ".join(listed("paid", "neutral", "whole", "reports")))
_ANY_PROFIT = PROFITS | {"@profit"}
_SUMS_UP = re.compile(r"(?i)total \w|net cash\b")  # and so is no part of the group above it
_OF_A_PART = re.compile(r"\b(?:includ\w+|of which|compris\w+|consist\w+ of)\b")


def plain_lines_in(claimed: Mention, fact: WordedFact) -> Terms:
    """The metrics that the claim names, if it names nothing else but the company."""
    subject = _subject(claimed, fact)
    if "@profit" in subject | fact.labels and subject & _ANY_PROFIT:
        subject |= _ANY_PROFIT
    is_plain = subject <= METRICS | _ANY_PROFIT and "@forecast" not in claimed.label
    return subject if is_plain else frozenset()


def _subject(claimed: Mention, fact: WordedFact) -> Terms:
    return subject_of(claimed) - _SPARE - QUALIFIERS - fact.entity - company_words(claimed)


def is_another_line(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    """For a claim about a plain line of the accounts, such as "total assets"."""
    if fact.figure or not (read := fact.fact):
        return False
    if not (named := plain_lines_in(claimed, fact)):
        return read.is_part and _subject(claimed, fact) <= fact.core  # by the row's own words
    if fact.kind == "prose":
        return not fact.core & named or _is_a_detail(fact) or bool(unsaid(claimed, fact, index))
    said = claimed.words | named | fact.entity
    if read.is_part or _telling_words(read.segment) - said:
        return True
    is_stated = index.is_in_a_statement(fact)
    if not (is_stated or _SUMS_UP.match(read.label)) and _of_groups(read) - said - METRICS:
        return True
    if read.metric:
        return not (metric_term(read.metric) & named or short_name(read.label) == named)
    if is_stated and metric_printed_as(read.label) and not compares(read.heading):
        return True  # among cash flows, "Inventories" is their change
    own = _telling_words(read.label) or _of_groups(read) or _telling_words(read.heading)
    left_out = fit_of(claimed, fact).unsaid - _SPARE if is_stated else own - said
    return not own & named or bool(left_out)


def _telling_words(label: str) -> Terms:
    """ "State" says nothing in a sentence, but as a row's whole label it does."""
    words = label_terms(label)
    return words - _SPARE if words or not label.isalpha() else frozenset([label.lower()]) - _SPARE


def _of_groups(fact: Fact) -> Terms:
    return frozenset().union(*map(label_terms, fact.path[:-1])) - _SPARE - QUALIFIERS


def unsaid(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Terms:
    """What a sentence of the evidence says of its figure, and the claim does not."""
    passage = index.passages.get(fact.key)
    owners = fact.said.owners | company_words(fact.said)
    words = fit_of(claimed, fact).unsaid - _SPARE - owners - fact.entity
    if not (passage and passage.identity.company):
        return words
    # In a company's own document, any other owner is a part of it, or somebody else.
    company = terms_of(" , ".join((passage.identity.company, *passage.identity.aliases)))
    return words | owners - company - claimed.words - _SPARE


def _is_a_detail(fact: WordedFact) -> bool:
    """Whether it is given to explain, or as a part of, what its sentence is about."""
    before = fact.words[: fact.said.quantity.span[0]]
    return cause_at(before) is not None or bool(_OF_A_PART.search(before))
