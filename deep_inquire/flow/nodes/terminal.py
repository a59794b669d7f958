"""terminal-input: the node through which a person asks."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager

from deep_inquire.errors import RunError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.channel import MOST_DEATHS, Channel, StreamLost
from deep_inquire.flow.messages import Kind, Message, Watch
from deep_inquire.flow.pipeline import PipelineClient
from deep_inquire.planner.client import Client
from deep_inquire.settings import Settings
from deep_inquire.types.runs import Command, Event, RunRequest

NODE_ID = "terminal-input"


class PlannerClient:
    """Asks the research-planner. Any client of a flow that has one can use it."""

    stores_runs = True

    def __init__(self, agent: FlowAgent) -> None:
        self._agent = agent
        self._events = Channel(agent, "user_query", "events", Event, "research-planner")

    async def events(self, request: RunRequest, since: int = 0) -> AsyncGenerator[Event, None]:
        """A restarted planner resumes the run from its store when it is asked again."""
        for tries_left in range(MOST_DEATHS, -1, -1):
            watch = Watch(request=request, since=since)
            try:
                async with aclosing(self._events.stream(request.run_id, watch)) as events:
                    async for event in events:
                        since = event.seq + 1
                        yield event
                return
            except StreamLost:
                if not tries_left:
                    raise

    def command(self, command: Command) -> None:
        self._agent.send("command", Message(command.run_id, "", Kind.LAST, body=command))


@asynccontextmanager
async def connect(settings: Settings, daemon_port: int | None = None) -> AsyncIterator[Client]:
    """Joins a started dataflow, of either shape."""
    os.environ.setdefault("RUST_LOG", "off")  # dora logs to standard output, which is the report's
    try:
        agent = FlowAgent(NODE_ID, dynamic=True, daemon_port=daemon_port)
    except RuntimeError as error:
        raise RunError(
            f"Found no running dataflow with a {NODE_ID} node ({str(error).splitlines()[0]}). "
            "In dataflows/, run `dora up` and `dora start dataflow.yml --detach`; or use `ask`."
        ) from error
    listening = asyncio.create_task(agent.listen())
    try:
        has_planner = "user_query" in agent.outputs
        yield PlannerClient(agent) if has_planner else PipelineClient(agent, settings)
    finally:
        listening.cancel()
