"""What a failed attempt means: whether to try again, and what to tell the user if not."""

import random
import time
from typing import Literal

from deep_inquire.llm.errors import BadReply, ModelError, Unresponsive
from deep_inquire.llm.quirks import says
from deep_inquire.llm.transport import Failure, Transport

Delay = Literal["rate limit", "loading"]

_OUTAGE_RETRIES = 3
_LEAST_REFUSALS = 3  # a wait that was asked for is sat out, even if it is past the timeout
_LONGEST_TOLD_WAIT = 120.0  # a longer one means that the quota is spent
_RESUME = "A run that it stopped can be resumed"


def delay_of(failure: Failure) -> Delay | None:
    """What the server says to wait for, if it does."""
    status, text = failure.status, failure.text
    if status == 503 and says("loading", text):
        return "loading"
    if says("throttled", text) or (status == 402 and failure.wait is not None):
        return "rate limit"
    if says("no_credit", text) or says("daily_quota", text):
        return None
    return "rate limit" if status == 429 or (status >= 500 and says("busy", text)) else None


def lasting_fault(failure: Failure, transport: Transport, model: str) -> ModelError | None:
    """The error for a failure that no retry or change to the request can mend."""
    status, text, server = failure.status, failure.text, transport.name

    def fault(what: str, remedy: str) -> ModelError:
        return ModelError(f"{server} {what}: {failure.message.rstrip('.')}. {remedy}")

    if delay_of(failure):
        return None
    if status == 407 or (not status and says("proxy_login", text)):
        return fault("was not reached", f"Check the name and password in {transport.to_check}")
    if not status and says("certificate", text):
        return fault("is not trusted", "Set REQUESTS_CA_BUNDLE to your network's certificates")
    if status and says("moderation", text):
        return BadReply(f"{server} declined this prompt: {failure.message}")
    if status == 402 or says("no_credit", text) or (status == 429 and says("daily_quota", text)):
        return fault("says that the account is out of credit or quota", _RESUME)
    if status in (400, 401, 403) and "anthropic-workspace-id" in text:
        return fault("wants a workspace", "Check LLM_WORKSPACE_ID")
    if status == 401 or says("bad_key", text):
        place = "it is sent only to the LLM_BASE_URL that is set in the same place"
        return fault("refused the API key", f"Check LLM_API_KEY: {place}")
    if status == 307:
        return ModelError(f"{server} {failure.message}. If you trust that, make it LLM_BASE_URL")
    if model and status in (400, 403, 404, 410) and says("no_model", text):
        return fault(f"has no model named {model}", "Check LLM_MODEL_NAME")
    if status == 403:
        return fault("denied access", "Check what LLM_API_KEY is allowed to use")
    if status == 404 and says("no_provider", text):
        return fault(f"has no provider for {model}", "Change that, or LLM_MODEL_NAME")
    if status in (404, 405):
        missing = "chat API at that address" if model else "list of models (set LLM_MODEL_NAME)"
        return fault(f"has no {missing}", "Check LLM_BASE_URL: most end in /v1")
    return None


class Retries:
    """One call's patience: a few tries for an outage, and longer for a delay.

    `timeout` is for refusals that name their wait, `untold` for those that do not, and `loading`
    for a model to load. Each starts again when any call gets a token.
    """

    def __init__(self, transport: Transport, timeout: float, untold: float, loading: float) -> None:
        self._transport = transport
        self._timeout, self._untold, self._loading = timeout, untold, loading
        self._since = 0.0
        self._refusals = self._delays = self._outages = 0

    def pause_after(self, failure: Failure, last_token: float = 0.0) -> float:
        """Seconds to wait before the next attempt. Raises if there should be none."""
        server, reason = self._transport.name, failure.message.rstrip(".")
        delay, longest = delay_of(failure), max(_LONGEST_TOLD_WAIT, self._timeout)
        tries = min(self._delays if delay else self._outages, 3 if delay == "loading" else 5)
        backoff = 0.25 * 2.0**tries * random.uniform(1, 1.25)
        pause = backoff if failure.wait is None else max(failure.wait, 0.1)
        if delay:
            if pause > longest or self._has_waited_enough(failure, delay, last_token):
                what = "is still loading" if delay == "loading" else "is over its rate limit"
                asked = f" and asks for a wait of {failure.wait:.0f} s" if failure.wait else ""
                remedy = _RESUME if pause > longest else "Try later, or raise LLM_TIMEOUT"
                raise Unresponsive(f"{server} {what} ({failure.status}){asked}: {reason}. {remedy}")
            return pause
        if 0 < failure.status < 500 and failure.status not in (408, 409):
            raise ModelError(f"{server} refused the request: {failure.message}")
        self._outages += _OUTAGE_RETRIES if "ConnectTimeout" in failure.text else 1  # it is slow
        if self._outages <= _OUTAGE_RETRIES and pause <= longest:
            return pause
        if failure.status:
            raise ModelError(f"{server} failed ({failure.status}): {failure.message}")
        remedy = f"Check {self._transport.to_check}"
        raise ModelError(f"{server} is down or unreachable: {reason}. {remedy}")

    def _has_waited_enough(self, failure: Failure, delay: Delay, last_token: float) -> bool:
        now = time.monotonic()
        self._delays += 1
        if not self._since or last_token > self._since:
            self._since, self._refusals = now, 0
        self._refusals += 1
        told = self._untold if failure.wait is None else self._timeout
        patience = self._loading if delay == "loading" else told
        is_starved = self._delays > 100 and delay != "loading"  # while other calls get through
        return is_starved or (self._refusals >= _LEAST_REFUSALS and now - self._since > patience)
