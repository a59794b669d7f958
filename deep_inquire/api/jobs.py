"""An analyst's jobs, from Python. Each gives a `Report`, and takes the options of `research`."""

import os
from collections.abc import Sequence
from typing import Any

from deep_inquire.api.options import options_from
from deep_inquire.api.research import report_on
from deep_inquire.planner.jobs.requests import job_request, with_own_files
from deep_inquire.settings import Settings
from deep_inquire.types.jobs import Job
from deep_inquire.types.runs import Report

Name = str | os.PathLike[str]


def grid(
    rows: Name | Sequence[Name],
    columns: str | Sequence[str],
    *,
    period: str = "",
    estimates: Name = "",
    earlier: str = "",
    **options: Any,
) -> Report:
    """Companies or documents by metrics, formulas or questions. See `Report.cells`.

    With the id of an `earlier` grid, `rows` and `columns` are those to add to it.
    """
    job = Job(
        kind="grid",
        rows=_names(rows),
        columns=_names(columns),
        earlier=earlier,
        period=str(period),
        estimates=os.fspath(estimates),
    )
    return _done(job, **options)


def statements(
    company: str, *, period: str = "", quarterly: bool = False, **options: Any
) -> Report:
    """The three statements in the company's own lines. See `Report.statement_rows`."""
    job = Job(kind="statements", company=company, period=str(period), quarterly=quarterly)
    return _done(job, **options)


def diff(
    old: Name | int, new: Name | int, *, company: str = "", section: str = "", **options: Any
) -> Report:
    """Two files or addresses, or two years of `company`. See `Report.edits`."""
    job = Job(kind="diff", company=company, old=str(old), new=str(new), section=str(section))
    return _done(job, **options)


def guidance(company: str, *, period: str = "", **options: Any) -> Report:
    """Each range that the company issued, and the result against it. See `Report.guidance`."""
    return _done(Job(kind="guidance", company=company, period=str(period)), **options)


def earnings_note(
    company: str, *, period: str = "", estimates: Name = "", **options: Any
) -> Report:
    """One page on a quarter: the latest, unless `period` names another."""
    job = Job(kind="note", company=company, period=str(period), estimates=os.fspath(estimates))
    return _done(job, **options)


def _names(given: Name | Sequence[Name]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str | os.PathLike) else given))


def _done(job: Job, settings: Settings | None = None, **options: Any) -> Report:
    settings = settings or Settings()
    return report_on(job_request(*with_own_files(job, options_from(options)), settings), settings)
