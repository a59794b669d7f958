"""The redline: what was added, removed and reworded from one document to another."""

import asyncio
from collections.abc import Sequence

from deep_inquire.errors import DeepInquireError, RunError, UsageError
from deep_inquire.facts.identity import ANNUAL_FORMS
from deep_inquire.facts.request.subjects import companies_meant
from deep_inquire.finance.answers.library import Filing, Library
from deep_inquire.processor.extract.document import Document
from deep_inquire.processor.jobs.desk import Desk
from deep_inquire.processor.jobs.diff.comparing import compare
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Evidence, Source
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Problem


async def read(desk: Desk, job: Job) -> Evidence:
    """With a `period`, it gives the company's annual reports for that fiscal year as sources."""
    try:
        if job.period:
            found = await desk.with_filings(lambda filings: _annual_reports(filings, job))
            return Evidence(query=desk.query, sources=found)
        old = await _document(desk, job.old)
        new = old if job.new == job.old else await _document(desk, job.new)
        if job.older_first and _is_later(old, new):
            old, new = new, old
        done = await asyncio.to_thread(compare, old, new, job.section)
    except DeepInquireError as error:
        return Evidence(query=desk.query, problems=(Problem(message=str(error), fault=True),))
    result = JobResult(edits=done.edits, redlines=(done.redline,))
    return Evidence(query=desk.query, passages=done.passages, result=result)


def _is_later(one: Document, other: Document) -> bool:
    """By the periods that they report on, or else by their dates."""
    for own, others in ((one.identity.end, other.identity.end), (one.date, other.date)):
        if own and others and own != others:
            return own > others
    return False


async def _document(desk: Desk, url: str) -> Document:
    try:
        return await desk.document(url)
    except RunError as error:
        name = site_of(url) if url.startswith("file:") else url
        raise RunError(f"Could not read {name}: {error}") from error


def _annual_reports(filings: Sequence[Filing], job: Job) -> tuple[Source, ...]:
    meant = Library((), filings).named(job.company)
    if len(meant) > 1:
        raise UsageError(f"{job.company} could be {' or '.join(meant)}.")
    covers = [filing.cover for filing in filings]
    return tuple(
        Source(url=cover.url, title=cover.title)
        for cover in sorted(covers, key=lambda cover: cover.url)
        if cover.identity.form in ANNUAL_FORMS and str(cover.identity.fiscal_year) == job.period
        if meant and companies_meant(meant[0], {cover.identity.company: cover.identity.aliases})
    )
