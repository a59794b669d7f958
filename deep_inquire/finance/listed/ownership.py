"""A question about insiders or a manager's holdings: tables, and a figure if one is asked for."""

from dataclasses import replace

from deep_inquire.errors import DeepInquireError, UsageError
from deep_inquire.facts.companies.directory import Directory, UnknownCompany
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.listed.insider_trades import (
    InsiderTrades,
    find_trades,
    traded,
    trading_days,
)
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.listed.portfolios import (
    find_manager,
    find_portfolio,
    held_figures,
    positions_in,
)
from deep_inquire.finance.ownership.passages import passages_of
from deep_inquire.finance.providers.base import ProviderError
from deep_inquire.finance.providers.sec.edgar import Edgar
from deep_inquire.finance.providers.sec.ownership import OwnershipForms
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.requests import Answer, OwnershipAsked


def ownership_forms(lookup: Lookup) -> tuple[OwnershipForms, Directory]:
    edgar = next((one for one in lookup.chain.providers if isinstance(one, Edgar)), None)
    if edgar is None:
        raise UsageError("Forms 4 and 13F come from the SEC: add sec to DEEP_INQUIRE_FINANCE")
    if not (directory := lookup.directory()):
        reasons = (problem.message for problem in lookup.chain.problems)
        raise ProviderError("; ".join(reasons) or "the SEC's list of companies was not found")
    return OwnershipForms(edgar), directory


def answer_ownership(lookup: Lookup, asked: OwnershipAsked) -> Findings | None:
    """Blocks. What cannot be told is a gap with its reason. None if it is no such question."""
    found = Findings()
    try:
        forms, directory = ownership_forms(lookup)
        if asked.kind == "either":
            asked = _settled(asked, forms, directory, lookup)
        if asked.kind == "insiders":
            _insiders(found, asked, forms, directory, lookup)
        else:
            _holdings(found, asked, forms, directory, lookup)
    except DeepInquireError as error:
        if asked.tentative and isinstance(error, UnknownCompany):
            return None
        if isinstance(error, ProviderError) and not lookup.chain.problems:
            lookup.chain.report(f"{Edgar.label}: {error}")
        what = "insider trades" if asked.kind == "insiders" else "holdings"
        found.missing.append(f"{asked.filer} {what}: {error}")
        if asked.measure:
            found.answers.append(Answer(entity=asked.filer, metric=what, missing=found.missing[-1]))
    found.give(*found.figures)
    return found


def _settled(
    asked: OwnershipAsked, forms: OwnershipForms, directory: Directory, lookup: Lookup
) -> OwnershipAsked:
    """One who sells a company's shares is a manager if it files a 13F, and else an insider."""
    try:
        manager = find_manager(forms, asked.filer, directory, lookup.today)
    except UnknownCompany:
        return replace(asked, kind="insiders", filer=asked.party, party=asked.filer)
    return replace(asked, kind="holdings", filer=manager.ticker or str(manager.cik))


def _insiders(
    found: Findings, asked: OwnershipAsked, forms: OwnershipForms, known: Directory, lookup: Lookup
) -> None:
    days = trading_days(asked.when, lookup.today)
    trades = find_trades(forms, known.resolve(asked.filer), days, lookup.today, asked.party)
    found.passages += passages_of(trades.tables, trades.title, trades.url, None)
    found.passages += _what_was_not_done(trades)
    if asked.measure in ("shares", "dollars") and asked.direction in ("bought", "sold"):
        found.figures += traded(trades, asked)


def _what_was_not_done(trades: InsiderTrades) -> list[Passage]:
    """A table cannot show that there was no buying."""
    done = {line.code for _, line in trades.trades}
    none = [name for code, name in (("P", "purchase"), ("S", "sale")) if code not in done]
    text = (
        f"{trades.who} reported no {' or '.join(none)} of {trades.company.name} shares on Form 4 "
        f"for {trades.start} to {trades.end}."
    )
    return [Passage(text=text, url=trades.url, title=trades.title, origin="tool", tier=1)] * bool(
        none
    )


def _holdings(
    found: Findings, asked: OwnershipAsked, forms: OwnershipForms, known: Directory, lookup: Lookup
) -> None:
    manager = find_manager(forms, asked.filer, known, lookup.today)
    compare = bool(asked.direction or asked.party)
    portfolio = find_portfolio(forms, manager, asked.when, lookup.today, compare=compare)
    positions = positions_in(portfolio, asked.party, known) if asked.party else None
    held, moved = portfolio.tables(positions)
    tables: list[Table] = [*moved, *held] if asked.direction else [*held, *moved]
    found.passages += passages_of(tables, portfolio.title, portfolio.held.url, portfolio.held.filed)
    # The captions count the positions that are new or gone.
    if asked.measure and not (asked.measure == "positions" and (asked.direction or asked.party)):
        found.figures += held_figures(portfolio, asked, positions)
    elif asked.direction and portfolio.gap:
        raise UsageError(portfolio.gap)
