"""Whether a planted word is anywhere in the home folder after forgetting.

Each of the saved public pages gets a made-up word in its longest paragraph, and is researched
through the real server with no model: as a web page or as an upload, and with a follow-up. It is
then forgotten in one of six ways. All cases share one home, in which another run's word must last.
Pages are split by the last digit of their ids; `tuning` or `held-out` picks a half.
`crashes` kills a process at every step of forgetting instead.

Usage: python -m benchmarks.forgetting DATA [tuning|held-out|crashes]
"""

import gzip
import itertools
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import lxml.html

from deep_inquire import Settings
from deep_inquire.memory import Memory
from deep_inquire.memory.forgetting import Forgetting
from tests.memory.dying import dying
from tests.memory.reports import files_holding, topic_names
from tests.rig import Fault, Rig
from tests.server.conftest import Api, serving
from tests.servers.site import Site, reply

WAYS = ("word", "page", "topic of a page", "upload", "topic of an upload", "run")


def planted(data, page):
    """The word, the page with it, and a question made of the words around it."""
    rng = random.Random(page["id"])
    word = "Zq" + "".join(rng.choice("bdfgkmprtv") + rng.choice("aiou") for _ in range(4)) + "x"
    tree = lxml.html.fromstring(gzip.decompress((data / "pages" / page["file"]).read_bytes()))
    paragraph = max(tree.iter("p", "div", "td"), key=lambda one: len((one.text or "").split()))
    words = (paragraph.text or "").split()
    paragraph.text = " ".join([*words[:4], word, *words[4:], ""])
    return word, lxml.html.tostring(tree), " ".join(words[:12]) + "?"


def research(api, question, **options):
    api.events(session := api.start(question, depth="surface", **options))
    return session.rpartition("/")[2]


def upload(api, name, body):
    sent = api.post("/api/uploads", params={"name": name}, content=body).json()["id"]
    return {"uploads": [sent], "no_web": True}


def case(api, site, memory, way, name, word, body, question):
    """What was forgotten and how long it took, or None if the run did not keep the word."""
    site.routes[f"/{name}"], url = reply(body), f"{site.url}/{name}"
    given = {"urls": [url]} if way in WAYS[:3] else upload(api, name, body)
    run = research(api, question, **given)
    if way != "run":
        research(api, f"And what of {' '.join(question.split()[5:9])}?", follow=run)
    with memory.reading() as database:
        topic = database.rows("SELECT topic FROM lessons WHERE run_id = ?", run)
    if not (topic and "store.sqlite3" in str(files_holding(memory.settings.home, word))):
        return None
    thing, kind = {
        "word": (word, "words"),
        "page": (url, "words"),
        "upload": (name, "words"),
        "run": (run, "run"),
    }.get(way, (str(topic[0][0]), "topic"))
    began = time.process_time()
    return Forgetting(memory, thing, kind).carry_out(), time.process_time() - began


def leftovers(data, pages, api, site, memory):
    counts, seconds, home = Counter(), [], memory.settings.home
    for way, page in zip(itertools.cycle(WAYS), pages):
        word, body, question = planted(data, page)
        if not (done := case(api, site, memory, way, f"{page['id']}.html", word, body, question)):
            counts["the run did not keep the word"] += 1
            continue
        seconds.append(done[1])
        untold = [name for name in files_holding(home, word) if name not in str(done[0].stays)]
        lasted = {"store.sqlite3", "MEMORY.md", "kept.md"} <= set(files_holding(home, "Quillon"))
        outcome = "left" if untold else "gone" if lasted else "took another run's"
        counts[f"{way}: {outcome}"] += 1
        if outcome != "gone":
            print(page["id"], way, outcome, untold, flush=True)
    for name, count in sorted(counts.items()):
        print(f"{count:3} {name}")
    print(f"CPU time: median {median(seconds):.2f} s, worst {max(seconds):.2f} s")


def crashes(memory, word):
    home, counts = memory.settings.home, Counter()
    whole = shutil.copytree(home, home.with_name("whole"))
    before = sorted(files_holding(home, word))
    with dying("2") as die_at:
        for step in range(1, len(die_at(0)) + 1):
            shutil.rmtree(home)
            shutil.copytree(whole, home)
            die_at(step)
            state = len(topic_names(memory)), sorted(files_holding(home, word))
            counts[
                "done" if state == (1, []) else "not done" if state == (2, before) else "half"
            ] += 1
    print(dict(counts))


def main(data, part):
    pages = list(map(json.loads, (data / "pages/pages.jsonl").read_text().splitlines()))
    halves = {"tuning": (0,), "held-out": (1,)}.get(part, (0, 1))
    pages = [page for page in pages if int(page["id"][-1], 16) % 2 in halves]
    with Rig() as rig, Site() as site, tempfile.TemporaryDirectory() as folder:
        rig.faults.add(Fault.SEARCH_EMPTY)
        os.environ.update({k: v for k, v in rig.env().items() if not k.startswith("LLM_")})
        os.environ["DEEP_INQUIRE_HOME"] = f"{folder}/home"
        memory = Memory(Settings(serve_port=0, serve_requests_a_minute=100_000))
        with serving(memory.settings) as url, Api(base_url=url, timeout=120) as api:
            kept = upload(api, "kept.md", "Halvorsen Aerotech builds drones for Quillon bridges.")
            research(api, "What does Halvorsen Aerotech build?", **kept)
            if part != "crashes":
                return leftovers(data, pages, api, site, memory)
            word, body, question = planted(data, pages[0])
            research(api, question, **upload(api, "page.html", body))
        return crashes(memory, word)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "")
