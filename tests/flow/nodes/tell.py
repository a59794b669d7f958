"""Sends the `[output, value]` pairs of messages.json all at once, and exits."""

import json
from pathlib import Path

import pyarrow as pa
from dora import Node

node = Node()
for output, value in json.loads(Path("messages.json").read_text()):
    node.send_output(output, pa.array([value]))
