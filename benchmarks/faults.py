"""A seeded run of the faults in tests/flow/faults.py, against real dora.

Usage: python -m benchmarks.faults [SEED] [HOW_MANY]
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.flow.faults import SCENARIOS, check, dataflow_under_faults


def main(seed=1, how_many=None):
    chosen, outcomes = random.Random(seed).sample([*SCENARIOS], len(SCENARIOS)), Counter()
    with tempfile.TemporaryDirectory() as folder, dataflow_under_faults(Path(folder)) as flow:
        for name in chosen[:how_many]:
            try:
                outcomes[check(flow, name)] += 1
            except AssertionError as error:
                outcomes["WRONG"] += 1
                print(f"{name}: {error!r}"[:400], flush=True)
    print(f"{outcomes.total()} runs, and no process left: {dict(outcomes)}")
    return outcomes["WRONG"]


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:3]))))
