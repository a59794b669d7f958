"""Results go to standard output and everything else to standard error, without control codes."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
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


def shield_stdout() -> None:
    """Keeps standard output for Python alone: dora logs there, and cannot be told not to."""
    sys.stdout.flush()
    own = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    sys.stdout = own


@contextmanager
def unshielded_stdout() -> Iterator[None]:
    """For line editing, which works only on the process's first standard output."""
    shield = os.dup(1)
    os.dup2(sys.stdout.fileno(), 1)
    try:
        with redirect_stdout(sys.__stdout__):
            yield
    finally:
        os.dup2(shield, 1)
        os.close(shield)
