"""What an audit says about somebody's memo."""

from dataclasses import dataclass
from typing import Literal

from deep_inquire.types.claims import Claim, Finding
from deep_inquire.types.evidence import Passage

Standing = Literal[
    "contradicted", "superseded", "not_found", "in_part", "confirmed", "recomputed", "opinion"
]
STANDINGS: dict[Standing, str] = {  # worst first
    "contradicted": "contradicted",
    "superseded": "superseded",
    "not_found": "not found",
    "in_part": "checked in part",  # its figures are right, and nothing read its other words
    "confirmed": "confirmed",
    "recomputed": "recomputed",
    "opinion": "the author's own",
}


@dataclass(frozen=True)
class Grounds:
    """A statement as it was checked, and the passages that it was held against."""

    claim: Claim
    passages: tuple[Passage, ...]


@dataclass(frozen=True, kw_only=True)
class MemoStatement:
    """One sentence of a memo, or one figure of its tables."""

    id: int  # counts from 1, in the memo's order
    claim: str
    outcome: Standing
    verdict: str
    method: str
    reason: str
    finding: Finding = "open"
    place: str | None = None
    right: str | None = None  # the source's value, where it is contradicted or superseded

    @property
    def is_error(self) -> bool:
        return self.outcome in ("contradicted", "superseded")

    @property
    def is_problem(self) -> bool:
        return self.is_error or self.outcome == "not_found"


@dataclass(frozen=True, kw_only=True)
class MemoAudit:
    statements: tuple[MemoStatement, ...]
    sources: tuple[str, ...] = ()  # the titles of what it was checked against
    notes: tuple[str, ...] = ()  # what could not be read, or was left out

    @property
    def errors(self) -> list[MemoStatement]:
        return [statement for statement in self.statements if statement.is_error]

    @property
    def worst_first(self) -> list[MemoStatement]:
        return sorted(self.statements, key=lambda one: list(STANDINGS).index(one.outcome))

    @property
    def summary(self) -> str:
        """One line that counts the outcomes, errors first."""
        outcomes = [statement.outcome for statement in self.statements]
        if not outcomes:
            return "No statements found."
        counts = (f"{n} {name}" for one, name in STANDINGS.items() if (n := outcomes.count(one)))
        return f"{len(outcomes)} statement{'s' * (len(outcomes) > 1)}: {', '.join(counts)}."
