"""MOFA's own terminal-input and hello-world, unchanged, with our module and our single agent."""

import json
import subprocess
import sys
from contextlib import ExitStack
from importlib.metadata import files
from pathlib import Path

import yaml

from deep_inquire.flow.keeper import dora_environment
from tests.chunks import ending, report
from tests.flow.conftest import lossless, started
from tests.processes import wait_for
from tests.rig import QUESTION


def stock(name):
    path = f"agents/{name}/{name.replace('-', '_')}/main.py"
    return next(file.locate() for file in files("mofa-core") if str(file).endswith(path))


def chunks_printed(process, after=""):
    chunks = []
    for line in process.stdout:
        if line.startswith(after + '{"type"'):
            chunks.append(json.loads(line.removeprefix(after)))
            if "end" in chunks[-1]:
                return chunks
    raise AssertionError("it ended before the report did")


def test_stock_agents_ask_and_read(cli, tmp_path, tmp_path_factory):
    assert cli("init", tmp_path / "flows").returncode == 0
    question = {"user_query": lossless("terminal-input/data")}
    nodes = [
        {"id": "research", "module": "module.yml", "inputs": question},
        {
            "id": "deep-search",
            "path": "deep-search",
            "inputs": question,
            "outputs": ["deep_search_result"],
        },
        {
            "id": "terminal-input",
            "path": "dynamic",
            "inputs": {"result": lossless("research/deep_search_result")},
            "outputs": ["data"],
        },
        {
            "id": "hello-world",
            "path": "dynamic",
            "inputs": {"query": lossless("deep-search/deep_search_result")},
            "outputs": ["hello_world_result"],
        },
    ]
    (flow_file := tmp_path / "flows" / "mine.yml").write_text(yaml.safe_dump({"nodes": nodes}))
    expanded = yaml.safe_load(
        subprocess.check_output(["dora", "expand", flow_file], env=dora_environment())
    )
    by_id = {node["id"]: node for node in expanded["nodes"]}

    with started(by_id, tmp_path_factory.mktemp("flow")) as flow, ExitStack() as stack:

        def run(name):
            process = subprocess.Popen(
                [sys.executable, "-u", stock(name)],
                env=flow.environment,
                text=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            stack.callback(process.kill)
            return process

        hello, terminal = run("hello-world"), run("terminal-input")
        wait_for(Path("logs").exists)  # hello-world makes it once it has joined
        print(f"Who said that {QUESTION}?", file=terminal.stdin, flush=True)
        for chunks in (
            chunks_printed(terminal),
            chunks_printed(hello, "Hello, World! Received query: "),
        ):
            assert ending(chunks)["status"] == "complete"
            assert "[1]" in report(chunks)
