"""Writes the result of each envelope to received.jsonl, with its input and its end flag."""

import json

from dora import Node

with open("received.jsonl", "w") as file:
    for event in Node():
        if event["type"] == "INPUT":
            envelope = json.loads(event["value"][0].as_py())
            row = [event["id"], json.loads(envelope["node_results"]), envelope["dataflow_status"]]
            print(json.dumps(row), file=file)
