"""What a failed attempt means: whether to try again, and what to tell the user if not."""

import random
import re
import time

from deep_inquire.llm.errors import ModelError, Unresponsive
from deep_inquire.llm.quirks import says
from deep_inquire.llm.transport import Failure

_OUTAGE_RETRIES = 3


def is_rate_limit(failure: Failure) -> bool:
    limited = failure.status == 429 or (failure.status == 500 and says("rate_limit", failure.text))
    return limited and not says("no_credit", failure.text)


def stated_context(failure: Failure) -> int | None:
    """The context size that an overflow error gives, if it gives one."""
    found = re.search(
        r'(?:n_ctx"?: ?|context (?:length|size) (?:is|of|\() ?)(\d{4,})', failure.text
    )
    return int(found[1]) if found else None


def lasting_fault(failure: Failure, host: str, model: str) -> ModelError | None:
    """The error for a failure that no retry or change to the request can mend."""
    server = f"The model server at {host}"
    if failure.status == 402 or says("no_credit", failure.text):
        return ModelError(f"{server} says that the account is out of credit or quota")
    if failure.status == 401 or says("bad_key", failure.text):
        return ModelError(
            f"{server} refused the API key. Check LLM_API_KEY: it is sent only to the "
            "LLM_BASE_URL that is set in the same place"
        )
    if failure.status == 307:
        return ModelError(f"{server} {failure.message}. If you trust that, make it LLM_BASE_URL")
    if failure.status == 403:
        return ModelError(f"{server} denied access: {failure.message}. Check LLM_API_KEY")
    if model and failure.status in (400, 404, 410) and says("no_model", failure.text):
        return ModelError(f"{server} has no model named {model}. Check LLM_MODEL_NAME")
    if failure.status in (404, 405):
        missing = "chat API at that address" if model else "list of models; set LLM_MODEL_NAME"
        return ModelError(f"{server} has no {missing}. Check LLM_BASE_URL: most end in /v1")
    return None


class Retries:
    """One call's patience: a few tries for an outage, and `timeout` seconds for a rate limit."""

    def __init__(self, host: str, timeout: float) -> None:
        self._server = f"The model server at {host}"
        self._timeout = timeout
        self._first_failure: float | None = None
        self._count = 0

    def pause_after(self, failure: Failure, last_progress: float = 0.0) -> float:
        """Seconds to wait before the next attempt. Raises if there should be none."""
        now = time.monotonic()
        self._first_failure = self._first_failure or now
        backoff = min(8.0, 0.25 * 2.0 ** min(self._count, 5)) * random.uniform(1, 1.25)
        pause = backoff if failure.wait is None else max(failure.wait, 0.1)
        self._count += 1
        since = min(
            max(self._first_failure, last_progress), self._first_failure + self._timeout * 9
        )
        too_late = now + pause > since + self._timeout
        if is_rate_limit(failure):
            if too_late:
                asked = f" and asks for a wait of {failure.wait:.0f} s" if failure.wait else ""
                raise Unresponsive(
                    f"{self._server} is over its rate limit (429){asked}. "
                    "Try later, lower LLM_CONCURRENCY or raise LLM_TIMEOUT"
                )
        elif 0 < failure.status < 500 and failure.status not in (408, 409):
            raise ModelError(f"{self._server} refused the request: {failure.message}")
        elif too_late or self._count > _OUTAGE_RETRIES:
            what = f"failed ({failure.status})" if failure.status else "is down or unreachable"
            raise ModelError(f"{self._server} {what}: {failure.message}")
        return pause
