"""A company's earnings releases: the user's own, or else EDGAR's."""

from collections.abc import Sequence

from deep_inquire.errors import RunError, UsageError
from deep_inquire.finance.earnings.periods import periods_asked
from deep_inquire.planner.jobs.work import Work
from deep_inquire.types.evidence import DocumentRef
from deep_inquire.types.jobs import Job


async def carry_out(work: Work, job: Job) -> None:
    periods_asked(job.period)
    await read_releases(work, job)


async def read_releases(work: Work, job: Job, beside: Sequence[DocumentRef] = ()) -> None:
    """`beside` are documents that the job needs wherever the releases come from."""
    run = work.run
    reasons: list[str] = []
    if any(document not in beside for document in run.documents):
        own = await work.read("documents", "Read your releases", job, documents=run.documents)
        if own.passages:
            return
        reasons += own.notes
    if run.options.no_web:
        reasons = reasons or ["No earnings release is among your files."]
        raise UsageError(" ".join([*reasons, "The web is turned off, so EDGAR was not asked."]))
    listed = await work.look_up("edgar", f"Find the releases of {job.company}", job)
    if not listed.urls:
        # A provider that failed knows no company either, and its failure is the cause.
        reasons += [f"{problem.message}." for problem in listed.problems] or listed.missing
        raise RunError(" ".join(reasons))
    found = await work.read(
        "releases", "Read the releases", job, documents=beside, urls=listed.urls
    )
    if not found.passages:
        raise RunError(" ".join([*found.notes, *(problem.message for problem in found.problems)]))
