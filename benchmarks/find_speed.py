"""Time and memory of the whole `find` command: a 200-page PDF, and 10,000 files against 1,000.

Usage: python -m benchmarks.find_speed DATA_FOLDER
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.finding import read_lines


def measure(name: str, query: str, docs: Path) -> list[float]:
    """Runs the command on an empty index and then on a full one, and returns the wall times."""
    command = [sys.executable, "-m", "deep_inquire", "find", query, "--docs", str(docs)]
    times = []
    with tempfile.TemporaryDirectory() as home:
        for state in ("cold", "warm"):
            started = time.perf_counter()
            environment = os.environ | {"DEEP_INQUIRE_HOME": home}
            with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
                printed = process.stdout.read() if process.stdout else b""
                _, status, usage = os.wait4(process.pid, 0)
            if status or not printed:
                sys.exit(f"find failed on {docs}")
            times.append(time.perf_counter() - started)
            cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            print(f"{name}, {state}: {times[-1]:.2f} s, {cpu:.2f} s of CPU, {megabytes:.0f} MB")
    return times


def main(data: Path) -> None:
    pdfs = data / "filings" / "pdfs"
    measure("197 pages", "What was net interest income?", pdfs / "JPMORGAN_2022Q2_10Q.pdf")
    measure("213 pages", "What was the quick ratio?", pdfs / "CVSHEALTH_2022_10K.pdf")
    corpus = read_lines(data / "multihop" / "corpus.jsonl")
    times = []
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(count):
                entry = corpus[number % len(corpus)]
                text = f"# {entry['title']}\n\n{entry['text']}\n\nCopy {number}.\n"
                Path(folder, f"{number}.md").write_text(text, "utf-8")
            times.append(measure(f"{count:,} files", "Who directed the film?", Path(folder)))
    cold, warm = (many / few for few, many in zip(*times, strict=True))
    print(f"10,000 against 1,000: {cold:.1f} times cold, {warm:.1f} times warm")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
