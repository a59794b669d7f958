"""How much of MuSiQue's gold evidence the research loop gathers, with no model.

Each passage of the corpus is a Markdown file. The last three rows are given the data's own steps as
their plan, so they measure the executor and not the planning; the very last is also given the
data's answer to each step.

Usage: python -m benchmarks.rounds DATA_FOLDER [PART OF A ROW'S NAME]
"""

import asyncio
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.finding import read_lines
from deep_inquire import Plan, Settings, SubQuestion
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import local_planner
from deep_inquire.store.views import RunView
from deep_inquire.types.runs import Options


def own_steps(question, *, answered):
    steps = []
    for number, step in enumerate(question["steps"], 1):
        text = step["question"].replace(" >> ", " ")
        if answered:
            text = re.sub(r"#(\d)", lambda m: question["steps"][int(m[1]) - 1]["answer"], text)
        needs = tuple(map(int, re.findall(r"#(\d)", text)))
        steps.append(SubQuestion(number=number, question=text, depends_on=needs))
    return Plan(question=question["question"], sub_questions=tuple(steps))


WAYS = {
    "one round": (1, lambda question: None),
    "three rounds": (3, lambda question: None),
    "the data's steps, one round": (1, lambda question: own_steps(question, answered=False)),
    "the data's steps, three rounds": (3, lambda question: own_steps(question, answered=False)),
    "the data's steps and answers": (1, lambda question: own_steps(question, answered=True)),
}


async def gathered(planner, settings, question, plan, corpus):
    request = new_request(question["question"], Options(docs=(corpus,), no_web=True), settings)
    events = [event async for event in planner.events(replace(request, plan=plan))]
    return {Path(passage.url).stem for passage in RunView(events).report(request).evidence}


async def main(data, only):
    questions = [q for q in read_lines(data / "multihop" / "questions.jsonl") if q["steps"]]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as corpus:
        for entry in read_lines(data / "multihop" / "corpus.jsonl"):
            text = f"# {entry['title']}\n\n{entry['text']}\n"
            Path(corpus, f"{entry['id']}.md").write_text(text, "utf-8")
        print(f"{len(questions)} questions{'':22}gold gathered  passages")
        for name, (rounds, plan) in WAYS.items():
            if only not in name:
                continue
            settings = Settings(
                home=home, max_iterations=rounds, llm_api_key=None, llm_base_url=None
            )
            async with local_planner(settings, stored=False) as planner:
                found = [await gathered(planner, settings, q, plan(q), corpus) for q in questions]
            pairs = zip(found, questions, strict=True)
            gold = mean(len(ids & set(q["gold"])) / len(q["gold"]) for ids, q in pairs)
            print(f"{name:<34}{gold:13.3f}{mean(map(len, found)):10.1f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).resolve(), only=" ".join(sys.argv[2:])))
