"""A seeded run of faults against real dora. Each run must end with one end chunk and a true status.

Usage: python -m benchmarks.faults [SEED] [HOW_MANY]
"""

import random
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from deep_inquire import Settings
from deep_inquire.store.database import BUSY_SECONDS
from deep_inquire.store.runs import Store
from tests.chunks import ending, report
from tests.flow.conftest import started, wiring
from tests.processes import chunks_until, node_process, rest, wait_for, with_home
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
    "partial": "llm_bad_key llm_no_credit llm_down llm_500 llm_silent llm_429 stream_always_cut",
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
        act(flow, terminal)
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


SCENARIOS = [
    *map(rig_fault, Fault),
    *(at(moment, f"kill {node}", kill(node)) for node in NODES for moment in MOMENTS),
    *(at(moment, "stop the terminal", stop_the_terminal) for moment in ("search", "5-0")),
    at("2-0", "lock the store briefly", lock_the_store(3)),
    at("2-0", "lock the store for long", lock_the_store(2.5 * BUSY_SECONDS), "partial"),
]


def check(flow, number, scenario):
    rig = flow.reset().rig
    rig.profile = replace(rig.profile, first_token_s=0.2, search_s=0.2, page_s=0.2)
    flags = ("--max-time", "90")
    chunks, expected = scenario(flow, lambda: flow.terminal(f"{QUESTION} ({number})", flags=flags))
    metadata = ending(chunks)
    assert metadata["status"] == expected, metadata
    with Store(Settings(home=flow.home)) as store:
        stored = store.report(metadata["run_id"])
    assert stored.markdown == report(chunks)
    assert stored.status in (expected, "interrupted")
    return stored.status


def main(seed, how_many):
    chosen = random.Random(seed).sample(SCENARIOS, min(how_many, len(SCENARIOS)))
    nodes, outcomes = wiring("dataflow.yml"), Counter()
    for node in nodes.values():
        node["max_restarts"] = len(chosen)
    with (
        tempfile.TemporaryDirectory() as folder,
        started(nodes, Path(folder), LLM_TIMEOUT="3") as flow,
    ):
        for number, (name, scenario) in enumerate(chosen):
            try:
                outcome = check(flow, number, scenario)
            except AssertionError as error:
                outcome = "WRONG"
                print(f"{name}: {error!r}"[:400], flush=True)
            outcomes[outcome] += 1
    print(f"{len(chosen)} runs: {dict(outcomes)}; processes left: {len(with_home(flow.home))}")
    return outcomes["WRONG"]


if __name__ == "__main__":
    given = list(map(int, sys.argv[1:]))
    sys.exit(bool(main(*given, *[1, len(SCENARIOS)][len(given) :])))
