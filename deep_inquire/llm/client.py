"""The model client that the rest of the code uses."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Literal
from weakref import WeakKeyDictionary

from deep_inquire.errors import LimitReached
from deep_inquire.llm.call import FRAMING_TOKENS, Call
from deep_inquire.llm.errors import BadReply, OutputCapped, StreamCut, Unresponsive
from deep_inquire.llm.meter import Meter
from deep_inquire.llm.prompt import Prompt
from deep_inquire.llm.quirks import Json
from deep_inquire.llm.server import Server
from deep_inquire.llm.structured import Shape, parse_reply
from deep_inquire.settings.model import ModelSettings

Role = Literal["planner", "research", "judge"]


class ModelClient:
    """Long-lived, and shared by the runs of one event loop."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._server = Server(settings)
        # A run that has sat out one timeout does not sit out another for each of its later calls.
        self._given_up: WeakKeyDictionary[Meter, dict[Role, tuple[float, str]]]
        self._given_up = WeakKeyDictionary()

    async def aclose(self) -> None:
        await self._server.transport.aclose()

    @property
    def last_progress(self) -> float:
        """When any call last got a token, on `time.monotonic`."""
        return self._server.last_progress

    def prompt_room(self, max_tokens: int) -> int:
        """The tokens, by `count_tokens`, that a prompt may take beside a reply of this size."""
        context = self._server.context_tokens
        free = context - min(max_tokens, context // 2) - FRAMING_TOKENS
        return int(free / self._server.token_ratio)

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
    ) -> AsyncGenerator[str, None]:
        """The reply's visible text, in pieces.

        It retries only until it has yielded text. After that a cut raises StreamCut, and the cap
        OutputCapped, so that the caller can carry on from what it has.
        """
        # The call is a task of its own, so a slow reader holds no slot and trips no timeout.
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        task = asyncio.create_task(
            self._call(prompt, role, meter, max_tokens, model, json_schema, pieces.put_nowait)
        )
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
            schema = shape.model_json_schema()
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

    async def _call(
        self,
        prompt: Prompt,
        role: Role,
        meter: Meter,
        max_tokens: int,
        model: str,
        schema: Json | None,
        emit: Callable[[str], None],
    ) -> None:
        given_up = self._given_up.setdefault(meter, {})

        def stop_if_given_up() -> None:
            when, cause = given_up.get(role, (None, ""))
            if when and self._server.last_progress < when:
                raise Unresponsive(cause)

        stop_if_given_up()
        try:
            async with asyncio.timeout(meter.remaining().seconds):
                await Call(
                    server=self._server,
                    model=model or await self.model_name(role),
                    prompt=prompt,
                    max_tokens=max_tokens,
                    effort=getattr(self._settings, f"{role}_effort"),
                    schema=schema,
                    meter=meter,
                    emit=emit,
                    before_attempt=stop_if_given_up,
                ).run()
        except TimeoutError:
            raise LimitReached("The time limit was reached") from None
        except Unresponsive as error:
            given_up[role] = time.monotonic(), str(error)
            raise
