"""Times one search and the reading of its pages on the rig, with a cold cache.

python -m benchmarks.gather
"""

import asyncio
import os
import statistics
import tempfile
import time

from deep_inquire.processor.documents import read_document
from deep_inquire.processor.gather import Gatherer
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import DocumentRef, Query
from tests.rig import QUESTION, Fault, Profile, Rig

CASES = {
    "no fault": (),
    "one page hangs": (Fault.PAGE_HANG,),
    "one page trickles": (Fault.PAGE_DRIP,),
    "bad key": (Fault.SEARCH_BAD_KEY,),
    "search down": (Fault.SEARCH_500,),
}


async def load(ref: DocumentRef) -> bytes:
    return read_document(ref)


async def measure(faults: tuple[Fault, ...]) -> tuple[float, ...]:
    with Rig(faults=faults, profile=Profile()) as rig, tempfile.TemporaryDirectory() as home:
        os.environ.update(rig.env())
        settings = Settings(home=home)
        searcher, gatherer = Searcher(settings), Gatherer(settings)
        started, cpu = time.monotonic(), time.process_time()
        found = await searcher.search(Query(question=QUESTION, variants=5, max_sources=10))
        evidence = await gatherer.gather(found, load)
        scores = [source.score for source in evidence.sources]
        return (
            found.seconds,
            time.monotonic() - started,
            time.process_time() - cpu,
            evidence.usage.pages,
            statistics.fmean(scores or [0]),
        )


def main() -> None:
    columns = ("search s", "total s", "CPU s", "pages", "mean score")
    print(f"{'median of 3':20}", *(f"{name:>10}" for name in columns))
    for name, faults in CASES.items():
        runs = [asyncio.run(measure(faults)) for _ in range(3)]
        medians = map(statistics.median, zip(*runs, strict=True))
        print(f"{name:20}", *(f"{value:10.2f}" for value in medians))


if __name__ == "__main__":
    main()
