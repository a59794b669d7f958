"""research-planner: a question in, the run's events out."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from deep_inquire.facts.prose.reading import warm_up
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.messages import Watch, decode, is_typed
from deep_inquire.flow.plain.envelopes import Envelopes, failure_chunk
from deep_inquire.flow.plain.questions import read_question
from deep_inquire.flow.service import Service
from deep_inquire.flow.workers import FlowWorkers
from deep_inquire.net.threads import start_thread
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import Planner, local_planner
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Command, Event, EventKind

_PLAN_ASKED_FOR = 1.0  # seconds after the start; the node then has only to wait


async def serve(agent: FlowAgent, settings: Settings) -> None:
    with Store(settings) as store:
        async with aclosing(Planner(settings, FlowWorkers(agent, settings), store)) as planner:
            await _listen(agent, settings, planner)


async def serve_alone(agent: FlowAgent, settings: Settings) -> None:
    """deep-search: the same ports towards the asker, with the workers in this process."""
    async with local_planner(settings) as planner:
        await _listen(agent, settings, planner)


async def _listen(agent: FlowAgent, settings: Settings, planner: Planner) -> None:
    def events(watch: Watch) -> AsyncGenerator[Event, None]:
        return planner.events(watch.request, watch.since)

    def read(text: str, run_id: str) -> Watch:
        return Watch(request=replace(new_request(*read_question(text), settings), run_id=run_id))

    def cancel(run_id: str) -> None:
        planner.command(Command(run_id=run_id, action="cancel"))

    def command(received: Input) -> None:
        if is_typed(received.value):
            planner.command(decode(received.value, Command).body)
        else:
            service.refuse(
                "Expected a Command on `command`. To stop a run, send its id on `cancel`."
            )

    envelopes = Envelopes(
        port="deep_search_result",
        read=read,
        question=lambda watch: watch.request.question,
        show=_show,
        failure=failure_chunk,
        at_once=settings.serve_runs_at_once,
    )
    service = Service(agent, "events", stream=events, envelopes=envelopes)
    service.accept("user_query", Watch)
    service.accept_cancels("cancel", cancel)
    agent.on("command", command)
    asyncio.get_running_loop().call_later(_PLAN_ASKED_FOR, start_thread, warm_up)
    await agent.listen(until_closed="user_query")


def _show(event: Event) -> dict[str, Any] | None:
    return event.data if event.kind == EventKind.CHUNK else None
