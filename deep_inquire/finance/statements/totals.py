"""Which lines make each total of a printed statement, and the rows that check them.

A total takes the place of its lines, so each is a sum of the last few rows that are still open.
The signs are not printed: they are those that give the total in every column.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from deep_inquire.facts.tables.layout import TOTAL
from deep_inquire.finance.statements.rows import (
    BALANCE,
    SUM,
    by_column,
    digits_in,
    last_digit,
)
from deep_inquire.types.statements import Addend, Entry, StatementRow

_MOST_LINES = 50
_MOST_WITH_ANY_SIGNS = 9
_EXACT_DIGITS, _ROUNDED_DIGITS = 5, 8  # that must agree, for a total that is not called one
_TOTALS = {
    "income": ("gross_profit", "operating_income", "pretax_income", "net_income"),
    "balance": ("total_assets",),
    "cash": ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow"),
}
_OF_CASH = re.compile(
    r"(?i)^(?:net )?cash\b.*(?:operating|investing|financing) activities$"
    r"|^(?:net|\(?increase|\(?decrease)[^,]{0,30}\b(?:in|of) cash\b"
)
BOTH_SIDES = re.compile(r"(?i)liabilities.*(?:equity|deficit)|equity.*liabilities")
_NET_ASSETS = re.compile(r"(?i)\bnet (?:current )?assets\b|\bassets less\b")
_GUESSED = "No run of the lines above gives this total, so it is held against the likeliest."

Signs = tuple[int, ...]  # of the last open rows; 0 passes over a row that is only for information


@dataclass(frozen=True)
class _Fit:
    signs: Signs
    missed: int  # columns
    error: Decimal  # of rounding, in the others
    digits: int  # in those

    @property
    def rank(self) -> tuple[int, int, Decimal, int, int]:
        unusual = sum(sign != 1 for sign in self.signs) + 2 * self.signs.count(0)
        return self.missed, self.missed and unusual, self.error, unusual, len(self.signs)


def with_checks(rows: Sequence[StatementRow]) -> list[StatementRow]:
    """The totals marked, and a check for each after the last line. The checks have no values."""
    found = _with_checks(rows, set())
    lines: set[str] = set()
    # A line that only sounds like a total, as one of discontinued operations, spoils those below.
    for name in _guessed(found):
        tried = _with_checks(rows, lines | {name})
        if _sound(tried) > _sound(found):
            found, lines = tried, lines | {name}
    # So does the last part of a sum that is printed above its parts, taken for their difference.
    for row in [r for r in reversed(found) if r.kind == "total" and not _is_called_a_total(r)]:
        tried = _with_checks(rows, lines | {row.id}) if _guessed(found) else found
        if len(_guessed(tried)) < len(_guessed(found)) and _sound(tried) >= _sound(found):
            found, lines = tried, lines | {row.id}
    return found


def _sound(rows: Sequence[StatementRow]) -> int:
    return sum(row.kind == "check" for row in rows) - len(_guessed(rows))


def _guessed(rows: Sequence[StatementRow]) -> list[str]:
    return [r.id.removeprefix(SUM) for r in rows if any(e.note == _GUESSED for e in r.entries)]


def _with_checks(rows: Sequence[StatementRow], not_totals: set[str]) -> list[StatementRow]:
    rows, checks = list(rows), []
    still_open: list[StatementRow] = []
    closing = next((row for row in rows if row.timing == "closing"), None)
    for number, row in enumerate(rows):
        if not (row.is_amount and _values(row)):
            continue
        if row.id in not_totals:
            still_open.append(row)
            continue
        is_named = _is_called_a_total(row) or (row is closing and _has_opening(still_open))
        # Equity, or its last line, is also the assets less all else, but is not their total.
        is_net = _NET_ASSETS.search(row.label)
        above = [r for r in still_open[-_MOST_LINES:] if is_net or r.metric != "total_assets"]
        signs = _best_signs(row, above, is_named)
        note = _GUESSED * (is_named and not signs)
        if signs := signs or (_likeliest_signs(row, above) if is_named else ()):
            # A line that is nil in this filing adds nothing, but is one of them.
            while len(signs) < len(above) and _is_nil(above[-len(signs) - 1], row):
                signs = (1, *signs)
            lines = list(zip(above[-len(signs) :], signs, strict=True))
            still_open = [r for r in still_open if r not in above[-len(signs) :]]
            rows[number] = row = replace(row, kind="total", label=row.label or "Total")
            checks.append(_check(SUM, f"{row.label}, less its lines", row, lines, note))
        still_open.append(row)
    return [*rows, *checks, *_balance_check(rows)]


def _values(row: StatementRow) -> dict[str, Decimal]:
    return {e.column.key: e.value for e in row.entries if e.value is not None}


def _is_nil(line: StatementRow, total: StatementRow) -> bool:
    return line.kind == "line" and line.group == total.group and not any(_values(line).values())


def _has_opening(rows: Sequence[StatementRow]) -> bool:
    return any(row.timing == "opening" for row in rows)


def _is_called_a_total(row: StatementRow) -> bool:
    if row.statement == "cash" and _OF_CASH.search(row.label):
        return True
    return not row.label or bool(TOTAL.match(row.label)) or row.metric in _TOTALS[row.statement]


def _best_signs(total: StatementRow, above: Sequence[StatementRow], is_named: bool) -> Signs:
    totals = _values(total)
    values = list(map(_values, above))
    columns = {key: [own.get(key, Decimal(0)) for own in values] for key in totals}
    step = last_digit(total)

    def fit(signs: Signs) -> _Fit:
        errors = {key: abs(totals[key] - _sum(column, signs)) for key, column in columns.items()}
        close = [key for key, error in errors.items() if 2 * error <= step * (len(signs) + 1)]
        error = sum((errors[key] for key in close), Decimal(0))
        return _Fit(signs, len(totals) - len(close), error, digits_in(totals[k] for k in close))

    def is_telling(found: _Fit) -> bool:
        if is_named:
            return found.missed < len(totals) and (found.digits >= 3 or not found.missed)
        is_exact = not (found.error or found.missed)
        if is_exact and min(found.signs) == 1 and total.label.lower().startswith("net "):
            return bool(found.digits)
        return found.digits >= (_EXACT_DIGITS if is_exact else _ROUNDED_DIGITS)

    best: _Fit | None = None
    for signs in _ways(len(above), total.statement == "income", is_named):
        found = fit(signs)
        if is_telling(found) and (best is None or found.rank < best.rank):
            best = found
            if not (found.missed or found.error) and min(signs) == 1:
                break
    return best.signs if best else ()


def _sum(column: Sequence[Decimal], signs: Signs) -> Decimal:
    pairs = zip(column[-len(signs) :], signs, strict=True)
    return sum((value * sign for value, sign in pairs), Decimal(0))


def _ways(count: int, is_income: bool, is_named: bool) -> Iterator[Signs]:
    """Plain sums first. Outside the income statement, few lines are subtracted."""
    yield from ((1,) * length for length in range(2, count + 1))
    if is_named and count:
        yield from ((1,), (-1,))
    for length in range(2, count + 1):
        is_short = length <= (_MOST_WITH_ANY_SIGNS if is_income else 3)
        first = 0 if is_named else 1
        for changed in range(1, length if is_short else 3 * is_named):
            for places in combinations(range(first, length), changed):
                yield tuple(-1 if place in places else 1 for place in range(length))
        if is_named and not is_short:
            yield (1, *[-1] * (length - 1))
        for skipped in range(1, length) if is_named and length > 2 else ():
            yield tuple(int(place != skipped) for place in range(length))


def _likeliest_signs(total: StatementRow, above: Sequence[StatementRow]) -> Signs:
    """The lines since the last total, with or without the totals before them."""
    since = next((n for n, row in enumerate(reversed(above)) if row.kind == "total"), len(above))
    lengths = [length for length in range(max(since, 2), since + 4) if length <= len(above)]
    lengths = lengths or [1] * bool(above and TOTAL.match(total.label))
    ways = [(1, *[sign] * (length - 1)) for length in lengths for sign in (1, -1)]
    values = list(map(_values, above))

    def error(signs: Signs) -> Decimal:
        errors = (
            abs(value - _sum([own.get(key, Decimal(0)) for own in values], signs))
            for key, value in _values(total).items()
        )
        return sum(errors, Decimal(0))

    return min(ways, key=error, default=())


def _check(
    kind: str,
    label: str,
    total: StatementRow,
    lines: Sequence[tuple[StatementRow, int]],
    note: str = "",
) -> StatementRow:
    signed = [(total, 1), *((line, -sign) for line, sign in lines if sign)]
    entries = (
        Entry(
            column=entry.column,
            addends=tuple(Addend(row=row.id, column=key, sign=sign) for row, sign in signed),
            note=note,
        )
        for key, entry in by_column(total).items()
    )
    return StatementRow(
        id=kind + total.id,
        statement=total.statement,
        label=label,
        kind="check",
        entity=total.entity,
        unit=total.unit,
        scale=total.scale,
        decimals=total.decimals,
        entries=tuple(entries),
    )


def _balance_check(rows: Sequence[StatementRow]) -> list[StatementRow]:
    totals = [row for row in rows if row.kind == "total" and row.statement == "balance"]
    assets = next((row for row in totals if row.metric == "total_assets"), None)
    both = (r for r in totals if BOTH_SIDES.search(r.label))
    if assets and (other := next(both, None)):
        return [_check(BALANCE, "Assets, less liabilities and equity", assets, [(other, 1)])]
    return []


def with_checks_worked(rows: Sequence[StatementRow]) -> list[StatementRow]:
    """A check leaves out the lines that have no value, and so says what they would explain."""
    values = {row.id: _values(row) for row in rows if row.kind != "check"}

    def worked(check: StatementRow) -> Iterator[Entry]:
        for entry in check.entries:
            known = tuple(a for a in entry.addends if a.column in values.get(a.row, ()))
            if known[1:] and known[0] == entry.addends[0]:
                value = sum((a.sign * values[a.row][a.column] for a in known), Decimal(0))
                yield replace(entry, value=value, addends=known, note=entry.note * bool(value))

    return [
        replace(row, entries=tuple(worked(row))) if row.kind == "check" else row for row in rows
    ]
