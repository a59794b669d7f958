"""What code alone makes of real prose: people's claims about filings, and a model's sentences.

python -m benchmarks.audit DATA_FOLDER [--held-out] [--show]

TAT-QA's arithmetic questions, put as statements with their answers, are a third set. A hash of the
filer, the id or the table cuts each set into a half and two quarters. The half and the first
quarter were read while the rules were written. `--held-out` measures the last quarter, which was
unread for the figures in docs/checks.md. Its claims and sentences were read after that, in the
trial of the judge. `--show` lists the mistakes in the first two parts.
"""

import asyncio
import hashlib
import json
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

from deep_inquire.verify.audit.claims import audit_claim

FINDINGS = ("confirmed", "contradicted", "open")
PARTS = ("read half", "read quarter", "last quarter")


def part_of(first, second):
    return PARTS[first % 2 and 1 + second % 2]


def part_of_claim(row):
    filer = row.get("url", "").partition("/data/")[2].partition("/")[0].lstrip("0")
    return part_of(*hashlib.sha1(str(filer or row["id"]).encode()).digest()[:2])


def rows_of(folder, part):
    for name in ("audit/claims.jsonl", "prose/sentences.jsonl"):
        with (folder / name).open(encoding="utf-8") as lines:
            yield from (row for row in map(json.loads, lines) if part_of_claim(row) == part)
    with (folder / "calc" / "questions.jsonl").open(encoding="utf-8") as lines:
        for question in map(json.loads, lines):
            checksum = zlib.crc32(question["context_id"].encode())
            if part_of(checksum, checksum >> 1) == part:
                yield from as_statement(question)


def as_statement(question):
    if asked := re.fullmatch(r"What (?:is|was) the (.*)\?", question["question"].strip()):
        number = f"{float(question['answer']):,.2f}".rstrip("0").removesuffix(".")
        scale = "%" if question["scale"] == "percent" else f" {question['scale']}".rstrip()
        table = (f"| {' | '.join(row)} |" for row in question["table"])
        yield {
            "id": question["id"],
            "claim": f"The {asked[1]} is {number}{scale}.",
            "source": "\n".join([*question["text"], "", *table]),
            "supported": True,
            "group": "TAT-QA answers",
        }


def groups_of(row):
    if "subset" not in row:
        return [row.get("group", "a model's sentences")]
    truth = "true" if row["supported"] else "false"
    kind = "computed" if row["subset"] == "numeric" else "joined"
    return [f"{truth} claims", f"{truth} claims, {kind}"]


async def measure(folder, part, *, show):
    counts = Counter()
    for row in rows_of(folder, part):
        outcome = await audit_claim(row["claim"], row["source"])
        counts.update((group, outcome.finding) for group in groups_of(row))
        if (outcome.verdict, outcome.method) == ("supported", "figure"):
            counts.update((group, "by figures") for group in groups_of(row))
        wrong = "contradicted" if row["supported"] else "confirmed"
        if show and outcome.finding == wrong:
            print(f"{row['id']} {wrong}: {row['claim']}\n   {outcome.reason}")
    print(part)
    for group in sorted({group for group, _ in counts}):
        total = sum(counts[group, finding] for finding in FINDINGS)
        shares = ", ".join(f"{f} {counts[group, f] / total:.1%}" for f in FINDINGS)
        by_figures = counts[group, "by figures"] / total
        print(f"  {group} ({total}): {shares}; supported by figures {by_figures:.1%}")


if __name__ == "__main__":
    flags = sys.argv[2:]
    for part in PARTS[2:] if "--held-out" in flags else PARTS[:2]:
        asyncio.run(measure(Path(sys.argv[1]), part, show="--show" in flags and part != PARTS[2]))
