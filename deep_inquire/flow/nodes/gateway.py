"""gateway: many clients of the page and the APIs, as one client of the planner."""

import asyncio

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.planner_client import PlannerClient
from deep_inquire.server.app import web_server
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store


async def serve(agent: FlowAgent, settings: Settings) -> None:
    with Store(settings) as store:
        server = web_server(settings, PlannerClient(agent), store)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(server.serve())
            await agent.listen()
            server.should_exit = True
