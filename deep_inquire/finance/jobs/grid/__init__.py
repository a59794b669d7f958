"""A grid's figures from the providers, a row at a time."""

import asyncio
from dataclasses import replace
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.identity import ANNUAL_FORMS
from deep_inquire.facts.periods.ranges import days_of
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.jobs.grid.columns import is_priced
from deep_inquire.finance.jobs.grid.periods import Reader
from deep_inquire.finance.listed.answering import answer_from_providers
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.listed.papers import filings_with
from deep_inquire.finance.providers.base import Filing
from deep_inquire.net.threads import in_thread
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Problem
from deep_inquire.types.requests import Answer, Asked

_YEARS = 3  # an earlier period that stands in, its twelve months, and those that it grew from


async def look_up(lookup: Lookup, job: Job, query: FigureQuery) -> FigureReply:
    """With no request, it says which company each row is. With no columns, where it files."""
    if query.request is None:
        return await in_thread(_companies, lookup, job.rows)
    [ticker], asked = job.rows, query.request.asked
    directory = await in_thread(lookup.directory)
    company = directory.by_ticker(ticker) or Company(ticker, job.company)
    if not job.columns:
        urls = [await in_thread(_filings, lookup, company, one) for one in asked]
        return FigureReply(urls=tuple(dict.fromkeys(url for own in urls for url in own)))
    for provider in lookup.chain.providers:  # working out every quarter since 2009 is slow
        provider.years = max(_years_needed(one, lookup.today) for one in asked)
    loop = asyncio.get_running_loop()

    def answer(one: Asked) -> Findings:
        asking = answer_from_providers(lookup, [company], one)
        return asyncio.run_coroutine_threadsafe(asking, loop).result()

    reader = Reader(answer)
    found = await in_thread(reader.read, job.columns, asked)
    causes = "; ".join(problem.message for problem in lookup.chain.problems)
    fault = Problem(message=f"{company.name}: {causes}", fault=True)
    answers = [
        replace(given, missing=fault.message)
        if given.figure is None and bool(causes) and await in_thread(_has_failed, reader, one)
        else given
        for one, given in zip(asked, found.answers, strict=True)
    ]
    problems = (fault,) * (answers != found.answers)
    return FigureReply(figures=tuple(found.figures), answers=tuple(answers), problems=problems)


def _years_needed(asked: Asked, today: date) -> int:
    when = asked.when
    first = min((days_of(point, today)[0].year for point in when.points), default=today.year)
    is_a_run = when.several or {"cagr", "average"} & {*asked.operations}
    run = when.count or _YEARS * bool(is_a_run)
    return min(max(0, today.year - first) + run + _YEARS, 100)


def _has_failed(reader: Reader, asked: Asked) -> bool:
    """Where the company's statements came, a line that they lack is no provider's failure."""
    return is_priced(asked) or not reader.periods


def _companies(lookup: Lookup, names: tuple[str, ...]) -> FigureReply:
    """An answer's value is the company's ticker, the same for each class of its shares."""
    directory = lookup.directory()
    answers = []
    tickers: dict[object, Company] = {}
    for name in names:
        try:
            company = lookup.company(name, directory)
        except UsageError as error:
            answers.append(Answer(metric=name, missing=str(error)))
        else:
            company = tickers.setdefault(company.cik or company.ticker, company)
            answers.append(Answer(metric=name, entity=company.name, value=company.ticker))
    causes = "; ".join(problem.message for problem in lookup.chain.problems)
    if directory or not causes or not any(answer.missing for answer in answers):
        return FigureReply(answers=tuple(answers))
    return FigureReply(
        answers=tuple(replace(a, missing=causes) if a.missing else a for a in answers),
        problems=(Problem(message=f"No list of companies could be had: {causes}", fault=True),),
    )


def _filings(lookup: Lookup, company: Company, asked: Asked) -> list[str]:
    """Twelve months need the latest annual report, and the latest quarterly one since."""
    if asked.terms[0].basis or asked.when.points:
        return filings_with(lookup, company, asked)

    def enough(filings: list[Filing]) -> bool:
        return any(filing.form in ANNUAL_FORMS for filing in filings)

    filed = lookup.chain.first(lambda p: p.filings(company, None, lookup.today, enough)) or []
    annual = next((filing for filing in filed if filing.form in ANNUAL_FORMS), None)
    latest = next((filing for filing in filed if filing.form in (*ANNUAL_FORMS, "10-Q")), None)
    return [filing.url for filing in (annual, latest) if filing]
