"""Exactness of the SEC figures and of calc, and the speed of facts.

python -m benchmarks.finance DATA_FOLDER

The expected figures come from the raw replies by another route than the product: tags listed
for each company, the last row filed, and plain sums. None of its period code is used.
"""

import asyncio
import gzip
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, date, datetime
from pathlib import Path

from deep_inquire.errors import RunError
from deep_inquire.finance.answers.answering import answer_question
from deep_inquire.finance.answers.library import Library
from deep_inquire.finance.listed.by_name import find_facts
from deep_inquire.finance.tools import FinanceTools
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figure_queries import FigureQuery
from tests.servers.sec import SecServer

# Each company's own tags, newest era first, as read from its filings.
CONTRACTS = "RevenueFromContractWithCustomerExcludingAssessedTax"
REVENUE = {
    "AAPL": (320193, [CONTRACTS]),
    "NVDA": (1045810, ["Revenues", CONTRACTS]),
    "WMT": (104169, ["Revenues"]),
    "NKE": (320187, [CONTRACTS]),
    "KHC": (1637459, ["RevenueFromContractWithCustomerIncludingAssessedTax"]),
    "V": (1403161, [CONTRACTS, "Revenues"]),
    "GOOGL": (1652044, ["Revenues", CONTRACTS]),
    "UAA": (1336917, [CONTRACTS, "Revenues"]),
    "LPA": (1997711, ["Revenue"]),
}
OTHERS = {
    "net_income": ["NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent"],
    "operating_cash_flow": [
        "NetCashProvidedByUsedInOperatingActivities",
        "CashFlowsFromUsedInOperations",
    ],
}


def reported(folder, cik, tags):
    """The value last filed for each (start, end) that ends in 2019 or later."""
    facts = json.loads(
        gzip.decompress((folder / f"companyfacts/CIK{cik:010}.json.gz").read_bytes())
    )
    concepts = facts["facts"].get("us-gaap") or facts["facts"]["ifrs-full"]
    rows = [
        row
        for tag in reversed(tags)
        for row in concepts.get(tag, {}).get("units", {}).get("USD", ())
        if row["form"].startswith(("10-", "20-F")) and row["end"] >= "2019"
    ]
    return {(r["start"], r["end"]): r["val"] for r in sorted(rows, key=lambda r: r["filed"])}


def ours(ticker, metric, frequency):
    try:
        facts = asyncio.run(find_facts(Settings(), ticker, metric, frequency=frequency))
    except RunError:
        return {}
    return {(str(f.period.start), str(f.period.end)): f for f in facts.found.figures}


def check_exactness(folder):
    """Counts of what was checked, and a line for each figure that is off."""
    counts, faults = Counter(), []
    for ticker, (cik, revenue) in REVENUE.items():
        for metric, tags in {"revenue": revenue, **OTHERS}.items():
            years, quarters = ours(ticker, metric, "annual"), ours(ticker, metric, "quarterly")
            for span, value in reported(folder, cik, tags).items():
                days = (date.fromisoformat(span[1]) - date.fromisoformat(span[0])).days
                if 100 < days < 350:
                    continue
                counts["reported"] += 1
                found = (years if days > 100 else quarters).get(span)
                if found is None or found.value != value:
                    faults.append(f"{ticker} {metric} {span}: {found and found.value}, not {value}")
                inside = [q for (s, e), q in quarters.items() if span[0] <= s and e <= span[1]]
                if days > 100 and any(quarter.formula for quarter in inside):
                    counts["years with derived quarters"] += 1
                    gap = sum(quarter.value for quarter in inside) - value
                    if gap or len(inside) != 4:
                        faults.append(f"{ticker} {metric} {span}: quarters are off by {gap}")
    return counts, faults


def check_calc(path):
    """The number of derivations, and those whose value does not round to the answer."""
    questions = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    lines = "\n".join(question["derivation"] for question in questions)
    results = run("calc", "-", "--json", input=lines).stdout.splitlines()
    wrong = []
    for question, result in zip(questions, map(json.loads, results), strict=True):
        # An answer is in its question's scale, which the derivation may or may not have applied.
        scales = {"percent": 100, "thousand": 1e-3, "million": 1e-6, "billion": 1e-9}
        values = [
            result["value"] * k for k in (1, scales.get(question["scale"], 1)) if "value" in result
        ]
        if not any(abs(value - question["answer"]) <= 0.00501 for value in values):
            wrong.append(f"{result}, not {question['answer']} {question['scale']}")
    return len(questions), wrong


def check_tables(path):
    """How often the rules alone compute a question's answer from its table, and how often not."""
    questions = list(map(json.loads, path.read_text("utf-8").splitlines()))
    held_out = set(list(dict.fromkeys(question["context_id"] for question in questions))[1::2])
    parts = {"development": Counter(), "held out": Counter()}
    for question in questions:
        counts = parts["held out" if question["context_id"] in held_out else "development"]
        text = "\n".join(f"| {' | '.join(row)} |" for row in question["table"])
        passage = Passage(text=text, url="file:///report", origin="document")
        found = answer_question(question["question"], None, Library([passage]), date.today())
        computed = [abs(float(answer.value)) for answer in found.answers if answer.value]
        answer = abs(question["answer"])
        right = any(abs(value / 1000**n - answer) < 0.011 for value in computed for n in range(4))
        counts[
            "has the answer" if right else "computed something else" if computed else "declined"
        ] += 1
    return {part: dict(counts) for part, counts in parts.items()}


def run(*args, input=None):
    command = [sys.executable, "-m", "deep_inquire", *args]
    return subprocess.run(command, input=input, capture_output=True, text=True)


def time_cached_facts():
    walls, cpus = [], []
    for _ in range(7):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        run("facts", "AAPL", "revenue", "--quarterly", "--last", "8").check_returncode()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        walls.append(time.perf_counter() - start)
        cpus.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return statistics.median(walls), statistics.median(cpus)


def main(data):
    with SecServer(data / "sec") as sec, tempfile.TemporaryDirectory() as home:
        os.environ.update(sec.env(), DEEP_INQUIRE_HOME=home)
        question = "Compare AAPL, NVDA, WMT, NKE and KHC revenue growth over the last 4 quarters"
        start = time.perf_counter()
        query = FigureQuery(question=question, now=datetime.now(UTC))
        asyncio.run(FinanceTools(Settings()).answer(query))
        spread = sec.requests[-1].time - sec.requests[1].time
        print(f"Five companies, uncached: {time.perf_counter() - start:.2f} s", end="; ")
        print(f"their {len(sec.requests) - 1} requests left within {spread:.2f} s")
        counts, faults = check_exactness(data / "sec")
        print(f"SEC: {dict(counts)}; {len(faults)} off", *faults, sep="\n  ")
        total, wrong = check_calc(data / "calc/questions.jsonl")
        print(f"calc: {total - len(wrong)} of {total}", *wrong, sep="\n  ")
        print("Tables, by rules alone:", check_tables(data / "calc/questions.jsonl"))
        print("Cached facts: {:.2f} s, {:.2f} s of CPU (medians of 7)".format(*time_cached_facts()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
