import json
from contextlib import asynccontextmanager, closing
from datetime import datetime

import pytest

from deep_inquire.planner.service import local_planner
from deep_inquire.settings import Settings
from deep_inquire.triggers.events import Incident, add_event
from deep_inquire.triggers.loop import open_loop
from deep_inquire.triggers.queue import Queue
from tests.servers.site import Site, reply


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


NOW = at("2025-06-02T09:00Z")


def opened(**settings):
    return closing(Queue(Settings(**settings)))


def post(queue, question, kind="user_request", now=NOW, origin="api", **more):
    return add_event(queue, Incident(question=question, kind=kind, **more), origin, now)


def finish(queue, task, **fields):
    with queue.releasing(task):
        return queue.update(task, status="done", **fields)


@asynccontextmanager
async def running_loop(**settings):
    """A loop with a real planner. It keeps `outcomes` and `warnings`; `now` is its clock."""
    settings, outcomes, warnings = Settings(**settings), [], []
    async with local_planner(settings) as planner:
        hooks = {"tell": outcomes.append, "warn": warnings.append, "clock": lambda: loop.now}
        with open_loop(settings, planner, **hooks) as loop:
            loop.now, loop.outcomes, loop.warnings, loop.planner = NOW, outcomes, warnings, planner
            yield loop


@pytest.fixture
def queue():
    with opened() as queue:
        yield queue


@pytest.fixture
def site(monkeypatch):
    """A site that the product may read, and a search engine that finds nothing."""
    with Site() as site:
        site.routes |= {"/search": reply({"organic": []}), "/news": reply({"news": []})}
        monkeypatch.setenv("DEEP_INQUIRE_ALLOW_NETS", "127.0.0.0/8")
        monkeypatch.setenv("DEEP_INQUIRE_SEARCH_ENGINES", "serper")
        monkeypatch.setenv("DEEP_INQUIRE_FINANCE", "none")
        monkeypatch.setenv("SERPER_API_KEY", "key")
        monkeypatch.setenv("SERPER_BASE_URL", site.url)
        yield site


@pytest.fixture
def webhook(site, monkeypatch):
    """Gives the notifications that have arrived."""
    site.routes["/hook/s3cret"] = reply("ok")
    monkeypatch.setenv("DEEP_INQUIRE_NOTIFY", f"json://127.0.0.1:{site.port}/hook/s3cret")
    return lambda: [json.loads(seen.body) for seen in site.requests("/hook/s3cret")]


def page(*paragraphs, title="Northwind Ferries"):
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    return reply(f"<html><title>{title}</title><article><h1>{title}</h1>{body}</article></html>")
