"""What code makes of one figure: it is confirmed, it is contradicted, or code cannot tell."""

from collections.abc import Sequence
from dataclasses import dataclass

from deep_inquire.facts.worded import WordedFact
from deep_inquire.types.claims import Finding
from deep_inquire.verify.gate.formulas.derivations import Derivation, Operation


@dataclass(frozen=True)
class Candidate:
    derivation: Derivation
    is_meant: bool  # the words name its inputs and its operation in full, and nothing more
    is_a_guess: bool = False  # only the figure shows that its inputs belong together


@dataclass(frozen=True, kw_only=True)
class Found:
    finding: Finding
    facts: Sequence[WordedFact] = ()  # those that state it, best first, or a formula's inputs
    formula: str = ""
    operation: Operation | None = None  # the formula's
    metric: str = ""  # what the catalogue calls the formula
    rivals: Sequence[Derivation] = ()  # other formulas that the words name as well
    right: str = ""
    reason: str = ""
    in_doubt: bool = False  # a fact has this number, and only the wording is in question
    is_superseded: bool = False  # it was so, until a later report gave `facts`
    has_deadline: bool = False  # it was matched without a date that its words give
    moved: bool = True  # false if it is said to have risen or fallen, and nothing shows that
