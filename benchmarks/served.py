"""A served dataflow on the rig's timings: one `medium` run alone, and then many at once.

Usage: python -m benchmarks.served [RUNS_AT_ONCE]
"""

import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from deep_inquire.flow.private import DATAFLOWS, PrivateDataflow
from tests.chunks import ending, report
from tests.flow.conftest import wiring
from tests.processes import served, with_home
from tests.rig import QUESTION, Profile, Rig
from tests.server.conftest import Api

NODES = {node["path"] for node in wiring("serve.yml").values()}
RIG = "the rig and the clients"


def timed_run(api, question):
    began = time.time()
    session = api.start(question, no_memory=True)
    events = api.events(session)
    took = time.time() - began
    chunks = [event["data"] for event in events if event["kind"] == "CHUNK"]
    metadata = ending(chunks)
    whole = [event["seq"] for event in events] == list(range(len(events)))
    own = (
        session.endswith(metadata["run_id"])
        and report(chunks) == api.get(session).json()["markdown"]
    )
    return {
        "seconds": took,
        "complete": metadata["status"] == "complete",
        "intact": whole and own,
        **metadata["usage"],
    }


def cpu_seconds(home):
    seconds = Counter({RIG: time.process_time()})
    for process in with_home(home):
        names = {Path(part).name for part in process.cmdline()} & NODES
        seconds[min(names, default="dora and its keeper")] += sum(process.cpu_times()[:2])
    return seconds


def private_start():
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEEP_INQUIRE_HOME"] = home
        began = time.monotonic()
        with PrivateDataflow(DATAFLOWS / "dataflow.yml", Path(home), Path(home)) as dataflow:
            dataflow.wait_until_ready()
            return time.monotonic() - began


def measure(api, rig, home, at_once):
    lone = []
    for number in range(3):
        rig.log.clear()
        lone.append(run := timed_run(api, f"{QUESTION}, take {number}"))
        run["share"] = run["seconds"] / sum(call.end - call.start for call in rig.requests("llm"))
    print("One run, the median of three:")
    for name in ("seconds", "share", "calls", "prompt_tokens", "pages"):
        label = "share of its model calls end to end" if name == "share" else name
        print(f"  {label}: {statistics.median(run[name] for run in lone):,.2f}")

    before = cpu_seconds(home)
    with ThreadPoolExecutor(at_once) as pool:
        runs = list(pool.map(lambda n: timed_run(api, f"{QUESTION}, team {n}"), range(at_once)))
    spent = cpu_seconds(home) - before
    print(f"{at_once} at once:")
    print(f"  complete: {sum(run['complete'] for run in runs)}")
    print(f"  with all their own chunks and no others: {sum(run['intact'] for run in runs)}")
    print(f"  slowest: {max(run['seconds'] for run in runs):.1f} s")
    print(f"  CPU seconds: {', '.join(f'{name} {s:.0f}' for name, s in spent.most_common())}")

    time.sleep(15)  # a node that has gone quiet first collects its garbage
    before = cpu_seconds(home)
    time.sleep(30)
    spent = cpu_seconds(home) - before
    idle = (spent.total() - spent[RIG]) / 30
    memory = sum(process.memory_full_info().pss for process in with_home(home)) / 2**20
    print(f"Afterwards: {memory:,.0f} MiB (PSS), and {idle:.1%} of a core when idle")


@contextmanager
def serving(rig):
    """`deep-inquire serve` on an empty home folder. Gives its API and that folder."""
    with tempfile.TemporaryDirectory() as home:
        settings = {"DEEP_INQUIRE_HOME": home, "LLM_CONCURRENCY": "256"}
        with (
            served(env=os.environ | rig.env() | settings) as url,
            Api(base_url=url, timeout=900) as api,
        ):
            yield api, home


def main(at_once):
    starts = [private_start() for _ in range(3)]
    print(f"A private dataflow is ready in {statistics.median(starts):.1f} s")
    began = time.monotonic()
    with Rig(profile=Profile()) as rig, serving(rig) as (api, home):
        print(f"The served one is ready in {time.monotonic() - began:.1f} s")
        measure(api, rig, home, at_once)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
