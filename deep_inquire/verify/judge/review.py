"""A model reads the claims that code could not settle, against their passages."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import BaseModel

from deep_inquire.errors import LimitReached
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.llm import Meter, ModelClient, ModelError, Prompt, load_prompt
from deep_inquire.text.cleaning import safe_line
from deep_inquire.types.claims import JUDGE_FAILED, Claim
from deep_inquire.verify.gate.checking import Checked, Gate
from deep_inquire.verify.gate.confidence import confidence_of
from deep_inquire.verify.gate.quotations import contains, normalised
from deep_inquire.verify.judge.excerpts import excerpt

_TOKENS_A_VERDICT = 120
_TOKENS_A_PASSAGE = 2000
_CANDIDATES = 2  # passages shown beside the cited ones, in case the key is wrong or missing


class ClaimVerdict(BaseModel):
    number: int
    keys: list[str] = []
    quote: str = ""
    reason: str = ""
    verdict: Literal["supported", "unsupported", "inference", "advice"]


class ClaimVerdicts(BaseModel):
    verdicts: list[ClaimVerdict]


class Judge:
    def __init__(self, client: ModelClient, *, model: str = "", today: date | None = None) -> None:
        self._client = client
        self._model = model
        self._today = today

    async def review(
        self, paragraph: Sequence[Checked], gate: Gate, *, meter: Meter, deadline: float
    ) -> list[Checked]:
        """The paragraph with its open claims judged, in one call of at most `deadline` seconds."""
        claims = {n: c.claim for n, c in enumerate(paragraph, 1) if c.open and c.claim}
        if not claims:
            return list(paragraph)
        shown = list(dict.fromkeys(k for claim in claims.values() for k in _to_read(claim, gate)))
        verdicts: dict[int, ClaimVerdict] = {}
        failure = "it gave no verdict"
        try:
            async with asyncio.timeout(deadline):
                verdicts = await self._ask(paragraph, claims, shown, gate, meter) if shown else {}
        except TimeoutError:
            failure = f"it took more than {deadline:g} s"
        except (ModelError, LimitReached) as error:
            failure = str(error).rstrip(".")
        reviewed = list(paragraph)
        for number, claim in claims.items():
            checked = paragraph[number - 1]
            if number in verdicts:
                reviewed[number - 1] = _judged(checked, claim, verdicts[number], shown, gate)
            else:
                reviewed[number - 1] = _not_judged(checked, claim, failure)
        return reviewed

    async def _ask(
        self,
        paragraph: Sequence[Checked],
        claims: dict[int, Claim],
        shown: list[str],
        gate: Gate,
        meter: Meter,
    ) -> dict[int, ClaimVerdict]:
        max_tokens = 100 + _TOKENS_A_VERDICT * len(claims)
        listed = "\n".join(_listed(number, claim, paragraph) for number, claim in claims.items())
        room = (self._client.prompt_room(max_tokens) - 500 - len(listed) // 2) // len(shown)
        words, size = terms_of(listed), max(50, min(room, _TOKENS_A_PASSAGE))
        evidence = "\n\n".join(f"[{k}] {excerpt(gate.index.text(k), words, size)}" for k in shown)
        today, question = self._today or date.today(), gate.question or "Are these claims true?"
        prompt = Prompt(
            stable=load_prompt(__package__, "judge", today=today, question=question),
            task=load_prompt(__package__, "judge_task", evidence=evidence, claims=listed),
        )
        reply = await self._client.ask_json(
            prompt,
            ClaimVerdicts,
            role="judge",
            meter=meter,
            max_tokens=max_tokens,
            model=self._model,
        )
        # Of two verdicts on one claim, the harsher stands.
        ordered = sorted(reply.verdicts, key=lambda entry: entry.verdict == "unsupported")
        return {entry.number: entry for entry in ordered}


def _to_read(claim: Claim, gate: Gate) -> list[str]:
    count = 1 if claim.evidence else _CANDIDATES
    return [*claim.evidence, *gate.index.closest(terms_of(claim.text), count)]


def _listed(number: int, claim: Claim, paragraph: Sequence[Checked]) -> str:
    """A claim, with what a pronoun or a bare row needs to be understood."""
    entry = f"Claim {number} (cites {', '.join(claim.evidence) or 'nothing'}): {claim.text}"
    before = paragraph[number - 2] if number > 1 else None
    if header := paragraph[number - 1].segment.header:
        return f"{entry}\n  Under the headings: {safe_line(header)}"
    if before and before.claim and not before.open:
        return f"{entry}\n  It follows: {before.claim.text}"
    return entry


def _judged(
    checked: Checked, claim: Claim, entry: ClaimVerdict, shown: list[str], gate: Gate
) -> Checked:
    reason = safe_line(entry.reason)[:300]
    by_code = claim.verdict in ("supported", "corrected")
    if entry.verdict in ("inference", "advice") and (by_code or claim.method == "none"):
        verdict = claim.verdict if by_code else "unchecked"
        claim = replace(claim, kind=entry.verdict, verdict=verdict, reason=reason)
        return replace(checked, claim=claim, open=False)
    if entry.verdict != "supported":
        claim = replace(
            claim, verdict="unsupported", method="judge", reason=reason, confidence="low"
        )
        return replace(checked, claim=claim, open=False)
    if checked.unaccounted:  # a number in no fact and no formula is never supported
        return replace(checked, open=False)
    named = [key for key in (key.strip("[] ").upper() for key in entry.keys) if key in shown]
    keys = list(dict.fromkeys([*(claim.evidence if by_code or not entry.keys else ()), *named]))
    if not keys:
        return _not_judged(checked, claim, "it named no evidence that it was shown")
    quoted = any(contains(normalised(gate.index.text(key)), entry.quote) for key in keys)
    claim = replace(
        claim,
        verdict="corrected" if claim.verdict == "corrected" else "supported",
        method="judge",
        evidence=tuple(keys),
        reason=claim.reason if claim.verdict == "corrected" else reason,
        confidence=confidence_of(keys, gate.index, exact=by_code),
        support=(*claim.support, *([entry.quote] if quoted else [])),
    )
    return replace(checked, body=gate.citing(checked.body, keys), claim=claim, open=False)


def _not_judged(checked: Checked, claim: Claim, failure: str) -> Checked:
    if claim.verdict in ("supported", "unchecked"):
        reason = f"{JUDGE_FAILED}: {failure}."
        claim = replace(claim, verdict="unchecked", method="none", reason=reason, confidence="low")
    return replace(checked, claim=claim)
