"""Questions outside finance, over real manuals, papers, licences and news pages.

    python -m benchmarks.general DATA_FOLDER WORK_FOLDER [--questions FILE] [--show] [--only N,N]

The documents are Debian's, and are fetched into WORK_FOLDER with `apt-get download`. It uses the
model that the environment names, if any.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import deep_inquire

_FILES = {
    "base-files": {"licences": "common-licenses/*"},
    "valgrind": {"manuals": "valgrind_manual.pdf.gz"},
    "bzip2-doc": {"manuals": "manual.pdf.gz"},
    "nettle-dev": {"manuals": "nettle.pdf.gz"},
    "libtasn1-doc": {"manuals": "libtasn1.pdf"},
    "shared-mime-info": {"manuals": "shared-mime-info-spec.pdf"},
    "zlib1g-dev": {"papers": "crc-doc.1.0.pdf.gz"},
    "r-cran-zoo": {"papers": "zoo.pdf"},
    "r-cran-sandwich": {"papers": "sandwich*.pdf"},
    "r-cran-strucchange": {"papers": "strucchange-intro.pdf"},
}


def fetch(data: Path, work: Path) -> None:
    for package, wanted in _FILES.items():
        if (unpacked := work / "packages" / package).exists():
            continue
        unpacked.mkdir(parents=True)
        subprocess.run(["apt-get", "download", "-qq", package], cwd=unpacked, check=True)
        subprocess.run(["dpkg", "-x", *unpacked.glob("*.deb"), unpacked], check=True)
        for folder, pattern in wanted.items():
            for file in (file for file in unpacked.rglob(pattern) if not file.is_symlink()):
                _save(work / folder / file.name.removesuffix(".gz"), file)
    for page in map(json.loads, (data / "pages/pages.jsonl").read_text().splitlines()):
        if page["origin"] == "zyte":
            _save(work / "news" / f"{page['id'][-8:]}.html", data / "pages" / page["file"])


def _save(path: Path, file: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    data = file.read_bytes()
    path.write_bytes(gzip.decompress(data) if file.suffix == ".gz" else data)


def grade(report, files: list[str], patterns: list[str]) -> str:
    """`wrong` rests on another subject or version. `beside` quotes the right one, in vain."""
    keys = {key for claim in report.claims for key in claim.evidence}
    cited = {passage.url.rpartition("/")[2] for passage in report.evidence if passage.key in keys}
    if not cited:
        return "declined" if files else "right"
    own = "|".join(map(re.escape, files))
    if files != ["*"] and not all(re.fullmatch(rf"(?:{own})(?:\..*)?", name) for name in cited):
        return "wrong"
    text = " ".join(re.sub(r"\\(?=\W)", "", report.markdown).split())
    found = [bool(re.search(pattern, text, re.IGNORECASE)) for pattern in patterns]
    return "right" if all(found) else "incomplete" if any(found) else "beside"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--questions", type=Path, default=Path(__file__).with_suffix(".toml"))
    parser.add_argument("--show", action="store_true", help="print the reports that are not right")
    parser.add_argument("--only", default="", help="the numbers of some questions")
    given = parser.parse_args()
    fetch(given.data, given.work)
    os.environ["DEEP_INQUIRE_HOME"] = str(given.work / "home")
    grades = Counter[str]()
    questions = tomllib.loads(given.questions.read_text("utf-8"))["questions"]
    for number, (folder, question, files, *patterns) in enumerate(questions, 1):
        if given.only and str(number) not in given.only.split(","):
            continue
        docs = [str(given.work / folder)]
        report = deep_inquire.research(question, docs=docs, no_web=True, no_memory=True)
        result = grade(report, files.split(), patterns)
        grades[result] += 1
        print(f"{number:2} {result:10} {question}", flush=True)
        if given.show and (result != "right" or given.only):
            print(report.markdown)
    print(dict(grades))


if __name__ == "__main__":
    main()
