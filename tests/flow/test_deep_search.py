"""The straight line, with no planner."""

from dataclasses import replace

import pytest

from tests.chunks import ending, report
from tests.environment import EXAMPLES
from tests.flow.conftest import started, wiring
from tests.processes import chunks_until, node_process, rest
from tests.rig import QUESTION, Fault


@pytest.fixture(scope="module")
def dataflow(tmp_path_factory):
    with started(wiring("deep-search.yml"), tmp_path_factory.mktemp("flow")) as flow:
        yield flow


@pytest.fixture
def flow(dataflow):
    return dataflow.reset()


def test_a_question_goes_through_all_ten_stages_and_is_not_stored(flow):
    chunks = rest(flow.terminal(QUESTION))
    metadata = ending(chunks)
    assert metadata["status"] == "complete"
    assert {chunk["id"].split("-")[0] for chunk in chunks} == set("0123456789")
    assert "/article/" in report(chunks) and 0 < len(chunks[0]["articles"]) <= 20
    assert metadata["usage"]["searches"] == len(flow.rig.requests("search")) == 1
    assert not (flow.home / "store.sqlite3").exists()


def test_documents_travel_from_the_terminal(flow):
    flags = ["--docs", EXAMPLES, "--no-web"]
    assert "75.0%" in report(rest(flow.terminal("What was Nvidia's gross margin?", flags=flags)))
    assert flow.rig.requests("search") == []


def test_a_search_fault_reaches_the_terminal_as_an_end_chunk(flow):
    flow.rig.faults.add(Fault.SEARCH_NO_CREDIT)
    metadata = ending(rest(flow.terminal(QUESTION)))
    assert metadata["status"] == "failed" and "credit" in metadata["reason"]


def test_the_terminal_owns_the_deadline(flow):
    flow.rig.faults.add(Fault.LLM_SILENT)
    metadata = ending(rest(flow.terminal(QUESTION, flags=["--max-time", "3"])))
    assert metadata["status"] != "complete" and "3 s" in metadata["reason"]


def test_a_flag_that_needs_the_planner_is_refused(flow):
    terminal = flow.terminal(QUESTION, flags=["--depth", "deep"])
    assert (rest(terminal), terminal.returncode) == ([], 2)
    assert "--depth needs the planner" in terminal.stderr.read()


def test_a_generator_that_dies_gives_an_end_chunk(flow):
    flow.rig.profile = replace(flow.rig.profile, first_token_s=1)
    terminal = flow.terminal(QUESTION)
    chunks = chunks_until(terminal, lambda chunk: chunk["id"] == "1-0")
    node_process(flow.home, "research-generator").kill()
    assert ending(chunks + rest(terminal))["status"] == "partial"
