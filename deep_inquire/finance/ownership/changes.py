"""What a manager did between two quarters' ends, by amounts, since values move with prices."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from deep_inquire.finance.ownership.holdings import Holdings, Position

Move = Literal["new", "sold out", "added", "cut", "unchanged", "unclear"]

_SPLIT_FALL = Decimal("1.7")  # the old price over the new, after two shares for one or more
_SMALL_SPLITS = (Decimal("1.25"), Decimal("1.5"), Decimal(2))
_REVERSE_SPLIT_RISE = 3


@dataclass(frozen=True)
class Change:
    before: Position | None
    after: Position | None

    @property
    def position(self) -> Position:
        position = self.after or self.before
        assert position
        return position

    @property
    def amount(self) -> Decimal:
        old, new = (one.amount if one else Decimal(0) for one in (self.before, self.after))
        return new - old

    @property
    def move(self) -> Move:
        if not (self.before and self.after):
            return "new" if self.after else "sold out"
        if not self.amount:
            return "unchanged"
        if _may_have_split(self.before, self.after):
            return "unclear"
        return "added" if self.amount > 0 else "cut"


def changes(before: Holdings, after: Holdings) -> list[Change]:
    """The largest first, by what the shares that came or went are worth."""
    old, new = ({one.key: one for one in side.positions} for side in (before, after))
    found = (Change(old.get(key), new.get(key)) for key in new | old)
    return sorted(found, key=lambda one: -abs(one.amount) * (one.position.price or 0))


def _may_have_split(before: Position, after: Position) -> bool:
    """The form does not say. A split would pass for buying, and a reverse split for selling."""
    if before.is_principal or not (before.price and after.price):
        return False
    fall, growth = before.price / after.price, after.amount / before.amount
    is_exact = any(abs(growth - ratio) < Decimal("0.001") for ratio in _SMALL_SPLITS)
    is_reverse = fall * _REVERSE_SPLIT_RISE <= 1 and growth < 1
    return fall >= _SPLIT_FALL or is_reverse or (is_exact and fall > (1 + growth) / 2)
