"""Prices quoted in hundredths, such as pence, of which some days come in whole units."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from deep_inquire.finance.providers.base import Bar
from deep_inquire.text.numbers import plain

_HUNDRED = Decimal(100)


def in_one_unit(bars: Sequence[Bar], latest: Decimal | None) -> tuple[list[Bar], list[date]]:
    """`bars` in one unit, and the days that were changed.

    The right unit is that of the `latest` price, or else the smaller, which is the one declared.
    """
    levels = [0]
    for before, bar in pairwise(bars):
        levels.append(levels[-1] + _steps(bar.close, before.close))
    right = max(levels)
    if latest and len(set(levels)) > 1:
        last = bars[-1].close
        right = min(
            set(levels), key=lambda n: abs((last * _HUNDRED ** (n - levels[-1]) / latest).ln())
        )
    mended = [_mend(bar, right - level) for bar, level in zip(bars, levels, strict=False)]
    return mended, [new.day for old, new in zip(bars, mended, strict=True) if new != old]


def _steps(price: Decimal, other: Decimal) -> int:
    """1 if `price` is about a hundred times `other`, -1 if about a hundredth, and else 0."""
    return (other * 50 < price < other * 200) - (price * 50 < other < price * 200)


def _mend(bar: Bar, steps: int) -> Bar:
    if not (steps or _steps(bar.high, bar.close) or _steps(bar.low, bar.close)):
        return bar
    # Such a day may mix units within its own row, so only its close is trusted.
    close = plain(bar.close * _HUNDRED**steps)
    return replace(bar, high=close, low=close, close=close)
