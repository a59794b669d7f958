"""A question about a whole table, as a rule that code applies to every row."""

from dataclasses import dataclass
from typing import Literal

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")

ColumnKind = Literal["amount", "date", "identifier", "text"]
Test = Literal["=", "!=", ">", ">=", "<", "<=", "contains", "blank", "filled"]
Aggregate = Literal["sum", "average", "median", "min", "max", "count", "distinct", "rows"]
Grain = Literal["", "year", "quarter", "month", "day"]
Order = Literal["", "highest", "lowest"]
Omission = Literal["filtered", "summary", "label", "blank"]


@dataclass(frozen=True, kw_only=True)
class Filter:
    """With several values, "=" and "contains" need any of them, and "!=" none."""

    column: str
    test: Test
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        test = {"blank": "is blank", "filled": "is not blank"}.get(self.test, self.test)
        return f"{self.column} {test} {' or '.join(self.values)}".strip()


@dataclass(frozen=True, kw_only=True)
class TableRule:
    table: str  # the file's name, and the sheet's if it has any
    aggregate: Aggregate
    column: str = ""  # what is aggregated; for "rows", what they are ordered by
    filters: tuple[Filter, ...] = ()  # a row must pass all
    group: str = ""
    grain: Grain = ""  # to which dates are cut, in `group` or for "distinct"
    order: Order = ""
    limit: int = 0  # of ordered lines; those that tie with the last are kept too


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    why: Omission
    count: int
    naming: str = ""  # the column that is blank, or the labels of the rows


@dataclass(frozen=True, kw_only=True)
class ResultLine:
    """A group, a row, or with no cells the one result."""

    cells: tuple[str, ...] = ()
    figure: str = ""  # its id
    shown: str = ""  # that figure, with every digit


@dataclass(frozen=True, kw_only=True)
class TableResult:
    rule: TableRule
    passage: str  # the digest of the passage that holds all this for a writer
    header: tuple[str, ...]  # of the lines' cells
    lines: tuple[ResultLine, ...]
    overall: ResultLine | None  # all the lines together, where that means something
    rows: int  # of the table
    used: int
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class TableQuery:
    """With no `rule`, rules make one from the question."""

    rule: TableRule | None = None
    describe: bool = False  # so that a model can write the rule
    alone: bool = False  # the run has no other source, so any total or count must be of a table


@dataclass(frozen=True, kw_only=True)
class TableDescription:
    name: str
    url: str
    text: str  # its columns, with their kinds and some values


@dataclass(frozen=True, kw_only=True)
class TableReply:
    """With no `result` and nothing `declined`, the question is not about a whole table."""

    result: TableResult | None = None
    declined: str = ""
    ambiguous: bool = False  # every word was understood, and only the user can choose
    urls: tuple[str, ...] = ()  # of the files that the question is about
    descriptions: tuple[TableDescription, ...] = ()
