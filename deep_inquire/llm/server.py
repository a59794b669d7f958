"""What all calls to one server share: the connection, the scheduler and what was learned."""

import asyncio
import hashlib
import time
from dataclasses import replace
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from deep_inquire.llm.catalog import pick_model
from deep_inquire.llm.context import Context
from deep_inquire.llm.errors import Unresponsive
from deep_inquire.llm.faults import Retries, delay_of, lasting_fault
from deep_inquire.llm.ledger import Ledger
from deep_inquire.llm.quirks import Quirks
from deep_inquire.llm.route import is_local
from deep_inquire.llm.scheduler import Scheduler
from deep_inquire.llm.stated import stated_context
from deep_inquire.llm.transport import Failure, Transport
from deep_inquire.settings import Settings

# Without LLM_TIMEOUT, these are the seconds of silence that are allowed.
DEAD_SECONDS = 25.0  # with no sign of life; for a plan and then a report, under a minute
_THINKING_SECONDS = 180.0  # from a server that answers other requests meanwhile
_LOCAL_SECONDS = 600.0  # the same, where a model must load and reads its prompt slowly
_THROTTLED_SECONDS = 70.0  # refusals that name no wait; most limits are for a minute
PROBE_SECONDS = 8.0
_MOST_TIMEOUTS_QUEUED = 10


class Server:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._url = settings.model_url
        key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else ""
        self.transport = Transport(self._url, key, settings.llm_workspace_id)
        self.is_local = is_local(urlsplit(self._url).hostname or "")
        account = hashlib.sha256(f"{self._url} {key}".encode()).hexdigest()[:12]
        self.ledger = Ledger(settings.home / "locks", f"model-{account}")
        self.scheduler = Scheduler(self.ledger, settings.llm_concurrency)
        usual = Quirks.known(self._url, settings.research_model)
        self.context = Context(settings.llm_context_tokens or usual.context_tokens, self.scheduler)
        self.timeout = settings.llm_timeout or DEAD_SECONDS
        slow = _LOCAL_SECONDS if self.is_local else _THINKING_SECONDS
        self.patience = settings.llm_timeout or slow
        self._learned = {settings.research_model: usual}
        self._picked: tuple[date, str] | None = None
        self._answered_probe = self._next_probe = 0.0

    def quirks(self, model: str) -> Quirks:
        return self._learned.get(model) or Quirks.known(self._url, model)

    def learn(self, model: str, **changes: Any) -> None:
        self._learned[model] = replace(self.quirks(model), **changes)

    @property
    def headroom(self) -> int:
        """The most that a model in use needs for its reasoning."""
        chosen = self.settings.research_effort
        return max(quirks.headroom(chosen or quirks.effort) for quirks in self._learned.values())

    @property
    def last_sign_of_life(self) -> float:
        """On `time.monotonic`. It is now, while calls wait as the server has told them to."""
        if self.scheduler.holding:
            return time.monotonic()
        return max(self.ledger.last_token, self._answered_probe)

    def silence_left(self, heard: float) -> float:
        """For a call that last heard something then. While others get tokens, it may be queued."""
        is_chosen = self.settings.llm_timeout is not None
        queued = self.patience * (_MOST_TIMEOUTS_QUEUED if is_chosen or self.is_local else 1)
        busy = max(heard, min(self.ledger.last_token, heard + queued))
        dead = max(busy, self._answered_probe) + self.timeout
        return min(busy + self.patience, dead) - time.monotonic()

    async def probe_while_silent(self) -> None:
        """Tells a model that thinks or loads from a server that hangs, which lists no models."""
        while True:
            await asyncio.sleep(PROBE_SECONDS)
            now = time.monotonic()
            if now < self._next_probe or now - self.ledger.last_token < PROBE_SECONDS / 2:
                continue
            self._next_probe = now + PROBE_SECONDS / 2
            await self.probe()

    async def probe(self) -> None:
        try:
            async with asyncio.timeout(DEAD_SECONDS):
                self._note_context(await self.transport.models())
        except TimeoutError:
            return
        except Failure as failure:
            if not (0 < failure.status < 500 or delay_of(failure)):
                return
        self._answered_probe = time.monotonic()

    def _note_context(self, listed: list[dict[str, Any]]) -> None:
        name = self.settings.research_model or (self._picked and self._picked[1])
        for entry in listed:
            if entry["id"] == name or len(listed) == 1:  # llama.cpp answers to any name
                self.context.note_listed(stated_context(entry))

    def retries(self) -> Retries:
        untold = self.settings.llm_timeout or _THROTTLED_SECONDS
        return Retries(self.transport, self.timeout, untold, max(self.patience, _LOCAL_SECONDS))

    def silent(self, seconds: float) -> Unresponsive:
        return Unresponsive(
            f"{self.transport.name} did not answer for {seconds:.3g} s (timed out). "
            "If the model is only slow, raise LLM_TIMEOUT"
        )

    async def default_model(self) -> str:
        """The best model that the server lists. Asked daily, since models are shut down."""
        retries, today = self.retries(), date.today()
        await self.transport.open()
        while self._picked is None or self._picked[0] != today:
            try:
                async with asyncio.timeout(self.timeout):
                    listed = await self.transport.models()
                self._picked = today, pick_model(listed, today)
                self._note_context(listed)
            except TimeoutError:
                raise self.silent(self.timeout) from None
            except Failure as failure:
                if fault := lasting_fault(failure, self.transport, ""):
                    raise fault from None
                if delay_of(failure):
                    self._answered_probe = time.monotonic()
                await asyncio.sleep(retries.pause_after(failure))
        return self._picked[1]
