"""Statements against the filers' tags, their totals, and workbooks recalculated by LibreOffice.

Usage: python -m benchmarks.statements DATA_FOLDER [--held-out] [--only NAME] [--keep FOLDER]

Each tagged filing is read twice: as it is, and with its tags taken out, as a PDF would be.
The workbooks are recalculated if `soffice` is on PATH. --keep saves them.

A value is right if a row of that name has a tag with its size and days; the totals test the signs.
Rows that the filer did not tag are not scored.
"""

import argparse
import gzip
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import lxml.html
import openpyxl

from benchmarks import grid
from benchmarks.cells import without_tags
from deep_inquire.export.workbook import workbook
from deep_inquire.export.workbook.updating import OldWorkbook
from deep_inquire.finance.answers.library import Filing
from deep_inquire.finance.statements.rows import is_within_rounding, last_digit, remarks
from deep_inquire.processor.answers import filing_of
from deep_inquire.processor.extract import extract
from deep_inquire.processor.jobs.statements import statements_in
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.evidence import Query
from deep_inquire.types.jobs import Job
from deep_inquire.types.runs import Report
from deep_inquire.types.statements import Entry, StatementRow
from tests.servers.sec import SecServer

DEVELOPMENT = (
    ("aapl", "nke", "nvda", "tsla", "wmt"),
    ("3M_2022", "AMCOR_2023", "BOEING", "COCACOLA", "CORNING_202[12]", "NIKE_201"),
)
HELD_OUT = (
    ("axp", "ba", "googl", "ko", "meta", "unp", "v"),
    ("BLOCK_2020", "CVSHEALTH_2022", "KRAFTHEINZ", "NETFLIX", "PEPSICO_*10K", "WALMART"),
)
# The largest table that has each of these is taken for a statement.
MARKS = (
    {"IncomeTaxExpenseBenefit", "EarningsPerShareDiluted"},
    {"LiabilitiesAndStockholdersEquity"},
    {"NetCashProvidedByUsedInFinancingActivities"},
)


class Tagged(NamedTuple):
    label: str
    size: Decimal
    start: str
    end: str
    concept: str


def letters(label: str) -> str:
    return re.sub(r"\(\w\)|[^a-z]", "", label.lower())[:24]


def tagged_tables(page: bytes) -> list[list[Tagged]]:
    """The answers, read from the markup with none of the product's code."""
    tree = lxml.html.fromstring(page)
    contexts = {
        context.get("id"): (
            "".join(day.text.strip() for day in context.iter("xbrli:startdate")),
            next(context.iter("xbrli:enddate", "xbrli:instant")).text.strip(),
            "".join(sorted(member.text for member in context.iter("xbrldi:explicitmember"))),
        )
        for context in tree.iter("xbrli:context")
    }

    def cells(table: lxml.html.HtmlElement) -> Iterator[Tagged]:
        for row in (row for row in table.iter("tr") if len(row)):
            for tag in {cell: next(cell.iter("ix:nonfraction"), None) for cell in row[1:]}.values():
                if tag is not None and tag.text_content().strip():
                    start, end, members = contexts[tag.get("contextref")]
                    size = Decimal(re.sub(r"[^\d.]", "", tag.text_content()) or 0)
                    size = size.scaleb(max(0, int(tag.get("scale", 0))))
                    concept = f"{tag.get('name').partition(':')[2]} {members}".strip()
                    yield Tagged(letters(row[0].text_content()), size, start, end, concept)

    return [list(cells(table)) for table in tree.iter("table")]


def read(data: bytes, name: str) -> Filing:
    return filing_of(split_passages(extract(data, url=f"file:///{name}"), "document"))


def report_on(filings: Sequence[Filing], quarterly: bool) -> Report:
    job = Job(kind="statements", company=filings[0].cover.identity.company, quarterly=quarterly)
    found = statements_in(filings, job, Query(question=""))
    for said in (*found.notes, *(problem.message for problem in found.problems)):
        print("   ", job.company, said)
    return Report(
        id="",
        question="",
        markdown="",
        status="complete",
        job=job,
        evidence=found.passages,
        figures=found.figures,
        statement_rows=found.result.statement_rows,
    )


def reports_on(filings: Sequence[Filing]) -> list[Report]:
    forms = {filing.cover.identity.form for filing in filings}
    return [report_on(filings, form == "10-Q") for form in ("10-K", "10-Q") if form in forms]


def printed(report: Report) -> Iterator[tuple[StatementRow, Entry]]:
    entries = ((row, entry) for row in report.statement_rows for entry in row.entries)
    return ((row, entry) for row, entry in entries if entry.value is not None and not entry.addends)


