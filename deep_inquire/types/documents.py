"""What a document is, and the blocks that every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from deep_inquire.types.facts import Statement

Row = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What a document says of itself, in its tags or on its cover. Its file's name is not used."""

    company: str = ""
    aliases: tuple[str, ...] = ()
    form: str = ""  # "10-K", "8-K", or "release" for a release of results
    end: date | None = None  # of the period that it reports; for an 8-K, its date
    fiscal_year: int | None = None
    quarter: int | None = None  # of that period; 4 for an annual report
    year_end: date | None = None  # the last day of one of its fiscal years, with 52 weeks or more
    currency: str = ""
    version: str = ""
    segments: tuple[str, ...] = ()  # the parts of the company that have a section of their own


@dataclass(frozen=True, kw_only=True)
class Tag:
    """What the filer's inline XBRL says of one printed number."""

    printed: str
    name: str  # "us-gaap:Revenues"
    value: Decimal  # in whole units; a percentage is 6.1
    scale: int
    unit: str
    start: date | None
    end: date
    axes: tuple[str, ...] = ()
    row: int = 0
    column: int = 0
    anchor: str = ""  # its element's id


@dataclass(frozen=True)
class Scan:
    """Says that a page's text was read by OCR."""

    unsure: tuple[str, ...] = ()  # the numbers that it may have misread, as "1,204"


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    page: int | None = None
    scan: Scan | None = None

    @property
    def markdown(self) -> str:
        return f"{'#' * self.level} {self.text}"


@dataclass(frozen=True)
class Paragraph:
    """Prose, a list item, a figure's caption or a piece of code."""

    text: str
    page: int | None = None
    tags: tuple[Tag, ...] = ()
    scan: Scan | None = None
    lead: int = field(default=0, compare=False)  # how many of its first characters stand out

    @property
    def markdown(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    """Every row is as wide as the header. The caption holds the title and the unit."""

    header: Row
    rows: tuple[Row, ...]
    caption: tuple[str, ...] = ()
    page: int | None = None
    tags: tuple[Tag, ...] = ()
    statement: Statement = ""  # which of the company's own three statements it is
    scan: Scan | None = None
    stands_alone: bool = False  # as on a slide: the unit of the table before is not its own

    @property
    def markdown(self) -> str:
        grid = (self.header, ("---",) * len(self.header), *self.rows)
        return "\n".join((*self.caption, *map(pipe_row, grid)))


Block = Heading | Paragraph | Table


def pipe_row(cells: Sequence[str]) -> str:
    if "|" not in "".join(cells):
        return f"| {' | '.join(cells)} |"
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
