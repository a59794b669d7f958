"""When a call to a service is tried again."""

import random
from collections.abc import Callable
from typing import Any

from tenacity import RetryCallState, stop_after_attempt, stop_before_delay

from deep_inquire.net.errors import HttpError
from deep_inquire.net.limits import Deadline
from deep_inquire.net.response import PASSING, Response

_FIRST_BACKOFF = 0.3


def is_passing(outcome: object) -> bool:
    """Whether a response, or the error in its place, may well be different next time."""
    if isinstance(outcome, Response):
        return outcome.status in PASSING
    return type(outcome) is HttpError


def retries(
    deadline: Deadline, most: int, passes: Callable[[Any], bool] = is_passing
) -> dict[str, Any]:
    """Options for tenacity's `Retrying`, which then gives the last outcome as it was.

    An outcome with a `retry_after` has paused the service's `RateLimit`, where the wait is made.
    """

    def outcome(state: RetryCallState) -> Any:
        return state.outcome and (state.outcome.exception() or state.outcome.result())

    def backoff(state: RetryCallState) -> float:
        if getattr(outcome(state), "retry_after", None):
            return 0.0
        return _FIRST_BACKOFF * 2.0 ** (state.attempt_number - 1) * random.uniform(1, 1.3)

    return {
        "retry": lambda state: passes(outcome(state)),
        "wait": backoff,
        "stop": stop_after_attempt(most + 1) | stop_before_delay(deadline.left),
        "retry_error_callback": lambda state: state.outcome.result(),
    }
