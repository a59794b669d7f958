"""Checks a job, and makes the request for its run. Light to import."""

import os
from dataclasses import replace
from datetime import date
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.planner.jobs.grid_request import whole_grid
from deep_inquire.planner.requests import new_request
from deep_inquire.settings import Settings
from deep_inquire.text.questions import checked_question
from deep_inquire.text.sites import site_of
from deep_inquire.types.grids import split_heading
from deep_inquire.types.jobs import Job
from deep_inquire.types.runs import Options, RunRequest

_NEEDS = {
    "grid": ("rows", "columns"),
    "statements": ("company",),
    "diff": ("old", "new"),
    "guidance": ("company",),
    "note": ("company",),
}
_MOST_NAMED = 6


def job_request(job: Job, options: Options, settings: Settings) -> RunRequest:
    job, options = checked_job(job, options, settings)
    title = checked_question(title_of(job))  # its saved names have been read already
    return replace(new_request(title, options, settings), question=title, job=job)


def checked_job(job: Job, options: Options, settings: Settings) -> tuple[Job, Options]:
    if job.kind == "grid":
        job, options = whole_grid(job, options, settings)
    for name in _NEEDS[job.kind]:
        given = getattr(job, name)
        if not given or not all(map(str.strip, [given] if isinstance(given, str) else given)):
            raise UsageError(f"The {job.kind} job needs its {name}, and none may be empty.")
    if job.kind == "statements" and job.period:
        from deep_inquire.finance.statements.choosing import Periods

        Periods(job, date.today())  # refuses a bad period before the run starts
    return job, options


def with_own_files(job: Job, options: Options) -> tuple[Job, Options]:
    """For a caller on this computer: a path that the job names joins the documents."""
    paths: list[str] = []

    def address(name: str) -> str:
        try:
            path = Path(name).expanduser().absolute()
            if not (name and path.is_file()):
                return name
        except (OSError, RuntimeError, ValueError):  # it is no path at all
            return name
        paths.append(str(path))
        return Path(os.path.abspath(path)).as_uri()

    job = replace(
        job,
        rows=tuple(map(address, job.rows)),
        old=address(job.old),
        new=address(job.new),
        estimates=address(job.estimates),
    )
    return job, replace(options, docs=(*options.docs, *paths))


def title_of(job: Job) -> str:
    def named(names: tuple[str, ...]) -> str:
        shown = [site_of(name) if name.startswith("file:") else name for name in names]
        more = f" and {len(shown) - _MOST_NAMED} more" if shown[_MOST_NAMED:] else ""
        return ", ".join(name[:200] for name in shown[:_MOST_NAMED]) + more

    titles = {
        "grid": f"{named(job.rows)}: {named(tuple(split_heading(c)[0] for c in job.columns))}",
        "statements": f"{job.company}: {'quarterly' if job.quarterly else 'annual'} statements",
        "diff": f"{job.company and job.company + ': '}"
        f"what changed from {named((job.old,))} to {named((job.new,))}",
        "guidance": f"{job.company}: guidance and results",
        "note": f"{job.company}: earnings note",
    }
    is_item = job.section[:1].isdigit() and " " not in job.section
    section = f"Item {job.section.upper()}" if is_item else job.section
    title = ", ".join(filter(None, (titles[job.kind], section, job.period)))
    return title.replace("what", "What", title.startswith("what changed"))
