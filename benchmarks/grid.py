"""Grids of nine companies by ten columns, against the filers' tags.

python -m benchmarks.grid DATA_FOLDER [--held-out]

The expected values come from the raw replies by another route than the product's: tags listed
here, the last row filed, and the last year plus the year to date less the same part of that year.
The product adds up quarters, which filers round one by one, so 0.1% is allowed.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import date
from pathlib import Path

from benchmarks.finance import REVENUE
from tests.servers.sec import SecServer

TAGS = {
    "net income": ["NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent"],
    "operating income": ["OperatingIncomeLoss", "ProfitLossFromOperatingActivities"],
    "operating": ["NetCashProvidedByUsedInOperatingActivities", "CashFlowsFromUsedInOperations"],
    "investing": [
        "NetCashProvidedByUsedInInvestingActivities",
        "CashFlowsFromUsedInInvestingActivities",
    ],
    "financing": [
        "NetCashProvidedByUsedInFinancingActivities",
        "CashFlowsFromUsedInFinancingActivities",
    ],
    "capex": [
        "PaymentsToAcquirePropertyPlantAndEquipment",
        "PaymentsToAcquireProductiveAssets",
        "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
    ],
    "tax": ["IncomeTaxExpenseBenefit", "IncomeTaxExpenseContinuingOperations"],
    "pretax": [
        "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest",
        "IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments",
        "ProfitLossBeforeTax",
    ],
    "eps": ["EarningsPerShareDiluted", "DilutedEarningsLossPerShare"],
    "assets": ["Assets"],
    "cash": ["CashAndCashEquivalentsAtCarryingValue", "CashAndCashEquivalents"],
    "equity": [
        "StockholdersEquity",
        "EquityAttributableToOwnersOfParent",
        "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
    ],
    "all equity": [
        "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
        "StockholdersEquity",
    ],
    "liabilities": ["Liabilities"],
    "current assets": ["AssetsCurrent", "CurrentAssets"],
    "current liabilities": ["LiabilitiesCurrent", "CurrentLiabilities"],
    "redeemable": ["RedeemableNoncontrollingInterestEquityCarryingAmount"],
}


def days(start, end):
    return (date.fromisoformat(end) - date.fromisoformat(start)).days


class Filed:
    """One company's tags. A figure that they lack raises LookupError."""

    def __init__(self, folder, ticker):
        cik, revenue = REVENUE[ticker]
        reply = gzip.decompress((folder / f"companyfacts/CIK{cik:010}.json.gz").read_bytes())
        facts = json.loads(reply)["facts"]
        concepts = facts.get("us-gaap") or facts["ifrs-full"]
        self.values = {}
        for name, tags in (TAGS | {"revenue": revenue}).items():
            rows = [
                row
                for tag in reversed(tags)
                for unit, own in concepts.get(tag, {}).get("units", {}).items()
                for row in own
                if unit.startswith("USD") and row["form"].startswith(("10-", "20-F"))
            ]
            rows.sort(key=lambda row: row["filed"])
            self.values[name] = {(row.get("start"), row["end"]): row["val"] for row in rows}
        self.end = max(end for _, end in self.values["assets"])

    def balance(self, name, end=None):
        return self.values[name][None, end or self.end]

    def year_before(self, end=None):
        ends = (own for _, own in self.values["net income"])
        return [own for own in ends if 355 < days(own, end or self.end) < 375][-1]

    def flow(self, name, end=None):
        end, spans = end or self.end, self.values[name]

        def longest(day):
            return sorted(span for span in spans if span[1] == day and days(*span) < 375)[0]

        if days(*(now := longest(end))) > 355:
            return spans[now]
        year = [span for span in spans if days(span[1], now[0]) == 1 and days(*span) > 355][-1]
        return spans[year] + spans[now] - spans[longest(self.year_before(end))]

    def year(self, name, year):
        """All nine name a fiscal year for the year in which it ends."""
        spans = self.values[name]
        return [spans[span] for span in spans if span[1][:4] == year and days(*span) > 355][-1]

    def liabilities(self):
        if (None, self.end) in self.values["liabilities"]:
            return self.balance("liabilities")
        redeemable = self.values["redeemable"].get((None, self.end), 0)
        return self.balance("assets") - self.balance("all equity") - redeemable


