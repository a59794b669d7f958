"""Watches, their tasks, and events over HTTP. The research-loop node does the work."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import ConfigDict

from deep_inquire.server.bodies import refuse_private
from deep_inquire.settings import Settings
from deep_inquire.settings.watching import WebWatch
from deep_inquire.triggers.events import Incident, add_event
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.watches import NoSuchWatch, Watches

Shown = dict[str, Any]


class NewWatch(WebWatch):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a model that is built late


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["watching"])

    @contextmanager
    def opened() -> Iterator[Queue]:
        # Each request runs in a thread, so each has a connection of its own.
        with closing(Queue(settings)) as queue:
            try:
                yield queue
            except NoSuchWatch:
                raise HTTPException(404, "There is no such watch.") from None

    @router.get("/watches")
    def list_watches() -> list[Shown]:
        with opened() as queue:
            watches = Watches(queue)
            return [_without_paths(watches.describe(one, time.time())) for one in watches.all()]

    @router.post("/watches", status_code=201)
    def add_watch(body: NewWatch) -> Shown:
        refuse_private((*body.urls, *body.feeds), settings)
        with opened() as queue:
            watches = Watches(queue)
            added = watches.add(body.model_dump(), time.time())
            return _without_paths(watches.describe(added, time.time()))

    @router.delete("/watches/{name}", status_code=204)
    def remove_watch(name: str) -> None:
        with opened() as queue:
            Watches(queue).remove(name)

    @router.post("/watches/{name}/run", status_code=202)
    def run_watch(name: str) -> list[Shown]:
        """One task for each of its topics."""
        with opened() as queue:
            return [task.to_dict() for task in Watches(queue).run_now(name, time.time())]

    @router.post("/events", status_code=202)
    def post_event(body: Incident) -> Shown:
        """The event's task. An event that is sent twice gets the same one."""
        with opened() as queue:
            return add_event(queue, body, "api", time.time()).to_dict()

    @router.get("/tasks")
    def list_tasks(limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> list[Shown]:
        """Newest first."""
        with opened() as queue:
            return [task.to_dict() for task in queue.recent(limit)]

    @router.get("/tasks/{id}")
    def get_task(id: Annotated[int, Path(ge=1, lt=2**53)]) -> Shown:
        with opened() as queue:
            if task := queue.get(id):
                return task.to_dict()
        raise HTTPException(404, "There is no such task.")

    return router


def _without_paths(shown: Shown) -> Shown:
    return {name: value for name, value in shown.items() if name != "docs"}
