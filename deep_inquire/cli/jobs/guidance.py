"""`deep-inquire guidance`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from deep_inquire.cli.jobs.running import OutputFlag, PeriodFlag, run_job, with_job_options
from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_job_options
def guidance(
    company: Annotated[str, Argument(metavar="COMPANY", help="Its name or ticker.")],
    options: "Options",
    period: PeriodFlag = "",
    output: OutputFlag = None,
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """Each range that a company guided to, how it moved, and the result against it.

    From EDGAR it reads an 8-K's first exhibit 99, so it misses 6-Ks, calls and slides. Guidance in
    words, such as "mid-single digits", is only quoted.
    """
    from deep_inquire.types.jobs import Job

    job = Job(kind="guidance", company=company, period=period)
    run_job(job, options, output=output, in_process=in_process, json=json)
