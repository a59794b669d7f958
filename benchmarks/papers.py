"""Authors, year and DOI, as read from real papers and bibliographies.

Usage: python -m benchmarks.papers FOLDER [--held-out] [--show]

FOLDER holds Debian 12's texlive-publishers-doc and the r-cran packages of papers.toml, unpacked.
Papers are judged by that file, and .bib files by pandoc, which must be on PATH. Without
--held-out, only the half of the .bib files that was tuned on is read.
"""

import hashlib
import json
import re
import subprocess
import sys
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

from deep_inquire.facts.publications import letters_of
from deep_inquire.processor.extract import Unreadable
from deep_inquire.processor.extract.formats import gunzipped, read_content
from deep_inquire.types.publications import Publication

LABELS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
scores = defaultdict(Counter)


def last_names(names):
    return [letters_of(name.split()[-1]) for name in names if name.split()]


def judge(kind, name, record, authors, year, doi):
    record = record or Publication()
    found = (last_names(one.family for one in record.authors), record.year, record.doi)
    expected = (last_names(authors), year, doi)
    for field, got, right in zip(("authors", "year", "DOI"), found, expected, strict=True):
        if got or right:
            outcome = "right" if got == right else "wrong" if got else "unknown"
            scores[f"{kind} {field}"][outcome] += 1
            if outcome != "right" and "--show" in sys.argv:
                print(outcome, kind, name, field, got, right)


def papers(folder):
    files = [*folder.rglob("*.pdf"), *folder.rglob("*.pdf.gz")]
    for name, label in LABELS.items():
        path = next(one for one in files if str(one).removesuffix(".gz").endswith(name))
        right = label["authors"].split(), label.get("year"), label.get("doi", "")
        judge("PDF", name, read_content(path.read_bytes(), suffix=".pdf").publication, *right)
        sources = (
            path.with_name(Path(name).stem + end) for end in (".tex", ".tex.gz", ".Rnw", ".Rnw.gz")
        )
        if source := next(filter(Path.exists, sources), None):
            judge(
                "LaTeX", name, read_content(source.read_bytes(), suffix=".tex").publication, *right
            )


def bibliographies(folder, held_out):
    files = {gunzipped(path.read_bytes()): path for path in sorted(folder.rglob("*.bib*"))}
    for data, path in files.items():
        if hashlib.sha256(data).digest()[0] % 2 != held_out:
            continue
        command = ("pandoc", "--from", "biblatex", "--to", "csljson")
        other = subprocess.run(command, input=data, capture_output=True, check=False)
        try:
            listed = read_content(data, suffix=".bib").listed
        except Unreadable:
            listed = ()
        scores["files"]["read" if listed else "refused"] += 1
        scores["files"]["that pandoc refuses"] += bool(other.returncode)
        items = [] if other.returncode else json.loads(other.stdout)
        titles = Counter(letters_of(record.title) for record in listed)
        by_title = {letters_of(record.title): record for record in listed}
        for item in items:
            title = letters_of(item.get("title", ""))
            if titles[title] != 1 or not title:
                scores["entries"]["not paired by title"] += 1
                continue
            names = (one.get("family") or one.get("literal", "") for one in item.get("author", ()))
            day = item.get("issued", {}).get("date-parts") or [[None]]
            right = [name for name in names if name != "others"], next(iter(day[0]), None)
            doi = re.sub(r"^https?://[^/]+/", "", item.get("DOI", "").lower())
            judge("BibTeX", path.name, by_title[title], *right, doi)


if __name__ == "__main__":
    root, is_held_out = Path(sys.argv[1]), "--held-out" in sys.argv
    if is_held_out:
        papers(root)
    bibliographies(root, is_held_out)
    for what, counts in scores.items():
        print(f"{what}: {dict(counts)}")
