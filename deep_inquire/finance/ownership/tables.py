"""These forms as tables, the same for a file that was given and for filings that were fetched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from deep_inquire.finance.ownership.changes import Change
from deep_inquire.finance.ownership.holdings import Holdings, Position
from deep_inquire.finance.ownership.insiders import InsiderReport, Line
from deep_inquire.types.documents import Row, Table

Trade = tuple[InsiderReport, Line]

_UNKNOWN = "?"
_MOVES = {
    "new": "new positions bought",
    "sold out": "positions sold out",
    "added": "positions added to",
    "cut": "positions cut",
    "unclear": "positions whose change is unclear, as their price moved as in a stock split",
}


def is_deal(line: Line) -> bool:
    """A purchase or a sale of the stock itself."""
    return line.code in ("P", "S") and not line.is_derivative


def worth(lines: Iterable[Line]) -> Decimal | None:
    """None if a price is missing."""
    total = Decimal(0)
    for line in lines:
        if line.shares is None or line.price is None:
            return None
        total += line.shares * line.price
    return total


def trades_table(trades: Sequence[Trade], caption: str) -> Table:
    header = ("Insider", "Transaction", "Security", "Date", "Shares acquired", "Shares disposed of")
    rows = (
        (
            _who(report),
            line.kind + ", under a trading plan" * (report.is_planned and is_deal(line)),
            _security(line),
            str(line.day),
            *((_count(line.shares), "") if line.is_acquired else ("", _count(line.shares))),
            "" if line.price is None else f"${line.price:,f}",
            "" if line.held_after is None else _count(line.held_after),
        )
        for report, line in trades
    )
    return Table((*header, "Price per share", "Shares held after"), tuple(rows), (caption,))


def unchanged_table(report: InsiderReport, caption: str) -> Table:
    held = (line for line in report.lines if not line.day)
    rows = ((_security(line), _count(line.held_after)) for line in held)
    return Table(("Security", "Shares held"), tuple(rows), (caption,))


def deals_table(trades: Sequence[Trade], caption: str) -> Table:
    """Each insider's purchases and sales, the largest first."""
    groups = defaultdict(list)
    for report, line in trades:
        if is_deal(line):
            groups[report.owner, line.code, line.security.casefold()].append((report, line))
    rows = []
    for group in sorted(groups.values(), key=lambda g: -(worth(line for _, line in g) or 0)):
        (report, first), lines = group[0], [line for _, line in group]
        shares = sum((line.shares or Decimal(0) for line in lines), Decimal(0))
        is_known = not any(one.is_unplaced or line.shares is None for one, line in group)
        sums = (_count(shares), _dollars(worth(lines))) if is_known else (_UNKNOWN, _UNKNOWN)
        rows.append(
            (_who(report), "bought" if first.code == "P" else "sold", first.security, *sums)
        )
    return Table(("Insider", "Transaction", "Security", "Shares", "Value"), tuple(rows), (caption,))


def holdings_tables(holdings: Holdings) -> Iterator[Table]:
    """Options stand apart: their value is that of shares which the manager does not own."""
    cover = holdings.cover
    when = f" at {cover.quarter}" if cover.quarter else ""
    for option in ("", "call", "put"):
        positions = [one for one in holdings.positions if one.option == option]
        total = holdings.total(option)
        what = f"{option} options, by the shares under them," if option else "holdings"
        size = f"{len(positions):,} {'positions' if positions[1:] else 'position'}"
        size += "" if total is None else f" worth {_dollars(total)}"
        caption = f"{cover.manager} Form 13F {what}{when}: {size}".strip()
        header = ("Security", "Shares or principal", "Value", "% of total")
        rows = tuple(_holding(one, total) for one in positions)
        if rows:
            yield Table(header, rows, (caption, *remarks(holdings)))


def remarks(*all_holdings: Holdings) -> list[str]:
    said = []
    for holdings in all_holdings:
        if parts := [*holdings.notes, *[f"in doubt: {holdings.doubt}"] * bool(holdings.doubt)]:
            quarter = f" for {holdings.cover.quarter}" if holdings.cover.quarter else ""
            said.append(f"The Form 13F{quarter}: {'; '.join(parts)}.")
    return said


def changes_tables(found: Sequence[Change], before: Holdings, after: Holdings) -> Iterator[Table]:
    old, new = before.cover.quarter, after.cover.quarter
    header = ("Security", f"Shares at {old}", f"Shares at {new}", "Change in shares", "% change")
    for move, name in _MOVES.items():
        if rows := tuple(_change(one) for one in found if one.move == move):
            caption = f"{after.cover.manager} Form 13F, {name} from {old} to {new}: {len(rows):,}"
            yield Table(header, rows, (caption, *remarks(before, after)))


def _holding(position: Position, total: Decimal | None) -> Row:
    share = f"{100 * (position.value or 0) / total:.1f}%" if total else _UNKNOWN
    return _name(position), _count(position.amount), _dollars(position.value), share


def _change(change: Change) -> Row:
    old, new = (one.amount if one else Decimal(0) for one in (change.before, change.after))
    moved = (f"{change.amount:+,f}", f"{100 * change.amount / old:+,.1f}%" if old else "")
    unknown = change.move == "unclear"
    return (
        _name(change.position),
        _count(old),
        _count(new),
        *((_UNKNOWN,) * 2 if unknown else moved),
    )


def _name(position: Position) -> str:
    return f"{position.name}{', principal' * position.is_principal} (CUSIP {position.cusip})"


def _who(report: InsiderReport) -> str:
    role = f" ({report.role})" if report.role else ""
    return report.owner + role + ", in an amendment that may repeat a trade" * report.is_unplaced


def _security(line: Line) -> str:
    strike = f" at ${line.exercise_price:,f}" if line.exercise_price else ""
    held = f", held indirectly: {line.held_through}" if line.held_through else ""
    return f"{line.security}{strike}{held}"


def _count(amount: Decimal | None) -> str:
    return _UNKNOWN if amount is None else f"{amount:,f}"


def _dollars(value: Decimal | None) -> str:
    return _UNKNOWN if value is None else f"${value:,.0f}"
