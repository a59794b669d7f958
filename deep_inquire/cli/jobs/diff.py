"""`deep-inquire diff`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from deep_inquire.cli.jobs.running import OutputFlag, run_job, with_job_options
from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_job_options
def diff(
    names: Annotated[
        list[str],
        Argument(
            metavar="[COMPANY] OLD NEW", help="Two files or addresses, or a company and two years."
        ),
    ],
    options: "Options",
    section: Annotated[str, Option(metavar="NAME", help='Such as 1A or "risk factors".')] = "",
    output: OutputFlag = None,
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """Show what was added, removed and reworded from one filing to the next.

    It ignores moved text, punctuation, page furniture and dates that only rolled forward a year. A
    sentence that was both moved and reworded shows as removed and added. Tables compare best when
    both files have the same format.
    """
    from deep_inquire.types.jobs import Job

    if len(names) not in (2, 3):
        raise UsageError("Give two files or addresses, or a company and two years.")
    *company, old, new = names
    job = Job(kind="diff", company="".join(company), old=old, new=new, section=section)
    run_job(job, options, output=output, in_process=in_process, json=json)
