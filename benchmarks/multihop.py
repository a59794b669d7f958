"""The share of gold passages among the first five that `find` gives (HotpotQA, MuSiQue).

Each passage of the corpus is a Markdown file. The same questions are also put to a filing, which
does not speak to them.

Usage: python -m benchmarks.multihop DATA_FOLDER
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.finding import Finder, read_lines, report


def main(data: Path) -> None:
    filing = min((data / "filings" / "pdfs").iterdir())
    results = []
    with tempfile.TemporaryDirectory() as name, Finder() as finder:
        folder = Path(name)
        for entry in read_lines(data / "multihop" / "corpus.jsonl"):
            text = f"# {entry['title']}\n\n{entry['text']}\n"
            (folder / f"{entry['id']}.md").write_text(text, "utf-8")
        for number, question in enumerate(read_lines(data / "multihop" / "questions.jsonl")):
            found = finder.find(question["question"], folder)
            first = {Path(passage.url).stem for passage in found[:5]}
            scores = {
                "gold in the top 5": len(first.intersection(question["gold"]))
                / len(question["gold"]),
                "no passages": not found,
                "no passages in a filing": not finder.find(question["question"], filing),
            }
            results.append((number % 2 == 0, scores))
    report(results)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
