"""The OpenAI-compatible endpoint: a model for each depth."""

import json
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Header, HTTPException
from fastapi.responses import Response
from pydantic import BaseModel, Field

from deep_inquire.errors import UsageError
from deep_inquire.planner.requests import TURNS_KEPT, new_request, new_run_id
from deep_inquire.planner.state.limits import with_depth_chosen
from deep_inquire.server.chat_tasks import background_reply
from deep_inquire.server.event_routes import EventStream
from deep_inquire.server.sessions import Sessions
from deep_inquire.settings import Settings
from deep_inquire.types.runs import Depth, EventKind, Limit, Options
from deep_inquire.types.writing import Turn

MODELS: dict[str, Depth] = {f"deep-inquire-{depth}": depth for depth in get_args(Depth)}

Delta = dict[str, Any]


class Part(BaseModel):
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        content = self.content or ""
        return content if isinstance(content, str) else "\n".join(part.text for part in content)


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    """Other fields, such as `temperature`, are accepted and have no effect."""

    model: str = "deep-inquire-medium"
    messages: Annotated[list[ChatMessage], Field(min_length=1)]
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    response_format: dict[str, Any] | None = None  # these two only tell a request for a title
    tools: list[dict[str, Any]] | None = None
    lift: tuple[Limit, ...] = ()  # limits to drop, of the runs whose reports are in `messages`


@dataclass
class _Answer:
    """A run, as the deltas of a chat reply. Its other fields are final once they have ended."""

    run_id: str
    model: str
    failure: str = ""
    finish_reason: str = "stop"
    usage: dict[str, int] = field(
        default_factory=lambda: {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    )

    def envelope(self, kind: str, **fields: Any) -> dict[str, Any]:
        head = {"id": f"chatcmpl-{self.run_id}", "object": kind, "created": int(time.time())}
        return {**head, "model": self.model, **fields}

    async def deltas(self, sessions: Sessions) -> AsyncGenerator[Delta, None]:
        stage = ""
        async with aclosing(sessions.follow(self.run_id)) as events:
            async for event in events:
                if event is None or event.kind != EventKind.CHUNK:
                    continue
                chunk, metadata = event.data, event.data["metadata"]
                if chunk["type"] != "completion":
                    heading = "" if stage == metadata["stage"] else f"**{metadata['stage']}**\n\n"
                    stage = metadata["stage"]
                    yield {"reasoning_content": heading + chunk["content"]}
                elif metadata.get("status") != "failed":
                    yield {"content": chunk["content"]}
                if chunk.get("end"):
                    self._end(metadata)
                    if self.finish_reason != "stop":
                        yield {"content": f"\n\n*This report is incomplete: {metadata['reason']}*"}
                    return
        self.failure = sessions.outcome(self.run_id)["reason"] or "The run was interrupted."

    def _end(self, metadata: dict[str, Any]) -> None:
        counts = {name: metadata["usage"][name] for name in ("prompt_tokens", "completion_tokens")}
        self.usage = counts | {"total_tokens": sum(counts.values())}
        if metadata["status"] == "failed":
            self.failure = metadata["reason"]
        elif metadata["status"] in ("partial", "cancelled"):
            self.finish_reason = "length"


def routes(settings: Settings, sessions: Sessions) -> APIRouter:
    router = APIRouter(tags=["chat"])

    @router.get("/v1/models")
    async def list_models() -> dict[str, Any]:
        about = {"object": "model", "created": 0, "owned_by": "deep-inquire"}
        return {"object": "list", "data": [{"id": name, **about} for name in MODELS]}

    @router.post("/v1/chat/completions")
    @router.post("/v3/chat/completions")
    async def chat(body: ChatRequest, x_task: Annotated[str, Header()] = "") -> Response:
        """The stages before the report are `reasoning_content`, and the report is `content`.

        A model name that is not one of ours means `medium`: MOFA's clients send any name.
        """
        if body.model.startswith("deep-inquire-") and body.model not in MODELS:
            raise HTTPException(404, f"model: the models are {', '.join(MODELS)}.")
        texts = [message.text for message in body.messages]
        if reply := background_reply(texts, x_task, body.response_format, body.tools or ()):
            reason = "tool_calls" if "tool_calls" in reply else "stop"
            answer, deltas = _Answer(new_run_id(), body.model, finish_reason=reason), _only(reply)
        else:
            answer = _Answer(await start(body), body.model)
            deltas = answer.deltas(sessions)
        if body.stream:
            with_usage = bool(body.stream_options and body.stream_options.include_usage)
            return EventStream(_streamed(answer, deltas, with_usage))
        return Response(json.dumps(await _whole(answer, deltas)), media_type="application/json")

    async def start(body: ChatRequest) -> str:
        turns = [
            Turn(role=m.role, content=m.text)
            for m in body.messages
            if m.role in ("user", "assistant")
        ]
        if not turns or turns[-1].role != "user":
            raise UsageError("messages: the last one must be the user's question.")
        options = Options(depth=MODELS.get(body.model, "medium"), lift=body.lift)
        if body.model in MODELS:
            options = with_depth_chosen(options)
        request = new_request(turns.pop().content, options, settings, turns[-TURNS_KEPT:])
        await sessions.start(request)
        return request.run_id

    return router


async def _only(delta: Delta) -> AsyncGenerator[Delta, None]:
    yield delta


async def _whole(answer: _Answer, deltas: AsyncIterator[Delta]) -> dict[str, Any]:
    message: Delta = {"role": "assistant", "content": "", "reasoning_content": ""}
    async for delta in deltas:
        for name, part in delta.items():
            message[name] = message[name] + part if name in message else part
    if answer.failure:
        # Not a 5xx, which clients would retry at the price of a whole run each time.
        raise HTTPException(424, answer.failure)
    choice = {"index": 0, "message": message, "finish_reason": answer.finish_reason}
    return answer.envelope("chat.completion", choices=[choice], usage=answer.usage)


async def _streamed(
    answer: _Answer, deltas: AsyncGenerator[Delta, None], with_usage: bool
) -> AsyncIterator[str]:
    def line(**fields: Any) -> str:
        return json.dumps(answer.envelope("chat.completion.chunk", **fields))

    def choice(delta: Delta, finish_reason: str | None = None) -> str:
        return line(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    yield choice({"role": "assistant"})
    async with aclosing(deltas):
        async for delta in deltas:
            yield choice(delta)
    if answer.failure:
        yield json.dumps({"error": {"message": answer.failure}})
        return
    yield choice({}, answer.finish_reason)
    if with_usage:
        yield line(choices=[], usage=answer.usage)
    yield "[DONE]"
