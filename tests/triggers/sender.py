"""Stands for another MOFA agent: it sends each argument as a trigger, and prints what it hears."""

import json
import sys

import pyarrow as pa
from dora import Node

node, waiting, heard = Node("sender"), sys.argv[1:], []
for trigger in waiting:
    node.send_output("trigger", pa.array([trigger]))
for event in node:
    if event["type"] == "INPUT":
        heard.append(
            (event["id"], json.loads(json.loads(event["value"][0].as_py())["node_results"]))
        )
        if len(heard) > len(waiting):  # one more, for the heartbeat
            break
print(json.dumps(dict(heard)))
