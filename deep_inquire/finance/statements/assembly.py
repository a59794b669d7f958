"""From the statements that each filing prints to one of each kind, for years or for quarters."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from deep_inquire.finance.statements.joining import join
from deep_inquire.finance.statements.quarters import with_quarters
from deep_inquire.finance.statements.rows import columns_of, standing
from deep_inquire.finance.statements.totals import with_checks_worked
from deep_inquire.types.statements import TITLES, Column, Entry, StatementRow

_LEAST_SPLIT = Decimal("1.2")  # five for four, less rounding
_LEAST_SPLIT_BY_EARNINGS = Decimal("1.9")  # which are restated for other reasons too
_BEFORE_A_SPLIT = "It is as printed before a later filing recast the shares, as for a split."

Rows = Sequence[StatementRow]


def assemble(printed: Sequence[Rows], *, quarterly: bool) -> list[StatementRow]:
    """`printed` has the statements of any filings, the latest first."""
    found = []
    for kind in TITLES:
        own = [rows for rows in printed if rows and rows[0].statement == kind]
        own = [within(rows, lambda column: _is_wanted(column, quarterly)) for rows in own]
        if rows := join(_needed(own)):
            rows = with_checks_worked(with_quarters(rows) if quarterly else rows)
            found += _named(_with_splits_noted(in_scale_of(rows, rows)), quarterly)
    return found


def _is_wanted(column: Column, quarterly: bool) -> bool:
    """For years, a 10-Q's balance sheet is left out: its lines are fewer than the 10-K's."""
    is_annual = column.months == 12 if column.months else column.quarter == 4
    if quarterly:
        return bool(column.quarter) and column.months in (0, 3, 3 * (column.quarter or 0))
    return is_annual and not column.form.startswith("10-Q")


def _needed(statements: Sequence[Rows]) -> list[Rows]:
    """Less the empty ones, and a release that adds no period to the filings'."""
    filed = {c.key for rows in statements for c in columns_of(rows) if c.form != "release"}
    return [
        rows
        for rows in statements
        if any(c.form != "release" or c.key not in filed for c in columns_of(rows))
    ]


def in_scale_of(rows: Rows, model: Rows) -> list[StatementRow]:
    """A company may go from thousands to millions, and a line that it dropped goes with it."""
    scales = Counter(row.scale for row in model if row.is_amount and row.scale)
    usual = scales.most_common(1)[0][0] if scales else 0
    return [replace(r, scale=usual) if usual and r.is_amount and r.scale else r for r in rows]


def within(rows: Rows, keep: Callable[[Column], bool]) -> list[StatementRow]:
    return [replace(r, entries=tuple(e for e in r.entries if keep(e.column))) for r in rows]


def as_printed(rows: Rows) -> Iterator[Rows]:
    """Assembled statements, fit to be assembled again with others."""
    for kind in TITLES:
        own = [row for row in rows if row.statement == kind]
        yield within(own, lambda column: bool(column.source))


def without_empty_rows(rows: Rows) -> list[StatementRow]:
    used = {(row.statement, row.group) for row in rows if _has_values(row)}
    groups = {(row.statement, row.group) for row in rows}
    statements = {row.statement for row in rows if row.entries}
    return [
        row
        for row in rows
        if _has_values(row)
        or (
            row.kind == "heading"
            and row.statement in statements
            and ((row.statement, row.label) in used or (row.statement, row.label) not in groups)
        )
    ]


def _has_values(row: StatementRow) -> bool:
    return any(entry.value is not None or entry.note for entry in row.entries)


def _named(rows: Rows, quarterly: bool) -> list[StatementRow]:
    """A balance is named for the year, or for the quarter, that it ends."""

    def named(entry: Entry) -> Entry:
        column = entry.column
        if column.months or not column.fiscal_year:
            return entry
        label = f"Q{column.quarter} " * quarterly + f"FY{column.fiscal_year}"
        return replace(entry, column=replace(column, label=label))

    return [replace(row, entries=tuple(map(named, row.entries))) for row in rows]


def _with_splits_noted(rows: Rows) -> list[StatementRow]:
    """For a split, a filing recasts the periods that it repeats. Older ones stay as they were."""
    counts = [row for row in rows if row.unit == "shares"]
    witnesses = counts or [row for row in rows if row.unit.endswith("/shares")]
    least = _LEAST_SPLIT if counts else _LEAST_SPLIT_BY_EARNINGS
    recast = [
        entry
        for row in witnesses
        for entry in row.entries
        if entry.value and entry.earlier and _ratio(entry.value, entry.earlier) >= least
    ]
    before = {
        column.key
        for column in columns_of(rows)
        for entry in recast
        if column.source
        and standing(column) < standing(entry.column)
        and (not counts or _is_on_the_old_basis(column, entry, counts[0]))
    }

    def noted(entry: Entry) -> Entry:
        is_stale = entry.column.key in before and entry.value and _BEFORE_A_SPLIT not in entry.note
        return replace(entry, note=f"{entry.note} {_BEFORE_A_SPLIT}".strip()) if is_stale else entry

    return [
        replace(row, entries=tuple(map(noted, row.entries))) if "shares" in row.unit else row
        for row in rows
    ]


def _is_on_the_old_basis(column: Column, recast: Entry, shares: StatementRow) -> bool:
    count = next((e.value for e in shares.entries if e.column.key == column.key), None)
    assert recast.value and recast.earlier
    return not count or _ratio(count, recast.earlier) < _ratio(count, recast.value)


def _ratio(one: Decimal, other: Decimal) -> Decimal:
    return max(one / other, other / one)
