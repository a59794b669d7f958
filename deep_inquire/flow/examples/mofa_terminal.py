"""Runs MOFA's stock terminal-input, which mofa-core installs as a file and not as a command."""

import runpy
from contextlib import suppress
from importlib.metadata import files

MAIN = "agents/terminal-input/terminal_input/main.py"

path = next(file.locate() for file in files("mofa-core") or () if file.as_posix().endswith(MAIN))
with suppress(EOFError, KeyboardInterrupt):
    runpy.run_path(str(path), run_name="__main__")
