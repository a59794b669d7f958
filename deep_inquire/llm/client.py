"""The model client that the rest of the code uses."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import cache
from importlib import import_module
from typing import Any, Literal, TypeVar
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from deep_inquire.errors import LimitReached
from deep_inquire.llm.call import Call
from deep_inquire.llm.errors import BadReply, ContextOverflow, OutputCapped, StreamCut, Unresponsive
from deep_inquire.llm.meter import Meter
from deep_inquire.llm.prompt import Prompt
from deep_inquire.llm.quirks import Json
from deep_inquire.llm.scheduler import QUEUED
from deep_inquire.llm.server import Server
from deep_inquire.llm.structured import Shape, parse_reply
from deep_inquire.llm.waiting import moving_timeout
from deep_inquire.settings import Settings

Role = Literal["planner", "research", "judge"]
Result = TypeVar("Result")

NOTICE_SECONDS = 5.0  # a call that has given no text for this long is waiting


@cache
def _schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema()


class ModelClient:
    """Long-lived, and shared by the runs of one event loop."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._server = Server(settings)
        # A run that has sat out one timeout does not sit out another for each of its later calls.
        self._given_up: WeakKeyDictionary[Meter, dict[Role, tuple[float, str]]]
        self._given_up = WeakKeyDictionary()

    @staticmethod
    def warm_up() -> None:
        """Loads what the first call needs, which takes a fifth of a second."""
        for library in ("httpx", "httpcore"):
            import_module(library)

    async def aclose(self) -> None:
        await self._server.transport.aclose()

    @property
    def last_progress(self) -> float:
        """When the server last showed that it is at work, on `time.monotonic`."""
        return self._server.last_sign_of_life

    @property
    def streams(self) -> bool:
        """Whether the last reply came as a stream."""
        return self._server.transport.streams

    async def context_tokens(self) -> int:
        """The size that prompts are fitted to, once the server has been asked for its own."""
        await self._server.probe()
        return self._server.context.most

    def prompt_room(self, max_tokens: int) -> int:
        """The tokens, by `count_tokens`, that a prompt may take beside a reply of this size."""
        return self._server.context.room(max_tokens, self._server.headroom)

    async def refitting(self, ask: Callable[[], Awaitable[Result]]) -> Result:
        """Runs `ask`, which sizes its prompt by `prompt_room`, again if an overflow shrank that."""
        while True:
            room = self.prompt_room(0)
            try:
                return await ask()
            except ContextOverflow:
                if self.prompt_room(0) >= room:
                    raise

    async def model_name(self, role: Role) -> str:
        own = self._settings.planner_model if role == "planner" else ""
        return own or self._settings.research_model or await self._server.default_model()

    async def stream(
        self,
        prompt: Prompt,
        *,
        role: Role,
        meter: Meter,
        max_tokens: int = 900,
        model: str = "",
        json_schema: Json | None = None,
        is_answer: Callable[[str], bool] | None = None,
    ) -> AsyncGenerator[str, None]:
        """The reply's visible text, in pieces.

        It retries only until it has yielded text. After that a cut raises StreamCut, and the cap
        OutputCapped, so that the caller can carry on from what it has.

        Some models reason in the text, and mark only the end of that. Until a model is known not
        to, text is held back unless `is_answer` says that no thought would begin so.
        """
        # The call is a task of its own, so a slow reader holds no slot and trips no timeout.
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        call = Call(
            server=self._server,
            model=model,
            prompt=prompt,
            max_tokens=max_tokens,
            effort=getattr(self._settings, f"{role}_effort"),
            schema=json_schema,
            meter=meter,
            emit=pieces.put_nowait,
            is_answer=is_answer or (lambda text: bool(json_schema) and text[:1] in "{`"),
            before_attempt=lambda: self._stop_if_given_up(meter, role),
        )
        task = asyncio.create_task(self._run(call, role))
        task.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            ended = False
            while not ended:
                # All that has piled up, so that a busy reader is not given it token by token.
                arrived = [
                    await pieces.get(),
                    *(pieces.get_nowait() for _ in range(pieces.qsize())),
                ]
                ended = arrived[-1] is None
                if text := "".join(filter(None, arrived)):
                    yield text
            task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def ask_json(
        self,
        prompt: Prompt,
        shape: type[Shape],
        *,
        role: Role,
        meter: Meter,
        max_tokens: int = 900,
        model: str = "",
    ) -> Shape:
        """The reply as a `shape`. An unusable one is asked for once more, then raises BadReply."""

        async def ask(prompt: Prompt, cap: int) -> Shape:
            schema = _schema_of(shape)
            pieces = self.stream(
                prompt, role=role, meter=meter, max_tokens=cap, model=model, json_schema=schema
            )
            async with aclosing(pieces):
                return parse_reply("".join([piece async for piece in pieces]), shape)

        try:
            return await ask(prompt, max_tokens)
        except OutputCapped:  # half an object is not repaired: it would pass for a whole one
            max_tokens *= 2
        except StreamCut:
            pass
        except BadReply as error:
            fields = ", ".join(shape.model_fields)
            reminder = f"{error}. Reply with one JSON object only, with the fields: {fields}."
            prompt = Prompt(prompt.stable, f"{prompt.task}\n\n{reminder}")
        try:
            return await ask(prompt, max_tokens)
        except (OutputCapped, StreamCut) as error:
            raise BadReply(str(error)) from None

    def _stop_if_given_up(self, meter: Meter, role: Role) -> None:
        when, cause = self._given_up.get(meter, {}).get(role, (None, ""))
        if when and self._server.ledger.last_token < when:
            raise Unresponsive(cause)

    async def _run(self, call: Call, role: Role) -> None:
        meter = call.meter
        call.before_attempt()
        telling = asyncio.create_task(self._tell_of_waits(call))
        try:
            async with moving_timeout(lambda: meter.remaining().seconds):
                call.model = call.model or await self.model_name(role)
                await call.run()
        except TimeoutError:
            raise LimitReached("The time limit was reached") from None
        except Unresponsive as error:
            self._given_up.setdefault(meter, {})[role] = time.monotonic(), str(error)
            raise
        finally:
            telling.cancel()
            meter.waits.set(call, "")

    async def _tell_of_waits(self, call: Call) -> None:
        await asyncio.sleep(NOTICE_SECONDS)
        while not call.has_text:
            if call.is_sent:
                why = "it is thinking, loading or busy with other calls"
            else:
                why = self._server.scheduler.holding or (QUEUED if call.model else "it is starting")
            call.meter.waits.set(call, f"Waiting for the model: {why}.")
            await asyncio.sleep(NOTICE_SECONDS / 10)
        call.meter.waits.set(call, "")
