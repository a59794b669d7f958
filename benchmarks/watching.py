"""The research loop's cost when idle, and how soon it starts a task."""

import asyncio
import random
import statistics
import tempfile
import time
from contextlib import closing

from deep_inquire.planner.service import local_planner
from deep_inquire.settings import Settings
from deep_inquire.triggers.events import Incident, add_event
from deep_inquire.triggers.loop import open_loop
from deep_inquire.triggers.queue import Queue

WATCHES, IDLE_SECONDS, EVENTS = 20, 30, 20


async def start_delay(sender: Queue, number: int) -> float:
    await asyncio.sleep(random.Random(number).random())
    task_id = add_event(sender, Incident(question=f"Question {number}"), "api", time.time()).id
    while not ((task := sender.get(task_id)) and task.started):
        await asyncio.sleep(0.05)
    return task.started - task.created


async def main(home: str) -> None:
    # With no engine and no provider, a run ends at once and nothing leaves the machine.
    offline = {"search_engines": "feeds", "disabled_engines": "feeds", "finance": "none"}
    settings = Settings(home=home, **offline)
    async with local_planner(settings) as planner:
        with open_loop(settings, planner, tell=lambda _: None) as loop:
            for n in range(WATCHES):
                spec = {"name": f"w{n}", "topics": ["Q"], "cron": "0 0 29 2 *"}
                loop.watches.add(spec, time.time())
            running = asyncio.create_task(loop.run_forever())
            await asyncio.sleep(2)
            before = time.process_time()
            await asyncio.sleep(IDLE_SECONDS)
            share = (time.process_time() - before) / IDLE_SECONDS
            print(f"idle with {WATCHES} watches: {share:.2%} of a core")
            with closing(Queue(settings)) as sender:
                delays = [await start_delay(sender, n) for n in range(EVENTS)]
            print(f"start: median {statistics.median(delays):.2f} s, most {max(delays):.2f} s")
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(folder))
