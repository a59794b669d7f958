"""Compares a question with passages, embedding each passage only once."""

import asyncio
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from deep_inquire.errors import RunError
from deep_inquire.llm.embeddings import ServerEmbeddings
from deep_inquire.processor.meaning.onnx_model import OnnxModel, from_hub
from deep_inquire.processor.meaning.vectors import VectorCache
from deep_inquire.settings import Settings

_BATCH = 32  # each is stored as it is done, so a search that is cut short loses little
_STORED = np.dtype("<f2")


class Embedder(Protocol):
    identity: str  # vectors compare only with those of the same identity

    async def embed(self, texts: Sequence[str]) -> list[list[float]]: ...


class Comparer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._embedder: Embedder | None = None
        self._turn = asyncio.Lock()  # the branches of a run ask about the same passages

    async def similarities(
        self, question: str, texts: Sequence[str], *, may_download: bool
    ) -> list[float]:
        """The cosine of the question with each text."""
        async with self._turn:
            self._embedder = self._embedder or await asyncio.to_thread(self._load, may_download)
            if not texts:
                return []
            vectors = await self._vectors(self._embedder, texts)
        [asked] = map(_packed, await self._embedder.embed([question]))
        if any(len(vector) != len(asked) for vector in vectors):
            raise RunError(
                f"The vectors of {self._settings.embedding_model} differ in length. If the model "
                "has changed, delete cache/document-vectors.sqlite3 in the home folder"
            )
        rows = np.frombuffer(b"".join([asked, *vectors]), _STORED).reshape(len(texts) + 1, -1)
        cosines: list[float] = (rows[1:].astype(np.float32) @ rows[0].astype(np.float32)).tolist()
        return cosines

    def _load(self, may_download: bool) -> Embedder:
        place, _, name = self._settings.embedding_model.partition(":")
        if place == "server":
            return ServerEmbeddings(self._settings, name)
        if place == "hub":
            return OnnxModel(from_hub(name, may_download=may_download))
        return OnnxModel(Path(name).expanduser())

    async def _vectors(self, embedder: Embedder, texts: Sequence[str]) -> list[bytes]:
        cache = VectorCache(self._settings.folder("cache"), self._settings.document_index_days)
        keys = [hashlib.sha256(f"{embedder.identity}\n{t}".encode()).hexdigest() for t in texts]
        known = await asyncio.to_thread(cache.get, keys)
        new = list({k: text for k, text in zip(keys, texts, strict=True) if k not in known}.items())
        for start in range(0, len(new), _BATCH):
            batch = dict(new[start : start + _BATCH])
            vectors = await embedder.embed(list(batch.values()))
            made = dict(zip(batch, map(_packed, vectors), strict=True))
            await asyncio.to_thread(cache.add, made)
            known |= made
        return [known[key] for key in keys]


def _packed(vector: Sequence[float]) -> bytes:
    """At unit length, so that a dot product is a cosine."""
    unit = np.array(vector) / (np.linalg.norm(vector) or 1)
    return np.asarray(unit, _STORED).tobytes()
