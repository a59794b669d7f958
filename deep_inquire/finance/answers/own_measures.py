"""Measures that have a formula, such as free cash flow, as the company itself prints them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property

from deep_inquire.facts.metrics import OPENING, Metric, catalogue, metric_printed_as
from deep_inquire.facts.tables.labels import basis_of
from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.answers.timeline import key_of
from deep_inquire.finance.compute.formulas import AS_DEFINED, OTHERWISE_DEFINED, with_note
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.figures import Figure

ByPeriod = dict[object, Figure]

_ROUNDING = Decimal("0.002")  # of an amount
_NON_GAAP = re.compile(r"(?i)\W*\b(?:an? )?non.?gaap\b(?: financial)?(?: measure)?\W*")


class OwnMeasures:
    def __init__(self, facts: Sequence[Held]) -> None:
        self._facts = facts
        self.of = cache(self._of)

    def _of(self, metric: Metric) -> list[Held]:
        """A segment's table has rows of the same name, but not the statements' figures beside."""
        if metric.statement or not metric.formula:
            return []
        found = (self._as(metric, held) for held in self._facts if held.fact.row is not None)
        return [held for held in found if held and self._is_tied(held, metric)]

    def _as(self, metric: Metric, held: Held) -> Held | None:
        fact = held.fact
        if fact.segment or fact.basis == "forecast" or (fact.unit == "%") != (metric.unit == "%"):
            return None
        if not fact.basis:
            return held if fact.metric == metric.name else None
        labels = [_NON_GAAP.sub(" ", label).strip() for label in (fact.heading, *fact.path)]
        if not metric.non_gaap or metric_printed_as(labels[-1]) is not metric:
            return None
        caption = held.passage.table.caption if held.passage.table else ()
        if any(map(basis_of, labels)) or not any(map(_NON_GAAP.search, (*fact.path, *caption))):
            return None
        # Under a bare year, only a row that was known for a flow was given the year's length.
        column = self._columns[held.passage.digest, fact.column]
        dated = next(
            (h for h in (held, *column) if h.period.start and h.fact.end == fact.end), held
        )
        plain = replace(
            fact, metric=metric.name, basis="", periods=dated.fact.periods, start=dated.fact.start
        )
        return Held(plain, held.passage, dated.period)

    def _is_tied(self, held: Held, metric: Metric) -> bool:
        """Whether its column has a line of its formula, as a statement gives that."""
        key, lines = key_of(held.period), lines_under(metric)
        column = self._columns[held.passage.digest, held.fact.column]
        stated = set().union(*(self._stated[name, key] for name in lines))
        is_of_a_part = any(one.fact.is_part and one.fact.metric in lines for one in column)
        return not is_of_a_part and any(abs(one.fact.value or 0) in stated for one in column)

    @cached_property
    def _columns(self) -> dict[object, list[Held]]:
        columns: dict[object, list[Held]] = defaultdict(list)
        for held in self._facts:
            columns[held.passage.digest, held.fact.column].append(held)
        return columns

    @cached_property
    def _stated(self) -> dict[object, set[Decimal]]:
        stated: dict[object, set[Decimal]] = defaultdict(set)
        for held in self._facts:
            if held.statement and held.fact.value and not held.fact.segment:
                stated[held.fact.metric, key_of(held.period)].add(abs(held.fact.value))
        return stated


@cache
def lines_under(metric: Metric) -> frozenset[str]:
    """The names in its formula, and in theirs."""
    names = {name.removeprefix(OPENING) for name in metric.parts}
    inner = (catalogue()[name] for name in names if not catalogue()[name].statement)
    return frozenset(names.union(*map(lines_under, inner)))


def own_first(own: ByPeriod, computed: ByPeriod) -> ByPeriod:
    """A computed ratio stands where the printed one is only its rounding."""
    found = computed | own
    shared = own.keys() & computed.keys()
    differing = {slot for slot in shared if _differ(own[slot], computed[slot])}
    for slot in shared:
        if slot in differing:
            usual = f"the usual formula gives {format_figure(computed[slot])}"
            found[slot] = with_note(own[slot], f"{own[slot].metric_label} is {AS_DEFINED}; {usual}")
        elif differing and own[slot] == computed[slot]:
            found[slot] = with_note(computed[slot], OTHERWISE_DEFINED)
        elif not own[slot].currency:
            found[slot] = computed[slot]
    return found


def computed_first(printed: ByPeriod, found: ByPeriod) -> ByPeriod:
    """A row that nothing ties to the statements may be a segment's, or adjusted."""
    merged = printed | found
    for slot in printed.keys() & found.keys():
        row, figure = printed[slot], found[slot]
        if figure.inputs and row.spot and row.currency and _differ(row, figure):
            where = f" on p. {row.page}" if row.page else ""
            merged[slot] = with_note(
                figure,
                f"a row of that name{where} has {format_figure(row)}, "
                "which could not be tied to the statements",
            )
    return merged


def _differ(printed: Figure, exact: Figure) -> bool:
    if printed.currency:
        return abs(printed.value - exact.value) > abs(exact.value) * _ROUNDING
    step = Decimal(1).scaleb(int(printed.value.as_tuple().exponent))
    return abs(printed.value - exact.value) > step