def tags_of(row: StatementRow, entry: Entry, tags: Sequence[Tagged]) -> list[Tagged]:
    """Those with its size and days, on a row with one of its names."""
    column = entry.column
    names = {letters(name) for name in (row.label, *row.other_labels)}
    names |= {""} if row.label == "Total" else set()

    def is_then(tag: Tagged) -> bool:
        days = (column.end - date.fromisoformat(tag.start or tag.end)).days
        if tag.start and (tag.end != str(column.end) or row.timing == "opening"):
            return False
        if not (tag.start or row.timing == "opening"):
            return days == 0
        if column.start:
            return days == (column.end - column.start).days + (not tag.start)
        return round(days / 91.3) * 3 == column.months

    return [
        tag
        for tag in tags
        if tag.size == abs(entry.value or 0)
        and is_then(tag)
        and any(tag.label.startswith(name) and (name or not tag.label) for name in names)
    ]


def score_values(filing: Filing, tables: list[list[Tagged]], tally: Counter[str]) -> None:
    """One filing alone. A tagged cell of its statements that is not given counts as declined."""
    every = [tag for table in tables for tag in table]
    own = (
        max((t for t in tables if marks <= {c.concept for c in t}), key=len, default=[])
        for marks in MARKS
    )
    left = {tag for table in own for tag in table}
    for row, entry in printed(report_on([filing], filing.cover.identity.form == "10-Q")):
        found = tags_of(row, entry, every)
        left -= set(found)
        # A filer may leave a dash, or a whole row, with no tag.
        if found or (entry.value and letters(row.label) in {tag.label for tag in every}):
            tally["right" if found else "wrong"] += 1
            if not found:
                print("    wrong:", filing.cover.url, row.label, entry.column.label, entry.value)
    tally["declined"] += len(left)
    if left:
        print("    declined:", filing.cover.url, len(left), sorted({t.label for t in left})[:6])


def score_joins(report: Report, tags: dict[str, list[Tagged]], tally: Counter[str]) -> None:
    """A line's pieces from several filings, against the concepts that those gave them."""
    concepts: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row, entry in printed(report):
        if entry.value and (found := tags_of(row, entry, tags[entry.column.url])):
            concepts[row.id][entry.column.url] |= {tag.concept for tag in found}
    rows = {row.id: row for row in report.statement_rows}
    for name, by_filing in concepts.items():
        row = rows[name]
        own = set.union(*by_filing.values())
        others = [
            c for n, c in concepts.items() if n != name and rows[n].statement == row.statement
        ]
        if len(by_filing) == 1:
            is_apart = any(
                c.keys().isdisjoint(by_filing) and own & set.union(*c.values()) for c in others
            )
            outcome = "left apart" if is_apart else ""
        elif set.intersection(*by_filing.values()):
            outcome = "with one tag"
        else:  # wrong if a filing gives one of these tags to another line
            is_taken = any(
                (own - by_filing[u]) & c[u] for c in others for u in c.keys() & by_filing
            )
            outcome = "wrong" if is_taken else "that the filer tagged anew"
        tally[outcome] += bool(outcome)
        if outcome not in ("", "with one tag"):
            print(f"    {outcome}:", row.entity, row.label, row.other_labels)


def score_totals(report: Report, tally: Counter[str]) -> None:
    kinds = {row.statement for row in report.statement_rows}
    tally["statements not found"] += 3 - len(kinds)
    for row in report.statement_rows:
        if row.kind == "line" and row.is_amount and row.label.lower().startswith("total"):
            tally["called a total, and not checked"] += len(row.entries)
            print("    not checked:", row.entity, row.label)
        for entry in row.entries if row.kind == "check" else ():
            is_out = entry.value and not is_within_rounding(row, entry)
            tally["say by how much" if is_out else "add up"] += 1
            if is_out:
                print("   ", row.entity, row.label, entry.column.label, remarks(row, entry))


def score_quarters(report: Report, data: Path, ticker: str, tally: Counter[str]) -> None:
    """Derived quarters against the SEC's facts, from reports that were not read here."""
    listed = json.loads(gzip.decompress((data / "sec/company_tickers.json.gz").read_bytes()))
    cik = next((one["cik_str"] for one in listed.values() if one["ticker"] == ticker.upper()), 0)
    if not (path := data / f"sec/companyfacts/CIK{cik:010}.json.gz").exists():
        return
    facts = json.loads(gzip.decompress(path.read_bytes()), parse_float=Decimal)["facts"]["us-gaap"]
    for row in (row for row in report.statement_rows if row.kind != "check"):
        concepts = [facts.get(tag.partition(":")[2], {}).get("units", {}) for tag in row.tags]
        for entry in (entry for entry in row.entries if not entry.column.source):
            days = str(entry.column.start), str(entry.column.end)
            known = (fact for units in concepts for own in units.values() for fact in own)
            if sizes := {abs(f["val"]) for f in known if (f.get("start"), f["end"]) == days}:
                off = min(abs(abs(entry.value or 0) - size) for size in sizes) / last_digit(row)
                outcome = {0: "right", 1: "out by one in the last digit"}.get(off, "wrong")
                tally["declined" if entry.value is None else outcome] += 1
                if entry.value is not None and outcome == "wrong":
                    print("    derived:", ticker, row.label, entry.column.label, entry.value, sizes)


