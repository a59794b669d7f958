"""`deep-inquire grid`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from deep_inquire.cli.jobs.running import (
    EstimatesFlag,
    OutputFlag,
    PeriodFlag,
    run_job,
    with_job_options,
)
from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag, repeatable

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_job_options
def grid(
    options: "Options",
    rows: Annotated[
        list[str] | None, repeatable("--row", "ROW", "A company, a saved list or a document.")
    ] = None,
    columns: Annotated[
        list[str] | None, repeatable("--column", "COLUMN", "A metric, a formula or a question.")
    ] = None,
    earlier: Annotated[
        str, Option(metavar="RUN", help="Add to this grid, and keep its finished cells.")
    ] = "",
    period: PeriodFlag = "",
    estimates: EstimatesFlag = "",
    output: OutputFlag = None,
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """Compare companies or documents in a table, with a source for each cell.

    With no --period, flows are of the latest twelve months. The last row is the median of the cells
    that are alike. A question costs two model calls a cell; with no model it gets the nearest
    sentence. --earlier tries failed cells again.
    """
    from deep_inquire.types.jobs import Job

    job = Job(
        kind="grid",
        rows=tuple(rows or ()),
        columns=tuple(columns or ()),
        earlier=earlier,
        period=period,
        estimates=estimates,
    )
    run_job(job, options, output=output, in_process=in_process, json=json)
