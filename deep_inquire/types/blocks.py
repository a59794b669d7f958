"""A report as flat blocks, from which Markdown, the terminal, the page and exports are drawn.

They are flat because Arrow carries no recursive types.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

BlockKind = Literal[
    "heading", "paragraph", "item", "note", "table", "chart", "code", "formula", "source"
]
ReportPart = Literal["body", "sources", "appendix"]
Mark = Literal["", "unverified", "unchecked", "inference", "advice"]


@dataclass(frozen=True)
class Span:
    """Plain text in one style, or a citation (with `keys`), or a mark."""

    text: str = ""
    bold: bool = False
    italic: bool = False
    code: bool = False
    href: str = ""
    keys: tuple[str, ...] = ()  # of the evidence that it cites
    numbers: tuple[int, ...] = ()  # theirs among the sources; without any, `text` names them
    locators: tuple[str, ...] = ()  # for each number, where in that source: "p. 4", or nothing
    mark: Mark = ""
    claim: str = ""  # the key of the claim, or of the conflict's side, that it is part of
    trace: int | None = None  # which of that claim's numbers it prints
    change: Literal["", "added", "removed"] = ""

    @property
    def cited(self) -> list[tuple[int, str]]:
        """Each number with its locator."""
        return list(zip(self.numbers, self.locators or ("",) * len(self.numbers), strict=True))

    @property
    def warns(self) -> bool:
        return self.mark in ("unverified", "unchecked")


Line = tuple[Span, ...]


@dataclass(frozen=True, kw_only=True)
class Datum:
    """One bar of a chart, or one point of its line."""

    series: str
    period: str
    value: Decimal
    text: str  # the value as the report prints it


@dataclass(frozen=True, kw_only=True)
class ReportBlock:
    kind: BlockKind
    part: ReportPart = "body"
    line: Line = ()  # its words; of a table or a chart, its title
    level: int = 0  # of a heading, from 2; of an item, its depth from 0
    number: int | None = None  # of a source, or of an item in a numbered list
    header: tuple[Line, ...] = ()
    rows: tuple[tuple[Line, ...], ...] = ()  # each as wide as the header
    text: str = ""  # code, or a formula's LaTeX
    data: tuple[Datum, ...] = ()  # oldest first
    unit: str = ""  # of `data`, as a figure's