def grid_workbook(data: Path, columns: Iterable[str]) -> bytes:
    """Of the nine companies that benchmarks/grid.py measures."""
    kept = {k: v for k, v in os.environ.items() if k.startswith(("PATH", "PYTHON"))}
    with SecServer(data / "sec") as sec, tempfile.TemporaryDirectory() as home:
        environment = {**kept, "DEEP_INQUIRE_HOME": home, **sec.env()}
        grid.run_grid(columns, environment, "--in-process", "-o", f"{home}/grid.xlsx")
        return Path(home, "grid.xlsx").read_bytes()


def recalculated(books: dict[str, bytes]) -> Counter[str]:
    """The stored values are taken out first, so LibreOffice has to work out every formula."""
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stem, data in books.items():
            old = zipfile.ZipFile(io.BytesIO(data))
            with zipfile.ZipFile(folder / f"{stem}.xlsx", "w") as new:
                for part in old.namelist():
                    new.writestr(part, re.sub(rb"</f><v>[^<]*</v>", b"</f>", old.read(part)))
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir"]
        files = map(str, folder.glob("*.xlsx"))
        subprocess.run([*command, str(folder / "out"), *files], check=True, capture_output=True)
        for stem, data in books.items():
            book, stored = (openpyxl.load_workbook(io.BytesIO(data), data_only=d) for d in (0, 1))
            worked = openpyxl.load_workbook(folder / "out" / f"{stem}.xlsx", data_only=True)
            for cell in (c for sheet in book for row in sheet for c in row if c.data_type == "f"):
                one, other = (b[cell.parent.title][cell.coordinate].value for b in (stored, worked))
                is_number = isinstance(other, int | float)
                is_same = is_number and abs(one - other) <= 1e-5 + 1e-9 * abs(one)
                tally["give their stored value" if is_same else "differ"] += 1
                if not is_same:
                    print("    differs:", stem, cell.parent.title, cell.coordinate, one, other)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--only")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    tickers, pdfs = HELD_OUT if given.held_out else DEVELOPMENT
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    books: dict[str, bytes] = {}
    for ticker in (one for one in tickers if given.only in (None, one)):
        paths = sorted(given.data.glob(f"edgar/html/{ticker}-10-*"))
        pages = {path.name: gzip.decompress(path.read_bytes()) for path in paths}
        tables = {name: tagged_tables(page) for name, page in pages.items()}
        tags = {f"file:///{name}": [t for one in own for t in one] for name, own in tables.items()}
        for way, prepare in (("as filed", bytes), ("with no tags", without_tags)):
            filings = [read(prepare(page), name) for name, page in pages.items()]
            for filing, own in zip(filings, tables.values(), strict=True):
                score_values(filing, own, tallies[f"values, {way}"])
            for number, report in enumerate(reports := reports_on(filings)):
                score_totals(report, tallies[f"totals, {way}"])
                if way == "as filed":
                    books[f"{ticker}-{number}"] = workbook(report)
                    score_quarters(report, given.data, ticker, tallies["derived quarters"])
            if way == "with no tags":
                score_joins(reports[-1], tags, tallies["lines joined, with no tags"])
            elif filings[1:]:
                older, newer = sorted(filings, key=lambda f: f.cover.identity.end)[-2:]
                is_quarterly = newer.cover.identity.form == "10-Q"
                old, new = (report_on([filing], is_quarterly) for filing in (older, newer))
                if old.statement_rows and new.statement_rows:
                    books[f"{ticker}-updated"] = OldWorkbook(workbook(old), "").updated(new).data
    for name in (one for one in pdfs if given.only in (None, one)):
        paths = sorted(given.data.glob(f"filings/pdfs/{name}*"))
        for report in reports_on([read(path.read_bytes(), path.name) for path in paths]):
            score_totals(report, tallies["totals, in PDFs"])
    grids = {}
    if given.only in (None, "grid"):
        grids["grid"] = grid_workbook(
            given.data, grid.HELD_OUT if given.held_out else grid.DEVELOPMENT
        )
    for kind, own in (("statements", books), ("a grid", grids)):
        if own and shutil.which("soffice"):
            tallies[f"formulas in {len(own)} workbooks of {kind}"] = recalculated(own)
    for stem, data in (books | grids).items() if given.keep else ():
        (given.keep / f"{stem}.xlsx").write_bytes(data)
    for name, tally in tallies.items():
        print(f"{name}: {', '.join(f'{n} {what}' for what, n in (+tally).items())}")


if __name__ == "__main__":
    main()
