"""Insiders' trades and a manager's holdings, row by row: what the commands and MCP tools share."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.finance.compute.formulas import json_number
from deep_inquire.finance.listed.insider_trades import find_trades, trading_days
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.listed.ownership import ownership_forms
from deep_inquire.finance.listed.portfolios import find_manager, find_portfolio
from deep_inquire.finance.ownership.changes import Change
from deep_inquire.finance.ownership.holdings import Position
from deep_inquire.finance.ownership.tables import Trade, remarks
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.types.documents import Table
from deep_inquire.types.requests import Timeframe

Row = dict[str, Any]


@dataclass(frozen=True)
class Listing:
    title: str
    tables: list[Table]
    rows: list[Row]
    warnings: list[str]


def list_trades(
    settings: Settings, company: str, period: str, insider: str, as_of: date | None
) -> Listing:
    """Blocks."""
    lookup = _lookup(settings, as_of)
    days = trading_days(_when(period, lookup.today), lookup.today)
    forms, directory = ownership_forms(lookup)
    found = find_trades(forms, directory.resolve(company.strip()), days, lookup.today, insider)
    warnings = [f"It is not clear which trades {one.url} amends" for one in found.unplaced]
    return Listing(found.title, found.tables, list(map(_trade, found.trades)), warnings)


def list_holdings(
    settings: Settings, manager: str, period: str, as_of: date | None, *, changes: bool
) -> Listing:
    """Blocks."""
    lookup = _lookup(settings, as_of)
    when = _when(period, lookup.today)
    forms, directory = ownership_forms(lookup)
    filer = find_manager(forms, manager.strip(), directory, lookup.today)
    found = find_portfolio(forms, filer, when, lookup.today, compare=changes)
    if found.gap:
        raise RunError(f"{found.title}: {found.gap}")
    held, moved = found.tables()
    quarter = {"manager": found.manager.name, "quarter": str(found.held.cover.quarter)}
    if found.before:
        quarter["compared_with"] = str(found.before.cover.quarter)
    rows = map(_change, found.changes) if changes else map(_position, found.held.positions)
    warnings = remarks(*filter(None, (found.before, found.held)))
    return Listing(found.title, moved if changes else held, [quarter | r for r in rows], warnings)


def _lookup(settings: Settings, as_of: date | None) -> Lookup:
    chain = Chain.configured(settings, HttpClient(settings))
    return Lookup(chain, datetime.now().astimezone(), as_of)


def _when(period: str, today: date) -> Timeframe:
    when = read_when(period, today)
    if period.strip() and not (when.points or when.count or when.year_to_date):
        raise UsageError(f'{period!r} is no period: write it as "Q2 2024" or "last 6 months"')
    return when


def _trade(trade: Trade) -> Row:
    report, line = trade
    return {
        "insider": report.owner,
        "role": report.role or None,
        "date": str(line.day),
        "code": line.code,
        "kind": line.kind,
        "security": line.security,
        "derivative": line.is_derivative,
        "acquired": line.is_acquired,
        "shares": _number(line.shares),
        "price": _number(line.price),
        "held_after": _number(line.held_after),
        "held_through": line.held_through or None,
        "planned": report.is_planned,
        "footnotes": [words for name, words in report.footnotes if name in line.notes],
        "filed": str(report.filed),
        "source": report.url,
    }


def _position(position: Position) -> Row:
    return {
        "issuer": position.issuer,
        "class": position.title,
        "cusip": position.cusip,
        "option": position.option or None,
        "unit": "principal" if position.is_principal else "shares",
        "amount": _number(position.amount),
        "value": _number(position.value),
        "source": position.url,
    }


def _change(change: Change) -> Row:
    return (
        _position(change.position)
        | ({} if change.after else {"amount": 0, "value": 0})
        | {
            "before": _number(change.before.amount) if change.before else 0,
            "change": None if change.move == "unclear" else _number(change.amount),
            "move": change.move,
        }
    )


def _number(value: Decimal | None) -> int | float | None:
    return None if value is None else json_number(value)
