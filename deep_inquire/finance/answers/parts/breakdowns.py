"""A company's segments, products or regions.

Where the filer tagged none, they are one row or one column of one table that adds up to the whole.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property

from deep_inquire.facts.companies.directory import NAMES
from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.tables.labels import is_whole
from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.answers.naming import AXES, part_name, titles_of
from deep_inquire.finance.answers.parts.runs import Run, run_of
from deep_inquire.finance.answers.timeline import key_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.requests import Breakdown

_TITLES: dict[Breakdown, str] = {
    "segment": "segment|division",
    "product": "product|categor",
    "region": "geograph|region|countr",
}
_CHANNEL = re.compile(r"wholesale|direct|retail|online|channel|distributor")
_PLACES = frozenset(NAMES["places"].split()) | {"us", "uk", "apac", "international", "domestic"}

Parts = dict[str, list[Held]]


class Breakdowns:
    def __init__(self, facts: Sequence[Held]) -> None:
        self._facts = facts
        self._runs = cache(self._runs_of)
        self._wholes = cache(self._wholes_of)

    def parts(self, metric: Metric, by: Breakdown) -> Parts:
        """By name, each with its facts of `metric`."""
        found: defaultdict[str, list[Held]] = defaultdict(list)
        names: dict[object, str] = {}
        for held in self._of(metric):
            axes = held.fact.axes
            if axes and held.fact.segment and all(axis.startswith(AXES[by]) for axis in axes):
                found[names.setdefault(axes, part_name(held))].append(held)
        cells = (
            [held for run in self._chosen(metric, by) for held in run.cells] if not found else []
        )
        for held in cells:
            if names.setdefault(key := held.fact.segment.casefold(), held.fact.segment).isupper():
                names[key] = held.fact.segment  # column headings are often in capitals
        for held in cells:
            found[names[held.fact.segment.casefold()]].append(held)
        return {
            name: facts
            for name, facts in found.items()
            if not _is_all(name) and any(held.fact.value for held in facts)
        }

    def is_reconciled(self, passage: Passage, totals: Iterable[Decimal]) -> bool:
        """Whether its table prints one of the company's `totals`, or revenue that adds up to it.

        A table on an acquired business has the same rows and columns as one on the company.
        """
        table = self._tables.get(_table_of(passage), [])
        revenue = [h for h in table if h.fact.metric == "revenue" and h.fact.value]
        near = [held for held in revenue if held.passage == passage]
        if any(held.fact.value in self._revenues for held in near or revenue):
            return True
        sizes = set(map(abs, totals)) - {0}
        own = (held for held in table if not near or held.passage == passage)
        return any(abs(held.fact.value or Decimal(0)) in sizes for held in own)

    def unreconciled(self, by: Breakdown) -> Run | None:
        """The latest table of revenue that has such a title, and is not of the company's total."""
        runs = [
            run
            for run in self._runs(catalogue()["revenue"])
            if run.adds_up is False and _kinds(run) == ([by], True) and self._has_a_total(run)
        ]
        return max(runs, key=lambda run: (run.cells[0].period.end, run.total), default=None)

    def _has_a_total(self, run: Run) -> bool:
        table = self._tables[_table_of(run.cells[0].passage)]
        return any(held.fact.value == run.total for held in table)

    @cached_property
    def _tables(self) -> dict[object, list[Held]]:
        tables = defaultdict(list)
        for held in self._facts:
            if held.fact.row is not None:
                tables[_table_of(held.passage)].append(held)
        return tables

    @cached_property
    def _revenues(self) -> set[Decimal | None]:
        """Of the parts that make up the company."""
        revenue = catalogue()["revenue"]
        cells = [held for run in self._runs(revenue) if run.adds_up for held in run.cells]
        cells += (held for held in self._of(revenue) if len(held.fact.axes) == 1)
        return {held.fact.value for held in cells}

    def _of(self, metric: Metric) -> list[Held]:
        return [h for h in self._facts if h.fact.metric == metric.name and not h.fact.basis]

    def _chosen(self, metric: Metric, by: Breakdown) -> Iterator[Run]:
        """One table of a document says which the parts are. Any with the same parts gives them."""
        runs = self._runs(metric)
        models = _best(runs, by) | _best(self._runs(catalogue()["revenue"]), by)
        for url, model in models.items():
            alike = [run for run in runs if run.url == url and run.is_like(model)]
            yield from [run for run in alike if run.adds_up] or (
                run for run in alike if self._is_short_of_the_rest(run, metric)
            )

    def _is_short_of_the_rest(self, run: Run, metric: Metric) -> bool:
        """Segments' profits leave out costs that are no segment's, but revenue must add up."""
        first = run.cells[0]
        wholes = self._wholes(metric).get((run.url, key_of(first.period)), ())
        totals = (held.fact.value for held in wholes if held.statement and held.fact.value)
        return metric.name != "revenue" and self.is_reconciled(first.passage, totals)

    def _wholes_of(self, metric: Metric) -> dict[object, list[Held]]:
        """A table of one segment, or of one acquisition, may end in "Total revenues" too."""
        printed: defaultdict[tuple[str, object], list[Held]] = defaultdict(list)
        stated: defaultdict[object, list[Held]] = defaultdict(list)
        for held in (held for held in self._of(metric) if not held.fact.segment):
            printed[held.passage.url, key_of(held.period)].append(held)
            stated[key_of(held.period)] += [held] * bool(held.statement)
        with_statements = {held.passage.url for own in stated.values() for held in own}
        wholes: dict[object, list[Held]] = {}
        for (url, key), own in printed.items():
            if url in with_statements:
                wholes[url, key] = [held for held in own if held.statement]
            elif stated[key]:  # in another of the company's documents
                wholes[url, key] = stated[key]
            elif metric.name == "revenue":  # no part of a company sells more than all of it
                wholes[url, key] = [max(own, key=lambda held: held.fact.value or 0)]
            else:
                wholes[url, key] = [h for h in own if self.is_reconciled(h.passage, ())]
        return wholes

    def _runs_of(self, metric: Metric) -> list[Run]:
        lines: defaultdict[object, list[Held]] = defaultdict(list)
        for held in self._of(metric):
            fact, passage = held.fact, held.passage
            if fact.segment and fact.row is not None and not (fact.tag or _is_all(fact.segment)):
                # A wide table goes on below itself.
                place = (passage.url, passage.heading, key_of(held.period))
                lines[place, "column", titles_of(held), fact.heading].append(held)
                lines[place, "row", passage.digest, fact.row].append(held)
                lines[place, "rows", passage.page, fact.path].append(held)
        runs = (
            run_of(self._wholes(metric).get((c[0].passage.url, key_of(c[0].period)), ()), c)
            for c in dict.fromkeys(map(tuple, lines.values()))
        )
        return [run for run in runs if len(run.names) > 1]


