"""One run's use of the model: its deadline, and giving up on it once for all stages."""

import asyncio
import re
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, aclosing

from deep_inquire.errors import LimitReached, RunError
from deep_inquire.llm import ContextOverflow, Meter, ModelClient, ModelError, Prompt, moving_timeout
from deep_inquire.llm.catalog import price_of
from deep_inquire.llm.meter import Price
from deep_inquire.text.keys import LISTED

_PATIENCE = 20.0  # seconds of nothing but failure, after which no call is tried again
_SLOWER_START = 3  # a judge's prompt may be that many times as long as a writer's
# Two sentences that each end in their keys, after any heading. Reasoning does not begin so.
_AS_A_REPORT = re.compile(
    rf"(?:#.*\n)?(?:\s*+(?:(?![.!?]\s)[^\[\n])++[.!?]? ?(?:\[{LISTED}\] ?)++\.?){{2}}"
)
OUT_OF_TIME = "The time limit left too little for the model to write all of this."


class ModelUse:
    def __init__(
        self, client: ModelClient, meter: Meter, model: str, prices: Mapping[str, Price]
    ) -> None:
        self.client, self.meter, self.model = client, meter, model
        self._prices = prices
        self.deadline: float | None = None  # on `meter.clock`, for calls yet to start
        self.stopped = ""  # the cause; while there is one, calls fail at once
        self._has_answered = False
        self._slowest_start = 0.0  # seconds to a first token
        self._failing_since: float | None = None
        self._unanswered: set[asyncio.Timeout] = set()

    @property
    def worth_another_try(self) -> bool:
        since = self._failing_since
        return since is None or time.monotonic() - since < _PATIENCE

    @property
    def is_down(self) -> bool:
        """It is failing, and either never worked in this run or has failed for too long."""
        failing = self._failing_since is not None
        return failing and not (self._has_answered and self.worth_another_try)

    def time_limit(self) -> AbstractAsyncContextManager[asyncio.Timeout]:
        """For a call that starts now. It keeps this deadline when a later one is set."""
        deadline = self.deadline
        return moving_timeout(lambda: None if deadline is None else deadline - self.meter.clock())

    def apart(self, deadline: float | None) -> "ModelUse":
        """For calls that a stop of these must not end."""
        use = ModelUse(self.client, self.meter, self.model, self._prices)
        use.deadline, use._slowest_start = deadline, self._slowest_start
        return use

    def patience(self, least: float) -> float:
        """How long the model may be silent before a verdict, by its pace in this run."""
        return max(least, _SLOWER_START * self._slowest_start)

    async def cost(self, prompt_tokens: int, output_tokens: int) -> float:
        """Nothing, if it cannot be known: the first call will then say why."""
        try:
            name = self.model or await self.client.model_name("research")
        except ModelError:
            return 0.0
        price_in, price_out = price_of(name, self._prices) or (0.0, 0.0)
        return (prompt_tokens * price_in + output_tokens * price_out) / 1e6

    def stop(self, cause: str) -> None:
        """Calls that are still queueing or retrying end now. Those under way may finish."""
        self.stopped = self.stopped or cause
        for timeout in self._unanswered:
            if not timeout.expired():
                timeout.reschedule(0)

    async def stream(self, prompt: Prompt, max_tokens: int, take: Callable[[str], bool]) -> None:
        """Hands each piece to `take`, until the reply ends or `take` wants no more."""
        if self.stopped:
            raise RunError(self.stopped)
        started, limit = time.monotonic(), None
        pieces = self.client.stream(
            prompt,
            role="research",
            meter=self.meter,
            max_tokens=max_tokens,
            model=self.model,
            is_answer=lambda text: bool(_AS_A_REPORT.match(text)),
        )
        try:
            async with self.time_limit() as limit, aclosing(pieces):
                self._unanswered.add(limit)
                async for piece in pieces:
                    if limit in self._unanswered:
                        self._slowest_start = max(self._slowest_start, time.monotonic() - started)
                    self._unanswered.discard(limit)
                    self._has_answered, self._failing_since = True, None
                    if not take(piece):
                        break
        except TimeoutError:
            raise LimitReached(self.stopped or OUT_OF_TIME) from None
        except ModelError as error:
            refused = limit in self._unanswered and not isinstance(error, ContextOverflow)
            if refused and self._failing_since is None:
                self._failing_since = started
            raise
        finally:
            self._unanswered.discard(limit)
