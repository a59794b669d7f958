import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from deep_inquire.processor import processes
from deep_inquire.processor.documents import indexing
from deep_inquire.processor.gather import Gatherer
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query, SearchResult
from tests.reading.drawn import SCAN, drawn, endless, text
from tests.reading.files import read
from tests.reading.test_documents import Library
from tests.servers.site import Site, reply

LEASE = text(72, 100, "The lease runs for ten years.")


@pytest.fixture
def limit(monkeypatch):
    """Lowers a limit in the processes that the test starts."""

    def lower(assignment):
        start = f"from deep_inquire.processor.extract import limits; limits.{assignment}; "
        monkeypatch.setattr(processes, "_PROGRAM", start + processes._PROGRAM)
        processes._pool.kill()

    yield lower
    processes._pool.kill()


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [("PDF_SECONDS = 0.3", "the time limit"), ("PDF_MEMORY_BYTES = 60_000_000", "more memory")],
)
def test_a_pdf_past_a_limit_is_stopped_and_the_next_is_read(limit, assignment, cause):
    limit(assignment)
    with pytest.raises(processes.Stopped, match=cause):
        read("endless.pdf", endless())
    assert read("lease.pdf", drawn(LEASE)).text == "The lease runs for ten years."


@pytest.mark.parametrize("least_bytes", [0, 10**9], ids=["shared among cores", "alone"])
async def test_a_slow_pdf_is_named_and_tried_again_later(limit, tmp_path, monkeypatch, least_bytes):
    limit("PDF_SECONDS = 0.3")
    monkeypatch.setattr(indexing, "_WORTH_PROCESSES_BYTES", least_bytes)
    (folder := tmp_path / "papers").mkdir()
    (folder / "endless.pdf").write_bytes(endless())
    (folder / "lease.pdf").write_bytes(drawn(LEASE))
    library = Library(folder)
    for _ in range(2):
        [passage], [problem] = await library.search("lease")
        assert passage.text == "The lease runs for ten years."
        assert problem.message == "Skipped endless.pdf: reading it took longer than the time limit"
    assert sorted(library.loaded) == ["endless.pdf"] * 2 + ["lease.pdf"] * 2  # cover, then whole
    await (later := Library(folder)).search("lease")
    assert set(later.loaded) == {"endless.pdf"}


def test_a_crash_is_named_and_an_error_is_raised_in_the_caller():
    with pytest.raises(processes.Stopped, match=r"crashed \(exit code 9\)"):
        processes.call("os:_exit", 9)
    with pytest.raises(ValueError, match="invalid literal"):
        processes.call("builtins:int", "nine")
    assert processes.call("os:getpid") != os.getpid()


def test_a_script_with_no_main_guard_runs_once_and_leaves_nothing_when_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from deep_inquire.processor.processes import call\n"
        "print(call('os:getpid'), flush=True)\n"
        "call('time:sleep', 600)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.2)  # until it is busy, and no longer reads its input
        parent.kill()
        assert parent.stdout.read() == b""
    deadline = time.monotonic() + 30
    while _is_running(child):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_scanned_page_of_a_fetched_pdf_is_named():
    with Site() as site, closing(Gatherer(Settings(allow_nets="127.0.0.1/32"))) as gatherer:
        site.routes["/lease.pdf"] = reply(drawn(LEASE, SCAN + text(400, 770, "Received 4 May")))
        query = Query(question="How long does the lease run?", urls=(f"{site.url}/lease.pdf",))
        evidence = await gatherer.gather(SearchResult(query=query), load=None)
    assert evidence.passages[0].text == "The lease runs for ten years."
    (problem,) = evidence.problems
    assert problem.message.startswith(
        f"Skipped part of {site.url}/lease.pdf: p. 2 may be scanned, and would need OCR: "
    )
