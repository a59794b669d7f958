"""research-planner: a question in, the run's events out."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.messages import Watch, decode, failure_chunk
from deep_inquire.flow.service import Envelopes, Service
from deep_inquire.flow.workers import FlowWorkers
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import Planner, local_planner
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Command, Event, EventKind, Options


async def serve(agent: FlowAgent, settings: Settings) -> None:
    with Store(settings) as store:
        async with aclosing(Planner(settings, FlowWorkers(agent), store)) as planner:
            await _listen(agent, settings, planner)


async def serve_alone(agent: FlowAgent, settings: Settings) -> None:
    """deep-search: the same ports towards the asker, with the workers in this process."""
    async with local_planner(settings) as planner:
        await _listen(agent, settings, planner)


async def _listen(agent: FlowAgent, settings: Settings, planner: Planner) -> None:
    def events(watch: Watch) -> AsyncGenerator[Event, None]:
        return planner.events(watch.request, watch.since)

    def read(text: str, run_id: str) -> Watch:
        return Watch(request=replace(new_request(text, Options(), settings), run_id=run_id))

    def cancel(run_id: str) -> None:
        planner.command(Command(run_id=run_id, action="cancel"))

    envelopes = Envelopes("deep_search_result", read, _show, failure_chunk)
    service = Service(agent, "events", stream=events, envelopes=envelopes)
    service.accept("user_query", Watch)
    service.accept_cancels("cancel", cancel)
    agent.on("command", lambda value: planner.command(decode(value, Command).body))
    await agent.listen()


def _show(event: Event) -> dict[str, Any] | None:
    return event.data if event.kind == EventKind.CHUNK else None
