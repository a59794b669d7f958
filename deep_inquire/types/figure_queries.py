"""What the finance worker is asked, and what it replies."""

from dataclasses import dataclass
from datetime import date, datetime

from deep_inquire.types.claims import Conflict
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Allowance, Problem, Usage
from deep_inquire.types.requests import Answer, Request


@dataclass(frozen=True, kw_only=True)
class FigureQuery:
    """A numerical question, with what earlier steps found for it to compute from."""

    run_id: str = ""
    question: str
    now: datetime  # in the user's time zone
    timezone: str = ""
    as_of: date | None = None
    fresh: bool = False  # take no provider's reply that is more than a minute old
    providers: bool = True  # False keeps to `figures` and `passages`
    figures: tuple[Figure, ...] = ()
    passages: tuple[Passage, ...] = ()
    code: str = ""  # Python to run in the sandbox, in place of routing the question
    allowance: Allowance = Allowance()
    request: Request | None = None  # the model's reading of the question; else rules read it
    job: Job | None = None  # to do in place of answering the question


@dataclass(frozen=True, kw_only=True)
class FigureReply:
    """The answer to a `FigureQuery`. It holds every input of every formula in it."""

    figures: tuple[Figure, ...] = ()
    passages: tuple[Passage, ...] = ()  # transcripts, tool output, code with its result
    urls: tuple[str, ...] = ()  # filings and releases worth reading
    notes: tuple[str, ...] = ()  # for the report: how calendars were lined up
    missing: tuple[str, ...] = ()  # what was asked for and not found
    conflicts: tuple[Conflict, ...] = ()
    problems: tuple[Problem, ...] = ()
    usage: Usage = Usage()
    answers: tuple[Answer, ...] = ()
    result: JobResult = JobResult()
