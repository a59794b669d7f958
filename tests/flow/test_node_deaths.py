import signal
import time
from collections import Counter
from dataclasses import replace

import pytest

from deep_inquire import Settings
from deep_inquire.store.runs import Store
from tests.chunks import ending, report
from tests.flow.conftest import started, wiring
from tests.processes import chunks_until, node_process, rest, wait_for
from tests.rig import QUESTION

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def dataflow(tmp_path_factory):
    with started(wiring("dataflow.yml"), tmp_path_factory.mktemp("flow")) as flow:
        yield flow


@pytest.fixture
def flow(dataflow):
    rig = dataflow.reset().rig
    rig.profile = replace(
        rig.profile, first_token_s=0.3, tokens_per_s=600, search_s=0.4, page_s=0.4
    )
    return dataflow


@pytest.mark.parametrize(
    ("node", "moment"),
    [
        ("serper-search", "search"),
        ("article-processor", "page"),
        ("research-generator", "1-1"),
        ("research-generator", "9-2"),
        ("research-planner", "4-0"),
    ],
)
def test_the_run_finishes_by_itself_with_no_text_lost_or_doubled(flow, node, moment):
    victim = node_process(flow.home, node)
    terminal = flow.terminal(f"{QUESTION} ({node} {moment})")
    chunks = []
    if moment.isalpha():
        wait_for(lambda: flow.rig.requests(moment))
    else:
        chunks = chunks_until(terminal, lambda chunk: chunk["id"] == moment)
    victim.kill()
    chunks += rest(terminal)

    metadata = ending(chunks)
    assert (terminal.returncode, metadata["status"]) == (0, "complete")
    pieces = Counter(chunk["id"].split("-")[0] for chunk in chunks)
    assert [c["id"] for c in chunks] == [
        f"{s}-{p}" for s in range(10) for p in range(pieces[str(s)])
    ]
    with Store(Settings(home=flow.home)) as store:
        stored = store.report(metadata["run_id"])
    assert stored.markdown == report(chunks)
    assert stored.markdown.count("## Sources") == 1
    assert len({claim.text for claim in stored.claims}) == len(stored.claims) > 5


def test_ctrl_c_stops_the_generators_calls_and_the_prompt_comes_back(flow):
    terminal = flow.terminal(QUESTION, flags=["--depth", "surface"])
    flow.rig.profile = replace(flow.rig.profile, tokens_per_s=60, piece_tokens=1)
    chunks = chunks_until(terminal, lambda chunk: chunk["id"] == "8-0")
    wait_for(lambda: len(flow.rig.requests("llm")) > 1)
    flow.rig.profile = replace(flow.rig.profile, tokens_per_s=1e6)
    terminal.send_signal(signal.SIGINT)
    chunks += chunks_until(terminal, lambda chunk: "end" in chunk)
    assert ending(chunks)["status"] == "cancelled"
    wait_for(lambda: all(call.end for call in flow.rig.requests("llm")), seconds=3)
    terminal.stdin.write("How did Microsoft's cloud revenue grow?\n")
    assert ending(rest(terminal))["status"] == "complete"


def test_a_node_that_stays_dead_ends_the_run_with_its_name(tmp_path_factory):
    nodes = wiring("dataflow.yml")
    for node in nodes.values():
        node["restart_policy"] = "never"
    with started(nodes, tmp_path_factory.mktemp("flow")) as flow:
        flow.rig.profile = replace(flow.rig.profile, first_token_s=1)
        terminal = flow.terminal(QUESTION)
        chunks = chunks_until(terminal, lambda chunk: chunk["id"] == "2-0")
        node_process(flow.home, "research-generator").kill()
        chunks += chunks_until(terminal, lambda chunk: "end" in chunk)
        assert ending(chunks)["status"] == "partial"
        assert "research-generator" in ending(chunks)["reason"] and chunks[-1]["articles"]

        node_process(flow.home, "research-planner").kill()
        terminal.stdin.write("Why?\n")
        metadata = ending(rest(terminal))
        assert (terminal.returncode, metadata["status"]) == (1, "failed")
        assert "research-planner" in metadata["reason"]


def test_a_node_that_is_held_up_for_a_while_is_waited_for(flow):
    generator = node_process(flow.home, "research-generator")
    terminal = flow.terminal(QUESTION, flags=["--depth", "surface"])
    generator.suspend()
    try:
        wait_for(lambda: flow.rig.requests("search"))
        time.sleep(5)
    finally:
        generator.resume()
    assert ending(rest(terminal))["status"] == "complete"
    prompts = [call.prompt for call in flow.rig.requests("llm")]
    assert len(set(prompts)) == len(prompts)
