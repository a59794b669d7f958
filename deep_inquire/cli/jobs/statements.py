"""`deep-inquire statements`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from deep_inquire.cli.jobs.running import OutputFlag, PeriodFlag, run_job, with_job_options
from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_job_options
def statements(
    company: Annotated[str, Argument(metavar="COMPANY", help="Its name or ticker.")],
    options: "Options",
    period: PeriodFlag = "",
    quarterly: Annotated[bool, Option("--quarterly", help="Quarters, and not years.")] = False,
    output: OutputFlag = None,
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """A company's three statements in its own lines, joined across filings."""
    from deep_inquire.types.jobs import Job

    job = Job(kind="statements", company=company, period=period, quarterly=quarterly)
    run_job(job, options, output=output, in_process=in_process, json=json)
