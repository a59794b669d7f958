"""Our runs beside gpt-researcher's, on the same rig, from process start to exit.

Usage: python -m benchmarks.peer PYTHON [shallow | medium]
PYTHON is that of another environment, of 3.12 or later, with gpt-researcher==0.16.1 installed.
Each run is cold, the programs take turns, and each figure is the median of three. Our model
rewords its evidence, so that the judge has work to do.
"""

import compileall
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import deep_inquire
from tests.rig import QUESTION, Profile, Reply, Rig, rewording, summarize
from tests.rig.chat import tokens
from tests.rig.content import sentence

RUNS = 3
PACKAGE = Path(deep_inquire.__file__).parent
PEER_MODES = {"shallow": "research_report", "medium": "deep"}
PEER = """
import asyncio, sys
from gpt_researcher import GPTResearcher

async def main():
    researcher = GPTResearcher(sys.argv[1], report_type=sys.argv[2])
    await researcher.conduct_research()
    open("report.md", "w").write(await researcher.write_report())

asyncio.run(main())
"""


def answer_the_peer(chat):
    """Its planning prompts, in the shapes that they ask for."""
    text, rng = chat.text, random.Random(chat.text)

    def some(count):
        return [" ".join(sentence(rng).split()[:9]) for _ in range(count)]

    if "agent_role_prompt" in text:
        shape = {"server": "Finance Agent", "agent_role_prompt": "You are an analyst."}
    elif asked := re.search(r"Write (\d+) search queries", text):
        shape = some(int(asked[1]))
    elif asked := re.search(r"generate (\d+) unique search queries", text):
        shape = [{"query": query, "researchGoal": query} for query in some(int(asked[1]))]
    elif '{"questions"' in text:
        shape = {"questions": some(3)}
    elif '{"learnings"' in text:
        shape = {"learnings": [{"insight": each} for each in some(3)], "followUpQuestions": some(2)}
    else:
        return Reply(
            report=bool(re.search("in a detailed report|comprehensive research report", text))
        )
    return Reply(json.dumps(shape))


def peer_run(python, report_type):
    encodings = next(Path(python).parents[1].glob("lib/*/site-packages/litellm/*/tokenizers"))
    with Rig(answer_the_peer, profile=Profile()) as rig, tempfile.TemporaryDirectory() as folder:
        variables = {
            "RETRIEVER": "serper",
            "SERPER_API_KEY": "key",
            "SERPER_API_BASE": rig.url,
            "OPENAI_API_KEY": "key",
            "OPENAI_BASE_URL": f"{rig.url}/v1",
            "ALLOW_PRIVATE_URLS": "true",
            "TIKTOKEN_CACHE_DIR": str(encodings),
        }
        spent = timed(rig, [python, "-c", PEER, QUESTION, report_type], variables, folder)
        return spent | {"report tokens": tokens(Path(folder, "report.md").read_text())}


def our_run(rig, *options):
    with tempfile.TemporaryDirectory() as home:
        variables = rig.env() | {"DEEP_INQUIRE_HOME": home, "PYTHONPATH": str(PACKAGE.parent)}
        program = [sys.executable, "-m", "deep_inquire"]
        spent = timed(rig, [*program, "ask", QUESTION, *options], variables, home)
        show = [*program, "show", "last", "--format", "json"]
        report = json.loads(subprocess.check_output(show, cwd=home, env=os.environ | variables))
    facts = [claim for claim in report["claims"] if claim["kind"] == "fact"]
    return spent | {
        "report tokens": tokens(report["markdown"]),
        "judged": statistics.mean(claim["method"] == "judge" for claim in facts),
        "supported": statistics.mean(c["verdict"] in ("supported", "corrected") for c in facts),
    }


def ours(*options):
    with Rig(rewording, profile=Profile()) as rig:
        return our_run(rig, *options)


def timed(rig, command, variables, folder):
    began = time.monotonic()
    subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, check=True)
    ended, counts = time.monotonic(), summarize(rig.log)
    return {
        "seconds": ended - began,
        "before the first request": rig.log[0].start - began,
        "waiting": waiting(rig.log),
        "calls": counts["llm_calls"],
        "prompt tokens": counts["prompt_tokens"],
        "pages": counts["distinct_pages"],
    }


def waiting(log):
    """Seconds in the longest chain of requests, each begun after the one before had ended."""
    chains = []
    for record in sorted((r for r in log if r.end), key=lambda r: r.end):
        before = max((length for end, length in chains if end <= record.start + 0.02), default=0)
        chains.append((record.end, before + record.end - record.start))
    return max(length for _, length in chains)


def compare(python, depth):
    peer = f"gpt-researcher, {PEER_MODES[depth]}"
    ways = {
        peer: partial(peer_run, python, PEER_MODES[depth]),
        f"ours, {depth}": partial(ours, "--depth", depth),
        f"ours, {depth}, --in-process": partial(ours, "--depth", depth, "--in-process"),
    }
    turns = [{name: run() for name, run in ways.items()} for _ in range(RUNS)]
    medians = {
        name: {key: statistics.median(turn[name][key] for turn in turns) for key in turns[0][name]}
        for name in ways
    }
    for name, figures in medians.items():
        figures["of the peer's time"] = figures["seconds"] / medians[peer]["seconds"]
        told = ", ".join(f"{key} {value:,.2f}" for key, value in figures.items())
        print(f"{name}: {told.replace('.00', '')}", flush=True)


if __name__ == "__main__":
    compileall.compile_dir(PACKAGE, quiet=1)  # as installing does, and has done for the peer
    for depth in sys.argv[2:] or PEER_MODES:
        compare(sys.argv[1], depth)
