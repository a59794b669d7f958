"""Each range in a company's releases, with its move and its result."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from deep_inquire.errors import RunError
from deep_inquire.finance.answers.library import Filing, Library
from deep_inquire.finance.earnings.periods import is_among, periods_asked
from deep_inquire.finance.earnings.record import Record
from deep_inquire.finance.earnings.releases import RELEASE_FORMS, Release, period_label
from deep_inquire.processor.jobs.desk import Desk
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.evidence import Evidence, Passage
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Problem

_MOST_NAMED = 8


async def read(desk: Desk, job: Job) -> Evidence:
    asked = periods_asked(job.period)

    def listed(record: Record) -> Evidence:
        rows = [
            record.row(issued)
            for release in record.releases
            for issued in record.issued_in(release)
            if is_among(issued.statement.period, asked)
        ]
        near = [
            release
            for release in record.releases
            if not release.next_quarter
            or not asked
            or any(one.year == release.next_quarter.year for one in asked)
        ]
        if not (rows or near):
            return nothing(desk, f"The releases here are on {quarters_of(record)}.")
        unread = [one for release in near for one in record.unread(record.outlook(release))]
        for release in near:  # so that the report can say what was read
            record.cite(release.cover)
        return found_in(desk, record, JobResult(guidance=tuple(rows), unread=tuple(unread)))

    return await with_record(desk, job, listed)


async def with_record(desk: Desk, job: Job, use: Callable[[Record], Evidence]) -> Evidence:
    """Of the releases at the query's addresses, or else of the company's among the documents."""
    if not desk.query.urls:
        return await desk.with_filings(lambda filings: _of_documents(desk, job, filings, use))
    fetched = await asyncio.gather(*(_fetched(desk, url) for url in desk.query.urls))
    pages = [one for one in fetched if isinstance(one, list) and one]
    identities = [page[0].identity for page in pages]
    called = (name for one in identities for name in (one.company, *one.aliases))
    names = tuple(dict.fromkeys(filter(None, (*called, job.company))))
    record = Record(Release(page, names) for page in pages)
    found = await asyncio.to_thread(use, record) if pages else nothing(desk, "")
    return replace(found, problems=tuple(one for one in fetched if isinstance(one, Problem)))


def found_in(desk: Desk, record: Record, result: JobResult) -> Evidence:
    passages, figures = record.evidence()
    return Evidence(query=desk.query, passages=passages, figures=figures, result=result)


def nothing(desk: Desk, reason: str) -> Evidence:
    """With no passages, which is how the planner tells."""
    return Evidence(query=desk.query, notes=(reason,) if reason else ())


def quarters_of(record: Record) -> str:
    labels = (period_label(one.quarter) for one in record.releases if one.quarter)
    return ", ".join(dict.fromkeys(labels)) or "no quarter that they name"


def _of_documents(
    desk: Desk, job: Job, filings: Sequence[Filing], use: Callable[[Record], Evidence]
) -> Evidence:
    library = Library((), filings)
    companies = library.named(job.company)
    if len(companies) > 1:
        return nothing(desk, f"“{job.company}” could be {' or '.join(companies[:_MOST_NAMED])}.")
    own = [f for f in filings if library.named(f.cover.identity.company) == companies]
    names = (*companies, *library.companies[companies[0]]) if companies else ()
    until = desk.query.filter.until
    # A report is long, so only the passages that have figures are fetched.
    read = (f.whole() if f.cover.identity.form in RELEASE_FORMS else f.with_facts() for f in own)
    documents = [Release(passages, names) for passages in read if passages]
    documents = [one for one in documents if not (until and one.day and one.day > until)]
    releases = [one for one in documents if one.cover.identity.form in RELEASE_FORMS]
    record = Record(releases, [one for one in documents if one not in releases])
    if any(one.quarter or record.outlook(one).statements for one in record.releases):
        return use(record)
    others = ", ".join(list(library.companies)[:_MOST_NAMED])
    about = f" They are about {others}." if others and not companies else ""
    return nothing(
        desk,
        f"None of your documents is an earnings release of {job.company}, with a headline such as "
        f"“{job.company} Reports Second Quarter Results”.{about}",
    )


async def _fetched(desk: Desk, url: str) -> list[Passage] | Problem:
    try:
        return list(await asyncio.to_thread(split_passages, await desk.document(url), "web"))
    except RunError as error:
        return Problem(message=f"Could not read {url}: {error}", fault=True)
