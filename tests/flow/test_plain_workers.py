"""Plain MofaAgents in the places of the reader, finance and the generator."""

import json
from collections import defaultdict
from pathlib import Path

import yaml

from tests.chunks import ending, parse, report
from tests.flow.conftest import TEST_NODES, lossless, wiring

PORTS = {"article-processor": "hits", "finance-tools": "requests", "research-generator": "brief"}
QUESTIONS = {
    "bridge": "When did the bridge open?",
    "apple": "What was Apple's revenue in fiscal 2024?",
    "nvidia": "What was Nvidia's revenue in fiscal 2024?",
    "tunnel": "When did the tunnel open?",
}


def test_each_is_asked_once_what_it_writes_is_checked_and_wrong_shapes_are_named(
    no_model, dora_run
):
    nodes = wiring("module.yml")
    for name, port in PORTS.items():
        nodes[name] |= {"path": str(TEST_NODES / "plain_worker.py"), "args": port}
    nodes["research-planner"]["inputs"]["user_query"] = lossless("tell/question")
    chunks = {"chunk": lossless("research-planner/deep_search_result")}
    nodes["tell"] = {"id": "tell", "path": str(TEST_NODES / "tell.py"), "outputs": ["question"]}
    nodes["record"] = {"id": "record", "path": str(TEST_NODES / "record.py"), "inputs": chunks}
    Path("flow.yml").write_text(yaml.safe_dump({"nodes": [*nodes.values()]}))
    questions = [
        {"id": name, "user_query": words, "block_sites": "blocked.example"}
        for name, words in QUESTIONS.items()
    ]
    Path("messages.json").write_text(json.dumps([["question", json.dumps(q)] for q in questions]))

    dora_run("flow.yml")

    runs = defaultdict(list)
    for _, chunk, _ in parse(Path("received.jsonl").read_text()):
        runs[chunk["metadata"]["caller_id"]].append(chunk)
    bridge, apple = report(runs["bridge"]), report(runs["apple"])
    assert ending(runs["bridge"])["status"] == "complete"
    assert ending(runs["bridge"])["usage"]["searches"] > 0
    assert "## Mine" in bridge and "opened in 1932 [1]." in bridge and "/article/" in bridge
    assert "blocked.example" not in json.dumps(runs["bridge"])
    assert "[unverified]" in next(line for line in bridge.splitlines() if "$77 million" in line)
    assert "[unverified]" not in next(line for line in apple.splitlines() if "391" in line)
    for name, agent in (("nvidia", "finance"), ("tunnel", "writing")):
        assert f"The {agent} agent gave a reply of the wrong shape" in ending(runs[name])["reason"]
    for port in PORTS.values():
        asked = Path(f"{port}.jsonl").read_text().splitlines()
        assert len(asked) == len(set(asked)) <= 2 * len(QUESTIONS)
