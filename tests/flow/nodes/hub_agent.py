"""Stands for another MOFA agent: it sends each `port=text` argument, and prints the envelopes."""

import json
import sys

import pyarrow as pa
from dora import Node
from mofa.agent_build.base.base_agent import create_agent_output

node = Node("hub")
for argument in sys.argv[1:]:
    port, _, text = argument.partition("=")
    node.send_output(port, pa.array([create_agent_output("hub", text)]))
    for event in node:
        if event["type"] == "INPUT" and event["id"] == port:
            envelope = json.loads(event["value"][0].as_py())
            print(json.dumps({"port": port, **envelope}), flush=True)
            if envelope["dataflow_status"]:
                break
