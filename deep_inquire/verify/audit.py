"""A verdict on somebody else's claim, from the same gate and judge as a report's."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from deep_inquire.text.safety import defuse
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.claims import Claim
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate import Checked, Gate
from deep_inquire.verify.stream import Segment
from deep_inquire.verify.wording import estimate

if TYPE_CHECKING:
    from deep_inquire.llm import ModelClient

_JUDGE_SECONDS = 120.0
_FEW_WORDS = 3  # beside matched figures, these many are phrasing and not a second assertion


@dataclass(frozen=True)
class Outcome:
    verdict: str
    method: str
    reason: str


def gate_for(source: str) -> Gate:
    return Gate([Passage(key="E1", url="", text=defuse(source))])


async def audit_claim(claim: str, source: str, client: "ModelClient | None" = None) -> Outcome:
    """The outcome of the claim's weakest sentence."""
    gate = await asyncio.to_thread(gate_for, source)
    segments = [Segment(body=sentence) for sentence in split_sentences(defuse(claim))]
    found = [outcome for outcome in await audit(segments, gate, ["E1"], client) if outcome]
    if not found:
        guess = estimate(claim, source)
        return Outcome("supported" if guess.supported else "unsupported", "wording", guess.reason)
    verdicts, methods = ["unsupported", "unchecked", "supported"], ["wording", "judge"]
    return min(found, key=lambda o: (verdicts.index(o.verdict), o.method not in methods))


async def audit(
    segments: Sequence[Segment], gate: Gate, keys: Sequence[str], client: "ModelClient | None"
) -> list[Outcome | None]:
    """An outcome for each segment that asserts something, taking it to cite `keys`."""
    cited = "".join(f"[{key}]" for key in keys)
    checked = [gate.check(replace(s, body=f"{s.body} {cited}".strip())) for s in segments]
    if client is None:
        return [c.claim and _without_judge(c, c.claim, gate, keys) for c in checked]

    from deep_inquire.llm import Meter
    from deep_inquire.verify.judge import Judge

    judged = await Judge(client).review(checked, gate, meter=Meter(), deadline=_JUDGE_SECONDS)
    return [c.claim and _with_judge(c, c.claim) for c in judged]


def _with_judge(checked: Checked, claim: Claim) -> Outcome:
    if claim.verdict == "unchecked" and not checked.open:
        return Outcome("unsupported", "judge", f"It is {claim.kind}, which no source states.")
    return Outcome(claim.verdict, claim.method, claim.reason)


def _without_judge(checked: Checked, claim: Claim, gate: Gate, keys: Sequence[str]) -> Outcome:
    if claim.verdict == "unchecked" or checked.unexplained > _FEW_WORDS:
        guess = estimate(claim.text, "\n\n".join(gate.index.text(key) for key in keys))
        return Outcome("supported" if guess.supported else "unsupported", "wording", guess.reason)
    return Outcome(claim.verdict, claim.method, claim.reason)
