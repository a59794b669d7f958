"""Faults to put a real dataflow through. A run must end with one end chunk and a true status."""

import shutil
import signal
import sqlite3
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import psutil

from deep_inquire import Settings
from deep_inquire.store.database import BUSY_SECONDS
from deep_inquire.store.runs import Store
from tests.chunks import ending, report
from tests.flow.conftest import started, wiring
from tests.processes import chunks_until, node_process, rest, start, wait_for, with_home
from tests.rig import QUESTION, Fault

NODES = [
    "research-planner",
    "serper-search",
    "article-processor",
    "finance-tools",
    "research-generator",
]
MOMENTS = ["llm", "search", "page", *(f"{stage}-0" for stage in range(10))]
STATUS_AFTER = {
    "failed": "search_bad_key search_no_credit search_down search_500 search_silent search_429",
    "no_evidence": "search_empty",
    "partial": "llm_bad_key llm_no_credit llm_down llm_500 llm_silent llm_429 stream_always_cut"
    " llm_bad_json",  # the sources' words cannot be compared
}


def rig_fault(fault):
    def scenario(flow, ask):
        flow.rig.faults.add(fault)
        return rest(ask()), next(
            (s for s, f in STATUS_AFTER.items() if fault in f.split()), "complete"
        )

    return f"{fault}", scenario


def at(moment, name, act, status="complete"):
    def scenario(flow, ask):
        terminal, chunks = ask(), []
        if moment.isalpha():
            wait_for(lambda: flow.rig.requests(moment))
        else:
            chunks = chunks_until(terminal, lambda chunk: chunk["id"] == moment)
        chunks += act(flow, terminal) or []
        return chunks + rest(terminal), status

    return f"{name} at {moment}", scenario


def kill(node):
    return lambda flow, terminal: node_process(flow.home, node).kill()


def stop_the_terminal(flow, terminal):
    terminal.send_signal(signal.SIGSTOP)
    time.sleep(5)
    terminal.send_signal(signal.SIGCONT)


def lock_the_store(seconds):
    def lock(flow, terminal):
        with closing(sqlite3.connect(flow.home / "store.sqlite3", timeout=30)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            time.sleep(seconds)

    return lock


def fill_the_store(flow, terminal):
    """To SQLite, a limit on the size of files is a full disk. It is lifted when the run ends."""
    planner = node_process(flow.home, "research-planner")
    limits = planner.rlimit(psutil.RLIMIT_FSIZE)
    planner.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    try:
        return chunks_until(terminal, lambda chunk: "end" in chunk)
    finally:
        planner.rlimit(psutil.RLIMIT_FSIZE, limits)


RIG_FAULTS = dict(map(rig_fault, Fault))
KILLS = dict(at(moment, f"kill {node}", kill(node)) for node in NODES for moment in MOMENTS)
OTHERS = dict(
    [
        *(at(moment, "stop the terminal", stop_the_terminal) for moment in ("search", "5-0")),
        at("2-0", "lock the store briefly", lock_the_store(3)),
        at("2-0", "lock the store for long", lock_the_store(2.5 * BUSY_SECONDS), "partial"),
        at("page", "fill the store", fill_the_store, "failed"),
        at("2-0", "fill the store", fill_the_store, "partial"),
    ]
)
SCENARIOS = RIG_FAULTS | KILLS | OTHERS


@contextmanager
def dataflow_under_faults(folder):
    nodes = wiring("dataflow.yml")
    for node in nodes.values():
        node["max_restarts"] = len(SCENARIOS)
    with started(nodes, folder, LLM_TIMEOUT="3") as flow:
        yield flow
    assert with_home(flow.home) == []


def check(flow, name):
    """Gives the status in the store. A run whose end could not be stored must be resumable."""
    rig = flow.reset().rig
    rig.profile = replace(rig.profile, first_token_s=0.2, search_s=0.2, page_s=0.2)
    # Pages that an earlier run had cached would not be fetched, and so would meet no fault.
    shutil.rmtree(flow.home / "cache" / "http", ignore_errors=True)
    question = f"{QUESTION} ({list(SCENARIOS).index(name)})"
    flags = ("--max-time", "90")
    chunks, expected = SCENARIOS[name](flow, lambda: flow.terminal(question, flags=flags))
    metadata = ending(chunks)
    assert metadata["status"] == expected, metadata
    assert rig.requests("page") or name.startswith("search")
    with Store(Settings(home=flow.home)) as store:
        stored = store.report(metadata["run_id"])
    assert stored.markdown == report(chunks)
    if stored.status != expected:
        assert stored.status == "interrupted" and "store" in metadata["reason"]
        resumed = start("resume", stored.id, "--in-process", "--json", env=flow.environment)
        assert rest(resumed)[-1]["metadata"]["status"] == "complete"
    return stored.status
