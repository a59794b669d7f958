"""Memory over HTTP. Restoring, and forgetting by words, are commands."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel, Field

from deep_inquire.errors import UsageError
from deep_inquire.memory import Memory, browsing
from deep_inquire.memory.browsing import Json
from deep_inquire.memory.forgetting import Forgetting, Loss
from deep_inquire.memory.forgetting.naming import shown
from deep_inquire.settings import Settings

Limit = Annotated[int, Query(ge=1, le=500)]
_LARGEST_ID = 2**53


class Thing(BaseModel):
    kind: Literal["topic", "source", "run"]
    thing: Annotated[str, Field(max_length=4000, description="Its number, URL or id")]


class Address(BaseModel):
    address: Annotated[str, Field(max_length=4000)]


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(prefix="/api/memory", tags=["memory"])
    memory = Memory(settings)
    memory.finish_forgetting()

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

    @router.post("/forget/preview")
    def preview_forgetting(body: Thing) -> Loss:
        """What would go and what would stay. It changes nothing."""
        return Forgetting(memory, body.thing, body.kind).loss()

    @router.post("/forget")
    def forget(body: Thing) -> Loss:
        return Forgetting(memory, body.thing, body.kind).carry_out()

    @router.get("/forgotten")
    def list_forgotten_sources() -> list[Json]:
        return [{"address": one, "name": shown(one)} for one in memory.exclusions.listed()]

    @router.post("/allow", status_code=204)
    def allow_source(body: Address) -> None:
        memory.allow(body.address)

    return router
