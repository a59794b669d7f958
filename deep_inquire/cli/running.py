"""Seeing one run through: from starting its engine to the exit code."""

import asyncio
import gc
import logging
import os
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import aclosing, asynccontextmanager
from typing import Any, NoReturn, cast

from deep_inquire.cli.display import Display
from deep_inquire.cli.output import shield_stdout
from deep_inquire.cli.prompts import review_plan
from deep_inquire.errors import RunError
from deep_inquire.flow.private import DATAFLOWS, TRANSPORT, PrivateDataflow
from deep_inquire.planner.client import Client
from deep_inquire.planner.state.log import end_chunk
from deep_inquire.settings import Settings
from deep_inquire.store.home import ERROR_LOG
from deep_inquire.types.codec import from_plain
from deep_inquire.types.outcome import EXIT_CODES, Status
from deep_inquire.types.plans import Plan
from deep_inquire.types.runs import Command, EventKind, Report, RunRequest

_CANCEL_SECONDS = 5.0
_STOPPED = "You stopped the run."
_OF_ONE_ATTEMPT = (EventKind.CHUNK, EventKind.PROGRESS)  # not shown once the report is written anew


def run_once(
    request: RunRequest,
    settings: Settings,
    display: Display,
    *,
    in_process: bool,
    server: str = "",
    then: Callable[[Report], None] | None = None,
) -> NoReturn:
    """`then` is given what the run came to, however it ended."""

    async def main() -> int:
        status: Status
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            async with _engine(settings, display, in_process, server) as client:
                status = await attend(client, request, display)
        except KeyboardInterrupt:
            status, reason = "cancelled", _STOPPED
        except RunError as error:
            status, reason = "failed", str(error)
        else:
            if then:
                then(display.view.report(request, unfinished=status))
            return EXIT_CODES[status]
        display.end(end_chunk(request.run_id, status, reason).to_dict(), stored=False)
        return EXIT_CODES[status]

    exit_after(main())


def exit_after(work: Coroutine[Any, Any, int]) -> NoReturn:
    """Exits at once, since a thread may still be waiting on a page that nobody wants now."""
    code = asyncio.new_event_loop().run_until_complete(work)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


async def attend(
    client: Client, request: RunRequest, display: Display, *, may_cancel: bool = True
) -> Status:
    """Shows a run up to its one end chunk. Ctrl-C cancels it, or else only stops watching."""
    loop = asyncio.get_running_loop()
    interrupted = asyncio.Event()
    before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(interrupted.set))
    showing = asyncio.create_task(_show(client, request, display))
    patience = _CANCEL_SECONDS if may_cancel else 0
    cancel = Command(run_id=request.run_id, action="cancel")
    cancelling = asyncio.create_task(_cancel_when(interrupted, client, cancel, showing, patience))
    status: Status
    try:
        ending = await showing
    except (RunError, asyncio.CancelledError) as error:
        status = "partial" if display.has_text else "failed"
        stopped = _STOPPED if may_cancel else "You stopped watching. The run goes on."
        status, reason = ("cancelled", stopped) if interrupted.is_set() else (status, str(error))
        usage, piece = display.view.usage, display.pieces
        ending = end_chunk(request.run_id, status, reason, usage, piece).to_dict()
    finally:
        cancelling.cancel()
        display.pause()
        signal.signal(signal.SIGINT, before)
    ending = display.last_chunk(ending)
    display.end(ending, stored=client.stores_runs and bool(display.view.tree))
    return cast(Status, ending["metadata"]["status"])


async def _show(client: Client, request: RunRequest, display: Display) -> dict[str, Any]:
    """Returns the end chunk. Those of earlier attempts are passed over."""
    ending = None
    reviewed = False
    async with aclosing(client.events(request)) as events:
        async for event in events:
            if event.seq < request.report_from and event.kind in _OF_ONE_ATTEMPT:
                display.view.add(event)
                continue
            if event.kind == EventKind.CHUNK and event.data.get("end"):
                ending = event.data
                display.view.add(event)
                if ending["content"]:  # it ends a report, and only memory follows
                    display.last_chunk(ending)
                continue
            if event.kind == EventKind.ATTEMPT_STARTED:
                ending = None
            display.show(event)
            if event.kind == EventKind.PLAN_PROPOSED and request.options.review and not reviewed:
                display.pause()
                client.command(review_plan(request.run_id, from_plain(Plan, event.data)))
                reviewed = True
    if ending is None:
        raise RunError("The run's events stopped before its end.")
    return ending


async def _cancel_when(
    interrupted: asyncio.Event,
    client: Client,
    cancel: Command,
    showing: asyncio.Task[Any],
    patience: float,
) -> None:
    await interrupted.wait()
    interrupted.clear()
    deadline = time.monotonic() + patience
    # Said again and again, because the run may not have begun yet. A second Ctrl-C ends the wait.
    while time.monotonic() < deadline and not interrupted.is_set():
        client.command(cancel)
        await asyncio.sleep(0.2)
    interrupted.set()
    showing.cancel()


@asynccontextmanager
async def _engine(
    settings: Settings, display: Display, in_process: bool, server: str
) -> AsyncIterator[Client]:
    if server:
        from deep_inquire.cli.remote import RemoteClient

        yield RemoteClient(server, settings)
        return
    if in_process:
        from deep_inquire.planner.service import local_planner

        gc.set_threshold(20_000)  # as in the nodes: a filer's facts are very many small objects
        log = logging.FileHandler(settings.folder("logs") / ERROR_LOG, "a", "utf-8", delay=True)
        logging.basicConfig(handlers=[log], level=logging.ERROR, format="%(asctime)s %(message)s")
        async with local_planner(settings) as planner:
            yield planner
        return
    folders = settings.folder("dataflows"), settings.folder("logs")
    with PrivateDataflow(DATAFLOWS / "dataflow.yml", *folders, "research-planner") as dataflow:
        display.starting("Starting the dataflow")
        from deep_inquire.flow.nodes.terminal import connect

        shield_stdout()
        os.environ.update(TRANSPORT)
        async with connect(settings, dataflow.wait_until_ready()) as client:
            watching = asyncio.create_task(_end_if_a_node_fails(dataflow, asyncio.current_task()))
            try:
                yield client
            finally:
                watching.cancel()


async def _end_if_a_node_fails(dataflow: PrivateDataflow, run: asyncio.Task[Any] | None) -> None:
    """The run begins while the workers are still loading."""
    from deep_inquire.net.threads import in_thread

    try:
        await in_thread(dataflow.wait_until_ready)
    except RunError as error:
        if run:
            run.cancel(str(error))
