"""research-loop: schedules, events and curiosity in, finished research out."""

import asyncio
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError

from deep_inquire.errors import DeepInquireError
from deep_inquire.flow.agent import FlowAgent, Input
from deep_inquire.flow.plain.envelopes import addressed, caller_of, plain_text
from deep_inquire.flow.plain.questions import read_question, structure_of
from deep_inquire.flow.planner_client import PlannerClient
from deep_inquire.settings import Settings
from deep_inquire.triggers.events import Incident, add_event
from deep_inquire.triggers.loop import open_loop
from deep_inquire.triggers.runner import Outcome
from deep_inquire.triggers.watches import first_cause
from deep_inquire.types.runs import Options

HEARTBEAT_SECONDS = 30


async def serve(agent: FlowAgent, settings: Settings) -> None:
    callers: dict[int, list[dict[str, Any]]] = defaultdict(list)  # by task, which they may share

    def tell(outcome: Outcome) -> None:
        if (status := outcome.task.status) != "waiting":
            port = "completed" if status == "done" else "failed"
            for caller in callers.pop(outcome.task.id, [{}]):
                agent.send_envelope(
                    port, addressed(outcome.to_dict(), caller, first=True), last=True
                )
            beat()

    def receive(received: Input) -> None:
        caller = caller_of(received.value)
        try:
            event, options = read(plain_text(received.value))
            waiting = callers[add_event(loop.queue, event, "agent", time.time(), options).id]
            if caller not in waiting:
                waiting.append(caller)
        except (DeepInquireError, ValidationError) as error:
            cause = first_cause(error) if isinstance(error, ValidationError) else str(error)
            refusal = addressed({"error": f"The trigger was refused: {cause}"}, caller, first=True)
            agent.send_envelope("failed", refusal, last=True)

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


def read(text: str) -> tuple[Incident, Options | None]:
    """An event, a question, or a question with the options of its run."""
    given = structure_of(text)
    if isinstance(given, dict) and "user_query" not in given:
        return Incident.model_validate(given), None
    question, options = read_question(text)
    return Incident(question=question), None if given is None else options
