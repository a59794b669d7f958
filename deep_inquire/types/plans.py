"""A question split into steps, and what each step found."""

from dataclasses import dataclass
from typing import Literal

from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Problem
from deep_inquire.types.requests import Answer, Request

StepKind = Literal["numerical", "qualitative", "analytical"]
Tool = Literal["search", "scholar", "visit", "read", "finance", "python"]


@dataclass(frozen=True, kw_only=True)
class SubQuestion:
    """One branch of the research. `#2` in its question stands for the answer to number 2."""

    number: int  # counts from 1 through the whole run
    question: str
    kind: StepKind = "qualitative"
    tool: Tool = "search"  # the first one to try
    target: str = ""  # the URL to visit, or the file to read
    depends_on: tuple[int, ...] = ()
    parent: int | None = None  # the branch that this one follows up
    private: bool = False  # worded from the user's documents, so it stays off the web
    request: Request | None = None  # the model's reading of it; else rules read it


@dataclass(frozen=True, kw_only=True)
class Comparison:
    things: tuple[str, ...]  # each with its version, if the question gives one
    points: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How a question will be researched. A `simple` one asks for a single data point."""

    question: str
    sub_questions: tuple[SubQuestion, ...]
    simple: bool = False
    ambiguities: tuple[str, ...] = ()  # what the user could clear up
    fallback: str = ""  # why the model's plan could not be used, if it could not
    job: Job | None = None  # that the question calls for; the steps stand in if it fails
    comparison: Comparison | None = None  # in words, to be set out in a table


@dataclass(frozen=True, kw_only=True)
class StepResult:
    """What a branch hands up. Its passages and figures have their keys."""

    sub_question: SubQuestion
    question: str  # with earlier answers filled in
    summary: str = ""
    private: bool = False  # `question` holds words from the user's documents
    tools: tuple[Tool, ...] = ()
    asked: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    passages: tuple[Passage, ...] = ()
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    answers: tuple[Answer, ...] = ()
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Gaps:
    """What is still unknown. With no follow-ups, every branch is closed."""

    follow_ups: tuple[SubQuestion, ...] = ()
    open: tuple[str, ...] = ()  # gaps that more searching will not close
