"""Sends each line of a file as a question, and exits. A line is words, or a JSON object."""

import json
import sys
from pathlib import Path

import pyarrow as pa
from dora import Node

lines = Path(sys.argv[1]).read_text("utf-8-sig").splitlines()
node = Node()  # a MofaAgent cannot send before it has received
for number, line in enumerate(map(str.strip, lines), 1):
    if line.startswith("{"):
        node.send_output("question", pa.array([line]))
    elif line:
        node.send_output("question", pa.array([json.dumps({"id": number, "user_query": line})]))
