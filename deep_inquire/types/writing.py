"""What the generator is given, and what it streams back."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from deep_inquire.types.blocks import ReportBlock
from deep_inquire.types.claims import Claim, Confidence, Conflict
from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.grids import Cell
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Allowance, Problem, Status, Usage
from deep_inquire.types.requests import Answer
from deep_inquire.types.table_rules import TableResult

ChunkType = Literal["thinking", "content", "completion"]


@dataclass(frozen=True, kw_only=True)
class Article:
    """A source as a chunk lists it."""

    title: str
    url: str
    snippet: str = ""
    source: str = ""
    relevance: float = 0.0


@dataclass(frozen=True, kw_only=True)
class ChunkMetadata:
    """`status` and `usage` are on a run's last chunk, with `reason` unless it is complete."""

    stage: str
    run_id: str = ""
    status: Status | None = None
    usage: Usage | None = None
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Chunk:
    """The next piece of a run's text."""

    type: ChunkType
    content: str
    articles: tuple[Article, ...] = ()
    metadata: ChunkMetadata
    id: str
    end: Literal["yes"] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The public form, in which `end`, `status`, `usage` and `reason` are absent until set."""
        metadata = {k: v for k, v in vars(self.metadata).items() if v is not None}
        if self.metadata.usage is not None:
            metadata["usage"] = dict(vars(self.metadata.usage))
        return {
            "type": self.type,
            "content": self.content,
            "articles": [dict(vars(article)) for article in self.articles],
            "metadata": metadata,
            "id": self.id,
        } | ({"end": self.end} if self.end else {})


@dataclass(frozen=True, kw_only=True)
class Citation:
    """The evidence behind a number such as [3] in the text."""

    number: int
    keys: tuple[str, ...]
    work: str = ""  # the source that it numbers. Empty where it numbers one page of a source


@dataclass(frozen=True, kw_only=True)
class Written:
    """One step of the generator. Handed back in `Brief.written`, these let it carry on."""

    chunk: Chunk | None = None
    blocks: tuple[ReportBlock, ...] = ()  # of the report; `chunk` shows them as Markdown
    claims: tuple[Claim, ...] = ()  # of the report alone
    citations: tuple[Citation, ...] = ()  # numbers first used in this chunk
    conflicts: tuple[Conflict, ...] = ()
    usage: Usage = Usage()  # spent since the step before
    memo: str = ""  # the generator's own notes for carrying on
    waiting: str | None = None  # alone in a step: why the model is waited for, or "" when it ends


@dataclass(frozen=True, kw_only=True)
class Branch:
    """One branch of the research, for the outline, the plan and the evidence chain."""

    question: str
    tool: str = ""
    asked: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    follow_up: bool = False


@dataclass(frozen=True, kw_only=True)
class Turn:
    """An earlier message of the conversation."""

    role: str
    content: str


@dataclass(frozen=True, kw_only=True)
class Brief:
    """Everything that the generator needs. Passages and figures already have their keys."""

    run_id: str = ""
    question: str
    today: date = field(default_factory=date.today)
    time_context: str = ""  # the user's clock and the state of the market
    sources: tuple[Source, ...] = ()
    passages: tuple[Passage, ...] = ()
    figures: tuple[Figure, ...] = ()
    findings: tuple[Branch, ...] = ()
    answers: tuple[Answer, ...] = ()
    job: Job | None = None
    result: JobResult = JobResult()
    table: TableResult | None = None
    compared: tuple[Cell, ...] = ()  # a comparison's table: a row for each thing
    conflicts: tuple[Conflict, ...] = ()
    changes: tuple[str, ...] | None = None  # since the baseline, if the run has one
    unread: tuple[str, ...] = ()  # the watched sources that could not be read, and why
    notes: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # words of the question that none of the user's documents has
    problems: tuple[Problem, ...] = ()
    conversation: tuple[Turn, ...] = ()
    model: str = ""  # in place of the configured one
    words: int = 1500  # a ceiling
    is_length_asked: bool = False  # the user gave `words`
    outline: tuple[str, ...] = ()  # the user's headings
    audience: str = ""
    short_answer: bool = False  # a single data point: no sections
    wants_words: bool = False  # a step of the plan asks for more than its `answers`
    think_with_model: bool = True  # False fills the stages before the report by code
    sample_answers: bool = False  # measure how far the model agrees with itself
    language: str = ""  # the question's, if empty
    strict: bool = False
    min_confidence: Confidence | None = None
    allowance: Allowance = Allowance()
    stop_after: int | None = None  # write only this many stages, and no end chunk
    written: tuple[Written, ...] = ()
