"""Prints each run's question, the report as it arrives, and how the run ended."""

import json

from mofa.agent_build.base.base_agent import MofaAgent

agent = MofaAgent(agent_name="follow-chunks")
while (text := agent.receive_parameter("chunk")) is not None:
    chunk = json.loads(text)
    metadata = chunk["metadata"]
    whose = metadata.get("caller_id", metadata["run_id"])
    if "question" in metadata:
        print(f"[{whose}] asked: {metadata['question']}")
    if chunk["type"] == "completion":
        for line in filter(None, chunk["content"].splitlines()):
            print(f"[{whose}] {line}")
    if "end" in chunk:
        print(f"[{whose}] ended: {metadata['status']} {metadata.get('reason', '')}")
