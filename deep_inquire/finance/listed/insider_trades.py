"""What a company's insiders bought and sold, from their Forms 4."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.companies.directory import Company, name_words
from deep_inquire.facts.periods.calendars import DAY, add_months
from deep_inquire.facts.periods.ranges import window_of
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import derive, new_figure
from deep_inquire.finance.ownership.insiders import InsiderReport, Line, amended
from deep_inquire.finance.ownership.tables import Trade, deals_table, is_deal, trades_table, worth
from deep_inquire.finance.providers.sec.lines import PROVIDER
from deep_inquire.finance.providers.sec.ownership import OwnershipForms
from deep_inquire.types.documents import Table
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import OwnershipAsked, Timeframe

MOST_FILINGS = 150  # at the SEC's rate, these take 45 s
_USUAL_MONTHS = 3
_ROLES = {
    "ceo": r"\bCEO\b|chief executive",
    "cfo": r"\bCFO\b|chief financial",
    "coo": r"\bCOO\b|chief operating",
    "cto": r"\bCTO\b|chief technology",
    "directors": r"(?:^|, )director(?:,|$)",
}


@dataclass(frozen=True)
class InsiderTrades:
    company: Company
    who: str  # as the filings name them
    start: date
    end: date
    trades: Sequence[Trade]  # newest first
    unplaced: Sequence[InsiderReport]
    url: str

    @property
    def title(self) -> str:
        return f"{self.company.name} insider trades on Form 4, {self.start} to {self.end}"

    @property
    def tables(self) -> list[Table]:
        sums = f"{self.title}: shares bought and sold, without grants, gifts, exercises or tax"
        every = f"{self.title}: each transaction, newest first"
        return [deals_table(self.trades, sums), trades_table(self.trades, every)]


def trading_days(when: Timeframe, today: date) -> tuple[date, date]:
    if when.fiscal:
        raise UsageError("insiders' trades go by calendar dates: name those, not a fiscal period")
    if len(when.points) > 1 and not when.between:
        raise UsageError("insiders' trades are given for one period at a time")
    if when.frequency == "ttm" and not (when.points or when.count):
        return add_months(today, -12) + DAY, today
    start, end = window_of(when, today) or (add_months(today, -_USUAL_MONTHS) + DAY, today)
    if when.points and when.points[0].day and not when.points[0].whole_month:
        start = min(start, when.points[0].day)  # prices start at that day's close; trades do not
    if start > end:
        raise UsageError(f"the period from {start} has not begun by {end}")
    return start, end


def find_trades(
    forms: OwnershipForms, company: Company, days: tuple[date, date], today: date, insider: str = ""
) -> InsiderTrades:
    """Raises UsageError for too long a period, or an insider who is not in its filings."""
    start, end = days
    # A form is listed under its first trade, and may be filed late.
    filings = [
        f for f in forms.insider_filings(company, start, today) if (f.period_end or f.filed) <= end
    ]
    if len(filings) > MOST_FILINGS:
        raise UsageError(
            f"{len(filings)} Forms 4 were filed for {start} to {end}, "
            f"over the limit of {MOST_FILINGS}: ask for a shorter period"
        )
    if not filings:  # which is no proof of no trades: many foreign companies' insiders file none
        raise RunError(f"no Form 4 was filed for {start} to {end}")
    # Its list also has the forms that it files as an owner of other companies.
    own = [one for one in map(forms.insider_report, filings) if one.issuer_cik == company.cik]
    reports = _of(insider, amended(own), days) if insider else amended(own)
    trades = [(r, t) for r in reports for t in r.trades if t.day and start <= t.day <= end]
    trades.sort(key=lambda trade: trade[1].day or start, reverse=True)
    is_one = insider and len({report.owner_ciks for report in reports}) == 1
    who = reports[0].owner if is_one else f"{company.name} {insider or 'insiders'}"
    unplaced = [report for report in dict.fromkeys(r for r, _ in trades) if report.is_unplaced]
    return InsiderTrades(company, who, start, end, trades, unplaced, forms.page_of(company))


def _of(insider: str, reports: list[InsiderReport], days: tuple[date, date]) -> list[InsiderReport]:
    if role := _ROLES.get(insider.lower()):
        chosen = [one for one in reports if re.search(role, one.role, re.IGNORECASE)]
    else:
        chosen = [one for one in reports if any(_is_named(name, insider) for name in one.owners)]
    people = {one.owner_ciks: one.owner for one in chosen}
    if not people:
        others = ", ".join(sorted({one.owner for one in reports})[:12]) or "nobody"
        raise UsageError(f"no Form 4 for {days[0]} to {days[1]} is by {insider}, but by {others}")
    if insider.lower() != "directors" and not frozenset.intersection(*people):
        raise UsageError(f"{insider!r} could be {' or '.join(people.values())}")
    return [one for one in reports if one.owner_ciks in people]


def _is_named(filed: str, asked: str) -> bool:
    """The SEC puts the surname first, and has first names in full: Tim Cook is COOK TIMOTHY D."""
    own, words = name_words(filed), name_words(asked)
    if not words or set(words) <= set(own):
        return bool(words)
    given = (word for word in own[1:] if len(word) > 2)
    return own[:1] == words[-1:] and any(
        word.startswith(words[0]) or words[0].startswith(word) for word in given
    )


def traded(found: InsiderTrades, asked: OwnershipAsked) -> list[Figure]:
    """Shares are counted for each security, and dollars for all. Raises Incalculable."""
    code = "P" if asked.direction == "bought" else "S"
    deals = [(report, line) for report, line in found.trades if is_deal(line) and line.code == code]
    if found.unplaced and any(is_deal(line) for one in found.unplaced for line in one.trades):
        raise Incalculable(f"it is not clear which trades {found.unplaced[0].url} amends")
    groups: defaultdict[str, defaultdict[InsiderReport, list[Line]]]
    groups = defaultdict(lambda: defaultdict(list))
    for report, line in reversed(deals):
        groups[line.security.casefold() * (asked.measure == "shares")][report].append(line)
    is_shares = asked.measure == "shares"
    described = {
        "unit": "shares" if is_shares else "USD",
        "currency": "" if is_shares else "USD",
        "metric": f"insider_{asked.measure}_{asked.direction}",
        "metric_label": f"{'shares' if is_shares else 'value of shares'} {asked.direction}",
        "basis": "",
        "provider": PROVIDER,
    }
    whole = {
        "entity": found.who,
        "period": Period(start=found.start, end=found.end, label=f"{found.start} to {found.end}"),
        "url": found.url,
        "note": f"the sum of the Form 4 lines with code {code}, which leaves out grants, gifts, "
        "exercises and shares withheld for tax",
    }
    figures = []
    for by_report in groups.values():
        security = next(iter(by_report.values()))[0].security if len(groups) > 1 else ""
        parts = {
            f"x{number}": _part(report, lines, is_shares, described)
            for number, (report, lines) in enumerate(by_report.items())
        }
        template = f"sum({', '.join(parts)})" if len(parts) > 8 else " + ".join(parts)
        figures.append(derive(template, parts, segment=security, **whole))
    return figures or [new_figure(value=Decimal(0), **described, **whole)]


def _part(
    report: InsiderReport, lines: Sequence[Line], is_shares: bool, described: dict[str, str]
) -> Figure:
    counts = [line.shares for line in lines if line.shares is not None]
    value = sum(counts, Decimal(0)) if is_shares else worth(lines)
    if value is None or len(counts) < len(lines):
        raise Incalculable(f"{report.url} gives no price or no amount for a trade")
    first, *_, last = sorted(line.day for line in [*lines, *lines] if line.day)
    return new_figure(
        value=value,
        entity=report.owner,
        period=Period(
            start=first, end=last, label=f"{first} to {last}" if last > first else str(last)
        ),
        url=report.url,
        form=report.form,
        filed=report.filed,
        note=f"the sum of {len(lines)} lines" * (len(lines) > 1),
        **described,
    )
