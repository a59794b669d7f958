"""Each request of one cold run on the rig's timings, to show what waits for what.

Usage: python -m benchmarks.timeline [OPTIONS OF `ask`]
"""

import sys
import time

from benchmarks.peer import our_run
from tests.rig import Profile, Rig, rewording


def main(options):
    with Rig(rewording, profile=Profile()) as rig:
        began = time.monotonic()
        figures = our_run(rig, *options)
    print("  from      to  request                     tokens in  out")
    for record in rig.log:
        name = record.note if record.kind == "llm" and record.note else record.kind
        counts = f"{record.prompt_tokens:9} {record.completion_tokens:4}" * (record.kind == "llm")
        print(f"{record.start - began:6.2f}  {record.end - began:6.2f}  {name:28}{counts}".rstrip())
    print(", ".join(f"{key} {value:,.2f}" for key, value in figures.items()))


if __name__ == "__main__":
    main(sys.argv[1:])
