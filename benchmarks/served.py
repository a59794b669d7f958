"""A served dataflow on the rig's timings: one `medium` run alone, and then many at once.

Usage: python -m benchmarks.served [RUNS_AT_ONCE]
"""

import os
import re
import signal
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.chunks import ending, report
from tests.processes import start, with_home
from tests.rig import QUESTION, Profile, Rig
from tests.server.conftest import Api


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

    with ThreadPoolExecutor(at_once) as pool:
        runs = list(pool.map(lambda n: timed_run(api, f"{QUESTION}, team {n}"), range(at_once)))
    print(f"{at_once} at once:")
    print(f"  complete: {sum(run['complete'] for run in runs)}")
    print(f"  with all their own chunks and no others: {sum(run['intact'] for run in runs)}")
    print(f"  slowest: {max(run['seconds'] for run in runs):.1f} s")

    time.sleep(3)
    processes = with_home(home)
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(10)
    idle = (sum(sum(process.cpu_times()[:2]) for process in processes) - before) / 10
    memory = sum(process.memory_full_info().pss for process in processes) / 2**20
    print(f"Afterwards: {memory:,.0f} MiB (PSS), and {idle:.1%} of a core when idle")


@contextmanager
def serving(rig):
    """`deep-inquire serve` on an empty home folder. Gives its API and that folder."""
    with tempfile.TemporaryDirectory() as home:
        settings = {"DEEP_INQUIRE_HOME": home, "LLM_CONCURRENCY": "256"}
        server = start("serve", "--port", "0", env=os.environ | rig.env() | settings)
        try:
            url = next(
                m[0] for line in server.stderr if (m := re.search(r"http://[\d.:]+\d", line))
            )
            with Api(base_url=url, timeout=900) as api:
                yield api, home
        finally:
            server.send_signal(signal.SIGTERM)
            server.wait()


def main(at_once):
    began = time.monotonic()
    with Rig(profile=Profile()) as rig, serving(rig) as (api, home):
        print(f"Ready in {time.monotonic() - began:.1f} s")
        measure(api, rig, home, at_once)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
