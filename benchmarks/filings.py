"""The share of gold pages among the first five distinct pages that `find` gives (FinanceBench).

Usage: python -m benchmarks.filings DATA_FOLDER
"""

import sys
from pathlib import Path

from benchmarks.finding import Finder, read_lines, report


def main(data: Path) -> None:
    folder = data / "filings"
    questions = read_lines(folder / "questions.jsonl")
    development = sorted({question["company"] for question in questions})[::2]
    results = []
    with Finder() as finder:
        for question in (question for question in questions if question["pdf"]):
            pdf = folder / question["pdf"]
            gold = {(pdf.as_uri(), evidence["page"] + 1) for evidence in question["evidence"]}
            alone = finder.find(question["question"], pdf)
            among_all = finder.find(question["question"], pdf.parent)
            scores = {
                name: len(gold & set([*dict.fromkeys((p.url, p.page) for p in found)][:5]))
                / len(gold)
                for name, found in (("in its PDF", alone), ("in the folder", among_all))
            }
            scores["right file first"] = bool(among_all) and among_all[0].url == pdf.as_uri()
            scores["no passages"] = not alone
            other = next(
                q["pdf"]
                for q in questions
                if q["pdf"] and q["doc_type"] == "10k" and q["company"] != question["company"]
            )
            elsewhere = finder.find(question["question"], folder / other)
            scores["no passages in another company's"] = not elsewhere
            results.append((question["company"] in development, scores))
    report(results)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
