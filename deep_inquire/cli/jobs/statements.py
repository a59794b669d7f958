"""`deep-inquire statements`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from deep_inquire.cli.jobs.running import OutputFlag, PeriodFlag, run_job, with_job_options
from deep_inquire.cli.output import JsonFlag, print_note
from deep_inquire.cli.run_options import InProcessFlag
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options, Report


@with_job_options
def statements(
    company: Annotated[str, Argument(metavar="COMPANY", help="Its name or ticker.")],
    options: "Options",
    period: PeriodFlag = "",
    quarterly: Annotated[bool, Option("--quarterly", help="Quarters, and not years.")] = False,
    update: Annotated[
        Path | None,
        Option(metavar="FILE", help="An earlier workbook of these. A copy gets the new periods."),
    ] = None,
    output: OutputFlag = None,
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """A company's three statements in its own lines, joined across filings.

    Their totals are checked, and a recast figure is marked with a dagger.

    --update keeps your own cells, sheets and formulas. It does not fill your rows into the new
    column, lengthen your ranges, or move references that are text or span several sheets. It needs
    the hidden keys that this command wrote into the workbook.
    """
    from deep_inquire.types.jobs import Job

    job = Job(kind="statements", company=company, period=period, quarterly=quarterly)
    if update is None:
        run_job(job, options, output=output, in_process=in_process, json=json)
    from deep_inquire.api.workbooks import open_workbook

    if output is None:
        raise UsageError(f"{update} is never changed, so name its copy: --output NEW.xlsx")
    old = open_workbook(update, output)

    def exported(report: "Report") -> bytes:
        done = old.updated(report)
        print_note(" ".join(done.said))
        return done.data

    job = replace(job, quarterly=quarterly or old.record.quarterly)
    run_job(job, options, output=output, in_process=in_process, json=json, exported=exported)
