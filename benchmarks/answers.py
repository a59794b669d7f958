"""Questions for figures, asked of whole folders of filings with no model: right, declined, wrong.

Usage: python -m benchmarks.answers DATA_FOLDER [--home FOLDER] [--show] [--held-out]

The companies set aside are only asked about with --held-out.
"""

import argparse
import asyncio
import gzip
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

import lxml.html

from benchmarks.finding import read_lines
from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Evidence, Query

TUNED_ON = ("3M", "Amcor", "Block", "Boeing", "Corning", "Netflix", "Nike", "PepsiCo")
NAMES = {"aapl": "Apple", "ba": "Boeing", "googl": "Alphabet", "ko": "Coca-Cola", "meta": "Meta"}
NAMES |= {"nke": "Nike", "nvda": "Nvidia", "tsla": "Tesla", "unp": "Union Pacific", "v": "Visa"}
NAMES |= {"wmt": "Walmart", "axp": "American Express"}
SET_ASIDE = ("ba", "meta", "wmt", "v")
LINES = {
    "RevenueFromContractWithCustomerExcludingAssessedTax": "revenue",
    "Revenues": "revenue",
    "OperatingIncomeLoss": "operating income",
}
AXES = ("StatementBusinessSegmentsAxis", "ProductOrServiceAxis", "StatementGeographicalAxis")
WORDINGS = (
    "What was {company}'s {segment} {line} in fiscal {year}?",
    "{company} {segment} {line} FY{year}",
    "How much {line} did {company} report for {segment} in fiscal {year}?",
)
UNANSWERABLE = (
    "What was {company}'s revenue in fiscal 2009?",
    "{company} net income in Q3 2031",
    "How many units did {company} sell in fiscal 2024?",
    "What was {company}'s Antarctica revenue in fiscal 2024?",
    "{company}'s customer acquisition cost in fiscal 2024",
    "{company} revenue per employee in Europe, fiscal 2024",
    "What was {company}'s adjusted gross profit in fiscal 2024, excluding freight?",
)
ABSENT = ("Microsoft", "Costco", "Zorblax", "Pfizer")


class Question(NamedTuple):
    text: str
    company: str
    values: tuple[float, ...] = ()  # any of them is right
    slack: float = 0.0


class Asker:
    def __init__(self, home: str, folder: Path) -> None:
        self._settings = Settings(home=home)
        self._refs = tuple(scan_documents([str(folder)], self._settings)[0])

    def ask(self, question: str) -> Evidence:
        query = Query(question=question, documents=self._refs)
        index = DocumentIndex(self._settings)
        return asyncio.run(index.consult(query, lambda ref: asyncio.to_thread(read_document, ref)))


def numeric_questions(rows: list[dict]) -> Iterator[Question]:
    for row in rows:
        if row["question_type"] == "metrics-generated":
            number = re.search(r"-?[\d,]+\.?(\d*)", row["answer"])
            value = float(number[0].replace(",", ""))
            scale = (
                1e9
                if "billions" in row["question"]
                else 1e6
                if "millions" in row["question"]
                else 1
            )
            step = 10 ** -len(number[1].rstrip("0"))
            # The annotators give some percentages as fractions.
            values = (value * scale, *([value * 100] if abs(value) < 1 else []))
            yield Question(row["question"], row["company"], values, step * scale * 0.51)


