"""Hard limits on time, tokens and cost, split so that research cannot starve the report."""

import time
from collections.abc import Callable
from dataclasses import replace

from deep_inquire.types.outcome import Allowance, Usage
from deep_inquire.types.runs import Options

RESEARCH_SHARE_OF_TIME = 0.6
PLANNING_SHARE_OF_SPEND = 0.2
TOOL_SHARE_OF_SPEND = 0.05  # for the first tool call that may use the model; then half as much


class Budget:
    """A depth's seconds leave out those `waited` for the model. The user's own limit does not."""

    def __init__(
        self, options: Options, depth_seconds: float, waited: Callable[[], float] | None = None
    ) -> None:
        self._waited = None if options.max_time else waited
        self.seconds = options.max_time or depth_seconds
        self._tokens = options.max_tokens
        self._cost = options.max_cost
        self._started = self._clock()
        self._next_tool_share = TOOL_SHARE_OF_SPEND

    @property
    def limits_spend(self) -> bool:
        return self._tokens is not None or self._cost is not None

    @property
    def elapsed(self) -> float:
        return self._clock() - self._started

    @property
    def seconds_left(self) -> float:
        return self.seconds - self.elapsed

    @property
    def research_seconds_left(self) -> float:
        return self.seconds * RESEARCH_SHARE_OF_TIME - self.elapsed

    def restart_clock(self) -> None:
        """The time that a user takes over the plan is not the run's."""
        self._started = self._clock()

    def for_planning(self, spent: Usage) -> Allowance:
        return self._allow(PLANNING_SHARE_OF_SPEND, spent, None)

    def for_tool(self) -> Allowance:
        """Shares halve, so however many calls run at once they stay under twice the first."""
        share, self._next_tool_share = self._next_tool_share, self._next_tool_share / 2
        return self._allow(share, Usage(), self.research_seconds_left)

    def for_writing(self, spent: Usage) -> Allowance:
        # The margin lets the generator end the report itself, before the run is cut off.
        allowance = self._allow(1.0, spent, self.seconds_left - min(2.0, self.seconds * 0.05))
        return replace(allowance, waits_are_free=self._waited is not None)

    def _clock(self) -> float:
        return time.monotonic() - (self._waited() if self._waited else 0.0)

    def _allow(self, share: float, spent: Usage, seconds: float | None) -> Allowance:
        return Allowance(
            tokens=None if self._tokens is None else int(self._tokens * share),
            cost=None if self._cost is None else self._cost * share,
            seconds=None if seconds is None else max(0.0, seconds),
        ).less(spent)
