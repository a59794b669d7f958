"""Which facts of one passage are the same thing at different times."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from deep_inquire.facts.vocabulary import PHRASING, QUALIFIERS, Terms, terms_of
from deep_inquire.facts.worded import WordedFact

_MONTHS = terms_of(
    "january february march april may june july august september october november december"
)


def own_line(fact: WordedFact, line: Sequence[WordedFact]) -> list[WordedFact]:
    """Where rows share a label, or columns have lost their headings, a period comes twice."""
    if fact.kind != "cell" or not fact.periods or has_each_period_once(line):
        return list(line)
    row = [cell for cell in line if _row_of(cell) == _row_of(fact)]
    width = len({cell.periods for cell in row})
    runs = [row[start : start + width] for start in range(0, len(row), width)]
    is_regular = all(len({cell.periods for cell in run}) == width for run in runs)
    return next(run for run in runs if fact in run) if is_regular else row


def kindred(facts: Sequence[WordedFact]) -> dict[WordedFact, list[WordedFact]]:
    """For each fact, those that stand apart from its line and still continue it."""
    groups: defaultdict[object, list[WordedFact]] = defaultdict(list)
    for fact in facts:
        if len(fact.said.periods) == 1 and fact.said.periods[0].year and not fact.said.is_change:
            for likeness in _likenesses(fact):
                groups[likeness].append(fact)
    found: defaultdict[WordedFact, list[WordedFact]] = defaultdict(list)
    for group in filter(has_each_period_once, groups.values()):
        for fact in group:
            found[fact] += group
    return found


def _likenesses(fact: WordedFact) -> Iterator[object]:
    reading, basis = fact.readings[0], fact.fact and fact.fact.basis
    kind = reading.unit, reading.currency, basis, fact.labels & QUALIFIERS, fact.entity
    if fact.kind == "cell":
        # One year's column may be headed "restated", and a table may have a block for each date.
        yield kind, _row_of(fact)
        yield kind, fact.said.words, _undated(fact.context)
    elif fact.metrics or len(fact.name - PHRASING) > 1:
        yield kind, fact.name, fact.said.owners, fact.said.bound in ("over", "under")


def is_one_row(one: WordedFact, other: WordedFact) -> bool:
    return one.kind == other.kind == "cell" and (one.key, _row_of(one)) == (
        other.key,
        _row_of(other),
    )


def may_be_confused(one: WordedFact, other: WordedFact, wording: str) -> bool:
    """Whether only words that are no terms tell two cells apart, and `wording` does not."""
    if one.labels != other.labels or not (one.fact and other.fact) or other.kind != "cell":
        return False
    mine, theirs = ((f.table, f.context, f.periods, f.readings[0].unit) for f in (one, other))
    if mine != theirs or one.readings[0].value == other.readings[0].value:
        return False
    own, rival, said = map(_printed_words, (one.said.clause, other.said.clause, wording))
    return not own - rival <= said or bool(said & rival - own)


def is_left_untold(one: WordedFact, other: WordedFact, words: Terms) -> bool:
    """Whether a row's label comes again under another group or column, and `words` name neither."""
    mine, theirs = ((f.kind, f.table, f.core, f.periods, f.readings[0].unit) for f in (one, other))
    if mine != theirs or one.readings[0].value == other.readings[0].value:
        return False
    own = one.labels - other.labels
    return bool(own - PHRASING) and not own & (words | {"total"})


def is_listed_alike(one: WordedFact, other: WordedFact, words: Terms) -> bool:
    """Whether they are two figures of one list, and `words` may as well name the other."""
    mine, theirs = ((f.words, f.said.clause, f.periods, f.readings[0].unit) for f in (one, other))
    is_a_list = mine == theirs and not one.said.quantity.in_range
    may_be_named = one.said.label == other.said.label or words & other.said.label - one.said.label
    return bool(is_a_list and may_be_named) and one.readings[0].value != other.readings[0].value


def _printed_words(clause: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{2,}", clause.lower()))


def _row_of(cell: WordedFact) -> object:
    return cell.table, cell.fact and cell.fact.row


def _undated(words: Terms) -> Terms:
    return frozenset(word for word in words - _MONTHS if not word.isdigit())


def has_each_period_once(facts: Sequence[WordedFact]) -> bool:
    values = {(fact.periods, fact.readings[0].value) for fact in facts}
    return len(values) == len({periods for periods, _ in values})
