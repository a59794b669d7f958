import json
import os
import signal
import time
from collections import Counter
from dataclasses import replace

import pytest

from tests.chunks import ending, parse, report
from tests.processes import chunks_until, rest, start, wait_for
from tests.rig import QUESTION

SETTLE = 0.3  # a reply that ended this long before the kill has been stored

MOMENTS = {
    "planning": lambda rig, ask: wait_for(lambda: rig.requests("llm")),
    "reading": lambda rig, ask: wait_for(lambda: rig.requests("page")),
    "second round": lambda rig, ask: wait_for(lambda: len(rig.requests("search")) > 6),
    "thinking": lambda rig, ask: chunks_until(ask, lambda c: c["id"] == "3-1"),
    "report": lambda rig, ask: chunks_until(ask, lambda c: c["id"] == "9-2"),
}


@pytest.fixture
def paced(rig):
    rig.profile = replace(
        rig.profile, first_token_s=0.3, tokens_per_s=900, search_s=0.1, page_s=0.4
    )
    return rig


@pytest.mark.parametrize("moment", MOMENTS)
def test_after_kill_9_resume_finishes_the_run_and_repeats_no_finished_work(paced, cli, moment):
    ask = start("ask", QUESTION, "--in-process", "--json")
    seen = MOMENTS[moment](paced, ask)
    os.killpg(ask.pid, signal.SIGKILL)
    killed_at = time.monotonic()
    ask.wait()
    before = list(paced.log)
    (run,) = parse(cli("runs", "--json").stdout)
    assert run["status"] == "interrupted"

    resumed = cli("resume", run["id"], "--in-process", "--json")

    chunks = parse(resumed.stdout)
    assert (resumed.returncode, ending(chunks)["status"]) == (0, "complete")
    if moment in ("thinking", "report"):
        assert chunks[: len(seen)] == seen
    finished = {work(r) for r in before if r.status == 200 and r.end and r.end < killed_at - SETTLE}
    assert finished.isdisjoint(work(record) for record in paced.log[len(before) :])
    stored = json.loads(cli("show", run["id"], "--format", "json").stdout)
    assert stored["markdown"] == report(chunks)
    assert max(Counter(claim["text"] for claim in stored["claims"]).values()) == 1
    assert {node["status"] for node in stored["tree"]} == {"complete"}


def work(record):
    return record.kind, record.target, record.note if record.kind == "search" else record.prompt


def test_ctrl_c_cancels_and_the_run_can_be_resumed_with_ids_still_unique(paced, cli):
    ask = start("ask", QUESTION, "--in-process", "--json")
    seen = chunks_until(ask, lambda chunk: chunk["id"] == "2-0")
    os.killpg(ask.pid, signal.SIGINT)
    seen += rest(ask)
    assert (ask.returncode, ending(seen)["status"]) == (130, "cancelled")

    chunks = parse(cli("resume", "last", "--in-process", "--json").stdout)
    assert ending(chunks)["status"] == "complete"
    assert seen[-1]["id"] not in [chunk["id"] for chunk in chunks]


def test_resuming_a_finished_run_shows_it_again_and_does_no_work(rig, cli):
    first = cli("ask", QUESTION, "--in-process", "--depth", "surface")
    requests = len(rig.log)
    again = cli("resume", "last", "--in-process")
    assert (again.returncode, again.stdout) == (0, first.stdout)
    assert len(rig.log) == requests


def test_a_run_under_way_cannot_be_resumed_by_a_second_process(rig, cli):
    rig.profile = replace(rig.profile, search_s=60)
    ask = start("ask", QUESTION, "--in-process")
    try:
        wait_for(lambda: rig.requests("search"))
        assert parse(cli("runs", "--json").stdout)[0]["status"] == "running"
        second = cli("resume", "last", "--in-process")
    finally:
        ask.kill()
    assert second.returncode == 2
    assert "still running in another process" in second.stderr
