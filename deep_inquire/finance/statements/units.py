"""A label can mislead about its row's unit, as "yen-denominated debt" does. The sums cannot."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.finance.statements.rows import is_within_rounding
from deep_inquire.finance.statements.totals import with_checks, with_checks_worked
from deep_inquire.types.facts import Fact
from deep_inquire.types.statements import Column, StatementRow

Facts = dict[Column, Fact]  # of one row
Rows = Sequence[StatementRow]


def mended_units(
    rows: Rows, facts: Sequence[Facts], rows_with: Callable[[dict[str, Facts]], Rows]
) -> dict[str, Facts]:
    """The facts of the untagged rows that were misread, by the rows' ids."""
    kinds = Counter((row.unit, row.scale, row.decimals) for row in rows if row.is_amount)
    if not kinds:
        return {}
    unit, scale, decimals = kinds.most_common(1)[0][0]
    mended, tried = {}, {}
    for number, (row, own) in enumerate(zip(rows, facts, strict=True)):
        if row.tags or not own or (row.statement == "income" and row.unit == "shares"):
            continue
        if row.statement == "income" and number and _adds_shares(facts[number - 1 : number + 2]):
            mended[row.id] = _read_as(own, "shares", rows[number - 1].scale)
        elif row.decimals <= decimals and (as_amounts := _read_as(own, unit, scale)) != own:
            tried[row.id] = as_amounts
        elif row.is_amount and row.scale and row.decimals > decimals + 1:  # a rate of some kind
            mended[row.id] = {column: replace(fact, value=None) for column, fact in own.items()}
    unproven = _unproven(rows_with(mended | tried), set(tried)) if tried else set()
    return mended | {name: own for name, own in tried.items() if name not in unproven}


def _read_as(facts: Facts, unit: str, scale: int) -> Facts:
    return {
        column: fact
        if "%" in fact.printed or (fact.doubt and fact.value is None)
        else replace(fact, value=printed_number(fact).value.scaleb(scale), unit=unit)
        for column, fact in facts.items()
    }


def _adds_shares(three: Sequence[Facts]) -> bool:
    """Whether the middle row takes one count of shares to the next, as dilutive securities do."""
    if len(three) < 3 or not (shared := three[0].keys() & three[1].keys() & three[2].keys()):
        return False
    return all(
        before.unit == after.unit == "shares"
        and printed_number(before).value + printed_number(own).value == printed_number(after).value
        for before, own, after in ([row[column] for row in three] for column in shared)
    )


def _unproven(rows: Rows, tried: set[str]) -> set[str]:
    """What adds up with amounts is one. That is followed from the grand totals down."""
    for check in reversed([r for r in with_checks_worked(with_checks(rows)) if r.kind == "check"]):
        for entry in (entry for entry in check.entries if is_within_rounding(check, entry)):
            names = {addend.row for addend in entry.addends}
            tried = tried - names if names - tried else tried
    return tried
