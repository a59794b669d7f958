"""A figure, with what its sentence says about it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from deep_inquire.facts.vocabulary import (
    PROFITS,
    Terms,
    pattern_of,
    terms_of,
)
from deep_inquire.text.numbers import Quantity
from deep_inquire.types.facts import When

_BETTER_IF_MORE = PROFITS | terms_of("revenue , profit , operating cash flow , free cash flow")
_BETTER_IF_LESS = terms_of("expense , cost , operating expenses , cost of revenue , SG&A , ratio")
LOSS = re.compile(pattern_of("loss"), re.IGNORECASE)

Bound = Literal["", "about", "over", "under"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Mention:
    """A figure with the words that say whose it is, what it measures and when."""

    quantity: Quantity
    clause: str = ""
    lead: str = ""  # the earlier clause whose subject it goes on about
    label: Terms = frozenset()
    inherited: tuple[Terms, ...] = ()  # the labels of other clauses, nearest first
    names: Terms = frozenset()
    owners: Terms = frozenset()
    periods: tuple[When, ...] = ()
    is_period_guessed: bool = False  # its clause names none, and its sentence several
    change: int = 0  # 1 or -1 if it is the size of a rise or a fall
    may_change: int = 0  # the same, if the verb of the figure before it holds for it too
    compares: bool = False  # it is a change or a gap whose direction is not said in words
    against: tuple[When, ...] = ()  # the period that it changed from, if that is named
    trend: int = 0  # 1 or -1 if it is a level that was risen or fallen to
    base: bool = False  # what another figure is compared with
    bound: Bound = ""
    denied: bool = False  # "did not reach"
    counts: bool = False  # a noun follows: "164 employees"

    @property
    def words(self) -> Terms:
        return self.label.union(*self.inherited)

    @property
    def wording(self) -> str:
        return f"{self.lead}{self.clause}"

    @property
    def is_change(self) -> bool:
        return bool(self.change) or self.compares

    @property
    def is_way_unsure(self) -> bool:
        """A profit improves as it rises. A cost, or a ratio, may do so as it falls."""
        is_income = self.label & _BETTER_IF_MORE and not self.label & _BETTER_IF_LESS
        return "improv" in self.wording and not is_income

    @property
    def is_bare(self) -> bool:
        quantity = self.quantity
        return not (quantity.scale or quantity.currency or quantity.unit or self.counts)


def contradicts_itself(mentions: list[Mention]) -> bool:
    """Whether the sentence has something rise to less than it rose from, or fall to more."""
    for one, other in pairwise(mentions):
        base, level = (one, other) if one.base else (other, one)
        old, new = base.quantity, level.quantity
        follows = base is other or re.match(r"\W*to\b", level.clause)
        comparable = (old.unit, old.currency) == (new.unit, new.currency) and not level.change
        comparable &= bool(LOSS.search(one.clause)) == bool(LOSS.search(other.clause))
        comparable &= not (base.is_way_unsure or level.is_way_unsure or "than" in base.clause)
        if (
            base.base
            and not level.base
            and follows
            and comparable
            and min(old.value, new.value) > 0
        ):
            direction = base.trend or level.trend
            if direction * (new.value - old.value) < 0:
                return True
    return False
