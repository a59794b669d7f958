"""What a manager holds, and what changed between two quarters, from its Forms 13F."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import (
    AmbiguousCompany,
    Company,
    Directory,
    UnknownCompany,
    is_called,
    name_key,
    name_words,
)
from deep_inquire.facts.periods.calendars import DAY, add_months, calendar_quarter_name
from deep_inquire.facts.periods.ranges import days_of, periods_back
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import derive, new_figure
from deep_inquire.finance.ownership.changes import Change, changes
from deep_inquire.finance.ownership.holdings import Holdings, Position, amended
from deep_inquire.finance.ownership.tables import changes_tables, holdings_tables
from deep_inquire.finance.providers.sec.lines import PROVIDER
from deep_inquire.finance.providers.sec.ownership import OwnershipForms
from deep_inquire.types.documents import Table
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import OwnershipAsked, Timeframe

_MOST_CANDIDATES = 10
_RECENT_MONTHS = 12
_LATEST = ((None, ""), (1, "quarter"))


@dataclass(frozen=True)
class Portfolio:
    manager: Company
    held: Holdings
    before: Holdings | None  # to compare it with
    gap: str = ""  # why there is none

    @property
    def title(self) -> str:
        return f"{self.manager.name} Form 13F, {self.held.cover.quarter}"

    @property
    def changes(self) -> list[Change]:
        return changes(self.before, self.held) if self.before else []

    def tables(self, of: Sequence[Position] | None = None) -> tuple[list[Table], list[Table]]:
        """The holdings and the changes; with `of`, those of these positions alone."""
        held = list(holdings_tables(self.held))
        moved = list(changes_tables(self.changes, self.before, self.held)) if self.before else []
        if of is None:
            return held, moved
        return [_only(table, of) for table in held], [_only(table, of) for table in moved]


def _only(table: Table, positions: Sequence[Position]) -> Table:
    rows = tuple(row for row in table.rows if any(one.cusip in row[0] for one in positions))
    return replace(table, rows=rows, caption=(*table.caption, "Only the rows asked about."))


def find_manager(forms: OwnershipForms, name: str, directory: Directory, today: date) -> Company:
    """By its CIK, its ticker or its name. Most managers are not listed, and many share a name."""
    if name.isdecimal():
        return Company("", f"CIK {int(name)}", int(name))
    since = add_months(today, -_RECENT_MONTHS)
    listed = [directory.by_ticker(name)] if name.isupper() else directory.named(name)
    for company in filter(None, listed):
        if company.cik and forms.holdings_filings(company, since, today):
            return company
    named = [one for one in forms.filers(name) if is_called([one.title], name, exact=False)]
    filing = [c for c in named[:_MOST_CANDIDATES] if forms.holdings_filings(c, since, today)]
    exact = [one for one in filing if name_key(one.title) == name_key(name)]
    if len(exact or filing) == 1:
        return (exact or filing)[0]
    if filing:
        choices = " or ".join(f"{one.title} (CIK {one.cik})" for one in filing)
        raise AmbiguousCompany(f"{name!r} could be {choices}. Give the CIK")
    raise UnknownCompany(f"No manager called {name!r} was found to have filed a 13F since {since}")


def find_portfolio(
    forms: OwnershipForms, manager: Company, when: Timeframe, today: date, *, compare: bool
) -> Portfolio:
    """Raises UsageError if there is no filing for the quarter."""
    first, last = _quarters(when, today)
    back = 3 * (periods_back(when, "quarterly") or 1)
    since = first or add_months(today, -_RECENT_MONTHS - min(back, 1200))
    filings = forms.holdings_filings(manager, since, today)
    filed = sorted({one.period_end for one in filings if one.period_end})
    if not filed:
        raise UsageError(f"{manager.name} has filed no 13F holdings since {since}")
    if last and last >= today and not when.points[-1].quarter:
        last = None  # a year that is still running
    if (last := last or filed[-1]) not in filed:
        raise UsageError(f"{manager.name} has filed no 13F for {last}; its latest is {filed[-1]}")

    def at(quarter: date) -> Holdings:
        own = (one for one in filings if one.period_end == quarter)
        ordered = sorted(own, key=lambda one: (one.filed, one.form, one.url))
        return amended([forms.holdings(one) for one in ordered])

    held, first = at(last), first or _months_before(last, back)
    manager = manager if manager.ticker else replace(manager, title=held.cover.manager)
    if compare and (first not in filed or first >= last):
        return Portfolio(manager, held, None, f"there is no 13F for {first} to compare it with")
    return Portfolio(manager, held, at(first) if compare else None)


def _quarters(when: Timeframe, today: date) -> tuple[date | None, date | None]:
    """The ends of the quarter to compare with and of the one asked about, where they are named."""
    if when.fiscal:
        raise UsageError("a 13F is for a calendar quarter: name that, not a fiscal period")
    if when.year_to_date:
        return date(today.year - 1, 12, 31), None
    if not when.points:
        return None, None
    (start, first_end), (_, end) = (days_of(p, today) for p in (when.points[0], when.points[-1]))
    if len(when.points) > 2 or any(d.month % 3 or (d + DAY).day > 1 for d in (first_end, end)):
        raise UsageError("a 13F gives holdings at a quarter's end: name one, or two to compare")
    if when.since:
        return (first_end if when.points[0].day else start - DAY), None
    if when.points[1:]:
        return first_end, end
    return _months_before(end, 3) if when.points[0].day else start - DAY, end


def _months_before(end: date, months: int) -> date:
    return add_months(end + DAY, -min(months, 1200)) - DAY


def positions_in(portfolio: Portfolio, name: str, directory: Directory) -> list[Position]:
    """One issuer's, in either quarter. Raises UsageError if that is not certain."""
    company = (
        directory.by_ticker(name) if name.isupper() else next(iter(directory.named(name)), None)
    )
    names = [name, *((company.name, company.title) if company else ())]
    held = [*portfolio.held.positions, *(portfolio.before.positions if portfolio.before else ())]
    chosen = [one for one in held if one.cusip == name.upper() or is_called(names, one.issuer)]
    chosen = chosen or [one for one in held if any(_shortens(one.issuer, own) for own in names)]
    if not company:  # or "Apple" could find Apple Hospitality
        chosen = chosen or [one for one in held if is_called([one.issuer], name, exact=False)]
    issuers = {one.cusip[:6]: one.issuer for one in chosen}
    if len(set(map(name_key, issuers.values()))) > 1:
        raise UsageError(f"{name!r} could be {' or '.join(issuers.values())}")
    if not issuers:
        # One that is not found may still be held, under a name that we cannot match.
        raise UsageError(f"no issuer in {portfolio.title} is called {name!r}")
    return list({one.key: one for one in held if one.cusip[:6] in issuers}.values())


