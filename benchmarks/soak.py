"""Memory, threads and open files of a served dataflow over many `surface` runs.

Usage: python -m benchmarks.soak [RUNS]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.served import serving
from tests.processes import with_home
from tests.rig import QUESTION, Rig


def main(runs):
    with Rig() as rig, serving(rig) as (api, home), ThreadPoolExecutor(4) as pool:

        def run(number):
            api.events(
                session := api.start(f"{QUESTION}, take {number}", depth="surface", no_memory=True)
            )
            return api.get(session).json()["status"] == "complete"

        print("runs  complete  MiB (PSS)  threads  open files")
        step, complete = runs // 5, 0
        for done in range(step, runs + 1, step):
            complete += sum(pool.map(run, range(done - step, done)))
            rig.log.clear()
            time.sleep(2)
            processes = with_home(home)
            memory = sum(process.memory_full_info().pss for process in processes) / 2**20
            threads = sum(process.num_threads() for process in processes)
            files = sum(process.num_fds() for process in processes)
            print(f"{done:4}{complete:10}{memory:11.0f}{threads:9}{files:12}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
