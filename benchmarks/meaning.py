"""`find` by words alone and with an embedding model, on questions as asked and as reworded.

A search is right if a gold page or file is among its first five.
The model is DEEP_INQUIRE_EMBEDDING_MODEL. The rewordings, in meaning.toml, are model-written.
Name a home folder to keep the index and the vectors for the next time.

Usage: python -m benchmarks.meaning DATA_FOLDER [HOME_FOLDER]
"""

import asyncio
import sys
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

from benchmarks.finding import read_lines
from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import DocumentRef

WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True)
class Case:
    kind: str
    number: int  # odd ones are held out
    question: str
    path: Path
    gold: frozenset[str | int] = frozenset()  # files of the folder, or pages of the PDF


def encyclopedia_cases(data: Path, folder: Path) -> Iterator[Case]:
    folder.mkdir(exist_ok=True)
    for entry in read_lines(data / "multihop" / "corpus.jsonl"):
        (folder / f"{entry['id']}.md").write_text(
            f"# {entry['title']}\n\n{entry['text']}\n", "utf-8"
        )
    questions = {one["id"]: one for one in read_lines(data / "multihop" / "questions.jsonl")}
    for number, one in enumerate(questions.values()):
        yield Case("multihop, as asked", number, one["question"], folder, frozenset(one["gold"]))
    for number, (key, text) in enumerate(WRITTEN["described"]):
        yield Case("multihop, described", number, text, folder, frozenset(questions[key]["gold"]))
    for number, text in enumerate(WRITTEN["unrelated"]):
        yield Case("unrelated, to multihop", number, text, folder)


def filing_cases(data: Path) -> Iterator[Case]:
    folder = data / "filings"
    questions = {one["id"][-5:]: one for one in read_lines(folder / "questions.jsonl")}

    def case(kind: str, number: int, key: str, text: str) -> Case:
        pages = frozenset(evidence["page"] + 1 for evidence in questions[key]["evidence"])
        return Case(kind, number, text, folder / questions[key]["pdf"], pages)

    used = {questions[key]["pdf"] for key, _ in WRITTEN["reworded"]}
    for number, key in enumerate(key for key in questions if questions[key]["pdf"] in used):
        yield case("filings, as asked", number, key, questions[key]["question"])
    for kind in ("reworded", "translated"):
        for number, (key, text) in enumerate(WRITTEN[kind]):
            yield case(f"filings, {kind}", number, key, text)
    annual = {
        q["company"]: folder / pdf
        for q in questions.values()
        if (pdf := q["pdf"]) in used and q["doc_type"] == "10k"
    }
    for company, pdf in annual.items():
        for number, text in enumerate(WRITTEN["unrelated"]):
            yield Case("unrelated, to a 10-K", number, text, pdf)
        for number, (key, text) in enumerate(WRITTEN["reworded"]):
            if questions[key]["company"] != company:
                yield Case("reworded, to another's 10-K", number, text, pdf)


@cache
def documents(path: Path, home: Path) -> list[DocumentRef]:
    return scan_documents([str(path)], Settings(home=home))[0]


async def measure(cases: list[Case], settings: Settings) -> None:
    index, started = DocumentIndex(settings), time.process_time()
    counts: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    gold_shares: dict[tuple[str, int], list[float]] = defaultdict(list)
    for case in cases:
        found, problems = await index.search(
            case.question,
            documents(case.path, settings.home),
            lambda ref: asyncio.to_thread(read_document, ref),
            token_budget=10_000,
        )
        if faults := [problem.message for problem in problems if problem.fault]:
            sys.exit(faults[0])
        first = [*dict.fromkeys(passage.page or Path(passage.url).stem for passage in found)][:5]
        hits, group = len(case.gold.intersection(first)), (case.kind, case.number % 2)
        counts[group]["right" if hits else "wrong" if found else "declined"] += 1
        gold_shares[group].append(hits / max(len(case.gold), 1))
    print(
        f"{settings.embedding_model or 'words alone'}: {time.process_time() - started:.0f} s of CPU"
    )
    for (kind, is_held_out), count in sorted(counts.items()):
        outcomes = ", ".join(f"{count[name]} {name}" for name in ("right", "wrong", "declined"))
        share = mean(gold_shares[kind, is_held_out])
        half = "held out" if is_held_out else "development"
        print(f"  {kind} ({half}): {outcomes}; gold among the first 5 {share:.2f}")


def main(data: Path, home: Path) -> None:
    settings = Settings(home=home)
    if not settings.embedding_model:
        sys.exit("Set DEEP_INQUIRE_EMBEDDING_MODEL")
    cases = [*encyclopedia_cases(data, settings.folder() / "encyclopedia"), *filing_cases(data)]
    asyncio.run(measure(cases, Settings(home=home, embedding_model="")))
    asyncio.run(measure(cases, settings))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path([*sys.argv, scratch][2]).resolve())
