"""Narrowing the writing to its allowance: the early stages give way first, then the length."""

from collections.abc import Sequence

from deep_inquire.generator.material import Material
from deep_inquire.generator.model.deadline import ModelUse
from deep_inquire.generator.model.prompting import build_prompt
from deep_inquire.generator.stages.outline import LEAST_WORDS, fitting_length, outline
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.text.tokens import count_tokens

_FOR_JUDGING = 1.5  # a report's cost with its judge, against its cost without
_SECONDS_FOR_REPORT = 10.0  # at least; otherwise half of the time
_SECONDS_FOR_WAVE = 3.0
_SECONDS_FOR_ENDING = 0.5


class Pace:
    def __init__(self, material: Material, use: ModelUse) -> None:
        self._material, self._use = material, use
        seconds, now = material.brief.allowance.seconds, use.meter.clock()
        self.report_by: float | None = None
        self.stages_by: float | None = None
        if seconds is not None:
            self.report_by = now + seconds - _SECONDS_FOR_ENDING
            self.stages_by = now + seconds - max(_SECONDS_FOR_REPORT, seconds / 2)

    async def limit_on(self, asks: Sequence[Ask]) -> str:
        """The limit that leaves no room for these stages and the report too, if there is one."""
        now = self._use.meter.clock()
        if self.stages_by is not None and self.stages_by - now < _SECONDS_FOR_WAVE:
            return "time"
        if not self._use.meter.limits_spending:
            return ""
        report = outline(self._material, fitting_length(self._material)).asks
        return await self._exceeded(asks, report)

    async def report_length(self) -> tuple[int, str]:
        """How many words the allowance leaves, and the limit that shortened them, if any did."""
        words, limit = fitting_length(self._material), ""
        while (
            self._use.meter.limits_spending
            and words > LEAST_WORDS
            and (exceeded := await self._exceeded((), outline(self._material, words).asks))
        ):
            words, limit = max(LEAST_WORDS, words * 2 // 3), exceeded
        return words, limit

    async def _exceeded(self, stages: Sequence[Ask], report: Sequence[Ask]) -> str:
        left = self._use.meter.remaining()
        weighed = [*((ask, 1.0) for ask in stages), *((ask, _FOR_JUDGING) for ask in report)]
        prompt = round(sum(weight * self._prompt_tokens(ask) for ask, weight in weighed))
        output = round(sum(weight * ask.max_tokens for ask, weight in weighed))
        if left.tokens is not None and prompt + output > left.tokens:
            return "token"
        if left.cost is not None and await self._use.cost(prompt, output) > left.cost:
            return "cost"
        return ""

    def _prompt_tokens(self, ask: Ask) -> int:
        prompt = build_prompt(self._material, ask, self._use.client.prompt_room(ask.max_tokens))
        return count_tokens(prompt.stable + prompt.task)
