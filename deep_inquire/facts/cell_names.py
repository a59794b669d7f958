"""The words that tell each cell of a table from the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby
from typing import TYPE_CHECKING

from deep_inquire.facts.tables.layout import compares, label_terms
from deep_inquire.facts.vocabulary import (
    METRICS,
    QUALIFIERS,
    Terms,
    initials_of,
    metric_term,
    terms_of,
)
from deep_inquire.types.documents import Identity
from deep_inquire.types.facts import When

if TYPE_CHECKING:
    from deep_inquire.facts.worded import WordedFact


_MOST_PERIODS = 6
_OF_A_COLUMN = terms_of("change increase decrease variance growth actual y q") | {"@yoy", "@qoq"}


def margin_terms(words: str) -> Terms:
    """ "The margin" may be any margin, though each has the term of its profit."""
    return frozenset(["margin"] if "margin" in words.lower() else [])


def told_apart(cells: Sequence["WordedFact"], identity: Identity) -> Iterator["WordedFact"]:
    """With their names. What all of a table's columns say is no part of any."""
    headings = {
        label_terms(cell.fact.heading) for cell in cells if cell.fact and not cell.said.is_change
    }
    common = frozenset.intersection(*headings) if headings else frozenset()
    rows = {cell.fact.label for cell in cells if cell.fact}
    shortened = Counter(map(short_name, rows))
    for cell in cells:
        assert cell.fact
        fact, metric = cell.fact, metric_term(cell.fact.metric)
        column = label_terms(fact.heading)
        own = {word for word in column - common - _OF_A_COLUMN if not word.isdigit()}
        segment = terms_of(fact.segment) - (column - own) - cell.entity - {"total"}
        # A line that is a metric goes by any of that metric's names.
        name = segment | (column | cell.core) & QUALIFIERS
        group = cell.said.inherited[0]
        if group <= (metric or METRICS) | QUALIFIERS and "gaap" not in cell.core:
            name |= group & QUALIFIERS
        if fact.basis == "forecast" and identity.fiscal_year:
            name |= {"@forecast"}
        printed = name | cell.core | own
        full = (name | metric if metric else printed) - cell.entity or printed
        if not metric and shortened[short_name(fact.label)] == 1:
            printed = name | own | (short_name(fact.label) or cell.core)
        initials = initials_of(fact.segment or fact.label)
        yield replace(
            cell,
            segment=segment,
            name=full,
            printed_name=printed - cell.entity,
            initials=initials,
            labels=cell.said.words | full | initials | margin_terms(cell.said.clause),
        )


def short_name(label: str) -> Terms:
    """ "Dividends — common and preferred" are the dividends."""
    return label_terms(re.split(r" [—–-] |—|\(|, net\b", label)[0])


def with_levels_found(cells: list["WordedFact"]) -> list["WordedFact"]:
    """A heading of "Increase" may have slipped over the two periods whose difference it is."""
    rows = [list(row) for _, row in groupby(cells, key=lambda cell: cell.fact and cell.fact.row)]
    pairs = Counter(pair for row in rows for pair in _subtracted(row))
    levels = {column for pair, count in pairs.items() if count > 1 for column in pair}
    return [
        replace(cell, said=replace(cell.said, change=0))
        if cell.fact and cell.fact.column in levels and not compares(cell.fact.label)
        else cell
        for cell in cells
    ]


def _subtracted(row: Sequence["WordedFact"]) -> Iterator[tuple[int | None, int | None]]:
    """Two dated columns that pass for changes, and whose difference a column with no date has."""
    dated = [cell for cell in row if len(cell.said.periods) == 1 and cell.said.periods[0].year]
    gaps = {abs(cell.said.quantity.value) for cell in row if cell not in dated} - {0}
    for one, other in combinations(dated[:_MOST_PERIODS] if gaps else (), 2):
        gap = abs(one.said.quantity.value - other.said.quantity.value)
        if one.fact and other.fact and (one.said.change or other.said.change) and gap in gaps:
            yield one.fact.column, other.fact.column


def with_changes_dated(cells: Sequence["WordedFact"]) -> Iterator["WordedFact"]:
    """A column headed only "Change" is that of the later of the two periods before it."""
    for _, row in groupby(cells, key=lambda cell: cell.fact and cell.fact.row):
        dated: list[When] = []
        run = width = 0  # of dated cells: since the last change, and before the first
        for cell in row:
            periods = cell.said.periods
            if not cell.said.is_change:
                if len(periods) == 1 and periods[0].year:
                    dated, run = [*dated, periods[0]], run + 1
            elif not any(when.year for when in periods):
                width, run = width or run, 0
                if 0 < width <= 2:
                    later = max(dated[-width:], key=lambda w: (w.year, w.part, w.month))
                    cell = replace(cell, said=replace(cell.said, periods=(later,)))
            yield cell
