"""Forgets a topic in a process that is killed part-way.

For each number on standard input, a child is killed at that step: a change to a file, or a
statement that commits or compacts. The steps that it took are printed. With 0 it is not killed.
"""

import itertools
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import contextmanager

from tests.environment import ROOT

STATEMENTS = ("COMMIT", "VACUUM", "PRAGMA wal_checkpoint", "DELETE FROM tasks", "ROLLBACK")
CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.chmod")


@contextmanager
def dying(topic):
    command = [sys.executable, "-m", "tests.memory.dying", topic]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:

        def die_at(step):
            print(step, file=process.stdin, flush=True)
            *steps, status = process.stdout.readline().rstrip("\n").split("\t")
            assert int(status) == (-signal.SIGKILL if step else 0), steps
            return steps

        yield die_at


def forget_until(last, forgetting):
    count, connect = itertools.count(1), sqlite3.connect

    def step(name):
        os.write(1, f"{name}\t".encode())
        if next(count) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*args, **options):
        connection = connect(*args, **options)
        connection.set_trace_callback(lambda sql: sql.startswith(STATEMENTS) and step(sql))
        return connection

    sqlite3.connect = traced
    sys.addaudithook(lambda event, args: event in CHANGES and step(f"{event} {args[:2]}"))
    forgetting.carry_out()


def main():
    from deep_inquire.memory import Memory
    from deep_inquire.memory.forgetting import Forgetting, provenance  # noqa: F401
    from deep_inquire.settings import Settings

    forgetting = Forgetting(Memory(Settings()), sys.argv[1], "topic")
    for line in sys.stdin:
        if not (child := os.fork()):
            forget_until(int(line), forgetting)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
