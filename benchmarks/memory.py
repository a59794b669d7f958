"""What memory saves on a repeated question, and how it copes with 10,000 topics.

The runs are against the test rig, with the page and search caches deleted between them, so that
only memory saves anything, and with a model whose follow-ups differ each time. The topics are
synthetic: five facts each, from one page. Making them takes about five minutes; 0 skips that.

Usage: python -m benchmarks.memory [TOPICS]
"""

import asyncio
import itertools
import json
import os
import random
import shutil
import sys
import tempfile
import time
from functools import partial
from statistics import median

from deep_inquire import Settings
from deep_inquire.memory import Memory, browsing
from deep_inquire.memory.learning.merge import merge
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import local_planner
from deep_inquire.types.runs import Options
from tests.memory.reports import lesson
from tests.rig import QUESTION, Reply, Rig, summarize
from tests.rig.content import phrase

SECTORS = ["shipping", "mining", "software", "farming", "banking", "retail", "steel", "tourism"]


async def cost(rig, settings, question):
    before = len(rig.log)
    async with local_planner(settings) as planner:
        async for _ in planner.events(new_request(question, Options(), settings)):
            pass
    shutil.rmtree(settings.folder("cache"))
    counts = summarize(rig.log[before:])
    return counts["searches"], counts["page_fetches"]


def new_follow_ups():
    """A model that never proposes the same follow-ups twice."""
    rng = random.Random(0)

    def respond(chat):
        steps = [{"parent": parent, "question": phrase(rng)} for parent in (1, 2)]
        return Reply(json.dumps({"follow_ups": steps})) if chat.title == "GapReview" else None

    return respond


def repeats():
    with Rig(new_follow_ups()) as rig, tempfile.TemporaryDirectory() as home:
        os.environ.update(rig.env())
        settings, first = Settings(home=home, memory=True), 0
        for name, question in {
            "first": QUESTION,
            "repeated": QUESTION,
            "reworded": "Over the last 3 quarters, compare revenue growth at MSFT and AAPL",
            "a new aspect": "Compare AAPL and MSFT hiring over the last 3 quarters",
        }.items():
            searches, pages = asyncio.run(cost(rig, settings, question))
            first = first or searches + pages
            print(
                f"{name:<14}{searches:3} searches{pages:4} pages{(searches + pages) / first:6.2f}"
            )


def firm(number):
    rng = random.Random(number)
    return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(4)).title()


def synthetic(number, topics):
    rng = random.Random(number)
    name, sector = f"{firm(number)} Group", rng.choice(SECTORS)
    return lesson(
        f"How is {name} doing in {sector}?",
        f"{name} reported revenue of ${rng.randint(20, 900)} million in 2025, led by {sector}.",
        f"{name} had {rng.randint(200, 9000)} employees at the end of 2025.",
        f"{name} competes with {firm(rng.randrange(topics))} Group for contracts in Norway.",
        f"{name} expects demand in {sector} to recover as interest rates fall.",
        f"Critics believe that {name} has been slow to modernise its {sector} business.",
        url=f"https://site{number % 500}.example/{number}",
    )


def timed(name, calls):
    times = []
    for call in calls:
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    walls, cpus = zip(*times, strict=True)
    print(
        f"{name:<28}median {median(walls) * 1000:6.0f} ms, worst {max(walls) * 1000:6.0f} ms, "
        f"worst CPU {max(cpus) * 1000:6.0f} ms"
    )


def scale(topics):
    with tempfile.TemporaryDirectory() as home:
        memory = Memory(Settings(home=home))
        with memory.writing() as database, database.transaction() as connection:
            numbers = itertools.count()
            while connection.execute("SELECT count(*) FROM topics").fetchone()[0] < topics:
                merge(connection, synthetic(next(numbers), topics))

        def search(words):
            with memory.reading() as database:
                assert browsing.search(database, words, 10)["facts"]

        with memory.reading() as database:
            print(f"{len(browsing.list_topics(database, -1)):,} topics")
        writes = [partial(memory.learn, synthetic(next(numbers), topics)) for _ in range(11)]
        timed("write with the day's backup", writes[:1])
        timed("write", writes[1:6])
        with (memory.folder / "MEMORY.md").open("a") as file:
            file.write("A note of the user's.\n")
        timed("write around a note", writes[6:])
        queries = [firm(7), f"{firm(99)} revenue", "revenue", "group", "steel demand in Atlantis"]
        timed("search", [partial(search, words) for words in queries * 4])


if __name__ == "__main__":
    repeats()
    if topics := int(sys.argv[1]) if sys.argv[1:] else 10_000:
        scale(topics)
