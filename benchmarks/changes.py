"""What changed, on saved web pages in which one figure is altered, or only the passages' order.

Usage: python -m benchmarks.changes DATA_FOLDER
"""

import gzip
import random
import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.finding import read_lines
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.evidence import Passage
from deep_inquire.types.runs import Report
from deep_inquire.verify.differences import differences

# Not the product's own parser, which would pick only the figures that it can read.
FIRST_DIGIT = re.compile(r"(?<=[$€£])[1-9]|(?<![\d.,])[1-9](?=[\d.,]* ?(?:%|percent|[mb]illion))")
PASSAGES = 20  # about what a run keeps


def compare(before: list[Passage], now: list[Passage]) -> tuple[str, ...]:
    earlier = Report(id="", question="", markdown="", status="complete", evidence=tuple(before))
    return differences("", now, (), [earlier])


def main(data: Path) -> None:
    chance, count, slowest = random.Random(0), Counter[str](), 0.0
    for page in read_lines(data / "pages" / "pages.jsonl"):
        saved = gzip.decompress((data / "pages" / page["file"]).read_bytes())
        document = extract(saved, url=page["url"], content_type="text/html")
        before = split_passages(document, "web")[:PASSAGES]
        count["pages"] += 1
        count["reordered: false alerts"] += bool(compare(before, before[::-1]))
        places = [(n, m) for n, p in enumerate(before) for m in FIRST_DIGIT.finditer(p.text)]
        for n, digit in chance.sample(places, min(3, len(places))):
            text, other = before[n].text, int(digit[0]) % 9 + 1
            edited = replace(before[n], text=f"{text[: digit.start()]}{other}{text[digit.end() :]}")
            started = time.process_time()
            lines = compare(before, [*before[:n], edited, *before[n + 1 :]])
            slowest = max(slowest, time.process_time() - started)
            exact = len(lines) == 1 and lines[0].startswith("Moved")
            found = "one Moved line" if exact else "other lines" if lines else "missed"
            count[f"edited: {found}"] += 1
    print(dict(count), f"slowest comparison: {slowest * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
