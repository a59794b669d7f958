from pathlib import Path
from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag


def check(
    report: Annotated[
        str | None,
        typer.Argument(help="A Word, PDF, Markdown or text file, or - for standard input."),
    ] = None,
    docs: Annotated[
        list[str] | None,
        typer.Option(help="A file or folder to check against. Can be given again."),
    ] = None,
    claims: Annotated[
        str | None, typer.Option(help="A file with one JSON {id, claim, source} a line, or -.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write a Word memo here, with comments on it."),
    ] = None,
    web: Annotated[
        bool, typer.Option(help="Read the pages that it links to, or else its companies' filings.")
    ] = True,
    json: JsonFlag = False,
) -> None:
    """Check a memo against its sources. Exits 5 on an error, and 6 if support is lacking.

    It exits 3 if the judge failed. With --claims, it exits 5 if a claim is unsupported; with no
    model, a claim that code cannot settle gets an estimate from shared words, whose method is
    `wording`.
    """
    import asyncio

    from deep_inquire.cli.checking import check_claims, check_report
    from deep_inquire.errors import UsageError
    from deep_inquire.settings import Settings

    if claims is not None and report is None and not docs and not output:
        work = check_claims(claims, Settings(), json=json)
    elif claims is None and report is not None:
        work = check_report(report, docs or [], Settings(), web=web, json=json, output=output)
    else:
        raise UsageError("Give either a report, with or without --docs and -o, or --claims FILE")
    raise typer.Exit(asyncio.run(work))
