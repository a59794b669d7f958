"""What `init` writes, under real dora. Each flow also carries the cases that it can prove."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
import yaml

from deep_inquire.cli.init import init
from deep_inquire.flow.keeper import dora_environment
from tests.chunks import ending, parse, report
from tests.environment import ROOT
from tests.flow.conftest import TEST_NODES, lossless, started
from tests.rig import QUESTION

ANSWERS = {"loans": "7 days", "fees": "$2 a day", "hours": "Wednesday evenings"}
IN_SERPERS_SHAPE = f"""
import httpx, os

def search(question, in_the_catalogue=search):
    print("was asked:", question)
    if question != {QUESTION!r}:
        return in_the_catalogue(question)
    url, key = os.environ["SERPER_BASE_URL"] + "/search", os.environ["SERPER_API_KEY"]
    return httpx.post(url, json=dict(q=question), headers={{"X-API-KEY": key}}).json()

"""


@pytest.fixture(autouse=True)
def examples(home):
    init(Path())


def add_lines(name, *lines):
    Path(name).write_text(Path(name).read_text() + "".join(f"{line}\n" for line in lines))


def reports():
    return {path.stem: path.read_text() for path in Path("reports").iterdir()}


def test_twenty_questions_from_an_agent_that_exits_get_twenty_reports_and_the_flow_ends(
    no_model, dora_run
):
    rooms = {f"room-{n}": f"The rent of room {n} is ${n + 500} a month." for n in range(101, 117)}
    questions = []
    for name, sentence in rooms.items():
        Path(f"{name}.txt").write_text(sentence)
        asked = f"What is the rent of {name.replace('-', ' ')}?"
        questions.append({"id": name, "user_query": asked, "docs": [f"{name}.txt"], "no_web": True})
    misspelt = {"id": "misspelt", "user_query": "Why?", "no_wbe": True}
    broken = '{"user_query": "Why?", "docs": ["private/plans.md"]'
    add_lines("questions.txt", QUESTION, broken, *map(json.dumps, [misspelt, *questions]))

    dora_run("batch.yml")

    written = reports()
    for name, answer in (ANSWERS | rooms | {"4": "/article/"}).items():
        text = written.pop(name)
        assert answer in text and "## Sources" in text and "> partial" not in text
    assert "> failed: Unknown option 'no_wbe'; did you mean no_web?" in written.pop("misspelt")
    [refusal] = written.values()
    assert "not valid JSON" in refusal
    searched = " ".join(str(vars(request)) for request in no_model.requests("search"))
    assert searched and not any(word in searched for word in ("user_query", "private", "rent of"))


def test_an_agent_follows_the_chunks_and_single_workers_finish_their_batches(no_model, dora_run):
    def worker(name, port, source, *outputs):
        inputs = {port: lossless(source), f"{port}_direct": lossless(f"tell/{name}")}
        return {"id": name, "path": name, "inputs": inputs, "outputs": [*outputs]}

    workers = [
        worker("serper-search", "queries", "tell/line", "hits"),
        worker("article-processor", "hits", "serper-search/hits", "evidence", "processor_result"),
        worker(
            "research-generator", "evidence", "article-processor/evidence", "deep_search_result"
        ),
        worker("finance-tools", "requests", "tell/sums", "finance_result"),
    ]
    own = {"user_query": "What is the fee for a late tool?", "docs": "handbook.md", "no_web": True}
    results = [{"title": "Jigsaw", "url": "https://tools.example/jigsaw"}]
    messages = [
        ("line", json.dumps({"id": "web", "user_query": QUESTION})),
        ("line", own | {"id": "own"}),  # as an Arrow struct
        ("line", json.dumps({"id": "deep", "user_query": QUESTION, "depth": "deep"})),
        ("article-processor", json.dumps(results)),
        ("finance-tools", 7),
        *(("sums", json.dumps({"id": n, "user_query": f"What is {n}% of 240?"})) for n in (5, 15)),
    ]
    Path("messages.json").write_text(json.dumps(messages))
    outputs = ["line", "sums", *(node["id"] for node in workers)]
    results_of = {n["id"]: lossless(f"{n['id']}/{n['outputs'][-1]}") for n in workers[1:]}
    flow = yaml.safe_load(Path("consumer.yml").read_text())
    flow["nodes"] += [
        *workers,
        {"id": "tell", "path": str(TEST_NODES / "tell.py"), "outputs": outputs},
        {"id": "record", "path": str(TEST_NODES / "record.py"), "inputs": results_of},
    ]
    Path("consumer.yml").write_text(yaml.safe_dump(flow))

    printed = dora_run("consumer.yml").splitlines()

    for name, answer in ANSWERS.items():
        lines = [line.partition(f"[{name}] ")[2] for line in printed if f"[{name}] " in line]
        assert lines[0].startswith("asked: ") and lines[-1].startswith("ended: complete")
        assert answer in " ".join(lines)
    got = defaultdict(list)
    for node, result, is_last in parse(Path("received.jsonl").read_text()):
        assert is_last == ("end" in result or node != "research-generator")
        got[node, result["metadata"].get("caller_id")].append(result)
    for name, question, cited in (("web", QUESTION, "/article/"), ("own", own["user_query"], "$2")):
        chunks = got["research-generator", name]
        assert ending(chunks)["status"] == "complete" and cited in report(chunks)
        assert [c["metadata"].get("question") for c in chunks[:2]] == [question, None]
    assert "`depth` needs the planner" in ending(got["research-generator", "deep"])["reason"]
    assert "do not say what was asked" in got["article-processor", None][0]["error"]
    assert "Expected a string or a MOFA envelope" in got["finance-tools", None][0]["error"]
    for caller, value in ((5, 12), (15, 36)):
        [reply] = got["finance-tools", caller]
        assert float(reply["figures"][0]["value"]) == value


def test_a_search_agent_of_ones_own_is_asked_once_and_a_wrong_shape_is_named(no_model, dora_run):
    catalogue = json.loads(Path("catalogue.json").read_text())
    Path("catalogue.json").write_text(json.dumps([*catalogue, {"snippet": "Varnish dries slowly"}]))
    own = {"id": "own", "user_query": "What is the fee for a late tool?", "docs": ["handbook.md"]}
    add_lines(
        "catalogue-questions.txt", "Does varnish dry?", QUESTION, json.dumps(own | {"no_web": True})
    )
    agent = Path("my_search.py")
    agent.write_text(
        agent.read_text().replace("agent = MofaAgent", IN_SERPERS_SHAPE + "agent = MofaAgent")
    )

    printed = dora_run("own-search.yml").splitlines()

    written = reports()
    assert "A jigsaw is the best" in written["1"] and "tools.example/jigsaw" in written["1"]
    assert "on a wet stone" in written["2"] and "$2 a day" in written["own"]
    assert "The search agent gave a reply of the wrong shape" in written["3"]
    assert "/article/" in written["4"] and "search snippet" not in written["4"]
    asked = [line.partition("was asked: ")[2] for line in printed if "was asked: " in line]
    assert sorted(asked) == sorted(Path("catalogue-questions.txt").read_text().splitlines()[:4])


def test_the_module_answers_mofas_stock_terminal_and_then_ours(tmp_path_factory):
    command = ["dora", "expand", "mofa-terminal.yml"]
    expanded = yaml.safe_load(subprocess.check_output(command, env=dora_environment()))
    nodes = {node["id"]: node for node in expanded["nodes"]}
    nodes["research.research-planner"]["inputs"]["keepalive"] = "dora/timer/secs/60"
    stock, handbook = Path("mofa_terminal.py").absolute(), Path("handbook.md").absolute()
    package = str(ROOT / "agents" / "terminal-input")
    ours = (
        f"import sys; sys.path += [{package!r}]; import deep_inquire_terminal.main as m; m.main()"
    )

    with started(nodes, tmp_path_factory.mktemp("flow")) as flow:

        def ask(question, *arguments):
            command = [sys.executable, *map(str, arguments)]
            return subprocess.check_output(command, input=question, env=flow.environment, text=True)

        printed = ask(f"{QUESTION}\n", stock).splitlines()
        flags = ("--json", "--docs", handbook, "--no-web")
        laid_out = parse(ask("What is the fee for a late tool?\n", "-c", ours, *flags))

    chunks = [json.loads(line) for line in printed if line.startswith('{"type"')]
    assert ending(chunks)["status"] == "complete" and "[1]" in report(chunks)
    assert chunks[0]["metadata"]["question"] == QUESTION
    assert ending(laid_out)["status"] == "complete" and "$2 a day" in report(laid_out)
