"""A model rules on the conflicts that code left open."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from deep_inquire.errors import LimitReached
from deep_inquire.llm import Meter, ModelClient, ModelError, Prompt, load_prompt
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.sites import origin_of
from deep_inquire.types.claims import Conflict
from deep_inquire.verify.judge.patience import while_answering


class ConflictRuling(BaseModel):
    number: int
    reason: str
    outcome: Literal["prefer", "both", "open"]
    statement: int | None = None


class ConflictRulings(BaseModel):
    rulings: list[ConflictRuling]


async def settle_conflicts(
    conflicts: Sequence[Conflict],
    client: ModelClient,
    *,
    question: str,
    meter: Meter,
    deadline: float = 30.0,
    model: str = "",
    today: date | None = None,
) -> list[Conflict]:
    """One call for all the open conflicts. If it fails they stay open, and say why."""
    unsettled = {n: c for n, c in enumerate(conflicts, 1) if c.resolution == "open"}
    if not unsettled:
        return list(conflicts)
    prompt = Prompt(
        stable=load_prompt(__package__, "arbiter", today=today or date.today(), question=question),
        task="\n\n".join(_listed(number, conflict) for number, conflict in unsettled.items()),
    )
    try:
        async with while_answering(client, deadline):
            reply = await client.ask_json(
                prompt,
                ConflictRulings,
                role="judge",
                meter=meter,
                max_tokens=150 * len(unsettled),
                model=model,
            )
    except (ModelError, LimitReached, TimeoutError):
        ruled = {
            number: replace(c, reason=f"{c.reason} The model gave no ruling.".strip())
            for number, c in unsettled.items()
        }
    else:
        ruled = {
            ruling.number: _ruled(unsettled[ruling.number], ruling)
            for ruling in reply.rulings
            if ruling.number in unsettled
        }
    return [ruled.get(number, conflict) for number, conflict in enumerate(conflicts, 1)]


def _listed(number: int, conflict: Conflict) -> str:
    statements = (
        f"Statement {place} ({origin_of(position.url)}): {position.statement}"
        for place, position in enumerate(conflict.positions, 1)
    )
    return "\n".join([f"Point {number}: {conflict.subject}", *statements])


def _ruled(conflict: Conflict, ruling: ConflictRuling) -> Conflict:
    """The reason is printed, so one that brings a figure of its own voids the ruling."""
    reason = safe_line(ruling.reason)[:300]
    stated = {q.value for side in conflict.positions for q in find_quantities(side.statement)}
    stated |= set(map(Decimal, range(1, len(conflict.positions) + 1)))
    if not reason or any(quantity.value not in stated for quantity in find_quantities(reason)):
        return conflict
    if ruling.outcome == "both":
        return replace(conflict, resolution="model", reason=reason)
    if ruling.outcome == "prefer" and 1 <= (ruling.statement or 0) <= len(conflict.positions):
        preferred = (ruling.statement or 0) - 1
        return replace(conflict, resolution="model", preferred=preferred, reason=reason)
    return conflict
