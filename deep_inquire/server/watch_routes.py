"""Watches, their tasks, and events over HTTP. The research-loop node does the work."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import ConfigDict

from deep_inquire.errors import UsageError
from deep_inquire.server.bodies import refuse_private
from deep_inquire.settings import Settings
from deep_inquire.settings.watching import WebWatch
from deep_inquire.triggers.events import Incident, add_event
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.views import Shown, shown_tasks, shown_watches
from deep_inquire.triggers.watches import NoSuchWatch, Watches, edited

_TIMING = {"cron", "timezone", "depth", "priority"}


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
            return [_without_paths(one) for one in shown_watches(queue, time.time())]

    @router.post("/watches", status_code=201)
    def add_watch(body: NewWatch) -> Shown:
        refuse_private((*body.urls, *body.feeds), settings)
        with opened() as queue:
            Watches(queue).add(body.model_dump(), time.time())
            return _without_paths(*shown_watches(queue, time.time(), body.name))

    @router.patch("/watches/{name}")
    def edit_watch(name: str, changed: dict[str, Any]) -> Shown:
        """Takes any of a new watch's fields but its name. The others stay."""
        if unknown := changed.keys() - (WebWatch.model_fields.keys() - {"name"}):
            raise UsageError(f"{min(unknown)} cannot be changed here.")
        with opened() as queue:
            watches = Watches(queue)
            before = watches.get(name)
            if (before.docs or before.no_web) and changed.keys() - _TIMING:
                raise UsageError(
                    "This watch reads files of this computer, so only its schedule and depth can "
                    "be changed here. `deep-inquire watch edit` changes the rest."
                )
            after = edited(before, changed)
            added = {*after.urls, *after.feeds} - {*before.urls, *before.feeds}
            refuse_private(tuple(added), settings)
            watches.edit(name, changed, time.time())
            return _without_paths(*shown_watches(queue, time.time(), name))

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
    def list_tasks(
        limit: Annotated[int, Query(ge=1, le=1000)] = 50, watch: str = ""
    ) -> list[Shown]:
        """Newest first."""
        with opened() as queue:
            return shown_tasks(queue, time.time(), limit, watch)

    @router.get("/tasks/{id}")
    def get_task(id: Annotated[int, Path(ge=1, lt=2**53)]) -> Shown:
        with opened() as queue:
            if task := queue.get(id):
                return task.to_dict()
        raise HTTPException(404, "There is no such task.")

    return router


def _without_paths(shown: Shown) -> Shown:
    files = [PurePath(path).name for path in shown["docs"]]
    return {name: value for name, value in shown.items() if name != "docs"} | {"files": files}
