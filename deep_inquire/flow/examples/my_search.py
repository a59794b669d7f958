"""A search agent of your own: one question in, one list of results out.

A reply of Serper's or Tavily's may be sent as it is, and a failure as {"error": "why"}.
"""

import json
import re
from pathlib import Path
from typing import Any

from mofa.agent_build.base.base_agent import MofaAgent

CATALOGUE = json.loads(Path("catalogue.json").read_text("utf-8"))


def words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def search(question: str) -> list[dict[str, Any]]:
    found = [entry for entry in CATALOGUE if words(question) & words(entry["snippet"])]
    # Leave `readable` out, and each result's page is fetched and read.
    return [entry | {"readable": False} for entry in found]


agent = MofaAgent(agent_name="my-search")
while (question := agent.receive_parameter("queries")) is not None:
    agent.send_output("hits", search(question))
