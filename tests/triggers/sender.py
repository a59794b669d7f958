"""Stands for another MOFA agent: it sends each argument as a trigger, and prints what it hears."""

import json
import sys

import pyarrow as pa
from dora import Node

node, heard = Node("sender"), {}
for trigger in sys.argv[1:]:
    node.send_output("trigger", pa.array([trigger]))
for event in node:
    if event["type"] == "INPUT":
        heard[event["id"]] = json.loads(json.loads(event["value"][0].as_py())["node_results"])
        if len(heard) == len(node.node_config()["inputs"]):
            break
print(json.dumps(heard))
