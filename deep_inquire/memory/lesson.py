"""What one run adds to memory. It is plain data, so that it can wait in the queue."""

from dataclasses import dataclass
from datetime import date, datetime

from deep_inquire.types.claims import Confidence
from deep_inquire.types.evidence import Passage, Source


@dataclass(frozen=True)
class Entity:
    name: str
    kind: str = "name"  # until something more is known
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Relation:
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True, kw_only=True)
class Fact:
    text: str
    kind: str  # fact, statistic, opinion, prediction or quotation
    subject: str  # what it is about, with its value left out
    value: str
    role: str = ""  # a place that only one entity holds at a time: "acme|is led by"
    holder: str = ""
    confidence: Confidence
    url: str
    passage: str = ""  # its key; a figure from a data provider has none
    quote: str = ""  # the source's own words
    published: date | None = None
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Lookup:
    """A web search. It can stand in for one with the same signature and scope, if as broad."""

    signature: str
    scope: str
    breadth: int
    passages: tuple[str, ...] = ()  # keys, best first


@dataclass(frozen=True, kw_only=True)
class Lesson:
    run_id: str
    question: str
    status: str
    at: datetime
    private: bool = False
    watched: bool = False
    follows: str = ""  # the run whose conversation it continues
    sources: tuple[Source, ...] = ()
    passages: tuple[Passage, ...] = ()
    reused: tuple[str, ...] = ()  # passages that this run did not read at their source
    lookups: tuple[Lookup, ...] = ()
    facts: tuple[Fact, ...] = ()
    gaps: tuple[str, ...] = ()
    contradictions: tuple[str, ...] = ()


def is_own(url: str) -> bool:
    """Whether it is the user's own material, and not the web's."""
    return not url.startswith(("http://", "https://"))
