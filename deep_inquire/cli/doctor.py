"""`deep-inquire doctor`."""

from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result

_MARKS = {"ok": "✓", "note": "!", "problem": "✗"}


def doctor(
    no_web: Annotated[bool, typer.Option("--no-web", help="Do not try search or the SEC.")] = False,
    json: JsonFlag = False,
) -> None:
    """Check the settings, keys, model and dora, and say how to mend each.

    It makes three short model calls, asks each search engine and data provider once, reads a page
    and starts a dataflow.
    """
    from deep_inquire.cli.diagnosis import diagnose

    healthy = True
    for check in diagnose(no_web=no_web, tell=lambda why: print_note(why) if why else None):
        healthy &= check.status != "problem"
        if json:
            print_json(vars(check))
        else:
            remedy = f"\n{'':12}{check.remedy}" if check.remedy else ""
            is_named = check.detail.lower().startswith(check.service.lower())
            detail = check.detail if is_named else f"{check.service}: {check.detail}"
            print_result(f"{_MARKS[check.status]} {check.name:<10}{detail}{remedy}")
    raise typer.Exit(0 if healthy else 1)
