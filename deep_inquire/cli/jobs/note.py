"""`deep-inquire note`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from deep_inquire.cli.jobs.running import (
    EstimatesFlag,
    OutputFlag,
    PeriodFlag,
    run_job,
    with_job_options,
)
from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_job_options
def note(
    company: Annotated[str, Argument(metavar="COMPANY", help="Its name or ticker.")],
    options: "Options",
    period: PeriodFlag = "",
    estimates: EstimatesFlag = "",
    output: OutputFlag = None,
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """One page on a company's quarter: its latest, unless a period is given.

    It has the results against your estimates or the guidance, the segments and management's
    reasons. It has no consensus figures.
    """
    from deep_inquire.types.jobs import Job

    job = Job(kind="note", company=company, period=period, estimates=estimates)
    run_job(job, options, output=output, in_process=in_process, json=json)
