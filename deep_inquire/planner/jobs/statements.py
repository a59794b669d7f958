"""The statements job: the user's filings if they have the company's statements, else the SEC's."""

from deep_inquire.errors import RunError, UsageError
from deep_inquire.planner.jobs.work import Work
from deep_inquire.types.jobs import Job


async def carry_out(work: Work, job: Job) -> None:
    run = work.run
    reasons: list[str] = []
    if run.documents:
        found = await work.read("own", "Read your filings", job, documents=run.documents)
        if found.result.statement_rows:
            return
        reasons += [*found.notes, *(problem.message for problem in found.problems)]
    if run.options.no_web:
        reasons += ["The web is turned off, so give its filings as documents."]
        raise UsageError(_none(job, reasons))
    listed = await work.look_up("listed", f"Find {job.company}'s filings", job)
    reasons += [*listed.missing, *(problem.message for problem in listed.problems)]
    if listed.urls:
        found = await work.read("filed", f"Read {len(listed.urls)} filings", job, urls=listed.urls)
        if found.result.statement_rows:
            return
        reasons += [*found.notes, *(problem.message for problem in found.problems)]
    raise RunError(_none(job, reasons))


def _none(job: Job, reasons: list[str]) -> str:
    sentences = [f"There are no statements for {job.company}", *reasons[:6]]
    return " ".join(f"{one.rstrip('.')}." for one in sentences)
