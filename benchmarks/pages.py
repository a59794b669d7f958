"""Main text of saved pages: F1 of four-word shingles on Zyte's set, and garbled text elsewhere.

Usage: python -m benchmarks.pages DATA_FOLDER
"""

import gzip
import re
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.finding import read_lines, report
from deep_inquire.processor.extract import extract

GARBLED = re.compile("\ufffd|[ÃÂÅÄ][\x80-\xbf]|â€|[a-z][³¹¿][a-z]")


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(len(words) - 3))


def main(data: Path) -> None:
    pages = read_lines(data / "pages" / "pages.jsonl")
    started = time.process_time()
    for page in pages:
        saved = gzip.decompress((data / "pages" / page["file"]).read_bytes())
        page["found"] = extract(saved, url=page["url"], content_type="text/html").text
    print(f"{(time.process_time() - started) / len(pages) * 1000:.0f} ms of CPU a page")
    results = []
    for number, page in enumerate(page for page in pages if page["origin"] == "zyte"):
        found, gold = shingles(page["found"]), shingles(page["text"])
        f1 = 2 * (found & gold).total() / (found.total() + gold.total())
        results.append((number % 2 == 0, {"F1": f1}))
    report(results)
    legacy = [page for page in pages if not page["utf8"]]
    garbled = [page["id"] for page in legacy if GARBLED.search(page["found"])]
    kept = [s in " ".join(page["found"].split()) for page in legacy for s in page["with"]]
    print(f"not UTF-8: {len(garbled)} of {len(legacy)} garbled {garbled}")
    print(f"not UTF-8: {sum(kept)} of {len(kept)} marked snippets found")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
