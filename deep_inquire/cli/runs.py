"""`deep-inquire runs`."""

from typing import Annotated

import typer

from deep_inquire.cli.forget import finish_forgetting
from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result


def runs(
    last: Annotated[int | None, typer.Option(min=1, help="Only the newest N.", metavar="N")] = None,
    json: JsonFlag = False,
) -> None:
    """List earlier runs, newest first."""
    from deep_inquire.settings import Settings
    from deep_inquire.store.runs import Store

    finish_forgetting(settings := Settings())
    with Store(settings) as store:
        found = store.runs(last or -1)
    if not found:
        print_note('No runs yet. Start one with: deep-inquire ask "…"')
    for run in found:
        if json:
            print_json(vars(run))
        else:
            when, question = run.created[:16].replace("T", " "), " ".join(run.question.split())
            print_result(f"{run.id}  {when}  {run.status:<11}  {question[:100]}")
