"""The list of commands, and the edge where an error becomes one line and an exit code."""

import errno
import io
import os
import sys

import typer

from deep_inquire.cli.ask import ask
from deep_inquire.cli.calc import calc
from deep_inquire.cli.check import check
from deep_inquire.cli.doctor import doctor
from deep_inquire.cli.facts import facts
from deep_inquire.cli.find import find
from deep_inquire.cli.forget import delete
from deep_inquire.cli.init import init
from deep_inquire.cli.jobs.diff import diff
from deep_inquire.cli.jobs.grid import grid
from deep_inquire.cli.jobs.guidance import guidance
from deep_inquire.cli.jobs.note import note
from deep_inquire.cli.jobs.statements import statements
from deep_inquire.cli.mcp import mcp
from deep_inquire.cli.memory import memory
from deep_inquire.cli.monitor import monitor
from deep_inquire.cli.names import names
from deep_inquire.cli.output import print_note
from deep_inquire.cli.ownership import holdings, insiders
from deep_inquire.cli.read import read
from deep_inquire.cli.resume import resume
from deep_inquire.cli.runs import runs
from deep_inquire.cli.serve import serve
from deep_inquire.cli.show import show
from deep_inquire.cli.terminal import terminal
from deep_inquire.cli.watch import watch
from deep_inquire.errors import DeepInquireError, UsageError

app = typer.Typer(
    help="Answer a research question with a report that can be audited.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


for _command in (ask, terminal, runs, show, resume, delete, read, find, facts, check):
    app.command()(_command)
for _command in (grid, statements, diff, guidance, note):
    app.command()(_command)
app.command(context_settings={"ignore_unknown_options": True})(calc)  # "-5 + 3" is no option
for _command in (insiders, holdings, serve, monitor, mcp, init, doctor):
    app.command()(_command)
app.add_typer(memory, name="memory")
app.add_typer(names, name="names")
app.add_typer(watch, name="watch")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8 whatever the locale, and a terminal what it can show.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    try:
        # On Windows, typer would take the `*`, `$` and `%` of a question for patterns.
        sys.exit(app(prog_name="deep-inquire", standalone_mode=False, windows_expand_args=False))
    except DeepInquireError as error:
        print_note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except typer.TyperException as error:
        message = error.format_message()  # for a bare command, it is the help
        print_note(message if message.startswith("Usage:") else f"Error: {message}")
        sys.exit(error.exit_code)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        print_note(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}.")
        os._exit(1)  # a usual exit would flush the output, and fail again
    except typer.Abort:
        sys.exit(130)
