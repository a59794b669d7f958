from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag


def check(
    report: Annotated[
        str | None, typer.Argument(help="A Markdown report, or - for standard input.")
    ] = None,
    docs: Annotated[
        list[str] | None,
        typer.Option(help="A file or folder to check against. Can be given again."),
    ] = None,
    claims: Annotated[
        str | None, typer.Option(help="A file with one JSON {id, claim, source} a line, or -.")
    ] = None,
    web: Annotated[bool, typer.Option(help="Read the pages that the report links to.")] = True,
    json: JsonFlag = False,
) -> None:
    """Check a report against its links or your documents. Exits 5 if a claim is unsupported."""
    import asyncio

    from deep_inquire.cli.checking import check_claims, check_report
    from deep_inquire.errors import UsageError
    from deep_inquire.settings import Settings

    if claims is not None and report is None and not docs:
        work = check_claims(claims, Settings(), json=json)
    elif claims is None and report is not None:
        work = check_report(report, docs or [], Settings(), web=web, json=json)
    else:
        raise UsageError("Give either a report, with or without --docs, or --claims FILE")
    raise typer.Exit(asyncio.run(work))
