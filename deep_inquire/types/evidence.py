"""What search finds and reading keeps."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from deep_inquire.types.documents import Identity, Scan, Table
from deep_inquire.types.facts import Fact
from deep_inquire.types.figures import Figure
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Problem, Usage
from deep_inquire.types.publications import Publication
from deep_inquire.types.readings import Reading
from deep_inquire.types.requests import Answer, Request
from deep_inquire.types.table_rules import TableQuery, TableReply

HEADING_SEPARATOR = " › "

Vertical = Literal["auto", "web", "news", "scholar"]
PassageOrigin = Literal["web", "snippet", "document", "tool"]


@dataclass(frozen=True, kw_only=True)
class SourceFilter:
    """The user's wishes about where evidence comes from."""

    prefer: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    block: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    reliability: dict[str, float] = field(default_factory=dict)  # by site, from 0 to 1
    forgotten: tuple[str, ...] = field(default=(), repr=False)  # memory keys searches by the repr


@dataclass(frozen=True, kw_only=True)
class DocumentRef:
    """A user's file. Workers know it by its hash, and ask for the bytes if they need them."""

    url: str  # file://…, for citations only
    name: str
    sha256: str
    size: int


@dataclass(frozen=True, kw_only=True)
class Query:
    """One request for evidence: what to look for, where, and how far."""

    run_id: str = ""
    question: str
    web_question: str | None = None  # what may leave the machine, if not the question itself
    vertical: Vertical = "auto"
    search: bool = True  # ask search engines
    variants: int = 1
    already_asked: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()  # read whether or not a search finds them
    already_read: tuple[str, ...] = ()
    filter: SourceFilter = SourceFilter()
    max_sources: int | None = None  # pages to read; None for the `max_articles` setting
    link_depth: int = 1  # 1 reads the hit alone
    pages_per_source: int = 1
    # Whose DOIs may go to the scholarly engines: papers on the web, or the user's own too.
    look_up: Literal["none", "web", "all"] = "none"
    documents: tuple[DocumentRef, ...] = ()
    fresh: bool = False  # take no page from the cache, unless this run read it
    token_budget: int = 4000
    seconds: float = 60.0
    request: Request | None = None  # the model's reading of the question; else rules read it
    job: Job | None = None  # to do on the whole of `documents` and `urls`
    whole: bool = False  # give the one document or page as a `Reading`
    table: TableQuery | None = None  # to compute over all the rows of `documents`


@dataclass(frozen=True, kw_only=True)
class Hit:
    """One search result."""

    url: str
    title: str = ""
    snippet: str = ""
    engine: str = ""
    kind: str = "organic"  # or answer_box, knowledge_graph, news, paper, …
    position: int = 0
    publisher: str = ""
    author: str = ""
    published: date | None = None
    engagement: int | None = None  # citations, stars or votes
    readable: bool = True  # False when the snippet is all there is to read, as for a video
    publication: Publication | None = None


@dataclass(frozen=True, kw_only=True)
class SearchResult:
    """A query with its hits. No hits and no problems means that there really was nothing."""

    query: Query
    hits: tuple[Hit, ...] = ()
    asked: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    usage: Usage = Usage()
    seconds: float = 0.0  # what the search took of `query.seconds`


@dataclass(frozen=True, kw_only=True)
class Source:
    """A page or document, ranked."""

    url: str
    title: str = ""
    snippet: str = ""
    site: str = ""
    author: str = ""
    published: date | None = None
    tier: int = 3
    relevance: float = 0.0
    score: float = 0.0
    score_parts: dict[str, float] = field(default_factory=dict)
    publication: Publication | None = None


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A piece of a source, small enough to cite.

    A passage of a table repeats its caption, unit and column headings, and `text` shows it as
    Markdown. `facts` were read with the whole document in view. Where they are None, as in text
    that a caller gives, the passage is read on its own when it is needed.
    """

    text: str
    url: str
    title: str = ""
    key: str = ""  # E1, E2, …: given when the passage joins a run's evidence
    page: int | None = None  # counts from 1
    heading: str = ""
    origin: PassageOrigin = "web"
    sha256: str = ""  # of a user's file, as it was when it was read
    author: str = ""
    published: date | None = None
    tier: int = 3
    score: float = 0.0  # higher is better; comparable within one reply only
    about: str = field(default="", compare=False)  # names asked for, that its source opens with
    identity: Identity = Identity()
    table: Table | None = field(default=None, compare=False)
    facts: tuple[Fact, ...] | None = field(default=None, compare=False)  # of cells, and tagged
    scan: Scan | None = None  # set if it was read by OCR
    publication: Publication | None = field(default=None, compare=False)  # of a scholarly work

    @property
    def headings(self) -> list[str]:
        """The outermost first."""
        return self.heading.split(HEADING_SEPARATOR)

    @property
    def own_heading(self) -> str:
        return self.headings[-1]

    @property
    def section(self) -> str:
        """Its headings, without those that only repeat the title."""
        return HEADING_SEPARATOR.join(name for name in self.headings if name not in self.title)

    @property
    def digest(self) -> str:
        """The same for the same passage in every run, and before it has a key."""
        whole = f"{self.url}\n{self.text}".encode("utf-8", "replace")
        return hashlib.sha256(whole).hexdigest()[:12]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The answer to a `Query`, best first."""

    query: Query
    sources: tuple[Source, ...] = ()
    passages: tuple[Passage, ...] = ()
    asked: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    usage: Usage = Usage()
    # From the filings and documents that were read, since their facts stay with their reader.
    answers: tuple[Answer, ...] = ()
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # words of the question that none of the documents has
    result: JobResult = JobResult()
    covers: tuple[Passage, ...] = ()  # with no text: what each of the documents says it is
    reading: Reading | None = None
    table: TableReply | None = None
