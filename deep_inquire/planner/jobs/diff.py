"""The redline's plan: find the two documents, and have them compared where they are read."""

from dataclasses import replace

from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.planner.jobs.work import Work
from deep_inquire.text.sites import host_of
from deep_inquire.types.jobs import Job
from deep_inquire.types.redlines import MOST_CHARACTERS

_PLAIN_TEXT = (".txt", ".text", ".md", ".markdown", ".csv", ".tsv")
_MOST_PLAIN_BYTES = 3 * MOST_CHARACTERS


async def carry_out(work: Work, job: Job) -> None:
    if job.company:
        years = [_fiscal_year(name) for name in (job.old, job.new)]
        old, new = [await _annual_report(work, job, year) for year in years]
    else:
        old, new = _address(work, job.old), _address(work, job.new)
    own = [document for document in work.run.documents if document.url in (old, new)]
    found = await work.read(
        "compare",
        "Compare the two documents",
        replace(job, old=old, new=new, period=""),
        documents=own,
        urls=[url for url in dict.fromkeys((old, new)) if host_of(url)],
        vital=True,
    )
    if not found.result.redlines:
        raise UsageError(" ".join(problem.message for problem in found.problems))


def _address(work: Work, name: str) -> str:
    if document := work.document(name):
        if document.name.lower().endswith(_PLAIN_TEXT) and document.size > _MOST_PLAIN_BYTES:
            raise UsageError(
                f"{document.name} is too long to compare: the limit for a text file is "
                f"{_MOST_PLAIN_BYTES // 10**6} MB."
            )
        return document.url
    if host_of(name):
        return name
    is_year = len(name) < 12 and any(when.year for when in periods_in(name.upper()))
    hint = " To compare two years, name the company first." if is_year else ""
    raise UsageError(f"{name} is not a file that can be read, or a web address.{hint}")


def _fiscal_year(text: str) -> int:
    match periods_in(text.strip().upper()):
        case [when] if when.year and not (when.part or when.month):
            return when.year
    raise UsageError(
        f"{text!r} is not a fiscal year, such as 2024 or FY24. "
        "To compare other reports than annual ones, give their files or addresses."
    )


async def _annual_report(work: Work, job: Job, year: int) -> str:
    asked, wanted = replace(job, period=str(year)), f"{job.company}'s annual report for {year}"
    if documents := work.run.documents:
        own = await work.read(
            f"own-{year}", f"Look for {wanted}", asked, documents=documents, vital=True
        )
        if own.sources:
            return own.sources[0].url
    if work.run.options.no_web:
        raise UsageError(f"{wanted} is not among your documents, and the web is turned off.")
    filed = await work.look_up(f"filed-{year}", f"Find {wanted} at the SEC", asked)
    if not filed.urls:
        causes = " ".join(problem.message for problem in filed.problems)
        raise RunError(f"Could not find {wanted}. {causes or 'The SEC lists none for that year.'}")
    return filed.urls[0]
