"""A private dataflow: a dora coordinator and daemon of our own, on loopback, gone when we are.

They are run by a keeper process (keeper.py), which ends them all when its standard input closes.
That happens however this process ends, kill -9 included. Light to import, so that the nodes can
start while the caller is still loading.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import TracebackType
from typing import Self

from deep_inquire.errors import RunError

WORKING_FOLDER = "DEEP_INQUIRE_NODE_FOLDER"  # where nodes find the same .env files as the user
READY = "The node is ready."  # what a node prints, and the keeper looks for in its log

TRANSPORT = {"DORA_ZENOH_CONFIG_OVERLAY": str(Path(__file__).with_name("zenoh.json5"))}

_PACKAGE = Path(__file__).parents[1]
# In the installed package, or else in the checkout.
DATAFLOWS = (_PACKAGE if (_PACKAGE / "dataflows").is_dir() else _PACKAGE.parent) / "dataflows"


class PrivateDataflow:
    def __init__(self, dataflow: Path, scratch: Path, logs: Path, first: str = "") -> None:
        """dora's files live in a new folder under `scratch`. Nodes' errors are kept in `logs`.

        With `first`, it is ready twice: when that node is, and when all are. dora holds what is
        sent to the others in between.
        """
        keeper = [sys.executable, "-P", "-m", "deep_inquire.flow.keeper"]
        self._keeper = subprocess.Popen(
            [*keeper, dataflow, scratch, logs, first],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {WORKING_FOLDER: os.getcwd()},
            # Out of reach of the terminal's Ctrl-C, which cancels the run and not the nodes.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows's way
            text=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        assert self._keeper.stdin is not None
        self._keeper.stdin.close()
        self._keeper.wait()

    def wait_until_ready(self) -> int:
        """The port at which dynamic nodes join."""
        assert self._keeper.stdout is not None
        report = json.loads(self._keeper.stdout.readline() or '{"error": "its keeper died"}')
        if "error" in report:
            raise RunError(
                f"The dataflow did not start: {report['error']} "
                "`deep-inquire doctor` may say why, and --in-process works without dora."
            )
        return int(report["port"])
