"""CPU time of the gate and the conflict finder over a large run's evidence.

python -m benchmarks.gate_speed DATA_FOLDER
"""

import random
import statistics
import sys
import time
from pathlib import Path

from benchmarks.table_claims import LAYOUTS, cases, tables
from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.stream import Segment


def timed(work, *args):
    started = time.process_time()
    return work(*args), time.process_time() - started


def main(folder):
    rng = random.Random(0)
    passages, sentences = [], []
    for number, (context, cells, power, symbol) in enumerate(tables(folder)):
        unit = {3: "thousands", 6: "millions", 9: "billions"}[power]
        table = "\n".join([f"(in {unit})", *LAYOUTS["markdown"](context["table"])])
        for text in ("\n\n".join(context["text"])[:2000], table):
            url = f"https://{number}.example/"
            passages.append(Passage(key=f"E{len(passages) + 1}", url=url, text=text))
        for _, sentence in cases(cells, power, symbol, rng):
            sentences.append(f"{sentence} {rng.choice([f'[E{len(passages)}]', ''])}")
    conflicts, seconds = timed(lambda: compare_sources(passages, (), 0.01).conflicts)
    print(f"{len(passages)} passages read, {len(conflicts)} conflicts found: {seconds:.2f} s")
    gate, seconds = timed(Gate, passages)
    print(f"gate made: {seconds:.2f} s")
    times = [timed(gate.check, Segment(body=sentence))[1] * 1e3 for sentence in sentences]
    median, worst = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"{len(times)} sentences: median {median:.2f} ms, 99th percentile {worst:.2f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
