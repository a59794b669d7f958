"""The terminal's prompt: each question carries on from the one before."""

import sys
from dataclasses import replace

from deep_inquire.cli.display import new_display
from deep_inquire.cli.output import print_note, shield_stdout
from deep_inquire.cli.prompts import read_line
from deep_inquire.cli.running import attend
from deep_inquire.errors import UsageError
from deep_inquire.planner.requests import new_request
from deep_inquire.settings import Settings
from deep_inquire.types.outcome import EXIT_CODES
from deep_inquire.types.runs import Options

_GREETING = "Ask a question. /new changes the subject, Ctrl-C stops a run, and /quit leaves."


async def converse(options: Options, settings: Settings, *, json: bool) -> int:
    """The exit code: 0 for a person who leaves, and the last run's for a script."""
    from deep_inquire.flow.nodes.terminal import connect

    shield_stdout()
    code = 0
    async with connect(settings) as client:
        if sys.stdin.isatty():
            print_note(_GREETING)
        while (line := read_line("\n› ")) not in (None, "/quit", "/exit"):
            if line == "/new":
                options = replace(options, follow="")
            elif line:
                try:
                    request = new_request(line, options, settings)
                    status = await attend(client, request, new_display(json=json))
                except UsageError as error:
                    print_note(f"Error: {error}")
                    code = 2
                    continue
                code = EXIT_CODES[status]
                if client.stores_runs and status in ("complete", "partial"):
                    options = replace(options, follow=request.run_id)
    return 0 if sys.stdin.isatty() else code
