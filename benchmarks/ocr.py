"""Statement pages of real filings as pictures at 200 dpi, with each page's own text as the answer.

Usage: python -m benchmarks.ocr DATA_FOLDER [--development] [--worn] [--cache FOLDER] [--show]

The pages are those that FinanceBench cites. Every other company is held out, and ten of their pages
are read; --development reads ten of the rest. --worn tilts, blurs and speckles each picture, as
a poor scanner would. --cache keeps what the models saw. --show lists the cells that are not right.

A cell is right if its number, sign, row, scale and period are. No paper scan is among the pages.
"""

import argparse
import io
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy
import pypdfium2
from PIL import Image, ImageFilter

from deep_inquire.cli.printed_figures import figure_rows
from deep_inquire.processor.extract import Ocr, extract

PAGES = 10
STATEMENT = re.compile(r"(?i)consolidated (?:statements? of|balance sheet)")
Cell = dict[str, Any]


def statement_pages(data: Path, *, development: bool) -> list[tuple[str, int]]:
    by_company = defaultdict(set)
    for line in (data / "filings/questions.jsonl").read_text().splitlines():
        question = json.loads(line)
        for evidence in question["evidence"] if question["pdf"] else ():
            if STATEMENT.search(" ".join(evidence["page_text"].split())[:250]):
                by_company[question["company"]].add((question["pdf"], evidence["page"]))
    own = [sorted(by_company[name]) for name in sorted(by_company)[development::2]]
    return [page for turn in zip_longest(*own) for page in turn if page][:PAGES]


def one_page(file: Path, index: int) -> bytes:
    single, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    single.import_pages(pypdfium2.PdfDocument(file), [index])
    single.save(saved)
    return saved.getvalue()


def picture_of(page: bytes, *, worn: bool) -> bytes:
    picture = pypdfium2.PdfDocument(page)[0].render(scale=200 / 72).to_pil().convert("L")
    saved = io.BytesIO()
    if worn:
        picture = picture.rotate(1.2, Image.Resampling.BICUBIC, fillcolor=255)
        pixels = numpy.asarray(picture.filter(ImageFilter.GaussianBlur(1.1)), dtype=float)
        pixels = 0.8 * pixels + 30 + numpy.random.default_rng(1).normal(0, 14, pixels.shape)
        Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(saved, "JPEG", quality=40)
    else:
        picture.save(saved, "PNG")
    return saved.getvalue()


def cells_of(file: bytes, ocr: Ocr | None = None) -> list[Cell]:
    rows = figure_rows(extract(file, url="file:///page", ocr=ocr))
    return [row for row in rows if row["in_table"]]


def number_of(cell: Cell) -> str:
    """With its sign, and a dash as nil."""
    digits = re.sub(r"[^\d.]", "", cell["printed"]) or "0"
    return "-" * bool(digits != "0" and re.search("[(−-]", cell["printed"])) + digits


def is_same_row(true: Cell, read: Cell) -> bool:
    labels = (re.sub(r"[\W\d]", "", cell["label"] or "").lower() for cell in (true, read))
    return SequenceMatcher(None, *labels).ratio() >= 0.8


def outcome_of(true: Cell, read: Cell) -> str:
    """Right is the same number in the same row, with the same scale and period."""
    meaning = [(true[name], read[name]) for name in ("value", "start", "end")]
    differs = any(None not in pair and pair[0] != pair[1] for pair in meaning)
    if differs or number_of(true) != number_of(read) or not is_same_row(true, read):
        return "wrong, flagged" if read["doubt"] else "wrong, unflagged"
    if any(known is not None and got is None for known, got in meaning):
        return "unknown"
    return "right, flagged" if read["doubt"] else "right"


def outcomes(truth: list[Cell], read: list[Cell]) -> Iterator[tuple[str, Cell | None, Cell | None]]:
    keys = ([(number_of(cell), cell["end"]) for cell in side] for side in (truth, read))
    matcher = SequenceMatcher(None, *keys, autojunk=False)
    for _, a, a_end, b, b_end in matcher.get_opcodes():
        for true, got in zip_longest(truth[a:a_end], read[b:b_end]):
            if true and got:
                yield outcome_of(true, got), true, got
            elif got:  # a cell that the page does not have
                yield "wrong, flagged" if got["doubt"] else "wrong, unflagged", None, got
            else:
                yield "not read", true, None


def shares(tally: Counter[str]) -> str:
    kinds = ("right", "right, flagged", "wrong, unflagged", "wrong, flagged", "unknown", "not read")
    parts = (f"{kind} {tally[kind]} ({tally[kind] / (tally.total() or 1):.1%})" for kind in kinds)
    return f"{tally.total()} cells: {'; '.join(parts)}"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path)
    for flag in ("--development", "--worn", "--show"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args()
    total: Counter[str] = Counter()
    summed = 0
    for name, index in statement_pages(given.data, development=given.development):
        page = one_page(given.data / "filings" / name, index)
        picture, started = picture_of(page, worn=given.worn), time.monotonic()
        read = cells_of(picture, Ocr(given.cache))
        seconds = time.monotonic() - started
        found = list(outcomes(cells_of(page), read))
        tally = Counter(outcome for outcome, _, _ in found)
        print(f"{name} p. {index + 1}, {seconds:.0f} s: {dict(tally)}", flush=True)
        for outcome, *cells in found if given.show else ():
            if outcome != "right":
                names = ("label", "printed", "value", "end", "doubt")
                print(" ", outcome, *([cell and cell[n] for n in names] for cell in cells))
        total += tally
        summed += sum("adds up" in cell["note"] for cell in read)
    print(f"{shares(total)}. Part of a sum that comes out: {summed}")


if __name__ == "__main__":
    main()
