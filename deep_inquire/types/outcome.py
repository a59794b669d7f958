"""How a piece of work ended, and what it used."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["complete", "partial", "no_evidence", "failed", "cancelled"]

EXIT_CODES: dict[Status, int] = {
    "complete": 0,
    "failed": 1,
    "partial": 3,
    "no_evidence": 4,
    "cancelled": 130,
}


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Something that went wrong, in words for the user.

    A `fault` cut the work short, so the run cannot be `complete`. One skipped page or file, or an
    engine that another stood in for, is only reported.
    """

    message: str
    fault: bool = False
    until_tomorrow: bool = False  # a daily quota is spent


@dataclass(frozen=True, kw_only=True)
class Usage:
    """What was spent. `cost` is in US dollars, and None once any call had an unknown price."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    calls: int = 0
    searches: int = 0
    pages: int = 0
    cost: float | None = 0.0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
            calls=self.calls + other.calls,
            searches=self.searches + other.searches,
            pages=self.pages + other.pages,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


@dataclass(frozen=True, kw_only=True)
class Allowance:
    """What a piece of work may still spend. None is no limit."""

    tokens: int | None = None
    cost: float | None = None
    seconds: float | None = None
    waits_are_free: bool = False  # time spent waiting for the model is not taken from `seconds`

    def less(self, spent: Usage) -> "Allowance":
        return Allowance(
            tokens=None if self.tokens is None else max(0, self.tokens - spent.tokens),
            cost=None if self.cost is None else max(0.0, self.cost - (spent.cost or 0.0)),
            seconds=self.seconds,
            waits_are_free=self.waits_are_free,
        )
