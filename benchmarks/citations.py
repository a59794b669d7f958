"""Cited figures of real filings, opened in Chromium: is that very number highlighted?

Usage: python -m benchmarks.citations DATA_FOLDER [--home FOLDER] [--held-out] [--show]

It needs Chromium and Poppler's pdftotext. The documents set aside are only read with --held-out.
"""

import argparse
import gzip
import json
import os
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

import openpyxl

from benchmarks.highlights import Opened, count_unclickable, opened_figures
from deep_inquire import Report, Settings, research
from deep_inquire.export.formats import export
from tests.browser import chromium_page
from tests.rig import Chat, Reply, Rig
from tests.server.conftest import serving


class Paper(NamedTuple):
    kind: str
    path: str  # of a workbook, the SEC data that it is filled from
    company: str
    year: int


TUNED_ON = (
    Paper("PDF", "filings/pdfs/NETFLIX_2017_10K.pdf", "Netflix", 2017),
    Paper("PDF", "filings/pdfs/NIKE_2021_10K.pdf", "Nike", 2021),
    Paper("HTML", "edgar/html/aapl-10-k-2024-11-01.html.gz", "Apple", 2024),
    Paper("workbook", "sec/companyfacts/CIK0000320193.json.gz", "Apple", 2024),
)
SET_ASIDE = (
    Paper("PDF", "filings/pdfs/WALMART_2020_10K.pdf", "Walmart", 2020),
    Paper("PDF", "filings/pdfs/CORNING_2021_10K.pdf", "Corning", 2021),
    Paper("PDF", "filings/pdfs/BLOCK_2016_10K.pdf", "Square", 2016),
    Paper("HTML", "edgar/html/v-10-k-2024-11-13.html.gz", "Visa", 2024),
    Paper("HTML", "edgar/html/nke-10-k-2025-07-17.html.gz", "Nike", 2025),
    Paper("workbook", "sec/companyfacts/CIK0001652044.json.gz", "Alphabet", 2024),
    Paper("workbook", "sec/companyfacts/CIK0001637459.json.gz", "Kraft Heinz", 2024),
)
FOR_CODE = (
    "What were {company}'s revenue, operating income, operating cash flow and net margin "
    "in fiscal {before} and fiscal {year}?"
)
FOR_THE_MODEL = "Describe {company}'s expenses, taxes and cash flows in fiscal {year}, and why."
LINES = {
    "Revenues": "Revenue",
    "RevenueFromContractWithCustomerExcludingAssessedTax": "Revenue",
    "RevenueFromContractWithCustomerIncludingAssessedTax": "Revenue",
    "ResearchAndDevelopmentExpense": "Research and development",
    "OperatingIncomeLoss": "Operating income",
    "IncomeTaxExpenseBenefit": "Income taxes",
    "NetIncomeLoss": "Net income",
    "NetCashProvidedByUsedInOperatingActivities": "Operating cash flow",
    "PaymentsToAcquirePropertyPlantAndEquipment": "Capital expenditures",
}
MOST_OF_A_REPORT = 12
_AMOUNT = re.compile(r"\$?\d[\d,]*(?:\.\d+)?%?")


def workbook(facts: Path, paper: Paper, folder: Path) -> Path:
    """Six years of the company's reported figures, laid out as an analyst keeps them."""
    concepts = json.loads(gzip.decompress(facts.read_bytes()))["facts"]["us-gaap"]
    lines: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for tag, label in LINES.items():
        for fact in concepts.get(tag, {}).get("units", {}).get("USD", []):
            end = date.fromisoformat(fact["end"])
            if fact["form"] == "10-K" and (end - date.fromisoformat(fact["start"])).days > 350:
                lines[label][end.year] = fact["val"] / 1e6
    years = range(paper.year - 5, paper.year + 1)
    book = openpyxl.Workbook()
    book.active.title = "Annual"
    book.active.append([f"{paper.company} annual results (in millions of US dollars)"])
    book.active.append([])
    book.active.append(["", *(f"FY{year}" for year in years)])
    for label, values in lines.items():
        book.active.append([label, *map(values.get, years)])
        for cell in book.active[book.active.max_row][1:]:
            cell.number_format = "#,##0;(#,##0)"
    book.save(path := folder / f"{paper.company}.xlsx")
    return path