def segment_questions(path: Path) -> Iterator[Question]:
    """One for each tagged segment, product or region of the filing's own year or quarter."""
    tree = lxml.html.fromstring(gzip.decompress(path.read_bytes()))
    stated = {e.get("name"): e for e in tree.iter("ix:nonnumeric")}
    year = stated["dei:DocumentFiscalYearFocus"].text_content()
    part = stated["dei:DocumentFiscalPeriodFocus"].text_content()
    year = year if part == "FY" else f"{year} {part}"
    contexts = {context.get("id"): context for context in tree.iter("xbrli:context")}

    def days(context: str) -> list[str]:
        return [part.text for part in contexts[context].iter("xbrli:startdate", "xbrli:enddate")]

    def is_own(span: list[str]) -> bool:
        own = days(stated["dei:DocumentType"].get("contextref"))
        if part == "FY" or span[1:] != own[1:]:
            return span == own
        return (date.fromisoformat(span[1]) - date.fromisoformat(span[0])).days < 100

    found: dict[tuple[str, str], set[float]] = {}
    for tag in tree.iter("ix:nonfraction"):
        line, context = LINES.get(tag.get("name").partition(":")[2]), tag.get("contextref")
        members = [
            m
            for m in contexts[context].iter("xbrldi:explicitmember")
            if "OperatingSegments" not in m.text
        ]
        if not (
            line
            and is_own(days(context))
            and len(members) == 1
            and members[0].get("dimension").endswith(AXES)
        ):
            continue
        name = re.sub(r"Member$", "", members[0].text.partition(":")[2])
        digits = re.sub(r"[^\d.]", "", tag.text_content())
        if digits and len(name) > 2:
            value = float(digits) * 10 ** int(tag.get("scale", 0)) * (-1 if tag.get("sign") else 1)
            found.setdefault(
                (re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", name), line), set()
            ).add(value)
    company, rng = NAMES[path.name.partition("-")[0]], random.Random(1)
    for (segment, line), values in found.items():
        text = rng.choice(WORDINGS).format(company=company, segment=segment, line=line, year=year)
        yield Question(text, company, tuple(values), 0.5)


def tally(name: str, asker: Asker, questions: list[Question], show: bool) -> None:
    counts: Counter[str] = Counter()
    for question in questions:
        first = next(iter(asker.ask(question.text).answers), None)
        if first is None or first.value is None:
            outcome = "declined"
        else:
            misses = (abs(float(first.value) - value) for value in question.values)
            slack = [
                question.slack,
                *([0.51] if first.unit == "%" and len(question.values) > 1 else []),
            ]
            outcome = "right" if any(miss <= max(slack) for miss in misses) else "wrong"
        counts[outcome] += 1
        if show and outcome != ("right" if question.values else "declined"):
            print(f"  {outcome}: {question.text} {question.values}\n    {first}")
    print(
        f"{name} ({len(questions)}): "
        + ", ".join(f"{k} {counts[k]}" for k in ("right", "declined", "wrong"))
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--home")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--held-out", action="store_true")
    given = parser.parse_args()
    data, aside = given.data.resolve(), given.held_out
    with tempfile.TemporaryDirectory() as home:
        rows = [row for row in read_lines(data / "filings/questions.jsonl") if row["pdf"]]
        rows = [row for row in rows if (row["company"] not in TUNED_ON) == aside]
        pdfs = Asker(given.home or home, data / "filings/pdfs")
        tally("numeric questions", pdfs, list(numeric_questions(rows)), given.show)
        strays = 0
        for row in rows:
            found = pdfs.ask(row["question"])
            own = row["doc_name"].partition("_")[0]
            strays += any(
                f"/{own}_" not in item.url for item in (*found.figures, *found.passages[:1])
            )
        print(f"all questions ({len(rows)}): another company's figure or first passage {strays}")

        filings = Asker(given.home or home, data / "edgar")
        paths = sorted(data.glob("edgar/html/*-10-k-2*"))
        paths = [p for p in paths if p.name.partition("-")[0] in NAMES]
        latest = {
            p.name.partition("-")[0]: p
            for p in paths
            if (p.name.partition("-")[0] in SET_ASIDE) == aside
        }
        segments = [question for path in latest.values() for question in segment_questions(path)]
        tally("segment questions", filings, segments, given.show)
        if aside:  # no 10-Q's segments were used in development
            interim = sorted(data.glob("edgar/html/*-10-q-*"))
            quarterly = [question for path in interim for question in segment_questions(path)]
            tally("segment questions on quarters", filings, quarterly, given.show)
        absent = [
            Question(t.format(company=NAMES[k]), NAMES[k]) for k in latest for t in UNANSWERABLE
        ]
        absent += [Question(f"What was {name}'s revenue in 2024?", name) for name in ABSENT]
        tally("questions with no answer here", filings, absent, given.show)


if __name__ == "__main__":
    main()
