"""What the checks say about a report's sentences and its sources."""

from dataclasses import dataclass, field
from typing import Literal

from deep_inquire.types.facts import Spot

Verdict = Literal["supported", "corrected", "unsupported", "unchecked"]
# What code alone makes of a sentence. It contradicts one only if it knows which fact is meant.
Finding = Literal["confirmed", "contradicted", "open"]
ClaimKind = Literal["fact", "inference", "advice"]
Confidence = Literal["high", "medium", "low"]
Resolution = Literal["date", "tier", "context", "model", "open"]


@dataclass(frozen=True, kw_only=True)
class Trace:
    """One number of a claim, and the facts that it rests on: one, or the inputs of `formula`."""

    said: str  # as the claim prints it
    at: int = 0  # orders it among the claim's numbers
    figures: tuple[str, ...] = ()  # keys
    spots: tuple[Spot, ...] = ()
    formula: str = ""  # that the check found, with the numbers in


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One sentence or table row, after checking."""

    text: str
    verdict: Verdict
    method: str  # figure, quotation, judge, wording or none
    evidence: tuple[str, ...] = ()  # keys
    reason: str = ""
    kind: ClaimKind = "fact"
    confidence: Confidence = "low"
    support: tuple[str, ...] = ()  # the words of the evidence that bear it out
    finding: Finding = "open"
    place: str = ""  # of the fact that settles it, as a reader would look it up
    right: str = ""  # the source's value, where it is contradicted
    against: tuple[Spot, ...] = ()  # where passages print `right`, or its inputs
    superseded: bool = False  # a later report replaced its figure, with `right` at `place`
    formulas: tuple[str, ...] = ()  # by which its figures were recomputed, with the numbers in
    judge_failure: str = ""  # why no judge read it, where one was needed
    traces: tuple[Trace, ...] = ()  # in the order of its numbers
    key: str = ""  # by which the report's blocks point at it


@dataclass(frozen=True, kw_only=True)
class Position:
    """One side of a conflict."""

    statement: str
    url: str = ""
    key: str = ""
    spot: Spot | None = field(default=None, compare=False)  # where its passage prints the figure


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """A disagreement between sources, and how it was settled."""

    subject: str
    positions: tuple[Position, ...]
    resolution: Resolution = "open"
    preferred: int | None = None  # an index into `positions`
    reason: str = ""
