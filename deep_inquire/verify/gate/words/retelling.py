"""Whether a sentence keeps the sense of the sentences that have its figures.

Code reads a short statement: a subject, a figure and a period. Of a longer one it knows only the
words, and the same words in another order can say the opposite.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from deep_inquire.facts.periods.naming import without_periods
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import cause_at
from deep_inquire.facts.vocabulary import (
    NEUTRAL,
    PHRASING,
    Terms,
    listed,
    names_in,
    term_list,
    terms_of,
)
from deep_inquire.facts.worded import WordedFact

Placed = tuple[Mention, WordedFact]

_ONLY_LINKS = NEUTRAL | terms_of(" ".join(listed("because")))
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|neither|nor|cannot|without)\b|n['’]t\b")
# They are no terms, but the sense turns on them.
_TURNS = frozenset(listed("turning"))
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MOST_WORDS = 5  # of a short statement


def is_retold_otherwise(sentence: str, placed: Sequence[Placed], around: Terms) -> bool:
    """`placed` are its figures, each with the one that it matched in a sentence of the evidence.

    `around` are the words of those sentences' company and headings, which may be added anywhere.
    """
    if not placed:
        return False
    source = " ".join(dict.fromkeys(fact.words for _, fact in placed))
    if len(_DENIAL.findall(source)) != len(_DENIAL.findall(sentence)):
        return True
    if any(_gives_another_cause(mention.clause, fact.words) for mention, fact in placed):
        return True
    if any(one.lead and fact.words != last.words for (_, last), (one, fact) in pairwise(placed)):
        return True  # in "was $3 billion, up 8%", the rise is another sentence's
    added = around - terms_of(source)
    undated = without_periods(sentence)
    words = terms_of(undated) - PHRASING - added
    if sum(not word.isdigit() for word in words) <= _MOST_WORDS:
        names = names_in(undated, starts_sentence=True)[0] & terms_of(source)
        in_order = _is_within((one for one in _tokens(sentence) if one in names), _tokens(source))
        return not in_order or any(_may_be_swapped(*pair) for pair in combinations(placed, 2))
    in_order = _is_within((one for one in _tokens(sentence) if one not in added), _tokens(source))
    years = _YEAR.findall(sentence)
    return not (in_order and (len(years) < 2 or _is_within(years, _YEAR.findall(source))))


def _may_be_swapped(first: Placed, second: Placed) -> bool:
    """Whether two figures stand the other way round in their source, with nothing to say why."""
    (one, its_fact), (other, others_fact) = first, second
    is_reversed = its_fact.said.quantity.span > others_fact.said.quantity.span
    if its_fact.words != others_fact.words or not is_reversed:
        return False
    mine, theirs = its_fact.said, others_fact.said
    is_told_apart = (
        (one.base, one.is_change) == (mine.base, mine.is_change) != (theirs.base, theirs.is_change)
        or (one.periods != other.periods and mine.periods != theirs.periods)
        or (one.label & mine.label - theirs.label and other.label & theirs.label - mine.label)
    )
    return one.quantity.unit == other.quantity.unit and not is_told_apart


def _gives_another_cause(clause: str, source: str) -> bool:
    """A cause that the source gives later may be a lesser or an offsetting one."""
    mine, theirs = _cause_in(clause), _cause_in(source)
    return mine != theirs[: len(mine)]


def _cause_in(text: str) -> list[str]:
    start = cause_at(text)
    tokens = _tokens(text[start:]) if start is not None else []
    return [token for token in tokens if token not in _ONLY_LINKS and not token[0].isdigit()]


def _tokens(text: str) -> list[str]:
    found = []
    for word in _WORD.findall(without_periods(text).lower()):
        is_kept = word in _TURNS or word[0].isdigit()
        found += [word] if is_kept else [term for term in term_list(word) if term not in NEUTRAL]
    return found


def _is_within(some: Iterable[str], others: Iterable[str]) -> bool:
    rest = iter(others)
    return all(one in rest for one in some)
