"""terminal-input: the node through which a person asks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dora import Node

from deep_inquire.errors import RunError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.pipeline import PipelineClient
from deep_inquire.flow.plain.client import EnvelopeClient
from deep_inquire.flow.planner_client import PlannerClient
from deep_inquire.planner.client import Client
from deep_inquire.settings import Settings

NODE_ID = "terminal-input"


@asynccontextmanager
async def connect(settings: Settings, daemon_port: int | None = None) -> AsyncIterator[Client]:
    """Joins a started dataflow, of any of the three shapes."""
    try:
        node = Node(NODE_ID, **({"daemon_port": daemon_port} if daemon_port else {}))
    except RuntimeError as error:
        raise RunError(
            f"Found no running dataflow with a {NODE_ID} node ({str(error).splitlines()[0]}). "
            "In dataflows/, run `dora up` and `dora start dataflow.yml --detach`; or use `ask`."
        ) from error
    agent = FlowAgent(NODE_ID, node=node)
    listening = asyncio.create_task(agent.listen())
    try:
        if "user_query" in agent.outputs:
            yield PlannerClient(agent)
        elif "queries" in agent.outputs:
            yield PipelineClient(agent, settings)
        else:
            yield EnvelopeClient(agent)
    finally:
        listening.cancel()
