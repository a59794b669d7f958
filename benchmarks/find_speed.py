"""Time and memory of the whole `find` command, with the processes that it starts.

Usage: python -m benchmarks.find_speed DATA_FOLDER [pdfs] [folder] [growth] [files]

pdfs: two PDFs of 200 pages. folder: all the PDFs. growth: a filing against one ten times its size,
as HTML and as PDF. files: 10,000 short files against 1,000.
"""

import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from benchmarks.finding import read_lines


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # of the largest process


def measure(name: str, query: str, docs: Path) -> list[Cost]:
    """Runs the command on an empty index and then on a full one."""
    command = [sys.executable, "-m", "deep_inquire", "find", query, "--docs", str(docs)]
    costs = []
    with tempfile.TemporaryDirectory() as home:
        for state in ("cold", "warm"):
            started = time.perf_counter()
            environment = os.environ | {"DEEP_INQUIRE_HOME": home}
            with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
                printed = process.stdout.read() if process.stdout else b""
                _, status, usage = os.wait4(process.pid, 0)
            if status or not printed:
                sys.exit(f"find failed on {docs}")
            wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
            costs.append(cost := Cost(wall, cpu, usage.ru_maxrss / 1024))
            print(f"{name}, {state}: {wall:.2f} s, {cpu:.2f} s of CPU, {cost.megabytes:.0f} MB")
    return costs


def pdfs(data: Path) -> None:
    filings = data / "filings" / "pdfs"
    measure("197 pages", "What was net interest income?", filings / "JPMORGAN_2022Q2_10Q.pdf")
    measure("213 pages", "What was the quick ratio?", filings / "CVSHEALTH_2022_10K.pdf")


def folder(data: Path) -> None:
    measure("all PDFs", "What was Nike's revenue in fiscal 2023?", data / "filings" / "pdfs")


def growth(data: Path) -> None:
    for suffix, write in ((".html", _repeated_html), (".pdf", _repeated_pdf)):
        costs = []
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as scratch:
                write(data, times, file := Path(scratch, "filing").with_suffix(suffix))
                costs.append(measure(f"{suffix} x {times}", "What was net income?", file)[0])
        _, cpu, memory = (large / small for small, large in zip(*costs, strict=True))
        print(f"{suffix}, ten times the size: {cpu:.1f} times the CPU, {memory:.1f} the memory")
        if max(cpu, memory) > 12:
            sys.exit("that is over 12")


def _repeated_html(data: Path, times: int, file: Path) -> None:
    page = gzip.decompress((data / "edgar/html/aapl-10-k-2024-11-01.html.gz").read_bytes())
    start, body, end = re.split(rb"(?<=</ix:header></div>)|(?=</body>)", page)
    file.write_bytes(start + body * times + end)


def _repeated_pdf(data: Path, times: int, file: Path) -> None:
    filing = pypdfium2.PdfDocument(data / "filings/pdfs/NIKE_2019_10K.pdf")
    repeated = pypdfium2.PdfDocument.new()
    for _ in range(times):
        repeated.import_pages(filing)
    repeated.save(file)


def files(data: Path) -> None:
    corpus = read_lines(data / "multihop" / "corpus.jsonl")
    costs = []
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            for number in range(count):
                entry = corpus[number % len(corpus)]
                text = f"# {entry['title']}\n\n{entry['text']}\n\nCopy {number}.\n"
                Path(scratch, f"{number}.md").write_text(text, "utf-8")
            costs.append(measure(f"{count:,} files", "Who directed the film?", Path(scratch)))
    cold, warm = (many.wall / few.wall for few, many in zip(*costs, strict=True))
    print(f"10,000 against 1,000: {cold:.1f} times cold, {warm:.1f} times warm")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pdfs, folder, growth, files)}
    for chosen in sys.argv[2:] or parts:
        parts[chosen](Path(sys.argv[1]))
