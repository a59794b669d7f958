"""Our terminal in the place of MOFA's: it sends a JSON question, and reads envelopes."""

import asyncio
import itertools
import time
from collections.abc import AsyncGenerator
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.plain.envelopes import json_or_none, plain_text
from deep_inquire.net.formats.fields import dig
from deep_inquire.planner.state.log import end_chunk
from deep_inquire.types.codec import to_plain
from deep_inquire.types.runs import Command, Event, EventKind, Options, RunRequest


class EnvelopeClient:
    stores_runs = False

    def __init__(self, agent: FlowAgent) -> None:
        if "data" not in agent.outputs or not agent.inputs:
            raise UsageError(
                "terminal-input needs the ports that it has in dataflow.yml or deep-search.yml, "
                "or else the output `data` and an input from `deep_search_result`."
            )
        self._agent = agent
        self._chunks: dict[str, asyncio.Queue[dict[str, Any]]] = {}
        for port in agent.inputs - {"keepalive"}:
            agent.on(port, self._receive)
            agent.on_death(port, self._died)

    async def events(self, request: RunRequest, since: int = 0) -> AsyncGenerator[Event, None]:
        run_id, usual = request.run_id, to_plain(Options())
        chosen = {name: v for name, v in to_plain(request.options).items() if v != usual[name]}
        chunks = self._chunks[run_id] = asyncio.Queue()
        try:
            question = {"user_query": request.question, "id": run_id, **chosen}
            self._agent.send_envelope("data", question, last=True)
            for seq in itertools.count():
                chunk = await chunks.get()
                yield Event(
                    run_id=run_id, seq=seq, time=time.time(), kind=EventKind.CHUNK, data=chunk
                )
                if "end" in chunk:
                    return
        finally:
            del self._chunks[run_id]

    def command(self, command: Command) -> None:
        if command.action == "cancel" and (chunks := self._chunks.get(command.run_id)):
            self._agent.send_envelope("cancel", command.run_id, last=True)
            if "cancel" not in self._agent.outputs:
                reason = "You stopped watching. The run goes on."
                chunks.put_nowait(end_chunk(command.run_id, "cancelled", reason).to_dict())

    def _receive(self, received: Input) -> None:
        chunk = json_or_none(plain_text(received.value))
        if chunks := self._chunks.get(dig(chunk, "metadata", "caller_id")):
            chunks.put_nowait(chunk)

    def _died(self, for_good: bool) -> None:
        for run_id, chunks in self._chunks.items():
            chunks.put_nowait(end_chunk(run_id, "failed", "The research node died.").to_dict())
