"""CPU seconds from a cold folder of filings to the first answer, against reading all of it.

For each company it asks FinanceBench's first question, with no model, and compares the evidence
with that from an index that holds every file.

Usage: python -m benchmarks.first_answer DATA_FOLDER [COMPANY]…
"""

import asyncio
import contextlib
import ctypes
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.finding import read_lines
from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query

# With it, processes that outlive their parent are ours to wait for, and their time is counted.
_SET_CHILD_SUBREAPER = 36


def cpu_seconds(question, folder, home):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    options = ["--docs", folder, "--no-web", "--in-process"]
    command = [sys.executable, "-m", "deep_inquire", "ask", question, *options]
    subprocess.run(
        command, env=os.environ | {"DEEP_INQUIRE_HOME": home}, capture_output=True, check=True
    )
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


async def evidence(question, folder, home):
    settings = Settings(home=home)
    index, refs = DocumentIndex(settings), tuple(scan_documents([folder], settings)[0])
    query = Query(run_id="", question=question, documents=refs)
    return await index.consult(query, lambda ref: asyncio.to_thread(read_document, ref))


def main(data, companies):
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    folder = str(data / "filings" / "pdfs")
    first = {}
    for entry in read_lines(data / "filings" / "questions.jsonl"):
        if entry["pdf"]:
            first.setdefault(entry["company"], entry["question"])
    with tempfile.TemporaryDirectory() as full:
        whole = cpu_seconds("Which companies report goodwill impairment?", folder, full)
        print(f"all {len(os.listdir(folder))} files: {whole:.1f} CPU s", flush=True)
        shares = []
        for company in companies or first:
            with tempfile.TemporaryDirectory() as home:
                shares.append(cpu_seconds(first[company], folder, home) / whole)
                cold, warm = (
                    asyncio.run(evidence(first[company], folder, h)) for h in (home, full)
                )
            print(
                f"{company}: {shares[-1]:.2f} of that; the same evidence: {cold == warm}",
                flush=True,
            )
    print(f"median {statistics.median(shares):.2f}, worst {max(shares):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
