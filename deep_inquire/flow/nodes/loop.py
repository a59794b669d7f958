"""research-loop: schedules, events and curiosity in, finished research out."""

import asyncio
import time
from collections import Counter
from datetime import UTC, datetime

import pyarrow as pa
from pydantic import ValidationError

from deep_inquire.errors import DeepInquireError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.messages import json_or_none, plain_text
from deep_inquire.flow.planner_client import PlannerClient
from deep_inquire.settings import Settings
from deep_inquire.triggers.events import Incident, add_event
from deep_inquire.triggers.loop import open_loop
from deep_inquire.triggers.runner import Outcome
from deep_inquire.triggers.watches import first_cause

HEARTBEAT_SECONDS = 30


async def serve(agent: FlowAgent, settings: Settings) -> None:
    def tell(outcome: Outcome) -> None:
        if (status := outcome.task.status) != "waiting":
            port = "completed" if status == "done" else "failed"
            agent.send_envelope(port, outcome.to_dict(), last=True)
            beat()

    def receive(value: pa.Array) -> None:
        try:
            text = plain_text(value)
            given = json_or_none(text)
            event = Incident.model_validate(
                given if isinstance(given, dict) else {"question": text}
            )
            add_event(loop.queue, event, "agent", time.time())
        except (DeepInquireError, ValidationError) as error:
            cause = first_cause(error) if isinstance(error, ValidationError) else str(error)
            agent.send_envelope("failed", {"error": f"The trigger was refused: {cause}"}, last=True)

    def beat() -> None:
        count = Counter(task.status for task in loop.queue.unfinished())
        now = datetime.now(UTC).isoformat(timespec="seconds")
        state = {"time": now, "waiting": count["waiting"], "running": count["running"]}
        agent.send_envelope("heartbeat", state, last=True)

    async def keep_beating() -> None:
        beat()

    with open_loop(settings, PlannerClient(agent), tell=tell) as loop:
        agent.on("trigger", receive)
        jobs = loop.run_forever(), loop.repeat(keep_beating, HEARTBEAT_SECONDS)
        work = [asyncio.create_task(job) for job in jobs]
        await agent.listen()
        for job in work:
            job.cancel()
        await asyncio.gather(*work, return_exceptions=True)
