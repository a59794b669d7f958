"""What code alone makes of real prose: people's claims about filings, and a model's sentences.

python -m benchmarks.audit DATA_FOLDER [--held-out] [--show]

TAT-QA's arithmetic questions, put as statements with their answers, are a third set. `--held-out`
measures the third of each set that was set aside for the latest rules; earlier rules were written
with it in view. `--show` lists the mistakes in the other two thirds.
"""

import asyncio
import hashlib
import json
import re
import sys
from collections import Counter
from pathlib import Path

from deep_inquire.verify.audit.claims import audit_claim

FINDINGS = ("confirmed", "contradicted", "open")


def is_set_aside(row):
    """A third, by the filer, the table, or the evidence that a sentence cites."""
    filer = row.get("url", "").partition("/data/")[2].partition("/")[0].lstrip("0")
    document = filer or row.get("context_id") or row["source"]
    return hashlib.sha1(document.encode()).digest()[2] % 3 == 0


def read_part(path, *, held_out):
    with path.open(encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if is_set_aside(row) == held_out]


def rows_of(folder, *, held_out):
    for name in ("audit/claims.jsonl", "prose/sentences.jsonl"):
        yield from read_part(folder / name, held_out=held_out)
    for question in read_part(folder / "calc/questions.jsonl", held_out=held_out):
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


async def measure(folder, *, held_out, show):
    counts = Counter()
    for row in rows_of(folder, held_out=held_out):
        outcome = await audit_claim(row["claim"], row["source"])
        counts.update((group, outcome.finding) for group in groups_of(row))
        if (outcome.verdict, outcome.method) == ("supported", "figure"):
            counts.update((group, "by figures") for group in groups_of(row))
        wrong = "contradicted" if row["supported"] else "confirmed"
        if show and outcome.finding == wrong:
            print(f"{row['id']} {wrong}: {row['claim']}\n   {outcome.reason}")
    for group in sorted({group for group, _ in counts}):
        total = sum(counts[group, finding] for finding in FINDINGS)
        shares = ", ".join(f"{f} {counts[group, f] / total:.1%}" for f in FINDINGS)
        by_figures = counts[group, "by figures"] / total
        print(f"  {group} ({total}): {shares}; supported by figures {by_figures:.1%}")


if __name__ == "__main__":
    held_out = "--held-out" in sys.argv
    show = "--show" in sys.argv and not held_out
    asyncio.run(measure(Path(sys.argv[1]), held_out=held_out, show=show))
