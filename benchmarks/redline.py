"""Items 1A and 7 cut out of 10-Ks, and filings compared with copies that have planted edits.

Usage: python -m benchmarks.redline DATA_FOLDER [items|pdfs|planted|growth] [--held-out]

`pdfs` needs pdftotext. `--only NAME` keeps to the files whose names start so.
The held-out companies were chosen before any rule was written, and their seeds were not tuned on.

An item is whole if it has every line of prose between the targets of the filer's table of
contents, and none from outside. A planted copy has 20 edits and about 165 decoys, such as moves
and rolled dates. A change is wrong if it is no plant's, or marks more than a word beside one.
"""

import argparse
import gzip
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import lxml.html

from benchmarks.redlining import items
from benchmarks.redlining.planting import Plant, Planter, paragraphs_of, words_of
from deep_inquire.errors import UsageError
from deep_inquire.processor.extract import extract
from deep_inquire.processor.extract.sections import find_section
from deep_inquire.processor.jobs.diff.comparing import compare
from deep_inquire.types.redlines import Edit

DEVELOPMENT = ("10-k-2010", "aapl", "meta", "nke", "nvda", "unp", "CORNING", "NIKE", "PEPSICO")
SEEDS = {False: (1, 2), True: (201, 202)}


def filings(folder: Path, pattern: str, args: argparse.Namespace) -> Iterator[Path]:
    for path in sorted(folder.glob(pattern)):
        if path.name.startswith(DEVELOPMENT) != args.held_out and path.name.startswith(args.only):
            yield path


def cut_items(paths: Iterator[Path]) -> None:
    tally: Counter[str] = Counter()
    for path in paths:
        document = extract(path.read_bytes(), url=path.as_uri())
        is_pdf = path.suffix == ".pdf"
        lines = items.pdf_lines(path) if is_pdf else items.html_lines(unpacked(path))
        for item in items.FOLLOWING:
            span, detail = items.bounds(lines, item), ""
            try:
                cut = "\n".join(
                    block.markdown for block in find_section(document.blocks, item).blocks
                )
            except UsageError:
                outcome = "declined"
            else:
                off = items.misplaced(lines, span, cut, document.text) if span else None
                outcome = "no reference" if off is None else "wrong" if any(off) else "whole"
                detail = f"{len(cut):,} characters; lines lacking and extra: {off}"
            tally[outcome] += 1
            how = "links" if item in lines.linked else "lines"
            print(f"{path.name:36} {item:2} by {how}: {outcome:8} {detail}", flush=True)
    print(dict(tally))


def unpacked(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes())


def bare(text: str | None) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", text or "").lower())


def shows(edit: Edit, plant: Plant) -> bool:
    """Whether the edit is at the plant's place, and marks it and no more than a word beside it."""
    if bare(plant.near) not in bare(edit.old) + " " + bare(edit.new):
        return False
    gone = bare("".join((edit.old or "")[m.old_start : m.old_end] for m in edit.marks))
    come = bare("".join((edit.new or "")[m.new_start : m.new_end] for m in edit.marks))
    return (plant.kind == "risk") == (edit.weight == "risk") and all(
        not Counter(wanted) - Counter(marked) and len(marked) <= len(wanted) + 15
        for wanted, marked in ((bare(plant.gone), gone), (bare(plant.come), come))
    )


def scored(edits: Sequence[Edit], plants: Sequence[Plant]) -> tuple[list[Plant], list[Edit]]:
    """Those missed, and those wrong. An edit that marks too much or too little is both."""
    missed = [plant for plant in plants if not any(shows(edit, plant) for edit in edits)]
    return missed, [edit for edit in edits if not any(shows(edit, plant) for plant in plants)]


def foreign_paragraphs(folder: Path) -> list[str]:
    tree = lxml.html.fromstring(unpacked(folder / "axp-10-q-2023.html.gz"))
    texts = map(words_of, paragraphs_of(tree))
    return [text for text in texts if 300 < len(text) < 1200 and not re.search(r"\d", text)]


def find_plants(paths: Iterator[Path], foreign: list[str], seeds: Sequence[int]) -> None:
    tally: Counter[str] = Counter()
    decoys: Counter[str] = Counter()
    for path in paths:
        page = unpacked(path)
        original = extract(page, url="file:///old.html")
        tally["changes against itself"] += len(compare(original, original).edits)
        for seed in seeds:
            planter = Planter(page, seed, original.identity.fiscal_year or 0, foreign)
            edits = compare(original, extract(planter.planted(), url="file:///new.html")).edits
            missed, wrong = scored(edits, planter.plants)
            decoys += planter.decoys
            tally.update(copies=1, exact=not (missed or wrong), planted=len(planter.plants))
            tally.update(missed=len(missed), wrong=len(wrong))
            print(
                f"{path.name:32} seed {seed}: {len(missed)} missed, {len(wrong)} wrong", flush=True
            )
            for plant in missed:
                print("   missed:", plant.kind, *(repr(text[:80]) for text in plant[1:]))
            for edit in wrong:
                marked = [
                    (
                        (edit.old or "")[m.old_start : m.old_end][:80],
                        (edit.new or "")[m.new_start : m.new_end][:80],
                    )
                    for m in edit.marks[:3]
                ]
                print(
                    "   wrong:",
                    edit.change,
                    edit.weight,
                    repr((edit.old or edit.new or "")[:60]),
                    marked,
                )
    print(dict(tally), "\ndecoys:", dict(decoys))


def growth(folder: Path) -> None:
    """Two years of one company, then of two and of four, each side joined into one document."""
    years = [
        [
            extract(path.read_bytes(), url=path.as_uri())
            for path in sorted(folder.glob(f"{name}-10-k*"))
        ]
        for name in ("nvda", "nke", "tsla", "wmt")
    ]
    for count in (1, 2, 4):
        old, new = (
            replace(
                years[0][side], blocks=tuple(b for own in years[:count] for b in own[side].blocks)
            )
            for side in (0, 1)
        )
        start = time.process_time()
        edits = compare(old, new).edits
        seconds = time.process_time() - start
        print(f"{len(new.text):,} characters: {len(edits):,} changes in {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", nargs="?", choices=["items", "pdfs", "planted", "growth"])
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--only", default="")
    args = parser.parse_args()
    folder = args.data.resolve() / "edgar/html"
    if args.measure in (None, "items"):
        cut_items(filings(folder, "*10-k*", args))
    if args.measure == "pdfs":
        cut_items(filings(args.data.resolve() / "filings/pdfs", "*_10K.pdf", args))
    if args.measure in (None, "planted"):
        find_plants(
            filings(folder, "*10-k*", args), foreign_paragraphs(folder), SEEDS[args.held_out]
        )
    if args.measure == "growth":
        growth(folder)


if __name__ == "__main__":
    main()
