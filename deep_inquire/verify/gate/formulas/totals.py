"""The sums and averages that a claim may mean: of lines, of a column, or of periods."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations

from deep_inquire.facts.periods.naming import without_periods
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import is_telling, signed_value
from deep_inquire.facts.vocabulary import (
    ADDS,
    AVERAGES,
    PHRASING,
)
from deep_inquire.facts.worded import WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Candidate
from deep_inquire.verify.gate.figures.lines import plain_lines_in
from deep_inquire.verify.gate.figures.matching import is_now
from deep_inquire.verify.gate.figures.naming import (
    MOST_NAMED,
    Fit,
    best_of,
    subject_of,
)
from deep_inquire.verify.gate.figures.timing import months_between
from deep_inquire.verify.gate.formulas.derivations import derive, operand

_AND_A_NAME = re.compile(r" and \w")


def lists_lines(claimed: Mention) -> bool:
    """The "and" of "between 2018 and 2019" joins no lines."""
    return bool(_AND_A_NAME.search(without_periods(claimed.clause)))


def across_lines(claimed: Mention, now: Sequence[Fit]) -> Iterator[Candidate]:
    """The sum or the average of the lines that are named."""
    if not (claimed.label & (ADDS | AVERAGES) or lists_lines(claimed)):
        return
    columns: defaultdict[object, list[Fit]] = defaultdict(list)
    for fit in now:
        columns[fit.fact.key, fit.fact.periods, fit.fact.readings[0].unit].append(fit)
    for fits in columns.values():
        whole = [fit for fit in fits if not fit.unsaid]
        groups = [[fit.fact for fit in whole if not any(fit.own < other.own for other in whole)]]
        if is_telling(claimed):
            # Lines may be named in part, if each has a word of the claim that the others lack.
            best = sorted(fits, key=lambda fit: fit.rank)[:MOST_NAMED]
            groups += [
                [fit.fact for fit in chosen]
                for chosen in (*combinations(best, 2), *combinations(best, 3))
                if not any(one.own <= other.own for one, other in permutations(chosen, 2))
            ]
        yield from _totals(claimed, groups)


def down_columns(
    claimed: Mention, cited: Sequence[str], index: EvidenceIndex
) -> Iterator[Candidate]:
    """The sum or the average of all the rows under a heading that is named, where no row is."""
    if not (claimed.label & (ADDS | AVERAGES) and is_telling(claimed)):
        return
    subject = subject_of(claimed) - PHRASING
    for key in cited:
        for column in index.columns(key):
            over = column[0].labels - column[0].core | column[0].context
            is_named = 2 * len(subject & over) > len(subject)
            is_whole = not any(fact.core & subject - over or fact.is_doubtful for fact in column)
            # The rows under "Liabilities" need not be all of them.
            is_named &= not plain_lines_in(claimed, column[0])
            if is_named and is_whole and is_now(claimed, column[0], index):
                yield from _totals(claimed, [column])


def across_periods(
    claimed: Mention, levels: Sequence[Fit], index: EvidenceIndex
) -> Iterator[Candidate]:
    """The sum or the average of one line, over the years that are named or all that it has."""
    years = sorted({when.year for when in (*claimed.periods, *claimed.against)} - {0})
    is_all = len(years) > 1 or "all" in claimed.label
    if not (claimed.label & AVERAGES or (claimed.label & ADDS and is_all)):
        return
    first, last = (years[0] - (len(years) == 1), years[-1]) if years else (0, 9999)
    lines = []
    for fact in (fit.fact for fit in best_of(levels)):
        alike = (one for one in index.series(fact) if months_between(one, fact) is not None)
        lines.append([one for one in alike if first <= one.periods[0].year <= last])
    yield from _totals(claimed, {frozenset(line): line for line in lines}.values())


def _totals(claimed: Mention, groups: Iterable[Sequence[WordedFact]]) -> Iterator[Candidate]:
    for facts in groups:
        unsigned = not claimed.quantity.signed and all(signed_value(fact) < 0 for fact in facts)
        inputs = [operand(fact, unsigned=unsigned) for fact in facts]
        if total := derive("average" if claimed.label & AVERAGES else "sum", inputs):
            yield Candidate(total, is_meant=False)
