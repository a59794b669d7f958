"""`deep-inquire ask`."""

from typing import TYPE_CHECKING, Annotated

import typer

from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag, with_run_options

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_run_options
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    options: "Options",
    in_process: InProcessFlag = False,
    json: JsonFlag = False,
) -> None:
    """Research a question, and print a cited report."""
    from deep_inquire.cli.running import run_once
    from deep_inquire.planner.requests import new_request
    from deep_inquire.settings import Settings

    settings = Settings()
    run_once(new_request(question, options, settings), settings, in_process=in_process, json=json)
