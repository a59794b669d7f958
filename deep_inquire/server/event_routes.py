"""A session's events, by server-sent events and by WebSocket."""

import asyncio
import json
import math
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, WebSocket, WebSocketDisconnect
from sse_starlette import EventSourceResponse

from deep_inquire.server.research_routes import SESSIONS
from deep_inquire.server.sessions import KEEP_ALIVE_SECONDS, Sessions

_LAST_SEQ = 2**53
After = Annotated[int, Query(ge=-1, le=_LAST_SEQ, description="The last `seq` that you have")]


class EventStream(EventSourceResponse):
    media_type = "text/event-stream"

    def __init__(self, events: AsyncIterator[str | dict[str, str]], status_code: int = 200) -> None:
        # At shutdown uvicorn cuts the connection, which a client notices. Left to end the stream
        # itself, the library would do it so neatly that half a chat reply passed for a whole one.
        super().__init__(
            events, status_code, ping=KEEP_ALIVE_SECONDS, sep="\n", shutdown_grace_period=math.inf
        )


def routes(sessions: Sessions) -> APIRouter:
    router = APIRouter(tags=["research"])

    @router.get(SESSIONS + "/{id}/events", response_class=EventStream)
    async def follow_events(
        id: str,
        after: After = -1,
        last_event_id: Annotated[int | None, Header(ge=-1, le=_LAST_SEQ)] = None,
    ) -> EventStream:
        """The events after `after` or `Last-Event-ID`, and then one named `end`.

        The same path is a WebSocket, which closes when the session stops.
        """
        if id not in sessions.store:
            raise HTTPException(404, "There is no such session.")
        since = 1 + (after if last_event_id is None else last_event_id)

        async def messages() -> AsyncIterator[dict[str, str]]:
            async with aclosing(sessions.follow(id, since)) as events:
                async for event in events:
                    if event:
                        yield {"id": str(event.seq), "data": json.dumps(vars(event))}
            yield {"event": "end", "data": json.dumps(sessions.outcome(id))}

        return EventStream(messages())

    @router.websocket(SESSIONS + "/{id}/events")
    async def follow_events_by_socket(socket: WebSocket, id: str, after: After = -1) -> None:
        if id not in sessions.store:
            return await socket.close(1008)
        await socket.accept()

        async def send_all() -> None:
            with suppress(WebSocketDisconnect):
                async with aclosing(sessions.follow(id, after + 1)) as events:
                    async for event in events:
                        if event:
                            await socket.send_text(json.dumps(vars(event)))
                await socket.close(1000, sessions.outcome(id)["status"])

        sending = asyncio.create_task(send_all())
        try:
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            sending.cancel()

    return router
