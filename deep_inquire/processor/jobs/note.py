"""One quarter's results, what they are held against, and the prose that may explain them."""

from deep_inquire.finance.earnings.note import Note, commentary
from deep_inquire.finance.earnings.periods import quarter_asked
from deep_inquire.finance.earnings.record import Record
from deep_inquire.finance.earnings.releases import period_label
from deep_inquire.finance.estimates import read_estimates
from deep_inquire.processor.jobs.desk import Desk
from deep_inquire.processor.jobs.guidance import found_in, nothing, quarters_of, with_record
from deep_inquire.types.evidence import Evidence
from deep_inquire.types.jobs import Job, JobResult


async def read(desk: Desk, job: Job) -> Evidence:
    asked = quarter_asked(job.period)
    sheet = await desk.document(job.estimates) if job.estimates else None

    def noted(record: Record) -> Evidence:
        reporting = [one for one in record.releases if one.quarter and asked in (None, one.quarter)]
        if not reporting:
            wanted = period_label(asked) if asked else "a quarter"
            return nothing(
                desk, f"No release here is on {wanted}: they are on {quarters_of(record)}."
            )
        release = reporting[-1]
        companies = {release.names[0]: (*release.names[1:], job.company)}
        estimates = (
            read_estimates(sheet.blocks, job.estimates, sheet.title, companies) if sheet else None
        )
        for passage in (release.cover, *commentary(release)):
            record.cite(passage)
        result = JobResult(
            note_lines=tuple(Note(record, release, estimates).lines()),
            guidance=tuple(map(record.row, record.issued_in(release))),
            unread=tuple(record.unread(record.outlook(release))),
        )
        return found_in(desk, record, result)

    return await with_record(desk, job, noted)
