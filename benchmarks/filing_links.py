"""Links into HTML filings, followed in Chromium, and the items that they are cited by.

Usage: python -m benchmarks.filing_links DATA_FOLDER [--held-out] [--show]

A link is right if the passage's first figures or words are then on the screen. An item is right if
it is the last one whose title Chromium shows above that place, outside the table of contents.
"""

import argparse
import gzip
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.highlights import TEXT_ON_SCREEN
from deep_inquire.blocks.anchors import fragment_of
from deep_inquire.blocks.places import where_in
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.evidence import Passage
from tests.browser import chromium_page

TUNED_ON = ("aapl-10-k-2024-11-01", "unp-10-k-2025-02-07", "10-k-2010-untagged")
SET_ASIDE = ("googl-10-k-2025-02-05", "wmt-10-k-2025-03-14", "nvda-10-q-2025-08-27")
SAMPLE = 20  # passages with figures, of each filing
_ITEMS = """() => [...document.querySelectorAll("div, p, td")]
    .filter((one) => !one.querySelector("div, p, td"))
    .filter((one) => !one.closest("table")?.querySelector("a[href]"))
    .map((one) => [one.textContent.trim(), one.getBoundingClientRect().top + scrollY])
    .filter(([text]) => text.length < 200 && /^item\\s+\\d+[a-c]?\\./i.test(text))"""
_MIDDLE = """() => scrollY + (document.querySelector(":target")?.getBoundingClientRect().top
    ?? innerHeight / 2) + 20"""


def telling(passage: Passage) -> str:
    """Enough of its start to know it by."""
    if not passage.table:
        return bare(next(filter(lambda p: len(p) > 60, passage.text.split("\n")), "")[:60])
    rows = (row for row in passage.table.rows if re.search(r"\d[.,]\d|\d%", "".join(row[1:])))
    return bare("".join(next(rows, passage.table.rows[0])))


def bare(text: str) -> str:
    return re.sub(r"[^a-z\d]", "", text.lower())


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder, chromium_page() as page:
        for name in SET_ASIDE if given.held_out else TUNED_ON:
            data = gzip.decompress((given.data / f"edgar/html/{name}.html.gz").read_bytes())
            (file := Path(folder, f"{name}.html")).write_bytes(data)
            passages = split_passages(extract(data, url=file.as_uri()), "document")
            figured = [p for p in passages if re.search(r"\$ ?\d|\d%", p.text) and telling(p)]
            page.goto(file.as_uri())
            items = page.evaluate(_ITEMS)
            for passage in random.Random(1).sample(figured, SAMPLE):
                fragment, outcome = fragment_of(passage), "declined"
                kind = "an element's id" if fragment and ":~:" not in fragment else "text"
                if fragment:
                    page.goto(file.as_uri() + "#top")
                    page.goto(file.as_uri() + fragment)
                    page.wait_for_timeout(600)
                    is_there = telling(passage) in bare(page.evaluate(TEXT_ON_SCREEN))
                    moved = page.evaluate("scrollY")
                    outcome = "right" if is_there else "wrong" if moved else "not scrolled"
                counts[f"links by {kind}"][outcome] += 1
                cited, judged = re.search(r"Item (\w+)", where_in(passage)), ""
                if outcome == "right":
                    middle = page.evaluate(_MIDDLE)
                    above = [text for text, top in items if top < middle][-1:]
                    true = above and re.search(r"\d+[a-cA-C]?", above[0])[0].upper()
                    judged = "declined" if not cited else "right" if cited[1] == true else "wrong"
                    counts["items, where the link is right"][judged] += 1
                if given.show and (outcome != "right" or judged != "right"):
                    print(f"  {name}: {outcome}, item {judged}: {fragment[:80]} {passage.heading}")
    for name, outcomes in sorted(counts.items()):
        print(f"{name} ({outcomes.total()}): " + ", ".join(f"{k} {n}" for k, n in outcomes.items()))


if __name__ == "__main__":
    main()