def _shortens(filed: str, name: str) -> bool:
    """As BANK AMER CORP does Bank of America, and COSTCO WHSL CORP NEW does Costco Wholesale."""
    short, whole = (
        [word for word in name_words(text) if word != "of"]
        for text in (re.sub(r"(?i) (?:new|del)$", "", filed), name)
    )
    if len(short) != len(whole) or not set(short) & set(whole):
        return False
    return all(re.match(".*?".join(part), word) for part, word in zip(short, whole, strict=True))


def held_figures(
    portfolio: Portfolio, asked: OwnershipAsked, positions: Sequence[Position] | None
) -> list[Figure]:
    """Raises Incalculable. Options and bonds are not shares that are held."""
    when = asked.when
    is_a_span = when.points[1:] or when.since or (when.count, when.unit) not in _LATEST
    if is_a_span and not asked.direction:
        raise Incalculable("a 13F gives holdings at a quarter's end: name one quarter")
    if positions is None:
        return [_of_the_whole(portfolio, asked)]
    shares = [one for one in positions if not (one.option or one.is_principal)]
    if not shares:
        raise Incalculable("the 13F lists only options or bonds of it")
    if not asked.direction:
        return [_of_a_position(portfolio, portfolio.held, one, asked.measure) for one in shares]
    if asked.measure != "shares":
        raise Incalculable("a 13F does not give the prices at which shares were bought or sold")
    if not portfolio.before:
        raise Incalculable(portfolio.gap)
    keys = {one.key for one in shares}
    moved = [change for change in portfolio.changes if change.position.key in keys]
    if any(change.move == "unclear" for change in moved):
        raise Incalculable("its price moved as in a stock split, so the counts may not compare")
    return [_of_a_change(portfolio, portfolio.before, change.position) for change in moved]


def _of_the_whole(portfolio: Portfolio, asked: OwnershipAsked) -> Figure:
    held = portfolio.held
    if asked.direction or asked.measure == "shares":
        raise Incalculable("shares and their changes are counted for one company: name it")
    if asked.measure == "positions":
        count = Decimal(sum(not one.option for one in held.positions))
        note = "the sum of its securities, without options"
        return _figure(portfolio, held, count, "", "13F positions", note=note)
    note = "the sum of its holdings, without options"
    return _figure(portfolio, held, held.total(), "USD", "value of 13F holdings", note=note)


def _of_a_position(portfolio: Portfolio, held: Holdings, like: Position, measure: str) -> Figure:
    own = next((one for one in held.positions if one.key == like.key), None)
    details = {"segment": like.name, "url": own.url if own else held.url}
    details["note"] = "" if own else "it is not in the list"
    if measure == "dollars":
        value = own.value if own else Decimal(0)
        return _figure(portfolio, held, value, "USD", "value held", **details)
    amount = own.amount if own else Decimal(0)
    return _figure(portfolio, held, amount, "shares", "shares held", **details)


def _of_a_change(portfolio: Portfolio, before: Holdings, position: Position) -> Figure:
    old, new = (_of_a_position(portfolio, h, position, "shares") for h in (before, portfolio.held))
    assert old.period and new.period
    label = f"{old.period.end} to {new.period.end}"
    doubts = [f"in doubt: {one.doubt}" for one in (before, portfolio.held) if one.doubt]
    return derive(
        "new - old",
        {"new": new, "old": old},
        metric="shares_held_change",
        metric_label="change in shares held",
        period=Period(start=old.period.end + DAY, end=new.period.end, label=label),
        note="; ".join(["computed as the net change, since a 13F gives no trades", *doubts]),
    )


def _figure(
    portfolio: Portfolio, held: Holdings, value: Decimal | None, unit: str, label: str, **more: str
) -> Figure:
    if value is None or held.cover.quarter is None:
        raise Incalculable("; ".join(held.notes) or "its cover names no quarter")
    end, doubt = held.cover.quarter, held.doubt and f"in doubt: {held.doubt}"
    note = "; ".join(filter(None, (more.pop("note"), *held.notes, doubt)))
    return new_figure(
        value=value,
        unit=unit,
        currency="USD" * (unit == "USD"),
        entity=portfolio.manager.name,
        aliases=tuple(filter(None, portfolio.manager.aliases)),
        metric=label.lower().replace(" ", "_"),
        metric_label=label,
        period=Period(end=end, label=str(end), calendar=calendar_quarter_name(end)),
        basis="",
        provider=PROVIDER,
        form=held.cover.form,
        filed=held.filed,
        note=note,
        **{"url": held.url, **more},
    )
