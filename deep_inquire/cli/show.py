"""`deep-inquire show`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from deep_inquire.cli.forget import finish_forgetting
from deep_inquire.cli.output import RunArgument, print_note, print_result
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.settings import Settings
    from deep_inquire.types.runs import Report

Format = Literal["md", "json", "html", "pdf", "docx", "csv", "xlsx", "bibtex", "ris", "csl"]
Style = Literal["simple", "apa", "mla", "chicago", "ieee"]
Length = Literal["ultra_brief", "brief", "standard", "detailed", "comprehensive"]


def show(
    run: RunArgument,
    format: Annotated[Format | None, Option(help="By default, md or that of --output.")] = None,
    cite: Annotated[Style, Option(help="The style of the source list.")] = "simple",
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    evidence: Annotated[
        bool, Option("--evidence", help="Also the formulas, inputs, scores and plan.")
    ] = False,
    summary: Annotated[Length | None, Option(help="A checked summary of this length.")] = None,
    tree: Annotated[bool, Option("--tree", help="The steps of the research.")] = False,
    node: Annotated[str, Option(metavar="ID", help="One step's full input and output.")] = "",
) -> None:
    """Print or export a run's report, a summary of it, or its steps.

    Summaries run from 50 tokens to 2,000. The styles simple and ieee cite by number, and the others
    by author.
    """
    from deep_inquire.settings import Settings
    from deep_inquire.store.runs import Store
    from deep_inquire.store.views import RunView

    if sum(map(bool, (tree, node, summary, format or output or evidence))) > 1:
        raise UsageError(
            "Choose one of --tree, --node, --summary and --format, --output or --evidence."
        )
    finish_forgetting(settings := Settings())
    with Store(settings) as store:
        run_id = store.find(run)
        if node:
            if (found := store.node(run_id, node)) is None:
                raise UsageError(f"Run {run_id} has no node {node!r}. --tree lists them.")
            print_result(json.dumps(found, indent=2, ensure_ascii=False))
        elif tree:
            from rich.console import Console

            from deep_inquire.cli.display.tree import draw_tree

            Console().print(draw_tree(RunView(store.events(run_id))))
        elif summary:
            print_result(_summarize(store.report(run_id), summary, settings))
        else:
            _export(store.report(run_id), format, cite, output, evidence)


def _summarize(report: "Report", length: Length, settings: "Settings") -> str:
    import asyncio
    from contextlib import aclosing

    from deep_inquire.generator.writer import Writer

    async def write() -> str:
        async with aclosing(Writer(settings)) as writer:
            return await writer.summarize(report, length)

    return asyncio.run(write())


def _export(
    report: "Report", format: str | None, cite: str, output: Path | None, evidence: bool
) -> None:
    from deep_inquire.export.formats import export, format_of
    from deep_inquire.store.files import write_whole

    if report.status != "complete":
        print_note(f"The status of this run is {report.status}. {report.reason}".strip())
    named = format or (format_of(output) if output else "md")
    if output is None and sys.stdout.isatty() and named in ("pdf", "docx", "xlsx"):
        raise UsageError(f"A {named} file is not text: add --output report.{named}.")
    data = export(report, named, cite, evidence=evidence)
    if output is not None:
        try:
            write_whole(output, data)
        except OSError as error:
            raise UsageError(f"Cannot write {output}: {error.strerror}.") from error
    elif format is None and sys.stdout.isatty():
        from deep_inquire.cli.display.report import print_blocks
        from deep_inquire.export.styles.restyling import restyled

        print_blocks(b for b in restyled(report, cite).blocks if evidence or b.part != "appendix")
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
