"""A grid as it will be run: with saved names written out, and within its limits."""

from dataclasses import replace
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.store.names import saved_names
from deep_inquire.store.runs import Store
from deep_inquire.types.jobs import Job
from deep_inquire.types.requests import Timeframe
from deep_inquire.types.runs import Options

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 100, 30, 1000
MOST_QUESTIONS = 200
_LONGEST = 1000  # characters, of a row or a column


def whole_grid(job: Job, options: Options, settings: Settings) -> tuple[Job, Options]:
    _check_size(job)  # before any work is spent on it
    names = saved_names(settings)
    rows = [company for row in job.rows for company in names.companies(row.strip())]
    columns = [names.in_column(" ".join(column.split())) for column in job.columns]
    job = replace(job, rows=tuple(rows), columns=tuple(columns))
    if job.earlier:
        job, options = _added_to_earlier(job, options, settings)
    job = replace(job, rows=(*dict.fromkeys(job.rows),), columns=(*dict.fromkeys(job.columns),))
    _check_size(job)
    if len(job.rows) * len(job.columns) > MOST_QUESTIONS:
        _check_questions(job)
    if job.estimates and not options.docs and not options.follow:
        raise UsageError(f"There is no file {job.estimates!r} for the estimates.")
    if job.period:
        _check_period(job.period)
    return job, options


def _added_to_earlier(job: Job, options: Options, settings: Settings) -> tuple[Job, Options]:
    """Its cells are kept unless the period, the day or the estimates are others now."""
    with Store(settings) as store:
        run_id = store.find(job.earlier)
        request, before = store.request(run_id), store.report(run_id).job
    if before is None or before.kind != "grid":
        raise UsageError(f"Run {run_id} is not a grid.")
    is_same = job.period in ("", before.period) and options.as_of in (None, request.options.as_of)
    job = replace(
        job,
        rows=(*before.rows, *job.rows),
        columns=(*before.columns, *job.columns),
        period=job.period or before.period,
        estimates=job.estimates or before.estimates,
        earlier=run_id if is_same and not job.estimates else "",
    )
    return job, replace(options, follow=run_id)


def _check_size(job: Job) -> None:
    rows, columns = len(set(job.rows)), len(set(job.columns))
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise UsageError(
            f"This grid has {rows:,} rows and {columns:,} columns. The most is {MOST_ROWS} rows, "
            f"{MOST_COLUMNS} columns and {MOST_CELLS:,} cells."
        )
    if any(len(text) > _LONGEST for text in (*job.rows, *job.columns, job.period)):
        raise UsageError(f"A row, a column or a period may have at most {_LONGEST:,} characters.")


def _check_questions(job: Job) -> None:
    from deep_inquire.finance.jobs.grid.columns import read_column

    count = len(job.rows) * sum(bool(read_column(c, date.today()).question) for c in job.columns)
    if count > MOST_QUESTIONS:
        raise UsageError(
            f"This grid asks {count} questions in words. The most is {MOST_QUESTIONS}."
        )


def _check_period(period: str) -> None:
    from deep_inquire.facts.periods.ranges import read_when

    if read_when(period, date.today()) == Timeframe():
        raise UsageError(f"{period!r} is not a period such as FY2024, Q2 FY2025 or last quarter.")
