"""Memory over HTTP. It can only be read here: forgetting and restoring are commands."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from deep_inquire.errors import UsageError
from deep_inquire.memory import Memory, browsing
from deep_inquire.memory.browsing import Json
from deep_inquire.settings import Settings

Limit = Annotated[int, Query(ge=1, le=500)]
_LARGEST_ID = 2**53


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(prefix="/api/memory", tags=["memory"])
    memory = Memory(settings)

    @router.get("/topics")
    def list_topics(limit: Limit = 50) -> list[Json]:
        with memory.reading() as database:
            return browsing.list_topics(database, limit)

    @router.get("/topics/{number}")
    def show_topic(number: Annotated[int, Path(ge=1, le=_LARGEST_ID)]) -> Json:
        with memory.reading() as database:
            try:
                return browsing.show_topic(database, number)
            except UsageError as error:
                raise HTTPException(404, str(error)) from None

    @router.get("/search")
    def search(q: Annotated[str, Query(max_length=500)], limit: Limit = 20) -> Json:
        with memory.reading() as database:
            return browsing.search(database, q, limit)

    @router.get("/graph")
    def graph(
        topic: Annotated[int | None, Query(ge=1, le=_LARGEST_ID)] = None, limit: Limit = 60
    ) -> Json:
        with memory.reading() as database:
            return browsing.graph(database, topic, limit)

    return router
