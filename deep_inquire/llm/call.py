"""One model call, through as many attempts as it takes."""

import asyncio
import json
import math
import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, replace

from deep_inquire.llm.catalog import price_of
from deep_inquire.llm.errors import BadReply, ContextOverflow, ModelError, OutputCapped, StreamCut
from deep_inquire.llm.faults import Retries, is_rate_limit, lasting_fault, stated_context
from deep_inquire.llm.meter import Meter
from deep_inquire.llm.prompt import Prompt
from deep_inquire.llm.quirks import Json, says
from deep_inquire.llm.reply import Reply
from deep_inquire.llm.server import Server
from deep_inquire.llm.transport import Failure
from deep_inquire.text.tokens import count_tokens

FRAMING_TOKENS = 48  # what a chat template adds
_MOST_CORRECTIONS = 10
_MOST_TIMEOUTS_QUEUED = 10


@dataclass(kw_only=True)
class Call:
    server: Server
    model: str
    prompt: Prompt
    max_tokens: int
    effort: str | None  # the user's choice
    schema: Json | None
    meter: Meter
    emit: Callable[[str], None]
    before_attempt: Callable[[], None]

    async def run(self) -> None:
        server, corrections = self.server, 0
        retries = Retries(server.transport.host, server.timeout)
        await server.transport.open()
        while True:
            async with server.throttle.slot():
                self.before_attempt()
                quirks = server.quirks(self.model)
                reply = Reply(quirks.opens_in_thought)
                try:
                    await self._attempt(reply)
                    if self._finished(reply, had_headroom=quirks.reasons):
                        return server.throttle.recover()
                    continue
                except Failure as failure:
                    self._raise_if_final(failure, reply)
                    if corrections < _MOST_CORRECTIONS and self._learn_from(failure):
                        corrections += 1
                        continue
                    pause = retries.pause_after(failure, server.last_progress)
                    if is_rate_limit(failure):
                        server.throttle.back_off(pause)
            await asyncio.sleep(pause)

    @property
    def _estimate(self) -> int:
        return count_tokens(self.prompt.text + (json.dumps(self.schema) if self.schema else ""))

    async def _attempt(self, reply: Reply) -> None:
        server, quirks = self.server, self.server.quirks(self.model)
        effort = self.effort or quirks.effort
        needed = math.ceil(self._estimate * server.token_ratio) + FRAMING_TOKENS
        room = server.context_tokens - self._estimate - FRAMING_TOKENS
        if room < min(self.max_tokens, server.context_tokens // 8):
            raise self._overflow()
        cap = min(self.max_tokens + quirks.headroom(effort), quirks.max_output, room)
        cap = min(cap, max(self.max_tokens, server.context_tokens - needed))
        price = price_of(self.model, server.settings.llm_prices)
        reservation = self.meter.reserve(self.model, needed, cap, price)
        cap = reservation.max_tokens
        self._request = quirks.request(self.model, self.prompt, cap, effort, self.schema)
        try:
            await self._receive(reply, cap if self.meter.limits_spending else cap * 4)
        except asyncio.CancelledError:
            reply.accepted = True  # the server has the prompt, and may bill it
            raise
        finally:
            written = reply.completion_tokens or reply.estimated_tokens
            spent = (reply.prompt_tokens or self._estimate, written)
            self.meter.settle(reservation, spent if reply.accepted else None)

    async def _receive(self, reply: Reply, ceiling: int) -> None:
        """Emits the reply's text, and hangs up on a server that writes past the ceiling."""
        try:
            async with asyncio.timeout(None) as silence:
                self._heard = time.monotonic()
                watch = asyncio.create_task(self._watch(silence))
                async with aclosing(self.server.transport.chunks(self._request)) as chunks:
                    async for chunk in chunks:
                        length, text = len(reply.raw), reply.read(chunk)
                        if len(reply.raw) > length:  # padding is no sign of life
                            self._heard = self.server.last_progress = time.monotonic()
                        if text:
                            self.emit(text)
                        if not reply.finish and reply.estimated_tokens > ceiling:
                            reply.finish = "length"
                            break
        except TimeoutError:
            if not reply.finish:
                silent = self.server.silent()
                raise (StreamCut(str(silent)) if reply.shown else silent) from None
        except Failure:
            if reply.finish in ("", "error"):  # otherwise only the usage was lost
                raise
        finally:
            watch.cancel()

    async def _watch(self, silence: asyncio.Timeout) -> None:
        """Ends a silent attempt. While other calls get tokens, it may only be in the queue."""
        timeout = self.server.timeout
        while True:
            alive = min(self.server.last_progress, self._heard + timeout * _MOST_TIMEOUTS_QUEUED)
            if (left := max(self._heard, alive) + timeout - time.monotonic()) <= 0:
                return silence.reschedule(0)
            await asyncio.sleep(left)

    def _finished(self, reply: Reply, *, had_headroom: bool) -> bool:
        """Judges an attempt that ran to its end. False asks for another, with room to reason."""
        server, capped = self.server, reply.finish in ("length", "max_tokens")
        self._learn_from_reply(reply, starved=capped and not reply.shown)
        if reply.refusal or reply.finish == "content_filter":
            why = server.transport.scrub(reply.refusal) or "the provider's content filter"
            raise BadReply(f"The model declined to answer: {why}")
        if reply.finish in ("", "error", "abort", "insufficient_system_resource"):
            raise Failure(502, "the reply ended before it was finished")
        if capped and reply.shown:
            raise OutputCapped("The model's reply reached its token cap")
        if capped and had_headroom:
            raise BadReply(
                "The model spent all its tokens on reasoning. Lower the reasoning effort, or "
                "raise LLM_CONTEXT_TOKENS or the run's limits"
            )
        if not capped and (rest := reply.flush()):
            self.emit(rest)
        if not capped and not reply.shown:
            raise BadReply("The model's reply was empty")
        return not capped

    def _learn_from_reply(self, reply: Reply, *, starved: bool) -> None:
        server, quirks = self.server, self.server.quirks(self.model)
        server.learned[self.model] = replace(
            quirks,
            reasons=quirks.reasons or reply.reasoned or starved,
            opens_in_thought=quirks.opens_in_thought or reply.thoughts.saw_lone_end,
        )
        if self._estimate < 500 or not reply.prompt_tokens:
            return
        ratio = (reply.prompt_tokens - FRAMING_TOKENS) / self._estimate
        server.token_ratio = min(3.0, max(server.token_ratio, ratio))
        if reply.server == "fp_ollama" and ratio < 0.5:  # it cuts prompts without a word
            raise ContextOverflow(
                f"Ollama read only {reply.prompt_tokens} tokens of the prompt. Give "
                "OLLAMA_CONTEXT_LENGTH and LLM_CONTEXT_TOKENS the same value"
            )

    def _raise_if_final(self, failure: Failure, reply: Reply) -> None:
        server = self.server
        if fault := lasting_fault(failure, server.transport.host, self.model):
            raise fault from None
        if reply.shown:
            raise StreamCut(f"The model's stream was cut: {failure.message}") from None
        if failure.status != 429 and says("overflow", failure.text):
            stated, tried = stated_context(failure), self._estimate + self.max_tokens
            believed = server.context_tokens
            smaller = stated if stated and stated < believed else tried * 3 // 4
            server.context_tokens = max(1024, min(believed, smaller))
            raise self._overflow() from None

    def _learn_from(self, failure: Failure) -> bool:
        if failure.status not in (400, 422):
            return False
        if self.effort and "reasoning_effort" in failure.text:
            raise ModelError(
                f"{self.model} does not take the reasoning effort '{self.effort}'. "
                "Change or remove that setting"
            )
        quirks = self.server.quirks(self.model).corrected(self._request, failure.text)
        if quirks:
            self.server.learned[self.model] = quirks
        return quirks is not None

    def _overflow(self) -> ContextOverflow:
        return ContextOverflow(
            f"A prompt of about {self._estimate:,} tokens does not fit the context of "
            f"{self.model}. Set LLM_CONTEXT_TOKENS to the model's context size"
        )
