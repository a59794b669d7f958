"""`deep-inquire terminal`."""

from typing import TYPE_CHECKING

from deep_inquire.cli.output import JsonFlag
from deep_inquire.cli.run_options import with_run_options

if TYPE_CHECKING:
    from deep_inquire.types.runs import Options


@with_run_options
def terminal(options: "Options", json: JsonFlag = False) -> None:
    """Ask question after question, as the terminal-input node of a started dataflow.

    Each question follows the last until you type /new. Ctrl-C cancels a run, and /quit leaves.
    """
    from deep_inquire.cli.conversation import converse
    from deep_inquire.cli.running import exit_after
    from deep_inquire.planner.requests import checked_options
    from deep_inquire.settings import Settings

    exit_after(converse(checked_options(options), Settings(), json=json))
