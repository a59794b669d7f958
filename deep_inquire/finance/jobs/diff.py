"""Finds a company's annual report for a fiscal year at the SEC."""

from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.identity import ANNUAL_FORMS
from deep_inquire.facts.periods.calendars import closing_year, near
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.finance.listed.lookup import Lookup, asking_for
from deep_inquire.net.threads import in_thread
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Problem


async def look_up(lookup: Lookup, job: Job, query: FigureQuery) -> FigureReply:
    try:
        urls = await in_thread(_annual_reports, lookup, job.company, int(job.period))
    except UsageError as error:
        return FigureReply(problems=(Problem(message=str(error), fault=True),))
    return FigureReply(urls=urls)


def _annual_reports(lookup: Lookup, name: str, year: int) -> tuple[str, ...]:
    company = lookup.company(name, lookup.directory())
    start, end = date(year, 1, 1), min(date(year + 2, 1, 1), lookup.today)
    filings = lookup.chain.first(lambda provider: provider.filings(company, start, end)) or []
    ends = {f.url: f.period_end for f in filings if f.form in ANNUAL_FORMS and f.period_end}
    if not ends:
        return ()
    # The company's own figures say what it calls a year: a retailer's 2023 may end in 2024.
    when = read_when(f"fiscal year {year}", lookup.today)
    series = lookup.series(company, asking_for("net_income", when))
    if series and series.wanted:
        return tuple(url for url, day in ends.items() if near(day, series.wanted[-1].end))
    return tuple(url for url, day in ends.items() if closing_year(day) == year)
