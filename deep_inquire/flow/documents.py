"""A user's document travels to the article-processor as bytes, since they share no disk."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager

from deep_inquire.errors import RunError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.channel import Channel
from deep_inquire.flow.messages import Piece
from deep_inquire.flow.service import Service
from deep_inquire.processor.documents import read_document
from deep_inquire.types.evidence import DocumentRef

PIECE_BYTES = 512 * 1024


class DocumentSupplier:
    """Sends only the files of requests under way, so that no worker can name a file to read."""

    def __init__(self, agent: FlowAgent) -> None:
        self._offered: Counter[DocumentRef] = Counter()
        service = Service(agent, "documents", stream=self._pieces)
        service.accept("wanted", DocumentRef)
        service.accept_cancels("unwanted")

    @contextmanager
    def offering(self, documents: Sequence[DocumentRef]) -> Iterator[None]:
        self._offered += Counter(documents)
        try:
            yield
        finally:
            self._offered -= Counter(documents)

    async def _pieces(self, document: DocumentRef) -> AsyncGenerator[Piece, None]:
        if document not in self._offered:
            raise RunError(f"{document.name} is not one of this run's documents.")
        data = await asyncio.to_thread(read_document, document)
        for start in range(0, len(data), PIECE_BYTES):
            yield Piece(data=data[start : start + PIECE_BYTES])


class DocumentFetcher:
    def __init__(self, agent: FlowAgent) -> None:
        peer = "The node that holds your documents"
        self._channel = Channel(agent, "wanted", "documents", Piece, peer)
        sources = map(agent.wiring.source, agent.wiring.inputs("documents"))
        self._is_supplied = any(
            agent.wiring.is_numbered(node) or agent.wiring.is_dynamic(node) for node in sources
        )

    async def load(self, document: DocumentRef) -> bytes:
        """With no planner or terminal to send it, the document is one on this node's own disk."""
        if not self._is_supplied:
            return await asyncio.to_thread(read_document, document)
        return b"".join([piece.data async for piece in self._channel.stream("", document)])
