"""One filing's statements, line by line as it prints them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.calendars import near
from deep_inquire.facts.tables.labels import is_whole
from deep_inquire.facts.tables.layout import bare, unmarked
from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.facts.tables.scans import ocr_note
from deep_inquire.facts.tables.units import read_units
from deep_inquire.finance.compute.formulas import length_of
from deep_inquire.finance.compute.printed import as_figure, period_of_fact
from deep_inquire.finance.statements.rows import (
    columns_of,
    full_label,
    in_order,
)
from deep_inquire.finance.statements.totals import BOTH_SIDES, with_checks
from deep_inquire.finance.statements.units import Facts, mended_units
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact, Statement
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.statements import Column, Entry, StatementRow, Timing

_FEWEST_LINES = 4
_A_FLOW = re.compile(r"(?i)\b(?:paid|payments?|received|refunds?|during)\b")
_EACH_SHARE = re.compile(r"(?i)\bper (?:[\w-]+ ){0,3}(?:share|unit|ads)\b|\beps\b")


@dataclass(frozen=True)
class Cited:
    """A cell, which becomes a figure only if it is shown."""

    fact: Fact
    passage: Passage
    column: Column
    label: str

    def figure(self, name: str) -> Figure:
        figure = as_figure(self.fact, self.passage, self.label)
        period = figure.period or period_of_column(self.column)
        if self.column.months and _own_period(self.fact, "cash"):
            period = replace(period, label=self.column.label)
        elif self.column.months and (day := self.fact.end):  # a balance among flows
            period = Period(end=day, label=str(day))
        return replace(figure, id=name, period=period, form=self.column.form)


@dataclass(frozen=True)
class _Printed:
    row: StatementRow
    passage: Passage
    facts: Facts


def period_of_column(column: Column) -> Period:
    return Period(
        start=column.start,
        end=column.end,
        label=column.label,
        fiscal_year=column.fiscal_year,
        fiscal_quarter=None if column.label.startswith("FY") else column.quarter,
    )


def read_statements(
    passages: Sequence[Passage], cited: dict[str, Cited]
) -> Iterator[list[StatementRow]]:
    """Adds each cell to `cited`. A 10-Q may print its quarter and its year to date apart.

    The fullest table of a kind is the statement. Others may be extracts, or an investee's.
    """
    tables = [_rows(pieces, cited) for pieces in _tables(passages)]
    taken: set[tuple[Statement, str]] = set()
    labels: dict[Statement, set[str]] = {}
    for rows in sorted(tables, key=_fullness, reverse=True):
        if _fullness(rows)[1] < _FEWEST_LINES:
            continue
        periods = {(rows[0].statement, column.key) for column in columns_of(rows)}
        own = {row.label for row in rows}
        fullest = labels.setdefault(rows[0].statement, own)
        if taken.isdisjoint(periods) and 2 * len(own & fullest) > len(fullest):
            taken |= periods
            yield with_checks(rows)


def _fullness(rows: Sequence[StatementRow]) -> tuple[int, int]:
    """A tag with an axis may be of a subsidiary or an investee."""
    of_the_whole = sum(any("=" not in tag for tag in row.tags) for row in rows)
    return of_the_whole, sum(any(e.value is not None for e in row.entries) for row in rows)


def _tables(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """A statement is cut into passages, and may run over a page."""
    run: list[Passage] = []
    for passage in passages:
        if passage.table and passage.facts:
            if run and not _carries_on(run, passage):
                yield run
                run = []
            run += [passage] * bool(passage.table.statement)
    if run:
        yield run


def _carries_on(run: Sequence[Passage], passage: Passage) -> bool:
    last = run[-1]
    assert last.table and passage.table
    if last.table.statement != passage.table.statement:
        return False
    # Below a balance sheet, a bank prints another for the entities that it consolidates.
    labels = [row[0].lower() for one in run if one.table for row in one.table.rows]
    if (
        BOTH_SIDES.search(labels[-1])
        and labels[-1].startswith("total")
        and "total assets" in map(unmarked, labels)
    ):
        return False
    periods = [{column.key for column in _columns(one).values()} for one in (run[0], passage)]
    is_near = passage.page is None or passage.page - (last.page or 0) <= 1
    return is_near and periods[1] <= periods[0]


def _own_period(fact: Fact, statement: Statement) -> Period | None:
    period = period_of_fact(fact)
    if not (period and period.dated) or bool(period.start) == (statement == "balance"):
        return None
    is_opening_balance = period.start and not (fact.start or fact.periods[0].day)
    return None if is_opening_balance else period


def _columns(passage: Passage) -> dict[int | None, Column]:
    """By their places. Among cash flows, a balance has a day of its own."""
    votes: defaultdict[int | None, Counter[Column]] = defaultdict(Counter)
    for fact in passage.facts or ():
        if fact.column and (column := _own_column(fact, passage)):
            votes[fact.column][column] += 1
    return {place: counts.most_common(1)[0][0] for place, counts in votes.items()}


def _own_column(fact: Fact, passage: Passage) -> Column | None:
    assert passage.table
    if not (period := _own_period(fact, passage.table.statement)):
        return None
    months, identity = length_of(period), passage.identity
    is_to_date = months in (6, 9) and identity.year_end
    return Column(
        label=f"{months}M FY{period.fiscal_year}" if is_to_date else period.label,
        start=fact.start,
        end=period.end,
        months=months,
        fiscal_year=period.fiscal_year,
        quarter=4 if period.label.startswith("FY") else period.fiscal_quarter,
        source=passage.title or identity.company,
        url=passage.url,
        form=identity.form,
        reported=identity.end or identity.year_end,
    )


def _rows(pieces: Sequence[Passage], cited: dict[str, Cited]) -> list[StatementRow]:
    lines = list(_lines(pieces))
    rows = _with_entries(lines, cited)
    mended = mended_units(
        rows, [line.facts for line in lines], lambda facts: _rows_of(lines, facts, {})
    )
    return _rows_of(lines, mended, cited) if mended else rows


def _rows_of(
    lines: Sequence[_Printed], changed: dict[str, Facts], cited: dict[str, Cited]
) -> list[StatementRow]:
    return _with_entries([replace(n, facts=changed.get(n.row.id, n.facts)) for n in lines], cited)


def _lines(pieces: Sequence[Passage]) -> Iterator[_Printed]:
    columns: dict[int | None, Column] = {}
    heading, width = "", 0
    for passage in pieces:
        assert passage.table
        is_as_wide = len(passage.table.header) == width
        columns = (columns if is_as_wide else {}) | _columns(passage)
        width = len(passage.table.header)
        is_repeat = passage is not pieces[0]  # it opens with the heading that its rows are under
        digest = passage.digest
        for number, printed in enumerate(passage.table.rows):
            label = unmarked(printed[0]).rstrip(": ")
            facts = [f for f in passage.facts or () if f.row == number and f.column]
            row = StatementRow(
                id=f"{digest}-{number}",
                statement=passage.table.statement,
                label=label,
                entity=passage.identity.company,
            )
            if found := _by_period(facts, columns, passage):
                yield _Printed(replace(row, group=heading), passage, found)
                is_repeat = False
            elif _is_heading(printed, label) and not (is_repeat and label == heading):
                yield _Printed(replace(row, kind="heading"), passage, {})
                heading, is_repeat = label, False


def _with_entries(lines: Sequence[_Printed], cited: dict[str, Cited]) -> list[StatementRow]:
    rows = [_described(line.row, line.facts) if line.facts else line.row for line in lines]
    return [
        replace(row, entries=_entries(line, full_label(line.row, [n.row for n in lines]), cited))
        for row, line in zip(_with_unknown_timings(rows), lines, strict=True)
    ]


def _is_heading(printed: Sequence[str], label: str) -> bool:
    has_numbers = any(re.search(r"\d", cell) for cell in printed[1:] if cell != printed[0])
    return bool(label) and not has_numbers and not read_units(label).scale


def _by_period(
    facts: Sequence[Fact], columns: dict[int | None, Column], passage: Passage
) -> dict[Column, Fact]:
    """Where a period has several columns, only one that is of the whole company will do."""
    found = defaultdict(list)
    for fact in facts:
        if column := _own_column(fact, passage) or columns.get(fact.column):
            found[column].append(fact)
    for column, several in found.items():
        if len(several) > 1:
            found[column] = [f for f in several if f.unit != "%" and is_whole(bare(f.heading))]
    return {column: own[0] for column, own in found.items() if len(own) == 1}


def _described(row: StatementRow, found: dict[Column, Fact]) -> StatementRow:
    facts = [fact for fact in found.values() if fact.value] or list(found.values())
    unit = Counter(fact.unit or "" for fact in facts).most_common(1)[0][0]
    numbers = [(fact, printed_number(fact)) for fact in facts]
    sizes = (abs(f.value / number.value) for f, number in numbers if f.value and number.value)
    scale = next((size.adjusted() for size in sizes), facts[0].scale)
    if "shares" not in unit and not scale and _EACH_SHARE.search(f"{row.group} {row.label}"):
        unit = f"{unit}/shares" if facts[0].scale or "." in facts[0].printed else unit
    metric = catalogue().get(facts[0].metric)
    return replace(
        row,
        unit=unit,
        scale=scale,
        decimals=max(0, *(-number.precision.adjusted() for _, number in numbers)),
        metric=metric.name if metric and not facts[0].segment else "",
        timing=_timing(found) if row.statement == "cash" else "",
        tags=tuple(dict.fromkeys(" ".join((f.tag, *f.axes)) for f in found.values() if f.tag)),
    )


def _timing(found: dict[Column, Fact]) -> Timing:
    if any(_own_period(fact, "cash") for fact in found.values()):
        return ""
    days = [near(fact.end, column.end) for column, fact in found.items() if fact.end]
    return "unknown" if not days else "closing" if all(days) else "opening"


def _with_unknown_timings(rows: Sequence[StatementRow]) -> list[StatementRow]:
    """Below the closing cash, an untagged line is as often a part of that balance as a flow."""
    end = next((n for n, row in enumerate(rows) if row.timing == "closing"), len(rows))
    return [
        replace(row, timing="unknown")
        if number > end
        and not (row.tags or row.timing or row.kind == "heading")
        and not _A_FLOW.search(f"{row.group} {row.label}")
        else row
        for number, row in enumerate(rows)
    ]


def _entries(line: _Printed, label: str, cited: dict[str, Cited]) -> tuple[Entry, ...]:
    entries, row, passage = [], line.row, line.passage
    for column, fact in line.facts.items():
        entry = Entry(column=column, page=passage.page)
        if fact.value is None:
            why = fact.doubt or "its scale could not be told"
            entries.append(replace(entry, note=f"It is printed as {fact.printed}, but {why}."))
            continue
        name = f"line-{row.id}-{fact.column}"
        cited[name] = Cited(fact, passage, column, label or "Total")
        value = abs(fact.value).copy_sign(printed_number(fact).value) or abs(fact.value)
        entries.append(replace(entry, value=value, figure=name, note=_if_scanned(fact)))
    return in_order(entries)


def _if_scanned(fact: Fact) -> str:
    said = "; ".join(filter(None, (ocr_note(fact), fact.doubt)))
    return f"{said[0].upper()}{said[1:]}." if fact.ocr else ""
