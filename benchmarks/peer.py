"""Our runs beside gpt-researcher's, on the same rig: cold, and the median of three.

Usage: python -m benchmarks.peer PYTHON [PART OF A ROW'S NAME]
PYTHON is that of another environment, in which `pip install gpt-researcher==0.16.1` has been run.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.served import serving
from tests.rig import QUESTION, Profile, Reply, Rig, summarize
from tests.rig.chat import tokens
from tests.rig.content import sentence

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
        began = time.monotonic()
        command = [python, "-c", PEER, QUESTION, report_type]
        subprocess.run(
            command, cwd=folder, env=os.environ | variables, capture_output=True, check=True
        )
        return measured(rig, time.monotonic() - began, Path(folder, "report.md").read_text())


def shallow_run():
    with Rig(profile=Profile()) as rig, tempfile.TemporaryDirectory() as home:

        def command(*arguments):
            environment = os.environ | rig.env() | {"DEEP_INQUIRE_HOME": home}
            return subprocess.check_output(
                [sys.executable, "-m", "deep_inquire", *arguments],
                env=environment,
                stderr=subprocess.DEVNULL,
            )

        began = time.monotonic()
        command("ask", QUESTION, "--depth", "shallow", "--in-process")
        seconds = time.monotonic() - began
        return ours(rig, seconds, json.loads(command("show", "last", "--format", "json")))


def medium_run():
    with Rig(profile=Profile()) as rig, serving(rig) as (api, _):
        time.sleep(2)  # a dataflow that is up has finished its imports
        began = time.time()
        events = api.events(session := api.start(QUESTION))
        run = ours(rig, time.time() - began, api.get(f"{session}/full").json())
        times = [event["time"] - began for event in events if event["kind"] == "CHUNK"]
        first = events[0]["time"] - began
        return run | {"first progress": first, "first thinking": times[0], "end chunk": times[-1]}


def ours(rig, seconds, report):
    facts = [claim for claim in report["claims"] if claim["kind"] == "fact"]
    supported = statistics.mean(claim["verdict"] in ("supported", "corrected") for claim in facts)
    return measured(rig, seconds, report["markdown"]) | {"supported": supported}


def measured(rig, seconds, markdown):
    counts = summarize(rig.log)
    return {
        "seconds": seconds,
        "waiting": waiting(rig.log),
        "calls": counts["llm_calls"],
        "prompt tokens": counts["prompt_tokens"],
        "pages": counts["distinct_pages"],
        "report tokens": tokens(markdown),
    }


def waiting(log):
    """Seconds in the longest chain of requests, each begun after the one before had ended."""
    chains = []
    for record in sorted((r for r in log if r.end), key=lambda r: r.end):
        before = max((length for end, length in chains if end <= record.start + 0.02), default=0)
        chains.append((record.end, before + record.end - record.start))
    return max(length for _, length in chains)


def main(python, only=""):
    ways = {
        "gpt-researcher": lambda: peer_run(python, "research_report"),
        "ours, shallow, in process": shallow_run,
        "gpt-researcher, deep": lambda: peer_run(python, "deep"),
        "ours, medium, dataflow up": medium_run,
    }
    for name, run in ways.items():
        if only not in name:
            continue
        runs = [run() for _ in range(3)]
        medians = (f"{key} {statistics.median(r[key] for r in runs):,.2f}" for key in runs[0])
        print(f"{name}: {', '.join(medians).replace('.00', '')}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:3])
