"""One model call, through as many attempts as it takes."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import cached_property

from deep_inquire.llm.catalog import price_of
from deep_inquire.llm.context import FRAMING_TOKENS, size_cut_to
from deep_inquire.llm.errors import BadReply, ContextOverflow, ModelError, OutputCapped, StreamCut
from deep_inquire.llm.faults import Retries, delay_of, lasting_fault
from deep_inquire.llm.meter import Meter, Price
from deep_inquire.llm.prompt import Prompt
from deep_inquire.llm.quirks import Json, Quirks, says
from deep_inquire.llm.reply import Reply
from deep_inquire.llm.scheduler import Turn
from deep_inquire.llm.server import Server
from deep_inquire.llm.stated import stated_allowance, stated_number
from deep_inquire.llm.transport import Failure
from deep_inquire.llm.waiting import moving_timeout
from deep_inquire.text.tokens import count_tokens

_MOST_CORRECTIONS = 10
_MORE_HEADROOM = 4  # times as much, after reasoning has used up the first
_CACHE_WRITE_SURCHARGE = 0.25
_TRIAL = Prompt("", "Reply with the word OK.")
_TRIAL_TOKENS = 2048


@dataclass(kw_only=True, eq=False)
class Call:
    server: Server
    model: str
    prompt: Prompt
    max_tokens: int
    effort: str | None  # the user's choice
    schema: Json | None
    meter: Meter
    emit: Callable[[str], None]
    is_answer: Callable[[str], bool]  # whether a reply that begins so cannot be a thought
    before_attempt: Callable[[], None]
    is_sent: bool = field(default=False, init=False)  # and not in our own queue
    has_text: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self._changes: Json = {}  # to the quirks, for this call
        self._lessons: Json = {}  # those that the server asked for, to be kept if they help
        self._corrections = 0
        self._headroom_times = 1
        self._highest_cap = Quirks.max_output

    async def run(self) -> None:
        server, retries = self.server, self.server.retries()
        await server.transport.open()
        while True:
            pause = 0.0
            try:
                async with server.scheduler.turn(lambda: self._needed + self._cap()) as turn:
                    self.before_attempt()
                    reply = Reply(bool(self._quirks.opens_in_thought))
                    try:
                        await self._attempt(reply, turn)
                        turn.succeeded = True
                    except Failure as failure:
                        pause = self._recover(failure, reply, turn, retries)
            finally:
                self.is_sent = False
            if turn.succeeded and await self._is_finished(reply):
                return
            await asyncio.sleep(pause)

    @cached_property
    def _estimate(self) -> int:
        return count_tokens(self.prompt.text + (json.dumps(self.schema) if self.schema else ""))

    @property
    def _needed(self) -> int:
        return self.server.context.needed(self._estimate)

    @property
    def _quirks(self) -> Quirks:
        return replace(self.server.quirks(self.model), **self._changes)

    @property
    def _headroom(self) -> int:
        quirks = self._quirks
        headroom = quirks.headroom(self.effort or quirks.effort)
        if headroom and (allowance := self.server.scheduler.tokens_a_minute):
            headroom = min(headroom, allowance // 4)  # a cap counts against it, used or not
        return headroom * self._headroom_times

    def _cap(self) -> int:
        context = self.server.context.most
        room = context - self._estimate - FRAMING_TOKENS
        if room < min(self.max_tokens, context // 8):
            raise self._overflow()
        cap = min(self.max_tokens + self._headroom, self._quirks.max_output, self._highest_cap)
        return min(cap, room, max(self.max_tokens, context - self._needed))

    def _price(self) -> Price | None:
        price = price_of(self.model, self.server.settings.llm_prices)
        if price and self._quirks.cache_breakpoint:
            cached = count_tokens(self.prompt.stable) / max(1, self._estimate)
            return price[0] * (1 + _CACHE_WRITE_SURCHARGE * cached), price[1]
        return price

    async def _attempt(self, reply: Reply, turn: Turn) -> None:
        turn.tokens, self._had_headroom = 0, self._headroom > 0
        reservation = self.meter.reserve(self.model, self._needed, self._cap(), self._price())
        cap = self._sent_cap = reservation.max_tokens
        self._request = self._quirks.request(self.model, self.prompt, cap, self.effort, self.schema)
        self.is_sent = True
        try:
            await self._receive(reply, turn, cap if self.meter.limits_spending else cap * 4)
        except asyncio.CancelledError:
            reply.accepted = True  # the server has the prompt, and may bill it
            raise
        finally:
            written = reply.completion_tokens or reply.estimated_tokens
            spent = (reply.prompt_tokens or self._estimate, written)
            self.meter.settle(reservation, spent if reply.accepted else None)
            turn.tokens = sum(spent) * reply.accepted
        if reply.is_broken:
            raise Failure(502, "the reply ended before it was finished")

    async def _receive(self, reply: Reply, turn: Turn, ceiling: int) -> None:
        """Emits the reply's text, and hangs up on a server that writes past the ceiling."""
        server, heard, headers = self.server, time.monotonic(), dict[str, str]()
        probing = asyncio.create_task(server.probe_while_silent())
        try:
            async with (
                moving_timeout(lambda: server.silence_left(heard)),
                aclosing(server.transport.chunks(self._request, headers)) as chunks,
            ):
                async for chunk in chunks:
                    length = len(reply.raw)
                    reply.read(chunk)
                    if len(reply.raw) > length:  # padding is no sign of life
                        heard = time.monotonic()
                        server.ledger.note_token()
                    if reply.held and (reply.shown or self._may_show(reply)):
                        self.has_text = True
                        self.emit(reply.release())
                    if not reply.finish and reply.estimated_tokens > ceiling:
                        reply.finish = "length"
                        break
        except TimeoutError:
            if not reply.finish:
                silent = server.silent(time.monotonic() - heard)
                raise (StreamCut(str(silent)) if reply.shown else silent) from None
        except Failure:
            if reply.finish in ("", "error"):  # otherwise only the usage was lost
                raise
        finally:
            probing.cancel()
            turn.stated_tokens = stated_allowance(headers)

    def _may_show(self, reply: Reply) -> bool:
        """Text that is sent is final, so a reply is held back while it may prove worthless."""
        if reply.is_from_ollama and not self.server.context.has_read(self._estimate):
            return False  # only its last chunk tells whether the prompt was cut
        return not self._may_be_thought(reply)

    def _may_be_thought(self, reply: Reply) -> bool:
        # What another call has learned meanwhile helps only a reply that is read that way.
        is_known = self.server.quirks(self.model).opens_in_thought == reply.opens_in_thought
        return not (is_known or reply.shown or reply.reasoned or self.is_answer(reply.held))

    async def _is_finished(self, reply: Reply) -> bool:
        """Judges an attempt that ran to its end. False asks for another, with room to reason."""
        self._check_prompt_was_read(reply)
        self._learn_from_reply(reply)
        if reply.refusal or reply.finish == "content_filter":
            why = self.server.transport.scrub(reply.refusal) or "the provider's content filter"
            raise BadReply(f"The model declined to answer: {why}")
        if reply.is_capped and not reply.shown and await self._was_starved(reply):
            self._make_room_to_reason()
            return False
        if rest := reply.release(ended=not reply.is_capped):
            self.emit(rest)
        if reply.is_capped:
            raise OutputCapped("The model's reply reached its token cap")
        if not reply.shown:
            raise BadReply("The model's reply was empty")
        return True

    async def _was_starved(self, reply: Reply) -> bool:
        """Whether reasoning used up the cap. A short trial shows if untagged text was thought."""
        if reply.visible_tokens < min(self.max_tokens, self._sent_cap) / 2:
            return True
        if self.prompt is _TRIAL or not self._may_be_thought(reply):
            return False
        trial = replace(self, prompt=_TRIAL, schema=None, max_tokens=_TRIAL_TOKENS)
        trial.emit = lambda text: None
        try:
            await trial.run()
        except OutputCapped:
            raise BadReply("The model's reply could not be told from its reasoning") from None
        return bool(self._quirks.opens_in_thought)

    def _make_room_to_reason(self) -> None:
        self.server.learn(self.model, reasons=True)
        is_last = self._headroom_times > 1 or (self._had_headroom and self.meter.limits_spending)
        self._headroom_times = _MORE_HEADROOM if self._had_headroom else 1
        if not is_last and self._cap() > self._sent_cap and self._headroom:
            return
        if self._estimate > self.server.context.room(self.max_tokens, self._headroom):
            raise self._overflow("leaves no room to reason in")
        raise BadReply(
            "The model spent all its tokens on reasoning. Lower the reasoning effort, or "
            "raise LLM_CONTEXT_TOKENS or the run's limits"
        )

    def _learn_from_reply(self, reply: Reply) -> None:
        learned = dict(self._lessons)
        if reply.reasoned or reply.has_hidden_thought(self._sent_cap):
            learned["reasons"] = True
        if reply.thoughts.saw_lone_end:
            learned["opens_in_thought"] = True
        elif not reply.is_capped and "response_format" not in self._request:  # it bars thought
            learned["opens_in_thought"] = False
        self.server.learn(self.model, **learned)

    def _check_prompt_was_read(self, reply: Reply) -> None:
        context, counted, by_ollama = self.server.context, reply.prompt_tokens, reply.is_from_ollama
        if (by_ollama or self.server.is_local) and (
            size := size_cut_to(self.prompt.text, self._estimate, counted, by_ollama=by_ollama)
        ):
            context.note_overflow(size, min(size, self._needed))
            setting = "OLLAMA_CONTEXT_LENGTH" if by_ollama else "its context size"
            raise ContextOverflow(
                f"{self.server.transport.name} read only {counted:,} tokens of the prompt. Give "
                f"{setting} and LLM_CONTEXT_TOKENS the same value"
            )
        context.note_read(self._estimate, counted)

    def _recover(self, failure: Failure, reply: Reply, turn: Turn, retries: Retries) -> float:
        """Seconds to sleep before another attempt. Raises if there should be none."""
        server, scheduler = self.server, self.server.scheduler
        if fault := lasting_fault(failure, server.transport, self.model):
            raise fault from None
        if is_crowded := failure.status >= 500 and says("crowded", failure.text):
            scheduler.learn("alone", 1)
        if reply.shown:
            raise StreamCut(f"The model's stream was cut: {failure.message}") from None
        if is_crowded and turn.is_alone:  # it may be another program's calls, so nothing is learned
            raise self._overflow(reason=failure.message) from None
        requests = stated_number("requests_a_minute", failure.text)
        tokens = stated_number("tokens_a_minute", failure.text)
        if requests:
            scheduler.learn("requests", requests)
        if tokens:
            scheduler.learn("tokens", tokens)
        self._corrections += 1
        if self._corrections <= _MOST_CORRECTIONS and (is_crowded or self._corrected(failure)):
            return 0.0
        self._corrections -= 1
        pause = retries.pause_after(failure, server.ledger.last_token)
        if not (delay := delay_of(failure)):
            return pause
        reason = "it is loading the model" if delay == "loading" else "it is over its rate limit"
        scheduler.pause(pause, reason, fewer=delay == "rate limit" and not (requests or tokens))
        return 0.0

    def _corrected(self, failure: Failure) -> bool:
        """Changes the request as a refusal suggests, if it suggests anything."""
        if says("too_large", failure.text) or failure.status == 413:
            return self._shrink(failure)
        if delay_of(failure):
            return False
        if says("overflow", failure.text):
            return self._shrink(failure)
        if failure.status not in (400, 422):
            return False
        if self.effort and "reasoning_effort" in failure.text:
            raise ModelError(
                f"{self.model} does not take the reasoning effort '{self.effort}': "
                f"{failure.message.rstrip('.')}. Change or remove that setting"
            )
        changes, is_explained = self._quirks.correction(self._request, failure.text)
        self._changes |= changes
        self._lessons |= changes if is_explained else {}
        return bool(changes)

    def _shrink(self, failure: Failure) -> bool:
        """Lowers the cap, or raises ContextOverflow if it is the prompt that must give way."""
        context, tried = self.server.context, self._estimate + self._sent_cap
        if (stated := stated_number("context", failure.text)) and stated < context.most:
            context.note_overflow(stated, tried)
        if self._cap() < self._sent_cap:
            return True
        if self._sent_cap > self.max_tokens:
            self._highest_cap = max(self.max_tokens, self._sent_cap // 2)
            return True
        if self._estimate <= context.room(self.max_tokens, 0):  # so what we believe is too much
            context.note_overflow(None, tried)
        raise self._overflow(reason=failure.message) from None

    def _overflow(self, what: str = "does not fit", reason: str = "") -> ContextOverflow:
        size, said = f"A prompt of about {self._estimate:,} tokens", reason and f" ({reason})"
        if (allowance := self.server.scheduler.tokens_a_minute) == self.server.context.most:
            return ContextOverflow(
                f"{size} {what} the limit of {allowance:,} tokens a minute{said}"
            )
        return ContextOverflow(
            f"{size} {what} the context of {self.model}{said}. "
            "Give the server a larger context, or set LLM_CONTEXT_TOKENS to the size that it has"
        )
