"""Finds the annual and quarterly reports that print a company's statements."""

from collections.abc import Sequence
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.calendars import FiscalCalendar, add_months
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.providers.base import Filing
from deep_inquire.finance.statements.choosing import Periods
from deep_inquire.net.threads import in_thread
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.jobs import Job

_ANNUAL = ("10-K", "20-F", "40-F")


async def look_up(lookup: Lookup, job: Job, query: FigureQuery) -> FigureReply:
    return await in_thread(_reports, lookup, job)


def _reports(lookup: Lookup, job: Job) -> FigureReply:
    periods = Periods(job, lookup.today)
    try:
        company = lookup.company(job.company, lookup.directory())
    except UsageError as error:
        return FigureReply(missing=(str(error),))
    count = periods.count or periods.usual
    start = add_months(lookup.today, -(count * (3 if periods.quarterly else 12) + 12))
    start = date(max(min(periods.years) - 1, 1990), 1, 1) if periods.years else start
    forms = (*_ANNUAL, "10-Q") if periods.quarterly else _ANNUAL

    def listed(since: date | None) -> list[Filing]:
        filings = lookup.chain.first(lambda p: p.filings(company, since, lookup.today)) or []
        return [filing for filing in filings if filing.form.startswith(forms) and filing.period_end]

    if periods.years:
        filings = _for_years(listed(start), periods)
    else:
        filings = listed(start)
        if len(_ends(filings)) < count:  # it may have stopped filing
            filings = max(filings, listed(None), key=len)
        # An annual report has the year before its own as well.
        ends = _ends(filings)[: count if periods.quarterly else max(count - 1, 1)]
        filings = [filing for filing in filings if filing.period_end in ends]
    if not filings:
        kind = "annual or quarterly" if periods.quarterly else "annual"
        when = f" for {job.period}" if job.period else ""
        return FigureReply(missing=(f"No {kind} report of {company.name} was found{when}.",))
    return FigureReply(urls=tuple(filing.url for filing in filings))


def _ends(filings: Sequence[Filing]) -> list[date]:
    return sorted({filing.period_end for filing in filings if filing.period_end}, reverse=True)


def _for_years(filings: Sequence[Filing], periods: Periods) -> list[Filing]:
    """With the later ones that print those years again, and so may have recast them."""
    calendar = FiscalCalendar.from_year_ends(_ends([f for f in filings if f.form in _ANNUAL]))
    first, last = min(periods.years), max(periods.years) + (1 if periods.quarterly else 2)
    return [
        filing
        for filing in filings
        if (end := filing.period_end)
        and first <= (calendar.quarter(end).fiscal_year or end.year) <= last
    ]
