"""A company's segments, products or regions.

Where the filer tagged none, they are one row or one column of one table that adds up to the whole.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from deep_inquire.facts.companies.directory import NAMES
from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.tables.labels import is_whole
from deep_inquire.facts.tables.layout import TOTAL
from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.answers.naming import AXES, part_name, titles_of
from deep_inquire.finance.answers.timeline import key_of
from deep_inquire.types.requests import Breakdown

_TITLES: dict[Breakdown, str] = {
    "segment": "segment|division",
    "product": "product|categor",
    "region": "geograph|region|countr",
}
_PLACES = frozenset(NAMES["places"].split()) | {"us", "uk", "apac", "international", "domestic"}

Parts = dict[str, list[Held]]


@dataclass(frozen=True)
class _Run:
    """Cells of one period that stand side by side, or one under the other."""

    cells: Sequence[Held]
    adds_up: bool | None  # None if the document has no whole to hold them against

    @property
    def url(self) -> str:
        return self.cells[0].passage.url

    @property
    def names(self) -> frozenset[str]:
        return frozenset(held.fact.segment.casefold() for held in self.cells)

    def is_like(self, other: "_Run") -> bool:
        """A part may be missing from a year, and profit has rows that revenue has not."""
        return 2 * len(self.names & other.names) > len(self.names | other.names)


class Breakdowns:
    def __init__(self, facts: Sequence[Held]) -> None:
        self._facts = facts
        self._runs = cache(self._runs_of)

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

    def _of(self, metric: Metric) -> list[Held]:
        return [h for h in self._facts if h.fact.metric == metric.name and not h.fact.basis]

    def _chosen(self, metric: Metric, by: Breakdown) -> Iterator[_Run]:
        """One table of a document says which the parts are. Any with the same parts gives them."""
        runs = self._runs(metric)
        models = _best(runs, by) | _best(self._runs(catalogue()["revenue"]), by)
        for url, model in models.items():
            alike = [run for run in runs if run.url == url and run.is_like(model)]
            yield from [run for run in alike if run.adds_up] or alike

    def _runs_of(self, metric: Metric) -> list[_Run]:
        lines: defaultdict[object, list[Held]] = defaultdict(list)
        wholes: defaultdict[object, list[Held]] = defaultdict(list)
        for held in self._of(metric):
            fact, passage = held.fact, held.passage
            if not fact.segment:
                wholes[passage.url, key_of(held.period)].append(held)
            elif fact.row is not None and not fact.tag and not _is_all(fact.segment):
                # A long table is cut into several passages, and a wide one goes on below itself.
                place = (passage.url, passage.heading, key_of(held.period))
                lines[place, "column", titles_of(held), fact.heading].append(held)
                lines[place, "row", passage.digest, fact.row].append(held)
                lines[place, "rows", passage.page, fact.path].append(held)
        # A table of one segment, or of one acquisition, may end in "Total revenues" too.
        stated = {held.passage.url for own in wholes.values() for held in own if held.statement}
        runs = []
        for cells in dict.fromkeys(map(tuple, lines.values())):
            url = cells[0].passage.url
            own = wholes[url, key_of(cells[0].period)]
            own = [held for held in own if held.statement or url not in stated]
            run = _run(own, cells) if own or url not in stated else None
            runs += [run] if run and len(run.names) > 1 else []
        return runs


def are_places(names: Iterable[str]) -> bool:
    """Most of them are, as beside "Corporate" or "Other"."""
    words = [re.findall(r"\w+", name.lower().replace(".", "")) for name in names]
    return 2 * sum(not _PLACES.isdisjoint(own) for own in words) > len(words)


def _run(wholes: Sequence[Held], cells: Sequence[Held]) -> _Run:
    parts: list[Held] = []
    complete: list[Held] = []
    for held in cells:
        if held.fact.value and not _is_subtotal(held, parts):
            parts.append(held)
            if parts[1:] and any(_adds_up(parts, whole) for whole in wholes):
                complete = list(parts)
    return _Run(complete or parts, bool(complete) if wholes else None)


def _is_subtotal(held: Held, above: Sequence[Held]) -> bool:
    if _adds_up(above, held) and above[1:]:
        return True
    is_called_so = TOTAL.match(held.fact.label) or TOTAL.match(held.fact.heading)
    starts = range(1, len(above) - 1) if is_called_so else ()
    return any(_adds_up(above[start:], held) for start in starts)


def _adds_up(parts: Sequence[Held], whole: Held) -> bool:
    """But for rounding, and for the sign of an outflow."""
    total = sum((held.fact.value or Decimal(0) for held in parts), Decimal(0))
    slack = sum(map(_last_place, (whole, *parts))) / 2
    return abs(abs(total) - abs(whole.fact.value or Decimal(0))) <= slack


def _last_place(held: Held) -> Decimal:
    decimals = re.search(r"\.(\d+)", held.fact.printed)
    return Decimal(10) ** (held.fact.scale - (len(decimals[1]) if decimals else 0))


def _best(runs: Sequence[_Run], by: Breakdown) -> dict[str, _Run]:
    """For each document. Between two sets of parts, it is the one that it prints more often."""
    sound = [run for run in runs if run.adds_up is not False]
    printed = Counter((run.url, run.names) for run in sound)
    titled = [(run, *_kinds(run)) for run in sound]
    segments = [run for run, kinds, _ in titled if "segment" in kinds and "product" not in kinds]
    ranked = [
        ((is_own, printed[run.url, run.names]), run)
        for run, kinds, is_own in titled
        if _is_by(by, run, kinds, segments)
    ]
    return {run.url: run for _, run in sorted(ranked, key=lambda pair: pair[0])}


def _is_by(by: Breakdown, run: _Run, kinds: Sequence[Breakdown], segments: Sequence[_Run]) -> bool:
    """A table by product or by region may have a column for each segment."""
    if by == "region":
        return by in kinds and are_places(run.names)
    is_segments = any(run.url == other.url and run.is_like(other) for other in segments)
    if by == "product":
        return list(kinds) == [by] and not is_segments and not are_places(run.names)
    return by in kinds and is_segments


def _kinds(run: _Run) -> tuple[list[Breakdown], bool]:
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
