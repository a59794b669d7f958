"""Joins the chunks of each run, and writes its report to reports/ID.md."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from mofa.agent_build.base.base_agent import MofaAgent

FOLDER = Path("reports")
taken: set[str] = set()


def save(chunks: list[dict[str, Any]]) -> None:
    first, last = chunks[0]["metadata"], chunks[-1]["metadata"]
    name = re.sub(r"[^\w-]+", "-", str(first.get("caller_id", first["run_id"])))[:60]
    if name.lower() in taken:  # two questions had the same id
        name += f"-{first['run_id']}"
    taken.add(name.lower())
    status = last.get("status", "unfinished")
    warning = "" if status == "complete" else f"> {status}: {last.get('reason', 'cut off')}\n\n"
    report = "".join(chunk["content"] for chunk in chunks if chunk["type"] == "completion")
    path = FOLDER / f"{name}.md"
    path.write_text(f"# {first.get('question', name)}\n\n{warning}{report}", "utf-8")
    print(f"{path}: {status}")


FOLDER.mkdir(exist_ok=True)
agent = MofaAgent(agent_name="save-reports")
runs: dict[str, list[dict[str, Any]]] = defaultdict(list)
while (text := agent.receive_parameter("chunk")) is not None:
    chunk = json.loads(text)
    run_id = chunk["metadata"]["run_id"]
    runs[run_id].append(chunk)
    if "end" in chunk:
        save(runs.pop(run_id))
for unfinished in runs.values():
    save(unfinished)
