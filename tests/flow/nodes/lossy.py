"""A bad link: it passes each input to the output of the same name, but loses some."""

import random
from collections import Counter

from dora import Node

from deep_inquire.flow.private import READY

node, rng, seen = Node(), random.Random(7), Counter()
print(READY, flush=True)
for event in node:
    if event["type"] == "INPUT":
        port = event["id"]
        seen[port] += 1
        if seen[port] > 1 and rng.random() > 0.002:
            node.send_output(port, event["value"])
