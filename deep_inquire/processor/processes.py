"""Calls made in other processes: to use every core, and to stop code that cannot be interrupted.

`multiprocessing` would run the user's script again in each of them, so these are plain
subprocesses that take pickled calls on their standard input. They end when idle, and with their
parent.
"""

import atexit
import gc
import math
import os
import pickle
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from deep_inquire.errors import RunError

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_PROGRAM = "from deep_inquire.processor.processes import serve; serve()"
_IDLE_SECONDS = 5
_OUT_OF_TIME, _OUT_OF_MEMORY = 70, 71


class Stopped(RunError):
    """The process ended before its call did. Another try may go better."""


@dataclass
class Allowance:
    """What this process may use. Time is the processor's, so a busy machine changes nothing."""

    until: float = math.inf
    memory: float = math.inf


_allowance = Allowance()
_is_serving = False


def call(function: str, *arguments: object) -> Any:
    """Blocks until "module:function" has returned in another process, or raises what it raised."""
    if _is_serving:
        return pkgutil.resolve_name(function)(*arguments)
    with _pool.process() as process:
        result, error = process.ask(function, arguments)
    if error:
        raise error
    return result


@contextmanager
def limited(seconds: float, memory: int) -> Iterator[Allowance]:
    """For use under `call`, whose caller gets `Stopped` if either limit is passed."""
    _allowance.until, _allowance.memory = time.process_time() + seconds, memory
    try:
        yield _allowance
    finally:
        _allowance.until = _allowance.memory = math.inf


class _Process:
    def __init__(self) -> None:
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent to handle
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # and on Windows
            )
        except OSError as error:
            raise Stopped(f"no process could be started to read it: {error.strerror}") from error
        self.idle_since = math.inf

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, function: str, arguments: tuple[object, ...]) -> tuple[Any, Exception | None]:
        assert self._child.stdin
        assert self._child.stdout
        try:
            pickle.dump((function, arguments), self._child.stdin)
            self._child.stdin.flush()
            result, error = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            code = self._child.wait()
            causes = {
                _OUT_OF_TIME: "reading it took longer than the time limit",
                _OUT_OF_MEMORY: "reading it took more memory than the limit",
            }
            raise Stopped(causes.get(code, f"its reader crashed (exit code {code})")) from None
        return result, error

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        self.kill()
        for pipe in filter(None, (self._child.stdin, self._child.stdout)):
            with suppress(BrokenPipeError):
                pipe.close()


class _Pool:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.Lock()
        # One more than a folder takes, so that a fetched page need not wait for it.
        self._places = threading.Semaphore(CORES + 1)
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()

    @contextmanager
    def process(self) -> Iterator[_Process]:
        with self._places:
            process = self._take()
            try:
                yield process
            except BaseException:
                self._end(process)
                raise
            with self._lock:
                process.idle_since = time.monotonic()
                self._idle.append(process)

    def kill(self) -> None:
        for process in list(self._all):
            process.kill()

    def _take(self) -> _Process:
        with self._lock:
            while self._idle:
                if (process := self._idle.pop()).is_alive:
                    return process
                self._end(process)
            self._all.add(process := _Process())
        threading.Thread(target=self._end_when_idle, args=(process,), daemon=True).start()
        return process

    def _end_when_idle(self, process: _Process) -> None:
        while process in self._all:
            time.sleep(1)
            with self._lock:
                if process in self._idle and time.monotonic() > process.idle_since + _IDLE_SECONDS:
                    self._idle.remove(process)
                    self._end(process)

    def _end(self, process: _Process) -> None:
        process.close()
        self._all.discard(process)


_pool = _Pool()
atexit.register(_pool.kill)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.forget)


def serve() -> None:
    """The other process's whole life."""
    global _is_serving
    _is_serving = True
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no reply
    threading.Thread(target=_watch, args=(int(sys.argv[1]),), daemon=True).start()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            gc.disable()  # reading makes many small objects, and few cycles
            replies.write(_reply(function, arguments))
            replies.flush()
            gc.enable()
    os._exit(0)


def _reply(function: str, arguments: tuple[object, ...]) -> bytes:
    try:
        return pickle.dumps((call(function, *arguments), None))
    except Exception as error:  # noqa: BLE001 - raised again in the caller
        import traceback

        error.add_note(traceback.format_exc())
        return pickle.dumps((None, error))


def _watch(parent: int) -> None:
    time.sleep(0.5)  # most calls are over before this import is needed
    import psutil

    process = psutil.Process()
    while psutil.pid_exists(parent) if os.name == "nt" else os.getppid() == parent:
        if time.process_time() > _allowance.until:
            os._exit(_OUT_OF_TIME)
        if process.memory_info().rss > _allowance.memory:
            os._exit(_OUT_OF_MEMORY)
        time.sleep(0.2)
    os._exit(0)
