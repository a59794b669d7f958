"""Starting the real command, and watching the processes that it starts."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil


def start(*args, **more):
    """The command in a process group of its own, as a shell would start it."""
    return subprocess.Popen(
        [sys.executable, "-m", "deep_inquire", *map(str, args)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **more,
    )


@contextmanager
def served(**more):
    """`deep-inquire serve` on a free port. Gives its URL, and must end cleanly when told to."""
    server = start("serve", "--port", "0", **more)
    try:
        yield next(m[0] for line in server.stderr if (m := re.search(r"http://[\d.:]+\d", line)))
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait()
    assert server.returncode == 0


def chunks_until(process, wanted):
    """The chunks of `--json`, up to the first that is wanted."""
    seen = []
    for line in process.stdout:
        seen.append(json.loads(line))
        if wanted(seen[-1]):
            return seen
    raise AssertionError(f"it ended first: {seen[-1:]} {process.stderr.read()}")


def rest(process):
    """The remaining chunks, once the process has ended."""
    process.stdin.close()
    chunks = [json.loads(line) for line in process.stdout]
    process.wait()
    return chunks


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def with_home(home):
    """Every other live process that was started with this home folder."""
    return [
        process
        for process in psutil.process_iter(["environ", "status"])
        if (process.info["environ"] or {}).get("DEEP_INQUIRE_HOME") == str(home)
        and process.info["status"] != psutil.STATUS_ZOMBIE
        and process.pid != os.getpid()
    ]


def node_process(home, name):
    def is_node(process):
        try:
            return any(part.endswith(f"/{name}") for part in process.cmdline())
        except psutil.NoSuchProcess:
            return False

    return wait_for(lambda: next(filter(is_node, with_home(home)), None))
