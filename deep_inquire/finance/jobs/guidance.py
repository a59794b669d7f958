"""Where EDGAR has a company's earnings releases."""

from datetime import date, timedelta

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.calendars import add_months
from deep_inquire.finance.earnings.periods import periods_asked
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.net.threads import in_thread
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.jobs import Job

_LATEST = {"guidance": 6, "note": 3}
_MOST = 20


async def look_up(lookup: Lookup, job: Job, query: FigureQuery) -> FigureReply:
    return await in_thread(_releases, lookup, job)


def _releases(lookup: Lookup, job: Job) -> FigureReply:
    try:
        company = lookup.company(job.company, lookup.directory())
    except UsageError as error:
        return FigureReply(missing=(str(error),))
    start, end, most = lookup.today - timedelta(2 * 366), lookup.today, _LATEST[job.kind]
    if periods := periods_asked(job.period):
        # Fiscal 2024 may begin as early as February 2023, or as late as March 2024.
        first, last = periods[0], periods[-1]
        start = add_months(date(first.year - 1, 1, 31), 3 * (first.part or 1) - 4)
        end = min(end, add_months(date(last.year, 5, 31), 3 * (last.part or 4)))
        most = _MOST
    filings = lookup.chain.first(lambda provider: provider.filings(company, start, end)) or []
    releases = [filing for filing in filings if filing.is_earnings_release][:most]
    urls = [lookup.chain.first(lambda p, f=f: p.exhibit_url(f)) or f.url for f in releases]  # type: ignore[misc]
    none = f"EDGAR lists no earnings release of {company.name} from {start} to {end}."
    return FigureReply(urls=tuple(urls), missing=() if urls else (none,))
