"""Counts what a piece of work spends, and keeps it within its allowance."""

import math
import time
from dataclasses import dataclass

from deep_inquire.errors import LimitReached
from deep_inquire.llm.waiting import Waits
from deep_inquire.types.outcome import Allowance, Usage

Price = tuple[float, float]  # US dollars for a million tokens in, and out

_SMALLEST_REPLY = 32  # tokens; a lower cap buys nothing of use


@dataclass(frozen=True, eq=False)
class Reservation:
    """The most that a call under way may spend."""

    prompt_tokens: int
    max_tokens: int
    price: Price | None


def _cost(prompt_tokens: int, completion_tokens: int, price: Price | None) -> float | None:
    return (prompt_tokens * price[0] + completion_tokens * price[1]) / 1e6 if price else None


class Meter:
    """Each call reserves its worst case first, so calls made at once cannot pass a limit."""

    def __init__(self, allowance: Allowance = Allowance(), waits: Waits | None = None) -> None:
        self.usage = Usage()
        self.waits = waits or Waits()
        self.limits_spending = allowance.tokens is not None or allowance.cost is not None
        self._allowance = allowance
        self._started = self.clock()
        self._untaken = Usage()
        self._known_cost = 0.0
        self._held: set[Reservation] = set()

    def clock(self) -> float:
        """`time.monotonic`, stopped during waits for the model if the allowance leaves them out."""
        return time.monotonic() - self.waits.seconds * self._allowance.waits_are_free

    def add(self, usage: Usage) -> None:
        self.usage += usage
        self._untaken += usage
        self._known_cost += usage.cost or 0.0

    def take(self) -> Usage:
        """What was spent since the last take."""
        taken, self._untaken = self._untaken, Usage()
        return taken

    def remaining(self) -> Allowance:
        """What is neither spent nor reserved."""
        limit, held = self._allowance, self._held
        tokens = self.usage.tokens + sum(r.prompt_tokens + r.max_tokens for r in held)
        cost = self._known_cost + sum(
            _cost(r.prompt_tokens, r.max_tokens, r.price) or 0.0 for r in held
        )
        seconds = self.clock() - self._started
        return Allowance(
            tokens=None if limit.tokens is None else max(0, limit.tokens - tokens),
            cost=None if limit.cost is None else max(0.0, limit.cost - cost),
            seconds=None if limit.seconds is None else max(0.0, limit.seconds - seconds),
        )

    def reserve(
        self, model: str, prompt_tokens: int, max_tokens: int, price: Price | None
    ) -> Reservation:
        """Room for one call, with a lower cap if need be. Raises LimitReached if there is none."""
        left, least = self.remaining(), min(max_tokens, _SMALLEST_REPLY)
        if left.seconds == 0:
            raise LimitReached("The time limit was reached")
        if left.tokens is not None:
            max_tokens = min(max_tokens, left.tokens - prompt_tokens)
            if max_tokens < least:
                raise LimitReached("The token limit leaves no room for another model call")
        if left.cost is not None:
            if price is None:
                raise LimitReached(
                    f"The cost limit cannot be kept, because the price of {model} is unknown. "
                    f"""Set LLM_PRICES='{{"{model}": [IN, OUT]}}', in dollars a million tokens"""
                )
            spare = left.cost * 1e6 - prompt_tokens * price[0]
            if price[1]:
                max_tokens = math.floor(min(max_tokens, spare / price[1]))
            if spare < 0 or max_tokens < least:
                raise LimitReached("The cost limit leaves no room for another model call")
        reservation = Reservation(prompt_tokens, max_tokens, price)
        self._held.add(reservation)
        return reservation

    def settle(self, reservation: Reservation, spent: tuple[int, int] | None) -> None:
        """Swaps a reservation for the tokens that went in and out, or None for a refused call."""
        self._held.remove(reservation)
        if spent is not None:
            cost = _cost(*spent, reservation.price)
            self.add(Usage(prompt_tokens=spent[0], completion_tokens=spent[1], calls=1, cost=cost))