def _table_of(passage: Passage) -> object:
    """A long table is cut into several passages."""
    return passage.url, passage.heading, passage.table.caption if passage.table else ()


def are_places(names: Iterable[str]) -> bool:
    """Most of them are, as beside "Corporate" or "Other"."""
    words = [re.findall(r"\w+", name.lower().replace(".", "")) for name in names]
    return 2 * sum(not _PLACES.isdisjoint(own) for own in words) > len(words)


def _best(runs: Sequence[Run], by: Breakdown) -> dict[str, Run]:
    """For each document. Between two sets of parts, it is the one that it prints more often."""
    sound = [run for run in runs if run.adds_up]
    printed = Counter((run.url, run.names) for run in sound)
    titled = [(run, *_kinds(run)) for run in sound]
    segments = [run for run, kinds, _ in titled if "segment" in kinds and "product" not in kinds]
    # Beside its segments, a table may have the kinds of revenue that the statement lists.
    stated = {(run.url, run.names) for run in sound if run.cells[0].statement}
    ranked = [
        (
            (
                by != "segment" or (run.url, run.names) not in stated,
                is_own,
                printed[run.url, run.names],
            ),
            run,
        )
        for run, kinds, is_own in titled
        if _is_by(by, run, kinds, segments)
    ]
    return {run.url: run for _, run in sorted(ranked, key=lambda pair: pair[0])}


def _is_by(by: Breakdown, run: Run, kinds: Sequence[Breakdown], segments: Sequence[Run]) -> bool:
    """A table by product or by region may have a column for each segment."""
    if by == "region":
        return by in kinds and are_places(run.names)
    is_segments = any(run.url == other.url and run.is_like(other) for other in segments)
    if by == "product":
        is_told_apart = (
            list(kinds) == ["segment", by]
            and any(run.url == other.url for other in segments)
            and not any(map(_CHANNEL.search, run.names))
        )
        return (list(kinds) == [by] or is_told_apart) and not (is_segments or are_places(run.names))
    return by in kinds and is_segments


def _kinds(run: Run) -> tuple[list[Breakdown], bool]:
    """A table's own title counts before that of its section, which may hold several kinds."""
    section, *caption = titles_of(run.cells[0])
    for title, is_own in (
        (" ".join((*caption, *run.cells[0].fact.path[:1])), True),
        (section, False),
    ):
        if kinds := [by for by, words in _TITLES.items() if re.search(words, title, re.I)]:
            return kinds, is_own
    return [], False


def _is_all(name: str) -> bool:
    return is_whole(re.sub(rf"(?i)\b(?:{'|'.join(_TITLES.values())})\w*", "", name))
