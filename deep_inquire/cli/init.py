"""`deep-inquire init`."""

import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from deep_inquire.cli.output import print_result
from deep_inquire.errors import UsageError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write out the dataflows, examples and a settings file. No file is overwritten."""
    from deep_inquire.flow.private import DATAFLOWS
    from deep_inquire.store.files import write_whole

    # The build steps point into a checkout, and an installed Deep Inquire has its nodes already.
    texts = {
        path.name: re.sub(r" *build: .*\n", "", path.read_text("utf-8"))
        for path in sorted(DATAFLOWS.glob("*.yml"))
    }
    examples = (files("deep_inquire.flow") / "examples").iterdir()
    for example in sorted((one for one in examples if one.is_file()), key=str):
        texts[example.name] = example.read_text("utf-8")
    texts[".env.example"] = (files("deep_inquire.settings") / "example.env").read_text("utf-8")
    if taken := [name for name in texts if os.path.lexists(folder / name)]:
        raise UsageError(f"{folder} already has {', '.join(taken)}. Nothing was written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            write_whole(folder / name, text.encode())
            print_result(str(folder / name))
    except OSError as error:
        raise UsageError(f"Cannot write in {folder}: {error.strerror}.") from error
