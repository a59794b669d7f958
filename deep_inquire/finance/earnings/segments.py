"""A quarter's revenue by its parts. A table is believed only if they add up to the whole."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.tables.layout import bare, unmarked
from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.earnings.measures import Measure
from deep_inquire.finance.earnings.results import Results, year_before
from deep_inquire.types.facts import When
from deep_inquire.types.figures import Figure

REVENUE = Measure(name="revenue", words="revenue")
_KINDS = {"segment": r"segment|division|business unit", "region": r"geograph|region"}
_SUBTOTAL = re.compile(r"(?i)(?:sub)?total\b|$")


@dataclass(frozen=True)
class Breakdown:
    kind: str  # "segment" or "region", if its titles say so
    parts: tuple[tuple[str, Figure, Figure | None], ...]  # each with the figure of a year before


def breakdown(results: Results) -> Breakdown | None:
    """By segment if there is one, or else the finest."""
    when = results.quarter
    earlier = list(_splits(results, year_before(when)))
    splits = [(_kind(next(iter(s.values()))), s) for s in _splits(results, when)]
    if not splits:
        return None
    kind, parts = max(splits, key=lambda split: (split[0] == "segment", len(split[1])))
    before = next((split for split in earlier if split.keys() == parts.keys()), {})

    def figure(name: str, held: Held) -> Figure:
        fact = replace(held.fact, metric="revenue", segment=name, axes=())
        return replace(results.books.figure(replace(held, fact=fact)), segment=name)

    return Breakdown(
        kind,
        tuple(
            (name, figure(name, held), figure(name, before[name]) if before else None)
            for name, held in parts.items()
        ),
    )


def _splits(results: Results, when: When) -> Iterator[dict[str, Held]]:
    total = results.of(REVENUE, when)
    columns, rows = defaultdict(list), defaultdict(list)
    for held in results.books.holdings.facts if total else ():
        fact = held.fact
        if total and fact.periods == (when,) and fact.unit == total.unit and not fact.basis:
            columns[held.passage.heading, fact.heading, fact.column].append(held)
            rows[held.passage.digest, fact.row].append(held)
    for lines, is_across in ((columns, False), (rows, True)):
        for line in lines.values():
            for end, held in enumerate(line):
                if total and held.fact.value == total.value:
                    yield from _adding_up(line[:end], held, is_across=is_across)


def _adding_up(above: Sequence[Held], total: Held, *, is_across: bool) -> Iterator[dict[str, Held]]:
    """The figures just before a total that make it, less any subtotals."""
    parts: list[tuple[str, Held]] = []
    for held in reversed(above):
        fact = held.fact
        name = bare(fact.heading) if is_across else unmarked(fact.label).strip(" :")
        if not name and not is_across and fact.path[2:]:
            name = unmarked(fact.path[-2])  # the subtotal of a group stands for it
        if fact.metric not in ("", "revenue"):
            return
        if not _SUBTOTAL.match(name):
            parts.insert(0, (name, held))
        gap = sum(one.fact.value or 0 for _, one in parts) - (total.fact.value or 0)
        if len(parts) > 1 and abs(gap) <= len(parts) * 10**fact.scale / 2:
            # A label that was wrapped passes for a group, and leaves its row half a name.
            groups = {one.fact.path[: -1 if one.fact.label else -2] for _, one in parts}
            if len(groups) == 1 and len(dict(parts)) == len(parts):
                yield dict(parts)
            return


def _kind(held: Held) -> str:
    table = held.passage.table
    titles = (held.passage.own_heading, *held.fact.path[:-1])
    text = " ".join((*titles, *(table.caption if table else ())))
    return next((kind for kind, words in _KINDS.items() if re.search(words, text, re.I)), "")