DEVELOPMENT = {
    "revenue": lambda f: f.flow("revenue"),
    "net income": lambda f: f.flow("net income"),
    "operating income": lambda f: f.flow("operating income"),
    "operating cash flow": lambda f: f.flow("operating"),
    "total assets": lambda f: f.balance("assets"),
    "cash": lambda f: f.balance("cash"),
    "equity": lambda f: f.balance("equity"),
    "net margin": lambda f: 100 * f.flow("net income") / f.flow("revenue"),
    "revenue growth": lambda f: 100 * (f.flow("revenue") / f.flow("revenue", f.year_before()) - 1),
    "(operating cash flow - capex) / revenue": lambda f: (
        (f.flow("operating") - f.flow("capex")) / f.flow("revenue")
    ),
}
HELD_OUT = {
    "income tax expense": lambda f: f.flow("tax"),
    "pre-tax income": lambda f: f.flow("pretax"),
    "total liabilities": Filed.liabilities,
    "current ratio": lambda f: f.balance("current assets") / f.balance("current liabilities"),
    "operating margin": lambda f: 100 * f.flow("operating income") / f.flow("revenue"),
    "diluted EPS": lambda f: f.flow("eps"),
    "ROA": lambda f: (
        200 * f.flow("net income") / (f.balance("assets") + f.balance("assets", f.year_before()))
    ),
    "investing cash flow": lambda f: f.flow("investing"),
    "net income FY2023": lambda f: f.year("net income", "2023"),
    "financing cash flow/revenue*100": lambda f: 100 * f.flow("financing") / f.flow("revenue"),
}


def run_grid(columns, environment, *flags):
    """Its cells, and the seconds on the clock and of the processor that the command took."""
    command = [sys.executable, "-m", "deep_inquire", "grid", "--json", *flags]
    command += [f"--row={ticker}" for ticker in REVENUE] + [f"--column={c}" for c in columns]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    seconds, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return list(map(json.loads, done.stdout.splitlines())), seconds, used


def score(cells, columns, folder):
    filed = {ticker: Filed(folder, ticker) for ticker in REVENUE}
    counts = Counter(dict.fromkeys(("right", "wrong", "declined"), 0))
    for cell in (cell for cell in cells if cell["row"] in filed):
        try:
            expected = columns[cell["column"]](filed[cell["row"]])
        except LookupError:
            expected = None
        if cell["value"] is None:
            outcome = "declined"
        else:
            is_near = expected is not None and abs(cell["value"] - expected) <= abs(expected) / 1000
            outcome = "right" if is_near else "wrong"
        counts[outcome] += 1
        if outcome != "right":
            said = cell["missing"] or f"{cell['value']}, {cell['period']}, {cell['note']}"
            print(f"  {outcome}: {cell['row']}, {cell['column']}: {said} (tags: {expected})")
    return dict(counts)


def main():
    folder = Path(sys.argv[1]) / "sec"
    columns = HELD_OUT if "--held-out" in sys.argv else DEVELOPMENT
    kept = {k: v for k, v in os.environ.items() if k.startswith(("PATH", "PYTHON", "DORA_"))}
    with SecServer(folder) as sec, tempfile.TemporaryDirectory() as home:
        environment = {**kept, "DEEP_INQUIRE_HOME": home, **sec.env()}
        cells, _, _ = run_grid(columns, environment, "--in-process")
        print(score(cells, columns, folder))
        again, seconds, used = run_grid(columns, environment, "--in-process")
        print(f"cached, in one process: {seconds:.1f} s, of which the processor {used:.1f} s")
        flowed, seconds, _ = run_grid(columns, environment)
        print(f"cached, with the start of the dataflow: {seconds:.1f} s")
        assert cells == again == flowed


if __name__ == "__main__":
    main()
