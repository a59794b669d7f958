"""How far a model agrees with itself: the entropy of its answers, grouped by meaning."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from datetime import date
from math import log2

from pydantic import BaseModel

from deep_inquire.errors import LimitReached
from deep_inquire.llm import BadReply, Meter, ModelClient, ModelError, Prompt, load_prompt
from deep_inquire.text.cleaning import safe_line
from deep_inquire.verify.gate.quotations import normalised

SAMPLES = 5
_FEWEST = 3
_UNCERTAIN_BITS = 0.9  # four against one is 0.72, and three against two 0.97


@dataclass(frozen=True)
class Agreement:
    groups: tuple[int, ...]  # how many answers had each meaning, most first

    @property
    def samples(self) -> int:
        return sum(self.groups)

    @property
    def entropy(self) -> float:
        """In bits."""
        return sum(size / self.samples * log2(self.samples / size) for size in self.groups)

    @property
    def uncertain(self) -> bool:
        return self.entropy > _UNCERTAIN_BITS


class MeaningGroups(BaseModel):
    groups: list[list[int]]


async def sample_agreement(
    question: str,
    evidence_text: str,
    client: ModelClient,
    meter: Meter,
    *,
    model: str = "",
    today: date | None = None,
) -> Agreement:
    """Raises `ModelError` or `LimitReached` if too few answers came to tell."""
    given = {"question": question, "today": today or date.today()}
    prompt = Prompt(
        stable=load_prompt(__package__, "sample", evidence=evidence_text, **given),
        task=load_prompt(__package__, "sample_task"),
    )

    async def sample() -> str | ModelError | LimitReached:
        try:
            pieces = client.stream(
                prompt, role="research", meter=meter, max_tokens=150, model=model
            )
            return safe_line("".join([piece async for piece in pieces]))
        except (ModelError, LimitReached) as error:
            return error

    results = await asyncio.gather(*(sample() for _ in range(SAMPLES)))
    answers = [result for result in results if isinstance(result, str) and result]
    if len(answers) < _FEWEST:
        errors = (result for result in results if not isinstance(result, str))
        raise next(errors, BadReply("The model's sampled answers were empty."))
    counts = Counter(map(normalised, answers))
    if len(counts) == 1:
        return Agreement((len(answers),))

    distinct = dict(enumerate({normalised(answer): answer for answer in answers}.values(), 1))
    grouping = Prompt(
        stable=load_prompt(__package__, "meanings", **given),
        task="\n".join(f"Answer {number}: {answer}" for number, answer in distinct.items()),
    )
    reply = await client.ask_json(
        grouping, MeaningGroups, role="judge", meter=meter, max_tokens=200, model=model
    )
    group_of = {number: place for place, group in enumerate(reply.groups) for number in group}
    sizes: Counter[int] = Counter()
    for number, answer in distinct.items():
        sizes[group_of.get(number, -number)] += counts[normalised(answer)]
    return Agreement(tuple(sorted(sizes.values(), reverse=True)))