def writer(chat: Chat) -> Reply | None:
    """Restates cells and sentences of its evidence, drawn at random, a paragraph for each."""
    if chat.title or not chat.evidence:
        return None
    rng, cells, sentences = random.Random(1), [], []
    for key, text in chat.evidence.items():
        cells += [f"{said} [{key}]." for said in _cells(text)]
        for sentence in re.split(r"(?<=[a-z\d%)]\.)\s+(?=[A-Z])|\n", text):
            if re.fullmatch(r"[A-Z][^|]{40,300}\.", sentence) and re.search(r"\$\d|\d%", sentence):
                sentences.append(f"{sentence[:-1]} [{key}].")
    chosen = rng.sample(cells, min(8, len(cells))) + rng.sample(sentences, min(3, len(sentences)))
    return Reply("\n\n".join(chosen))


def _cells(text: str) -> Iterator[str]:
    rows = [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| ")]
    scale = " million" * ("illions" in text) or " thousand" * ("housands" in text)
    years: list[list[str]] = []
    for label, *cells in rows:
        found = [re.findall(r"20[12]\d", cell) for cell in cells]
        if sum(map(bool, found)) > 1:
            years = found
        elif re.fullmatch(r"[A-Z][A-Za-z ,'-]{4,60}", label):
            for cell, year in zip(cells, years, strict=False):
                if len(year) == 1 and _AMOUNT.fullmatch(cell):
                    is_large = not re.search(r"[.%]", cell)
                    amount = f"${cell.lstrip('$')}{scale}" if is_large else cell
                    yield f"{label} was {amount} in fiscal {year[0]}"


def reports(paper: Paper, path: Path, home: Path) -> Iterator[tuple[str, Report]]:
    names = {"company": paper.company, "year": paper.year, "before": paper.year - 1}
    options = {"docs": [str(path)], "no_web": True, "no_memory": True, "depth": "surface"}
    yield "code", research(FOR_CODE.format(**names), settings=Settings(home=str(home)), **options)
    with Rig(writer) as rig:
        os.environ.update(rig.env())
        try:
            settings = Settings(home=str(home))
            yield "model", research(FOR_THE_MODEL.format(**names), settings=settings, **options)
        finally:
            for name in rig.env():
                del os.environ[name]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def count(where: str, name: str, opened: Opened) -> None:
        for measure, outcome in opened.outcomes.items():
            counts[f"{where}: {measure}"][outcome] += 1
            if (where, measure) == ("export", "figures"):
                counts[f"{where}: {measure}, {name}"][outcome] += 1
        if given.show and set(opened.outcomes.values()) != {"right"}:
            print(f"  {where}, {name}: {opened}")

    with tempfile.TemporaryDirectory() as scratch:
        home, runs = (given.home or Path(scratch)).resolve(), []
        home.mkdir(exist_ok=True)
        for paper in SET_ASIDE if given.held_out else TUNED_ON:
            path = given.data.resolve() / paper.path
            path = workbook(path, paper, home) if paper.kind == "workbook" else path
            runs += [(f"{paper.kind} by {by}", path, one) for by, one in reports(paper, path, home)]
        with (
            serving(Settings(home=str(home), serve_port=0)) as url,
            chromium_page(viewport={"width": 1280, "height": 800}) as page,
        ):
            page.set_default_timeout(20_000)
            for name, path, report in runs:
                (file := home / f"{report.id}.html").write_bytes(export(report, "html"))
                print(f"{path.name}, {name}: {file.name}, {file.stat().st_size // 1000} kB")
                for where, address in (
                    ("export", file.as_uri()),
                    ("page", f"{url}/#/run/{report.id}"),
                ):
                    page.goto("about:blank")
                    page.goto(address)
                    page.locator(".report .appendix").wait_for()
                    for opened in opened_figures(page, path, MOST_OF_A_REPORT):
                        count(where, name, opened)
                counts["amounts in the bodies"] += count_unclickable(page)
    for name, outcomes in sorted(counts.items()):
        print(f"{name} ({outcomes.total()}): " + ", ".join(f"{k} {n}" for k, n in outcomes.items()))


if __name__ == "__main__":
    main()
