"""A verdict on somebody else's claim, from the same gate and judge as a report's."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from deep_inquire.facts.vocabulary import names_in, terms_of
from deep_inquire.settings import Settings
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.safety import defuse
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.claims import Claim, Finding
from deep_inquire.types.evidence import Passage
from deep_inquire.types.memos import Grounds, Standing
from deep_inquire.verify.audit.wording import estimate
from deep_inquire.verify.gate.absence import with_absence_checked
from deep_inquire.verify.gate.checking import Checked, Gate
from deep_inquire.verify.gate.kinds import is_about_the_evidence
from deep_inquire.verify.gate.stream import Segment

if TYPE_CHECKING:
    from deep_inquire.llm import ModelClient

CALLS_AT_ONCE = 4
_JUDGE_SECONDS = 120.0
_FEW_WORDS = 5  # beside matched figures, these many may be only phrasing
_DOUBTS = {"(direction)", "(date)", "(period)", "(name)", "(segment)"}
_NEXT_CLAUSE = re.compile(
    r";|, (?:and|as|which|with) |\b(?:and (?:its?|the|their)|because|after|while|but|despite"
    r"|(?:driven|helped|hurt|led) by|(?:due|thanks|owing) to)\b"
)


@dataclass(frozen=True)
class Outcome:
    verdict: str
    method: str
    reason: str
    finding: Finding = "open"
    place: str | None = None
    right: str | None = None
    outcome: Standing = "not_found"
    grounds: Grounds | None = field(default=None, compare=False, repr=False)

    def as_row(self) -> dict[str, Any]:
        """What a caller is told."""
        return {name: value for name, value in vars(self).items() if name != "grounds"}


@asynccontextmanager
async def judge_client(settings: Settings) -> AsyncIterator["ModelClient | None"]:
    if not settings.has_model:
        yield None
        return
    from deep_inquire.llm import ModelClient

    client = ModelClient(settings)
    try:
        yield client
    finally:
        await client.aclose()


async def audit_claims(
    pairs: Sequence[tuple[str, str]], client: "ModelClient | None"
) -> AsyncIterator[Outcome]:
    """The outcome of each claim with its source, in order."""
    at_once = CALLS_AT_ONCE if client else 1
    for start in range(0, len(pairs), at_once):
        batch = pairs[start : start + at_once]
        for outcome in await asyncio.gather(*(audit_claim(*pair, client) for pair in batch)):
            yield outcome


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
    return min(
        found,
        key=lambda o: (
            o.finding != "contradicted",
            verdicts.index(o.verdict),
            o.finding == "confirmed",
            o.method not in methods,
        ),
    )


async def audit(
    segments: Sequence[Segment], gate: Gate, keys: Sequence[str], client: "ModelClient | None"
) -> list[Outcome | None]:
    """An outcome for each segment that asserts something, taking it to cite `keys`."""
    cited = "".join(f"[{key}]" for key in keys)
    checked = [gate.check(replace(s, body=f"{s.body} {cited}".strip())) for s in segments]
    checked = [with_absence_checked(one, gate.index) for one in checked]
    if client is None:
        return [
            _grounded(_without_judge(c, c.claim, gate, keys), c.claim, gate) if c.claim else None
            for c in checked
        ]

    from deep_inquire.llm import Meter
    from deep_inquire.verify.judge.review import Judge

    judged = await Judge(client).review(checked, gate, meter=Meter(), deadline=_JUDGE_SECONDS)
    return [_grounded(_with_judge(c, c.claim), c.claim, gate) if c.claim else None for c in judged]


def _grounded(outcome: Outcome, claim: Claim, gate: Gate) -> Outcome:
    if not outcome.place:
        return outcome
    return replace(outcome, grounds=Grounds(claim, tuple(gate.index.passages.values())))


def _with_judge(checked: Checked, claim: Claim) -> Outcome:
    if claim.verdict == "unchecked" and not checked.open:
        reason = f"It is {claim.kind}, which no source states."
        return Outcome("unsupported", "judge", reason, outcome="opinion")
    if claim.verdict == "supported" and is_about_the_evidence(claim.text):
        claim = replace(
            claim, reason=f"{claim.reason} Only the closest passages were read.".strip()
        )
    return _outcome(claim)


def _outcome(claim: Claim) -> Outcome:
    place, right = claim.place or None, claim.right or None
    standing = _standing(claim)
    return Outcome(claim.verdict, claim.method, claim.reason, claim.finding, place, right, standing)


def _standing(claim: Claim) -> Standing:
    if claim.finding == "contradicted" or claim.verdict == "corrected":
        return "contradicted"
    if claim.verdict == "supported":
        return "recomputed" if claim.formulas else "confirmed"
    return "superseded" if claim.superseded else "not_found"


def _without_judge(checked: Checked, claim: Claim, gate: Gate, keys: Sequence[str]) -> Outcome:
    if claim.verdict == "unchecked" and is_about_the_evidence(claim.text):
        return _outcome(claim)  # words that it shares with a source would speak against it
    if claim.verdict == "unchecked" or _says_more(checked, claim):
        guess = estimate(claim.text, "\n\n".join(gate.index.text(key) for key in keys))
        rest = "It has no figure" if claim.verdict == "unchecked" else "Its figures are right"
        reason = f"{rest}, and only a model can check its words. {guess.reason}"
        verdict = "supported" if guess.supported else "unsupported"
        return Outcome(verdict, "wording", reason, place=claim.place or None)
    if claim.verdict == "supported" and checked.unexplained:
        # A filing has many figures under like words. Elsewhere they seldom mean another thing.
        is_filed = any(passage.identity.form for passage in gate.index.passages.values())
        grave = _DOUBTS | {"(subject)"} if is_filed else _DOUBTS
        if doubts := sorted(doubt.strip("()") for doubt in checked.unexplained & grave):
            reason = f"The evidence has its figures, but code is unsure of their {doubts[0]}."
            return _outcome(replace(claim, verdict="unsupported", reason=reason))
        reason = f"{claim.reason} Its other words were not checked."
        return replace(_outcome(claim), reason=reason, outcome="in_part")
    return _outcome(claim)


def _says_more(checked: Checked, claim: Claim) -> bool:
    """Whether a claim asserts something beside its matched figures and quotations."""
    left = checked.unexplained
    clauses = _NEXT_CLAUSE.split(claim.text)
    second = any(len(left & terms_of(c)) > 1 and not find_quantities(c) for c in clauses)
    names = left & names_in(claim.text, starts_sentence=True)[0]
    return second or len(left) > _FEW_WORDS or len(names) > 1
