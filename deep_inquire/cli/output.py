"""Results go to standard output and everything else to standard error, without control codes."""

import json
import sys
from typing import Annotated

import typer

from deep_inquire.text.safety import strip_controls

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
RunArgument = Annotated[
    str, typer.Argument(metavar="RUN", help="A run's id, the start of one, or `last`.")
]


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_result(text: str) -> None:
    print(strip_controls(text), flush=True)


def print_note(text: str) -> None:
    print(strip_controls(text), file=sys.stderr, flush=True)
