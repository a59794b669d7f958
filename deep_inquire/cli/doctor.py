"""`deep-inquire doctor`."""

from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_result

_MARKS = {"ok": "✓", "note": "!", "problem": "✗"}


def doctor(
    no_web: Annotated[bool, typer.Option("--no-web", help="Do not try search or the SEC.")] = False,
    json: JsonFlag = False,
) -> None:
    """Check the settings, keys, model and dora, and say how to mend each.

    It makes one short model call and one search, and starts a dataflow.
    """
    from deep_inquire.cli.diagnosis import diagnose

    healthy = True
    for check in diagnose(no_web=no_web):
        healthy &= check.status != "problem"
        if json:
            print_json(vars(check))
        else:
            remedy = f"\n{'':12}{check.remedy}" if check.remedy else ""
            print_result(f"{_MARKS[check.status]} {check.name:<10}{check.detail}{remedy}")
    raise typer.Exit(0 if healthy else 1)
