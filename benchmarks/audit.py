"""What code alone makes of real prose: people's claims about filings, and a model's sentences.

python -m benchmarks.audit DATA_FOLDER [--held-out] [--show]

Half is set aside: by filer for the claims, and by id for the sentences. `--show` lists the
development half's mistakes.
"""

import asyncio
import hashlib
import json
import sys
from collections import Counter
from pathlib import Path

from deep_inquire.verify.audit.claims import audit_claim

FINDINGS = ("confirmed", "contradicted", "open")


def is_held_out(row):
    filer = row.get("url", "").partition("/data/")[2].partition("/")[0].lstrip("0")
    return hashlib.sha1(str(filer or row["id"]).encode()).digest()[0] % 2 == 1


def rows_of(folder, *, held_out):
    for name in ("audit/claims.jsonl", "prose/sentences.jsonl"):
        with (folder / name).open(encoding="utf-8") as lines:
            yield from (row for row in map(json.loads, lines) if is_held_out(row) == held_out)


def groups_of(row):
    if "subset" not in row:
        return ["a model's sentences"]
    truth = "true" if row["supported"] else "false"
    kind = "computed" if row["subset"] == "numeric" else "joined"
    return [f"{truth} claims", f"{truth} claims, {kind}"]


async def main(folder, *, held_out, show):
    counts = Counter()
    for row in rows_of(folder, held_out=held_out):
        outcome = await audit_claim(row["claim"], row["source"])
        counts.update((group, outcome.finding) for group in groups_of(row))
        wrong = "contradicted" if row["supported"] else "confirmed"
        if show and not held_out and outcome.finding == wrong:
            print(f"{row['id']} {wrong}: {row['claim']}\n   {outcome.reason}")
    print("held out" if held_out else "development")
    for group in sorted({group for group, _ in counts}):
        total = sum(counts[group, finding] for finding in FINDINGS)
        shares = ", ".join(f"{f} {counts[group, f] / total:.1%}" for f in FINDINGS)
        print(f"  {group} ({total}): {shares}")


if __name__ == "__main__":
    flags = sys.argv[2:]
    asyncio.run(main(Path(sys.argv[1]), held_out="--held-out" in flags, show="--show" in flags))
