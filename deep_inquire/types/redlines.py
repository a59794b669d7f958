"""What changed from one document to another."""

from dataclasses import dataclass
from typing import Any, Literal

MOST_CHARACTERS = 3_000_000  # of each document, or of its section

Change = Literal["added", "removed", "reworded"]
# Why an edit matters, the most material first.
Weight = Literal["risk", "figure", "date", "negation", "modality", "text", "period"]


@dataclass(frozen=True)
class Mark:
    """The characters of an edit's old text that gave way to these of its new one."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


@dataclass(frozen=True, kw_only=True)
class Where:
    """In a document that lacks the text, this is the place of its nearest neighbour."""

    page: int | None = None
    item: str = ""  # of a filing: "Item 1A"
    passage: str = ""  # its digest


@dataclass(frozen=True, kw_only=True)
class Edit:
    """An empty line parts the paragraphs of its texts, and " | " the cells of a row."""

    id: str
    change: Change
    section: str  # its headings, outermost first, with " › " between them
    old: str | None = None
    new: str | None = None
    marks: tuple[Mark, ...] = ()
    weight: Weight = "text"
    is_row: bool = False
    old_columns: str = ""  # the headings over a row
    new_columns: str = ""
    in_old: Where = Where()
    in_new: Where = Where()

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("change", "section", "old", "new")}


@dataclass(frozen=True)
class Count:
    name: str
    times: int


@dataclass(frozen=True, kw_only=True)
class Redline:
    """One comparison, apart from its edits."""

    id: str = "redline"
    old: str  # the document, in words
    new: str
    section: str = ""  # its heading
    identical: bool = False
    ignored: tuple[Count, ...] = ()  # move, split, date, typography, furniture
    rolled: tuple[Count, ...] = ()  # "2023 → 2024", the most frequent first
    cautions: tuple[str, ...] = ()
