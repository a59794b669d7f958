"""One page on a quarter."""

from dataclasses import replace

from deep_inquire.errors import UsageError
from deep_inquire.finance.earnings.periods import quarter_asked
from deep_inquire.planner.jobs.guidance import read_releases
from deep_inquire.planner.jobs.work import Work
from deep_inquire.types.jobs import Job


async def carry_out(work: Work, job: Job) -> None:
    quarter_asked(job.period)
    if not job.estimates:
        return await read_releases(work, job)
    if not (sheet := work.document(job.estimates)):
        raise UsageError(f"There is no file of estimates called {job.estimates}.")
    return await read_releases(work, replace(job, estimates=sheet.url), [sheet])
