"""The planner's questions to the model. Where it gives no answer, the caller uses rules."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from typing import TypeVar

from pydantic import BaseModel

from deep_inquire.errors import LimitReached
from deep_inquire.llm import (
    BadReply,
    ContextOverflow,
    Meter,
    ModelClient,
    ModelError,
    OutputCapped,
    Prompt,
    StreamCut,
    Waits,
    load_prompt,
    moving_timeout,
)
from deep_inquire.planner.state.budget import Budget
from deep_inquire.planner.state.log import RunLog
from deep_inquire.store.runs import Entry
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.outcome import Usage
from deep_inquire.types.runs import RunRequest

Answer = TypeVar("Answer", bound=BaseModel)

REPLY_TOKENS = 500
_INSTRUCTION_TOKENS = 700


class Adviser:
    def __init__(
        self,
        request: RunRequest,
        log: RunLog,
        client: ModelClient | None,
        budget: Budget,
        waits: Waits,
    ) -> None:
        self._request = request
        self._log = log
        self._client = client
        self.lost_to = ""  # why the model is asked no more, if there was one
        self._budget = budget
        self._meter = Meter(budget.for_planning(log.view.usage), waits)

    @property
    def available(self) -> bool:
        return self._client is not None

    def prompt(self, name: str, **variables: object) -> Prompt:
        stable = load_prompt(
            "deep_inquire.planner",
            "context",
            today=self._request.asked_at.date().isoformat(),
            time_context=self._request.time_context,
            question=self._request.question,
        )
        return Prompt(stable, load_prompt("deep_inquire.planner", name, **variables))

    def fit(self, lines: Iterable[str], most_tokens: int) -> str:
        """As many of the first lines as there is room for."""
        if self._client is None:
            return ""
        room = self._client.prompt_room(REPLY_TOKENS) - _INSTRUCTION_TOKENS
        room = min(most_tokens, room - count_tokens(self._request.question))
        kept = []
        for line in lines:
            if (room := room - count_tokens(line) - 1) < 0:
                break
            kept.append(line)
        return "\n".join(kept)

    def spent(self) -> Usage:
        """Since this was last asked."""
        return self._meter.take()

    def give_up(self, error: Exception) -> str:
        """Why a call failed. After a fault of that call alone, the model is asked again."""
        cause = str(error) or "It did not answer in the time left for research."
        if not isinstance(error, BadReply | ContextOverflow | OutputCapped | StreamCut):
            self._client, self.lost_to = None, cause
        return cause

    async def stream(self, prompt: Prompt, schema: type[BaseModel]) -> AsyncGenerator[str, None]:
        assert self._client is not None
        pieces = self._client.stream(
            prompt,
            role="planner",
            meter=self._meter,
            max_tokens=REPLY_TOKENS,
            json_schema=schema.model_json_schema(),
        )
        async with aclosing(pieces):
            async for piece in pieces:
                yield piece

    async def consult(self, name: str, prompt: Prompt, schema: type[Answer]) -> Answer | None:
        """The model's answer, kept in the journal under `name`."""
        if done := self._log.journal.get(name):
            return None if done.output is None else schema.model_validate(done.output)
        if self._client is None:
            return None
        answer = None
        try:
            async with moving_timeout(lambda: self._budget.research_seconds_left):
                answer = await self._client.ask_json(
                    prompt, schema, role="planner", meter=self._meter, max_tokens=REPLY_TOKENS
                )
        except (ModelError, LimitReached, TimeoutError) as error:
            cause = self.give_up(error)
            self._log.progress(f"Rules stand in for the planner's model. {cause}", warning=True)
        self._log.record(Entry(name, prompt.task, answer and answer.model_dump()), self.spent())
        return answer
