"""Server-sent events, as they are on the wire."""

import json
import re

import pytest
from sse_starlette.sse import AppStatus

from deep_inquire import Settings
from deep_inquire.cli.remote import RemoteClient
from deep_inquire.planner.requests import new_request
from deep_inquire.types.runs import Command, EventKind, Options
from tests.rig import QUESTION

CHAT = {
    "model": "deep-inquire-surface",
    "messages": [{"role": "user", "content": QUESTION}],
    "stream": True,
}


def messages(response):
    assert response.headers["content-type"].startswith("text/event-stream")
    assert response.headers["x-accel-buffering"] == "no"
    assert "\r" not in response.text and response.text.endswith("\n\n")
    return [one for one in response.text.split("\n\n")[:-1] if not one.startswith(":")]


def test_each_event_has_its_seq_as_its_id_and_the_last_is_named_end(api):
    *events, end = messages(api.get(f"{api.start(QUESTION, depth='surface')}/events"))
    parts = [re.fullmatch(r"id: (\d+)\ndata: (.+)", event).groups() for event in events]
    assert parts and all(int(id) == json.loads(data)["seq"] for id, data in parts)
    assert end == 'event: end\ndata: {"status": "complete", "reason": ""}'


@pytest.mark.parametrize("is_stopping", [False, True])
def test_a_chat_stream_that_ends_in_good_order_is_whole(api, monkeypatch, is_stopping):
    monkeypatch.setattr(AppStatus, "should_exit", is_stopping)  # as a signal leaves it, for good
    *chunks, done = messages(api.post("/v1/chat/completions", json=CHAT))
    assert json.loads(chunks[-1].removeprefix("data: "))["choices"][0]["finish_reason"] == "stop"
    assert done == "data: [DONE]"


async def test_a_quiet_stream_is_kept_alive_by_comments_that_are_no_events(api, monkeypatch):
    monkeypatch.setattr("deep_inquire.server.event_routes.KEEP_ALIVE_SECONDS", 0.01)
    client = RemoteClient(api.url, Settings())
    request = new_request(QUESTION, Options(depth="shallow", review=True), Settings())
    seen = []
    async for event in client.events(request):
        seen.append(event)
        if event.kind == EventKind.PLAN_PROPOSED:  # nothing happens until it is approved
            with api.stream("GET", f"/api/research/sessions/{event.run_id}/events") as response:
                assert any(line.startswith(":") for line in response.iter_lines())
            client.command(Command(run_id=request.run_id, action="approve"))
    await client._http.aclose()
    assert EventKind.PLAN_PROPOSED in [event.kind for event in seen]
    assert [event.seq for event in seen] == list(range(len(seen)))
