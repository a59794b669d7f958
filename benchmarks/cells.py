"""Filings with their inline XBRL taken out, read into facts, with the tags as the answers.

Usage: python -m benchmarks.cells DATA_FOLDER [--pdf FOLDER] [--show NAME]

With --pdf, Chromium prints each filing into FOLDER once, and those files are read. --show lists
what was missed in the development filings whose names start with NAME.

A cell is right if its size and the end of its period are. A third of the companies are held out.
"""

import argparse
import gzip
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import lxml.html

from deep_inquire.cli.printed_figures import figure_rows
from deep_inquire.processor.extract import extract

NUMBER = re.compile(r"[\s$(]*(\d[\d,]*\.?\d*|\.\d+)[\s%)]*")


class Cell(NamedTuple):
    digits: str
    size: float | None = None  # None if it has no tag
    end: str = ""


def digits_of(text: str) -> str:
    return re.sub(r"[^0-9.]", "", re.sub(r"(?<=[\d%)]) ?\(\w\)", "", text)).strip(".")


def cells_of(page: bytes) -> Iterator[Cell]:
    """Every number that has a cell to itself. The untagged ones help to line the others up."""
    tree = lxml.html.fromstring(page)
    ends = {
        context.get("id"): next(context.iter("xbrli:enddate", "xbrli:instant")).text.strip()
        for context in tree.iter("xbrli:context")
    }
    for cell in tree.iter("td"):
        tag = next(cell.iter("ix:nonfraction"), None)
        number = NUMBER.fullmatch((cell if tag is None else tag).text_content())
        if number and tag is not None and len(cell.text_content()) < 40:
            scale = int(tag.get("scale", 0))
            size = float(number[1].replace(",", "")) * 10 ** max(scale, 0)
            yield Cell(digits_of(number[1]), size, ends[tag.get("contextref")])
        elif number and not re.fullmatch(r"(?:19|20)\d\d", number[1]):
            yield Cell(digits_of(number[1]))


def without_tags(page: bytes) -> bytes:
    page = re.sub(rb"(?s)<ix:header>.*?</ix:header>", b"", page)
    return re.sub(rb"</?ix:[^>]*>", b"", page)


def printed(page: bytes, target: Path) -> bytes:
    if not target.exists():
        with tempfile.TemporaryDirectory() as folder:
            (source := Path(folder, "filing.html")).write_bytes(page)
            flags = "headless disable-gpu no-first-run disable-background-networking "
            flags += "disable-component-update disable-sync no-pdf-header-footer"
            flags += " no-sandbox" * (os.geteuid() == 0)
            options = [*flags.split(), f"user-data-dir={folder}", f"print-to-pdf={target}"]
            command = ["chromium", *(f"--{option}" for option in options), source.as_uri()]
            subprocess.run(command, check=True, capture_output=True)
    return target.read_bytes()


def outcomes(cells: list[Cell], rows: list[dict[str, Any]]) -> Iterator[tuple[str, Cell, Any]]:
    rows = [row for row in rows if row["in_table"] and digits_of(row["printed"])]
    read = [digits_of(row["printed"]) for row in rows]
    matcher = SequenceMatcher(None, [cell.digits for cell in cells], read, autojunk=False)
    pairs = {
        a + n: rows[b + n] for a, b, size in matcher.get_matching_blocks() for n in range(size)
    }
    for number, cell in enumerate(cells):
        if cell.size is None:
            continue
        if (row := pairs.get(number)) is None:
            yield "not read", cell, None
            continue
        value, end = row["value"], row["end"]
        if (value is not None and abs(abs(value) - cell.size) > 1e-6 * cell.size) or end not in (
            None,
            cell.end,
        ):
            yield "wrong", cell, row
        else:
            yield "unknown" if None in (value, end) else "right", cell, row


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--pdf", type=Path)
    parser.add_argument("--show")
    given = parser.parse_args()
    pages = {p.name: gzip.decompress(p.read_bytes()) for p in given.data.glob("edgar/html/*.gz")}
    pages = {name: page for name, page in sorted(pages.items()) if b"<ix:nonFraction" in page}
    held_out = sorted({name.split("-")[0] for name in pages})[2::3]
    parts: dict[str, Counter[str]] = {"development": Counter(), "held out": Counter()}
    for name, page in pages.items():
        part = "held out" if name.split("-")[0] in held_out else "development"
        if given.show is not None and (part == "held out" or not name.startswith(given.show)):
            continue
        data = without_tags(page)
        if given.pdf:
            given.pdf.mkdir(exist_ok=True)
            data = printed(data, given.pdf / f"{name.partition('.')[0]}.pdf")
        rows = list(figure_rows(extract(data, url="file:///filing")))
        tally: Counter[str] = Counter()
        for outcome, cell, row in outcomes(list(cells_of(page)), rows):
            tally[outcome] += 1
            if given.show is not None and outcome != "right":
                names = ("printed", "value", "end", "page", "path", "column", "section")
                print(name[:14], outcome, *cell, "|", *(row[n] for n in names if row), sep="\t")
        parts[part] += tally
        if part == "development":
            print(name, shares(tally))
    for part, tally in (*parts.items(), ("all", sum(parts.values(), Counter()))):
        print(part, shares(tally))


def shares(tally: Counter[str]) -> str:
    kinds = ("right", "wrong", "unknown", "not read")
    return f"({tally.total()}): " + ", ".join(
        f"{k} {tally[k] / (tally.total() or 1):.1%}" for k in kinds
    )


if __name__ == "__main__":
    main()
