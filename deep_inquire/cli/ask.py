"""`deep-inquire ask`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import InProcessFlag, with_run_options
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_run_options
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    options: "Options",
    in_process: InProcessFlag = False,
    server: Annotated[str, typer.Option(metavar="URL", help="Ask a running `serve`.")] = "",
    json: JsonFlag = False,
) -> None:
    """Research a question, and print a cited report.

    Part of each hard limit is kept for the report. Prompts are reserved by an estimate, so an
    unusual tokenizer can pass a limit slightly.

    Headings exist in English, Chinese, Japanese, Spanish, French, German and Portuguese, as
    translated by a model. --outline takes up to 12 of your own, --words is from 30 to 10,000, and
    --audience needs a model.

    A claim's confidence is high with two independent sites, or with a figure from a filing, a tier
    1 site or your file. It is medium with one ordinary source, and low with a snippet or no
    support.

    --since and --until keep pages that have no date. Under --review, #1 in a step stands for the
    answer to step 1.
    """
    from deep_inquire.cli.display import new_display
    from deep_inquire.cli.running import run_once
    from deep_inquire.planner.requests import new_request
    from deep_inquire.settings import Settings

    if server and in_process:
        raise UsageError("Choose one of --server and --in-process.")
    settings = Settings()
    if server:  # the run to follow is in the server's store
        request = new_request(question, replace(options, follow=""), settings)
        request = replace(request, options=replace(request.options, follow=options.follow))
    else:
        request = new_request(question, options, settings)
    run_once(request, settings, new_display(json=json), in_process=in_process, server=server)
