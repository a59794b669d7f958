"""What the commands for jobs share: their flags, the run, and its rows or its file."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Option

from deep_inquire.cli.output import print_json, print_note
from deep_inquire.cli.run_options import with_options
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.types.jobs import Job
    from deep_inquire.types.runs import Options, Report

with_job_options = with_options(
    "docs", "no_web", "as_of", "max_cost", "max_tokens", "max_time", "model", "strict"
)
OutputFlag = Annotated[
    Path | None, Option("--output", "-o", help="Also write it to this file, such as x.xlsx.")
]
PeriodFlag = Annotated[str, Option(help='Such as "Q2 FY2024" or "2021 to 2023".')]
EstimatesFlag = Annotated[
    str, Option(metavar="FILE", help="Your own prices or estimates, as CSV or a workbook.")
]


def run_job(
    job: "Job",
    options: "Options",
    *,
    output: Path | None,
    in_process: bool,
    json: bool,
    exported: Callable[["Report"], bytes] | None = None,
) -> NoReturn:
    """`exported` makes the file for `output`, in place of the format that its name has."""
    from deep_inquire.cli.display import new_display
    from deep_inquire.cli.running import run_once
    from deep_inquire.export.formats import export, format_of
    from deep_inquire.planner.jobs.requests import job_request, with_own_files
    from deep_inquire.settings import Settings
    from deep_inquire.store.files import write_whole
    from deep_inquire.types.codec import to_json

    settings = Settings()
    job, options = with_own_files(job, options)
    request = job_request(job, options, settings)
    format = format_of(output) if output and not exported else ""
    if output and not output.absolute().parent.is_dir():
        raise UsageError(f"Cannot write {output}: there is no such folder.")
    if output and any(output.resolve() == Path(own).resolve() for own in request.options.docs):
        raise UsageError(f"{output} is one of your documents. Give --output another name.")
    if output and format == "xlsx":
        from deep_inquire.export.workbook.writing import refuse_to_replace

        refuse_to_replace(output)

    def deliver(report: "Report") -> None:
        for row in report.rows if json else ():
            print_json(to_json(row.to_dict()))
        for redline in report.redlines if json else ():  # the rows alone would not say it
            for note in (*redline.cautions, *(() if report.edits else ("No changes.",))):
                print_note(note)
        if output and report.blocks:
            try:
                write_whole(output, exported(report) if exported else export(report, format))
            except OSError as error:
                raise UsageError(f"Cannot write {output}: {error.strerror}.") from error
            print_note(f"Wrote {output}")

    display = new_display(json=False, stages=False, report=not json)
    run_once(request, settings, display, in_process=in_process, then=deliver)
