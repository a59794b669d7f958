"""Which facts a claim's words name, whatever number it gives."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deep_inquire.facts.companies.directory import KNOWN
from deep_inquire.facts.companies.mentions import PLACES
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import agree
from deep_inquire.facts.vocabulary import (
    ADDS,
    AVERAGES,
    DIVIDES,
    PHRASING,
    PROFITS,
    SUBTRACTS,
    Terms,
    pattern_of,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex

SHARE_OF = re.compile(r"(?i)\bpercent(?:age)? of\b")
OF_THE_WHOLE = re.compile(
    r"(?:  |as an? \w+ )of (.*?)(?:\b(?:came|comes?|was|were|is|are|from|in)\b|,|$)"
)
MOST_NAMED = 8  # facts of one period. With more, some two of them give any figure
MARGIN = re.compile(r"(?i)margin|利率")
_GOES_WITHOUT_SAYING = terms_of("total net gaap")
_COMPANY = re.compile(
    rf"((?:[A-Z][a-z]\w* )*[A-Z][a-z]\w*)(?:['’]s| {pattern_of('acts')})"
    r"|((?:[A-Z][\w&]*,? ){1,5})(?i:inc|corp\w*|co|ltd|plc|llc)\b"
    rf"|({'|'.join(name for name in KNOWN if not name.isascii())})"
)
COSTS = terms_of("cost , expense , expenditure")
_MANY_WORDS = 4
_OF_A_CHANGE = terms_of("net absolute rate")


@dataclass(frozen=True, slots=True)
class Fit:
    """How well a claim's words name one fact."""

    fact: WordedFact
    own: Terms  # the claim's words that are in the fact's labels
    left: Terms  # its words that are neither there nor around the fact
    unsaid: Terms  # the words of the fact's name that the sentence lacks
    is_exact: bool  # the figure's own words are the fact's name, no more and no less

    @property
    def is_named(self) -> bool:
        """Whether the sentence has most of the fact's name."""
        return self.is_retold or (bool(self.own) and 2 * len(self.unsaid) <= len(self.fact.name))

    @property
    def is_retold(self) -> bool:
        """Whether it is a long sentence's figure, and the claim is mostly in that one's words."""
        own = len(self.own - PHRASING)
        is_all_there = own > 1 and not (self.left or self.unsaid & self.fact.said.names)
        is_mostly_there = own >= _MANY_WORDS and own > len(self.left)
        return self.fact.kind == "prose" and (is_all_there or is_mostly_there)

    @property
    def rank(self) -> tuple[int, int, int]:
        """Lowest is best."""
        optional = self.fact.name & _GOES_WITHOUT_SAYING - self.own - {"total"}
        return (
            len(self.left) + len(self.unsaid),
            -len(self.own - _GOES_WITHOUT_SAYING),
            len(optional),
        )


def subject_of(claimed: Mention) -> Terms:
    """The words that say what the figure measures."""
    phrasing = PHRASING | _OF_A_CHANGE if claimed.is_change else PHRASING
    if "profit" in claimed.clause:  # "earned" has the same term, and names nothing
        phrasing -= {"@profit"}
    labels = (label for label in (claimed.label, *claimed.inherited) if label - phrasing)
    return next(labels, claimed.label)


def whole_in(said: Mention) -> Terms:
    """The words for what the figure is a share of."""
    found = OF_THE_WHOLE.search(said.clause)
    return terms_of(found[1]) if found else frozenset()


def company_words(claimed: Mention) -> Terms:
    """Those that can only be a company's name: "Acme's", "Acme, Inc."."""
    names = (found[1] or found[2] or found[3] for found in _COMPANY.finditer(claimed.clause))
    return terms_of(" , ".join(n for n in names if not PLACES & set(n.lower().split())))


def fit_of(claimed: Mention, fact: WordedFact, subject: Terms | None = None) -> Fit:
    subject = subject_of(claimed) if subject is None else subject
    labels, said = fact.labels, claimed.words | {str(when.year) for when in claimed.periods}
    if "@profit" in said:
        said |= labels & PROFITS
        labels |= {"@profit"} if labels & PROFITS else set()
    elif "@profit" in labels and said & PROFITS:
        labels, said = labels | said & PROFITS, said | {"@profit"}
    left = subject - labels - fact.context - fact.entity - PHRASING
    if "@operating_expenses" in fact.context:
        left -= COSTS
    if not fact.entity:
        left -= company_words(claimed)
    left -= _OF_A_CHANGE if claimed.is_change else frozenset()
    if fact.initials & said:
        said |= fact.segment or fact.core
    name = fact.name
    if fact.printed_name - _GOES_WITHOUT_SAYING and not name <= said:
        name = min(name, fact.printed_name, key=lambda one: len(one - said - _GOES_WITHOUT_SAYING))
    unsaid = name - said - _GOES_WITHOUT_SAYING
    borrowed = name & claimed.words - subject - fact.segment - _GOES_WITHOUT_SAYING
    own = subject & labels
    return Fit(fact, own, left, unsaid, is_exact=bool(own) and not (left or unsaid or borrowed))


def asks_for_arithmetic(claimed: Mention, fact: WordedFact) -> bool:
    """Whether its words call for a sum, an average or a quotient that the fact is not."""
    words = claimed.label & (ADDS | AVERAGES | DIVIDES | SUBTRACTS) - fact.labels
    if not fact.segment and (fact.metrics or fact.kind == "prose"):
        words -= {"total"}
    is_share = SHARE_OF.search(claimed.clause) and fact.readings[0].unit != "%"
    spans_years = claimed.against and not (claimed.is_change or claimed.trend)
    return bool(words or is_share or spans_years)


def is_outranked(fit: Fit, others: Iterable[Fit], index: EvidenceIndex) -> bool:
    """Side tables give parts of a statement's line under its label, such as the pay in shares."""
    return not index.is_in_a_statement(fit.fact) and any(
        index.is_in_a_statement(other.fact)
        and other.own >= fit.own
        and not (other.unsaid or len(other.left) > 1 or agree(fit.fact, other.fact, 0))
        and other.fact.readings[0].unit == fit.fact.readings[0].unit
        for other in others
    )


def best_of(fits: Iterable[Fit]) -> Sequence[Fit]:
    """Those that no other is better named than."""
    ranked = [(fit.rank, fit) for fit in fits]
    best = min((rank for rank, _ in ranked), default=None)
    return [fit for rank, fit in ranked if rank == best]
