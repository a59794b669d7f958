"""A model server that answers each request as a test scripts it."""

import json
from dataclasses import replace

from deep_inquire.llm import Meter, Prompt
from tests.rig import FAST, Rig

PROMPT = Prompt("Rules and evidence.", "Write the answer.")


class Scripted(Rig):
    """Requests get the steps in turn, and the last one from then on."""

    def __init__(self, *steps):
        super().__init__(profile=replace(FAST, page_hosts=0))
        self.steps = list(steps)

    def route(self, path):
        return "llm", self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]

    @property
    def bodies(self):
        return [record.body for record in self.log]


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def events(*items, cut=False):
    """A stream. A dict is an event, a string is sent as it is, and a number is a time to wait."""

    def serve(exchange):
        exchange.send_head(200, "text/event-stream", None)
        elapsed = 0
        for item in items:
            if isinstance(item, int | float):
                exchange.wait_until(elapsed := elapsed + item)
            else:
                exchange.send_chunk(item if isinstance(item, str) else event(item))
        return exchange.drop() if cut else exchange.send_chunk("")

    return serve


def event(value):
    return f"data: {json.dumps(value, ensure_ascii=False)}\n\n"


def text(*pieces, finish="stop", after=0, **more):
    chunks = [delta(content=piece) for piece in pieces]
    return events(after, *chunks, delta(finish) | more, "data: [DONE]\n\n")


def whole(body, status=200, kind="application/json", headers=()):
    def serve(exchange):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        exchange.send_head(status, kind, len(data), headers)
        exchange.wfile.write(data)

    return serve


def refusal(status, message, headers=(), **fields):
    return whole({"error": {"message": message, **fields}}, status, headers=headers)


def silence(exchange):
    exchange.wait_until(60)


async def read(client, prompt=PROMPT, *, into=None, role="research", meter=None, **options):
    pieces = [] if into is None else into
    options.setdefault("is_answer", lambda text: True)
    async for piece in client.stream(prompt, role=role, meter=meter or Meter(), **options):
        pieces.append(piece)
    return "".join(pieces)
