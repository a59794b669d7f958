"""Balanced accuracy of `deep-inquire check` on claims that people labelled.

python -m benchmarks.claims DATA_FOLDER

With a model configured, its judge reads the claims that code cannot settle.

With none, the share of words that a claim needs was chosen on the development half.
"""

import asyncio
import json
import sys
import time
import zlib
from collections import Counter
from pathlib import Path
from statistics import mean

from deep_inquire.settings import Settings
from deep_inquire.verify.audit.claims import audit_claims, judge_client


def half_of(row):
    """By source, so that no source is in both halves."""
    return "held out" if zlib.crc32(row["source"].encode()) % 2 else "development"


def balanced_accuracy(results):
    return mean(
        mean(said == truth for said, truth in results if truth == side) for side in (True, False)
    )


async def main(folder):
    with (folder / "claims" / "claims.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    async with judge_client(Settings()) as client:
        pairs = [(row["claim"], row["source"]) for row in rows]
        outcomes = [outcome async for outcome in audit_claims(pairs, client)]
    for halves in (["development"], ["held out"], ["development", "held out"]):
        scores = {
            origin: balanced_accuracy(
                [
                    (outcome.verdict == "supported", row["supported"])
                    for row, outcome in zip(rows, outcomes, strict=True)
                    if row["origin"] == origin and half_of(row) in halves
                ]
            )
            for origin in sorted({row["origin"] for row in rows})
        }
        each = ", ".join(f"{origin} {score:.3f}" for origin, score in scores.items())
        print(f"{' and '.join(halves)}: mean {mean(scores.values()):.3f} ({each})")
    print(f"methods: {dict(Counter(outcome.method for outcome in outcomes))}")
    print(f"{len(rows)} claims in {time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
