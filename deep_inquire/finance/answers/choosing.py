"""The one figure for a line and a period, from all the facts that may be it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.passages import spot_of
from deep_inquire.facts.recipes import follow
from deep_inquire.facts.tags import words_of_tag
from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.answers.naming import Rank
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import (
    add,
    derive,
    with_note,
)
from deep_inquire.types.figures import Figure

_PAID = re.compile(r"(?i)\b(?:paid|(?:re)?payments?|(?:re)?purchases?|expenditures?|dividends)\b")
_EITHER_WAY = re.compile(
    r"(?i)proceeds|recei|refund|issu|borrowings? (?:and|\()|\bsales?\b|\bnet\b(?! (?:of|share))"
    r"|accru|payable|change|excess|gain|loss|/"
)


class Chooser:
    def __init__(self, facts: Sequence[Held], figure: Callable[..., Figure]) -> None:
        """`figure` makes a fact into a figure, under a label if one is given."""
        self._facts, self._figure = facts, figure

    def chosen(
        self, metric: Metric, words: str, wording: str, group: Sequence[tuple[Rank, Held]]
    ) -> Figure | None:
        for best in sorted({rank for rank, _ in group}):
            facts = [held for rank, held in group if rank == best]
            if words or best not in ((1,), (3,)):
                return self._agreed(metric, wording, facts)
            figure = self._by_recipe(metric, facts) if best == (1,) else self._summed(metric, facts)
            if figure and not (metric.largest and _is_exceeded(figure, group)):
                return figure
        return None

    def _agreed(self, metric: Metric, wording: str, facts: Sequence[Held]) -> Figure:
        """A figure that is printed twice must agree with itself, but for rounding and sign."""
        label = wording if metric.statement == "printed" else ""
        first = max(facts, key=lambda held: (bool(held.statement), -held.fact.scale))
        for other in facts:
            step = (
                10 ** max(other.fact.scale, first.fact.scale)
                if other.fact.scale != first.fact.scale
                else 0
            )
            if abs(_size(other) - _size(first)) > step / 2:
                places = "; ".join(dict.fromkeys(map(_described, (first, other))))
                raise Incalculable(f"several lines could be meant ({places})")
        figure = self._figure(replace(first, fact=replace(first.fact, metric=metric.name)), label)
        if label and _is_a_payment(first):
            figure = replace(figure, value=abs(figure.value))
        return self._as_expense(figure, first) if metric.name == "income_tax" else figure

    def _as_expense(self, tax: Figure, held: Held) -> Figure:
        """Some statements print a tax expense as a negative. The line below it shows which do."""
        column = [
            h
            for h in self._facts
            if h.statement == "income"
            and h.passage.url == held.passage.url
            and h.period == held.period
            and not h.fact.segment
        ]
        before, after = (
            [h.fact.value or Decimal(0) for h in column if h.fact.metric == name]
            for name in ("pretax_income", "net_income")
        )
        if held.fact.tag or not (before and after):
            return tax
        subtracted, added = (
            min(abs(before[0] + sign * tax.value - net) for net in after) for sign in (-1, 1)
        )
        return (
            tax
            if subtracted <= added
            else self._figure(replace(held, fact=replace(held.fact, value=-tax.value)))
        )

    def _by_recipe(self, metric: Metric, facts: Sequence[Held]) -> Figure | None:
        by_tag: dict[str, Held] = {}
        for held in sorted(
            facts, key=lambda h: (h.statement != metric.statement, h.fact.row is None)
        ):
            by_tag.setdefault(held.fact.tag.rpartition(":")[2], held)
        reading = follow(
            metric,
            {tag: held.fact.value for tag, held in by_tag.items() if held.fact.value is not None},
        )
        if reading.refusal:
            raise Incalculable(reading.refusal)
        if not reading.terms:
            return None
        parts = [by_tag[term.tag] for term in reading.terms]
        if len(parts) == 1:
            whole = replace(parts[0], fact=replace(parts[0].fact, metric=metric.name))
            return with_note(self._figure(whole), reading.note)
        operands = {
            f"x{n}": self._figure(
                replace(h, fact=replace(h.fact, row=None)), h.fact.label or words_of_tag(h.fact.tag)
            )
            for n, h in enumerate(parts)
        }
        for name, held in zip(list(operands), parts, strict=True):
            operands[name] = replace(operands[name], spot=spot_of(held.fact, held.passage))
        signed = (f"{'+' if term.sign > 0 else '-'} x{n}" for n, term in enumerate(reading.terms))
        template = " ".join(signed).removeprefix("+ ")
        return derive(
            template, operands, metric=metric.name, metric_label=metric.label, note=reading.note
        )

    def _summed(self, metric: Metric, facts: Sequence[Held]) -> Figure:
        parts = [self._figure(held, held.fact.label) for held in facts]
        note = "the sum of " + ", ".join(f"“{held.fact.label}”" for held in facts)
        return add(parts, metric=metric.name, metric_label=metric.label, note=note)


def _is_a_payment(held: Held) -> bool:
    """The cash flow statement's minus then only repeats what the row's name says."""
    label = held.fact.label
    return held.statement == "cash" and bool(_PAID.search(label)) and not _EITHER_WAY.search(label)


def _is_exceeded(figure: Figure, group: Sequence[tuple[Rank, Held]]) -> bool:
    """A note may tag a part of a line that the statement prints under the company's own tag."""
    printed = [held for rank, held in group if rank[:1] == (2,)]
    return any(_size(held) > figure.value for held in printed)


def _size(held: Held) -> Decimal:
    return abs(held.fact.value or Decimal(0))


def _described(held: Held) -> str:
    fact, passage = held.fact, held.passage
    where = f"p. {passage.page}" if passage.page else passage.own_heading
    labels = ", ".join(filter(None, (*fact.path[-2:], fact.segment * bool(fact.axes))))
    return f"“{labels}” {fact.printed}, {where}".rstrip(", ")
