"""Guidance in earnings releases, against model-made labels in guidance.csv.

Usage: python -m benchmarks.guidance DATA_FOLDER [--unseen]

A range is found if its measure, basis, period, date and both ends are those of a label. Any other
range is wrong. A date, a basis, a move or a result may be left untold, but not told otherwise.
"""

import csv
import gzip
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

from deep_inquire.finance.earnings.record import Record
from deep_inquire.finance.earnings.releases import Release
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.guidance import GuidanceRange

FOLDERS = ("edgar/releases", "filings/pdfs", "edgar/html")
ROUNDING = Decimal("0.05")  # of a percentage that is computed
Label = dict[str, str]


def release_of(data: Path, name: str) -> Release:
    path = next(path for folder in FOLDERS for path in sorted((data / folder).glob(f"{name}*")))
    saved = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    url = f"file:///{name}/{path.name.removesuffix('.gz')}"
    passages = split_passages(extract(saved, url=url), "document")
    return Release(passages, (passages[0].identity.company, *passages[0].identity.aliases))


def is_labelled_as(row: GuidanceRange, label: Label) -> bool:
    ends = tuple(Decimal(label[end]) if label[end] else None for end in ("low", "high"))
    return (
        (row.source or "").startswith(f"file:///{label['release']}/")
        and row.metric in label["metric"].split("|")
        and row.basis in (None, label["basis"])
        and row.period == label["period"]
        and str(row.issued or label["issued"]) == label["issued"]
        and (row.low, row.high) == ends
    )


def score(rows: list[GuidanceRange], labels: list[Label]) -> Counter[str]:
    count, left = Counter[str](), [label for label in labels if label["metric"]]
    count["labelled"] = len(left)

    def tell(what: str, about: object) -> None:
        count[what] += 1
        if "wrong" in what or "missed" in what:
            print(f"{what}: {about}")

    for row in rows:
        label = next((label for label in left if is_labelled_as(row, label)), None)
        if label is None:
            tell("wrong", row.to_dict())
            continue
        left.remove(label)
        tell("found", row)
        count["basis untold"] += bool(label["basis"]) and not row.basis
        if row.move or label["move"]:
            verdict = "right" if row.move == label["move"] else "wrong" if row.move else "untold"
            tell(f"move {verdict}", (row.move, label))
        if row.actual is not None:
            slack = ROUNDING * (row.unit == "%")
            is_right = label["actual"] and abs(row.actual - Decimal(label["actual"])) <= slack
            tell(f"actual {'right' if is_right else 'wrong'}", (row.actual, label))
        elif label["actual"]:
            tell("actual untold", label)
    for label in left:
        tell("missed", label)
    return count


def measure(data: Path, part: str) -> Counter[str]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        labels = [label for label in csv.DictReader(file) if label["part"] == part]
    by_company = defaultdict(list)
    for name in dict.fromkeys(label["release"] for label in labels):
        by_company[name.partition("_")[0]].append(release_of(data, name))
    records = [Record(releases) for releases in by_company.values()]
    rows = [r.row(one) for r in records for release in r.releases for one in r.issued_in(release)]
    return score(rows, labels)


if __name__ == "__main__":
    counts = measure(Path(sys.argv[1]), "unseen" if "--unseen" in sys.argv else "tuned")
    print({"wrong": 0, "missed": 0} | dict(sorted(counts.items())))
