"""Other MOFA agents feed each node with text, and read its envelopes."""

import json
import subprocess
import sys

import pytest

from tests.chunks import ending, parse, report
from tests.flow.conftest import TEST_NODES, lossless, started, wiring
from tests.rig import QUESTION

PORTS = {
    "research-planner": ("user_query", "deep_search_result"),
    "serper-search": ("queries", "search_result"),
    "article-processor": ("hits", "processor_result"),
    "finance-tools": ("requests", "finance_result"),
    "research-generator": ("evidence", "deep_search_result"),
}


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    nodes = wiring("dataflow.yml")
    hub = {"id": "hub", "path": "dynamic", "inputs": {}, "outputs": [*PORTS]}
    for name, (fed, read) in PORTS.items():
        nodes[name]["inputs"][f"{fed}_hub"] = lossless(f"hub/{name}")
        nodes[name]["outputs"] = [*{*nodes[name]["outputs"], read}]
        hub["inputs"][name] = lossless(f"{name}/{read}")
    with started(nodes | {"hub": hub}, tmp_path_factory.mktemp("flow")) as flow:
        yield flow


def send(flow, *messages):
    """The results that came back for each message."""
    arguments = [f"{node}={text}" for node, text in messages]
    command = [sys.executable, TEST_NODES / "hub_agent.py", *arguments]
    printed = subprocess.check_output(command, env=flow.environment, text=True, timeout=90)
    replies = [[]]
    for envelope in parse("\n".join(x for x in printed.splitlines() if x.startswith('{"port"'))):
        replies[-1].append(json.loads(envelope["node_results"]))
        if envelope["dataflow_status"]:
            replies.append([])
    return replies[:-1]


def test_the_workers_can_be_chained_through_their_envelopes(flow):
    [found], [sum_] = send(
        flow, ("serper-search", QUESTION), ("finance-tools", "What is 15% of 240?")
    )
    assert found["hits"][0]["url"].startswith("http://127.0.0.")
    assert "36" in json.dumps(sum_)
    [[evidence]] = send(flow, ("article-processor", json.dumps(found)))
    articles = {"user_query": QUESTION, "articles": found["hits"]}
    for chunks in send(
        flow, *(("research-generator", json.dumps(x)) for x in (evidence, articles))
    ):
        assert ending(chunks)["status"] == "complete"
        assert "[1]" in report(chunks)


def test_the_planner_streams_a_whole_run_and_bad_input_gets_a_last_envelope(flow):
    empty, [unreadable], chunks = send(
        flow,
        ("research-planner", " "),
        ("article-processor", "hello"),
        ("research-planner", QUESTION),
    )
    assert ending(empty)["status"] == "failed" and "empty" in ending(empty)["reason"]
    assert "search results" in unreadable["error"]
    assert ending(chunks)["status"] == "complete"
