"""Plain agents' requests and replies, in orders that real dora would not repeat."""

import asyncio
import json

import pyarrow as pa
import pytest

from deep_inquire.errors import RunError
from deep_inquire.flow import agent as agents
from deep_inquire.flow.messages import Piece
from deep_inquire.flow.plain.channel import PlainChannel
from deep_inquire.flow.plain.envelopes import Envelopes
from deep_inquire.flow.service import Service


class Edge:
    """dora's node, with the test at the far end of its one output and input."""

    def __init__(self):
        self.sent, self.events = asyncio.Queue(), asyncio.Queue()

    def node_config(self):
        return {
            "inputs": {"figures": "mine/figures", "cancel": "mine/cancel"},
            "outputs": ["requests"],
        }

    def dataflow_descriptor(self):
        return {"nodes": [{"id": "mine", "path": "mine.py"}]}

    def send_output(self, port, value, metadata):
        self.sent.put_nowait((json.loads(value[0].as_py())["node_results"], metadata))

    async def recv_async(self, timeout):
        return await self.events.get()

    def drain(self):
        return []

    def reply(self, text, metadata=None, port="figures"):
        event = {"id": port, "value": pa.array([text]), "metadata": metadata or {}}
        self.events.put_nowait({"type": "INPUT", **event})


@pytest.fixture
async def link(monkeypatch):
    monkeypatch.setattr(agents, "Node", Edge)
    agent = agents.FlowAgent("asker")
    channel = PlainChannel(agent, "requests", "figures", silence=600)
    listening = asyncio.create_task(agent.listen())
    yield agent.node, lambda words, seconds=None: asyncio.create_task(channel.ask(words, seconds))
    listening.cancel()


async def test_an_agent_that_sends_metadata_back_may_answer_in_any_order(link):
    edge, ask = link
    asked = [ask(words) for words in "abc"]
    edge.reply(*await edge.sent.get())
    second, third = await edge.sent.get(), await edge.sent.get()
    for request in (third, third, second):
        edge.reply(*request)
    assert [reply.text for reply in await asyncio.gather(*asked)] == ["a", "b", "c"]
    assert edge.sent.empty()


async def test_one_that_does_not_gets_a_request_at_a_time(link):
    edge, ask = link
    asked = [ask(words) for words in "abc"]
    for _ in asked:
        words, _ = await edge.sent.get()
        assert edge.sent.empty()
        edge.reply(words)
    assert [reply.text for reply in await asyncio.gather(*asked)] == ["a", "b", "c"]


async def test_a_late_reply_is_never_taken_for_the_next_requests(link):
    edge, ask = link
    with pytest.raises(RunError, match="did not answer"):
        await ask("slow", 0.01)
    following = ask("next")
    assert [(await edge.sent.get())[0] for _ in range(2)] == ["slow", "next"]
    edge.reply("slow")
    with pytest.raises(RunError, match="cannot be told apart"):
        await following


async def test_an_agent_that_dies_fails_its_requests_at_once(link):
    edge, ask = link
    asked = [ask("a"), ask("b")]
    await edge.sent.get()
    edge.events.put_nowait({"type": "NODE_FAILED", "id": "mine"})
    errors = await asyncio.gather(*asked, return_exceptions=True)
    assert list(map(str, errors)) == ["has died"] * 2


async def test_a_batch_takes_turns_can_be_cancelled_by_id_and_outlasts_its_input(monkeypatch):
    monkeypatch.setattr(agents, "Node", Edge)
    agent, begun, may_end = agents.FlowAgent("worker"), asyncio.Queue(), asyncio.Event()

    async def reply(question):
        begun.put_nowait(question)
        await may_end.wait()
        return Piece(data=b"")

    envelopes = Envelopes(
        port="requests",
        read=lambda text, run_id: json.loads(text)["user_query"],
        question=str,
        show=lambda reply: {"done": True},
        at_once=1,
    )
    service = Service(agent, "unwired", reply=reply, envelopes=envelopes)
    service.accept("figures", Piece)
    service.accept_cancels("cancel")
    listening, edge = asyncio.create_task(agent.listen()), agent.node
    for name in "abc":
        edge.reply(json.dumps({"id": name, "user_query": name.upper()}))
    assert await begun.get() == "A"
    edge.reply("b", port="cancel")
    cancelled = json.loads((await edge.sent.get())[0])
    assert (cancelled["metadata"]["caller_id"], "cancelled" in cancelled["error"]) == ("b", True)
    assert begun.empty()

    edge.events.put_nowait({"type": "STOP", "id": "ALL_INPUTS_CLOSED"})
    edge.events.put_nowait(None)
    while not edge.events.empty():
        await asyncio.sleep(0)
    may_end.set()
    await listening
    done = [json.loads(edge.sent.get_nowait()[0])["metadata"] for _ in range(2)]
    assert done == [{"caller_id": "a", "question": "A"}, {"caller_id": "c", "question": "C"}]
