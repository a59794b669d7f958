"""Vectors for texts, from the model server's /embeddings."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from deep_inquire.errors import UsageError
from deep_inquire.llm.errors import BadReply, ModelError
from deep_inquire.llm.faults import lasting_fault
from deep_inquire.llm.server import Server
from deep_inquire.llm.transport import Failure
from deep_inquire.settings import Settings


class _Embedding(BaseModel):
    index: int = 0  # some servers leave it out, and keep the order
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Reply(BaseModel):
    data: list[_Embedding]


class ServerEmbeddings:
    def __init__(self, settings: Settings, model: str) -> None:
        if not settings.has_model:
            raise UsageError(f"embedding_model server:{model} needs LLM_API_KEY or LLM_BASE_URL")
        self._server, self._model = Server(settings), model
        self.identity = f"{settings.model_host} {model}"

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        body = await self._ask({"model": self._model, "input": list(texts)})
        try:
            data = _Reply.model_validate(body).data
        except ValidationError:
            data = []
        if len(data) != len(texts):
            name = self._server.transport.name
            raise BadReply(f"{name} did not give one embedding for each text")
        return [item.embedding for item in sorted(data, key=lambda item: item.index)]

    async def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        server = self._server
        retries = server.retries()
        # A transport of its own, since nothing says when the last search is over.
        async with aclosing(Server(server.settings).transport) as transport:
            while True:
                try:
                    async with asyncio.timeout(server.patience):
                        return await transport.embeddings(request)
                except TimeoutError:
                    raise server.silent(server.patience) from None
                except Failure as failure:
                    if failure.status in (404, 405, 501):
                        raise ModelError(
                            f"{transport.name} gives no embeddings by {self._model}: "
                            f"{failure.message}. Check embedding_model"
                        ) from None
                    if fault := lasting_fault(failure, transport, ""):
                        raise fault from None
                    await asyncio.sleep(retries.pause_after(failure))
