"""True and altered sentences about the tables of TAT-QA, checked with no model.

python -m benchmarks.table_claims DATA_FOLDER [--show]

Code makes the sentences, in ten wordings, from the tables that have year columns and a stated
scale. Each table is given in four layouts.
"""

import asyncio
import json
import random
import re
import statistics
import sys
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from deep_inquire.verify.audit.claims import audit, gate_for
from deep_inquire.verify.gate.stream import Segment

WORDINGS = [
    "{label} was {value} in {year}.",
    "In {year}, {lower} came to {value}.",
    "The company reported {lower} of {value} for fiscal {year}.",
    "For FY{year}, the figure for {lower} stood at {value}.",
    "{year} {lower}: {value}.",
    "At {value}, {lower} in {year} is worth a closer look.",
    "Management put {year}'s {lower} at {value}.",
    "According to the annual report, {lower} totalled {value} during {year}.",
    "The accounts carry {value} under {lower} for {year}.",
    "{label} ({year}) worked out at {value}.",
]
POWERS = {"thousand": 3, "million": 6, "billion": 9}
SHORT = {3: "k", 6: "m", 9: "bn"}
LAYOUTS = {
    "markdown": lambda rows: [
        f"| {' | '.join(r)} |" for r in [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    ],
    "tabs": lambda rows: ["\t".join(row) for row in rows],
    "pipes": lambda rows: [" | ".join(row) for row in rows],
    "spaces": lambda rows: [" ".join(filter(None, row)) for row in rows],
}


def read_cell(text):
    """Apart from the product's parser, so that the two cannot share a mistake."""
    found = re.fullmatch(
        r"[$£€]?([(-])?[$£€]?(\d[\d,]*(?:\.\d+)?)(%?)\)?(%?)", text.replace(" ", "")
    )
    if not found:
        return None
    return Decimal(found[2].replace(",", "")) * (-1 if found[1] else 1), bool(found[3] or found[4])


def tables(folder):
    """Tables with a row of distinct years and a stated scale, and their plainly named cells."""
    lines = (folder / "calc" / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    for context in {q["context_id"]: q for q in map(json.loads, lines)}.values():
        rows = context["table"]
        head = " ".join(cell for row in rows[:4] for cell in row)
        scales = set(
            re.findall(r"in ?(thousand|million|billion)s", f"{head} {context['text']}".lower())
        )
        years = [[re.findall(r"\b20\d\d\b", cell) for cell in row] for row in rows]
        dated = [n for n, row in enumerate(years) if any(row[1:])]
        if len(scales) != 1 or len(dated) != 1:
            continue
        columns = {p: found[0] for p, found in enumerate(years[dated[0]]) if p and len(found) == 1}
        if len(set(columns.values())) != len(columns):
            continue
        labels = [re.sub(r"\s*\(\w\)|[:*]", "", row[0]).strip() for row in rows]
        cells, per_share = [], False
        for label, row in list(zip(labels, rows, strict=True))[dated[0] + 1 :]:
            other_unit = re.search(
                r"(?i)share|\bper\b|%|percent|rate|margin|number|days|eps", label
            )
            per_share = bool(other_unit) if not any(row[1:]) else per_share
            if label and labels.count(label) == 1 and not re.search(r"\d", label):
                for place, year in columns.items():
                    cell = read_cell(row[place])
                    if cell and cell[0] and (cell[1] or not (other_unit or per_share)):
                        cells.append((label, year, *cell))
        symbol = next((s for s in "$£€" if s in str(rows)), "")
        if cells:
            yield context, cells, POWERS[scales.pop()], symbol


def written(value, percent, power, symbol, rng, shift=0):
    sign = rng.choice(["-", "−", "negative "]) if value < 0 else ""
    if percent:
        return f"{sign}{abs(value)}{rng.choice(['%', ' percent', ' per cent'])}"
    whole = abs(value).scaleb(power)
    shown = rng.choice(
        [p for p in (0, 3, 6, 9) if p == power or (p <= power + 3 and whole >= 10 ** (p + 1))]
    )
    number = whole.scaleb(-shown)
    if shown > power and rng.random() < 0.5:
        number = number.quantize(Decimal("0.01"))
    shown = shown + shift if 0 <= shown + shift <= 9 else shown - shift
    name = next((name for name, p in POWERS.items() if p == shown), "")
    scale = SHORT[shown] if shown and symbol and rng.random() < 0.25 else f" {name}".rstrip()
    return f"{sign}{symbol}{number:,f}{scale}"


def digit_changed(text, rng):
    """One of the digits, as written, is another."""
    place = rng.choice([n for n, char in enumerate(text) if char.isdigit()])
    return (
        text[:place] + rng.choice([d for d in "123456789" if d != text[place]]) + text[place + 1 :]
    )


def cases(cells, power, symbol, rng):
    for label, year, value, percent in rng.sample(cells, min(6, len(cells))):

        def say(number, shift=0, percent=percent):
            return written(number, percent, power, symbol, rng, shift)

        values = {"true": say(value), "digit": digit_changed(say(value), rng), "sign": say(-value)}
        if not percent:
            values["scale"] = say(value, rng.choice([3, -3]))
        others = [c for c in cells if c[3] == percent and abs(c[2] - value) > abs(value) / 100]
        for kind, same, wanted in [("year", 0, label), ("row", 1, year)]:
            if swaps := [c for c in others if c[same] == wanted]:
                values[kind] = say(rng.choice(swaps)[2])
        lower = label[0].lower() + label[1:] if label[1:2].islower() else label
        for kind, text in values.items():
            yield kind, rng.choice(WORDINGS).format(label=label, lower=lower, value=text, year=year)


async def main(folder, show):
    right, total, seconds = Counter(), Counter(), []
    groups = {"true": "true", "year": "year or row", "row": "year or row"}
    for number, (context, cells, power, symbol) in enumerate(tables(folder)):
        half = "held out" if number % 2 else "development"
        for layout, lines in LAYOUTS.items():
            gate = gate_for("\n".join([*context["text"], "", *lines(context["table"])]))
            rng = random.Random(context["context_id"] + layout)
            for kind, sentence in cases(cells, power, symbol, rng):
                started = time.process_time()
                [outcome] = await audit([Segment(body=sentence)], gate, ["E1"], None)
                seconds.append(time.process_time() - started)
                good = bool(outcome and outcome.verdict == "supported") == (kind == "true")
                for split in (half, layout):
                    total[split, groups.get(kind, "digit, scale or sign")] += 1
                    right[split, groups.get(kind, "digit, scale or sign")] += good
                if show and not good and half == "development":
                    print(number, layout, kind, sentence, "->", outcome and outcome.reason)
    for split in ("development", "held out", *LAYOUTS):
        shares = (f"{k} {right[s, k] / n:.1%} of {n}" for (s, k), n in total.items() if s == split)
        print(f"{split}: {'; '.join(shares)}")
    median, worst = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1]
    print(f"CPU a sentence: median {median * 1e3:.2f} ms, 99th percentile {worst * 1e3:.2f} ms")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), "--show" in sys.argv))
