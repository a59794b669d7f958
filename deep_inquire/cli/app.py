"""The list of commands, and the edge where an error becomes one line and an exit code."""

import importlib.util
import io
import sys

import typer

from deep_inquire.cli.output import print_note
from deep_inquire.errors import DeepInquireError, UsageError

app = typer.Typer(
    help="Answer a research question with a report that can be audited.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _group() -> None:
    pass


for _name in [
    "ask",
    "terminal",
    "runs",
    "show",
    "resume",
    "read",
    "find",
    "facts",
    "calc",
    "check",
    "serve",
    "monitor",
    "mcp",
    "memory",
    "watch",
    "doctor",
]:
    if importlib.util.find_spec(f"deep_inquire.cli.{_name}"):
        _module = importlib.import_module(f"deep_inquire.cli.{_name}")
        _command = getattr(_module, _name)
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, name=_name)
        else:
            app.command(_name, context_settings=getattr(_module, "CONTEXT", None))(_command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8 whatever the locale, and a terminal what it can show.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    try:
        sys.exit(app(prog_name="deep-inquire", standalone_mode=False))
    except DeepInquireError as error:
        print_note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except typer.TyperException as error:
        print_note(f"Error: {error.format_message()}" if sys.argv[1:] else error.format_message())
        sys.exit(error.exit_code)
    except typer.Abort:
        sys.exit(130)
