"""A MofaAgent in the place of the reader, finance or the generator. It notes what it is asked."""

import json
import sys

from mofa.agent_build.base.base_agent import MofaAgent


def read(request):
    hits = [{"url": "https://blocked.example/"}, *request["results"][:1]]
    return {"passages": [{"url": h["url"], "text": "The bridge opened in 1932."} for h in hits]}


def look_up(request):
    figure = {"entity": "Apple", "metric": "revenue", "value": 391_035_000_000, "unit": "USD"}
    year = {"start": "2023-10-01", "end": "2024-09-28", "period": "FY2024"}
    return {"figures": [figure | year]} if "Apple" in request["user_query"] else {"rows": []}


def write(request):
    if "tunnel" in request["user_query"]:
        return "I would rather not."
    cited = (*request["figures"], *request["passages"])[0]
    sentence = f"{cited['text'].rstrip('.')} [{cited['key']}]."
    return {"report": f"## Mine\n\n{sentence}\n\nIt cost $77 million [{cited['key']}].\n"}


WORK = {"hits": ("evidence", read), "requests": ("figures", look_up), "brief": ("chunks", write)}
port = sys.argv[1]
output, work = WORK[port]
agent = MofaAgent(agent_name=port)
while (text := agent.receive_parameter(port)) is not None:
    with open(f"{port}.jsonl", "a") as asked:
        print(text, file=asked)
    agent.send_output(output, work(json.loads(text)))
