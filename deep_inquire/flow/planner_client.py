"""A node's side of the edges to the research-planner."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.channel import MOST_DEATHS, Channel, StreamLost
from deep_inquire.flow.messages import Kind, Message, Watch
from deep_inquire.types.runs import Command, Event, RunRequest


class PlannerClient:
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
