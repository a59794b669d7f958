"""The generator as a worker: a brief in, a stream of checked text out."""

import asyncio
from collections.abc import AsyncGenerator

from deep_inquire.generator.composition import Composition
from deep_inquire.generator.material import Material
from deep_inquire.generator.report.summaries import SummaryLevel, summarize
from deep_inquire.llm import ModelClient
from deep_inquire.net.threads import start_thread
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage
from deep_inquire.types.runs import Report
from deep_inquire.types.writing import Brief, Written

_SAMPLE = "Acme's revenue rose 5% to $2 million in fiscal 2024."


class Writer:
    """Long-lived, and serves many runs at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = ModelClient(settings) if settings.has_model else None

    def warm_up(self) -> None:
        """Compiles the readers' patterns, which takes a second, while the run is still planned."""
        if self._client:
            self._client.warm_up()
        passage = Passage(key="E1", url="https://example.com", text=_SAMPLE)
        start_thread(Material, Brief(question=_SAMPLE, passages=(passage,)))

    async def write(self, brief: Brief) -> AsyncGenerator[Written, None]:
        """Carries on from `brief.written`. An expected fault gives a status, not an error."""
        if any(written.chunk and written.chunk.end for written in brief.written):
            return
        # The work runs ahead in a task, so that a slow reader holds up no model call.
        outbox: asyncio.Queue[Written | None] = asyncio.Queue()
        material = await asyncio.to_thread(Material, brief)
        composition = Composition(material, self._settings, self._client, outbox.put_nowait)
        work = asyncio.create_task(composition.write())
        work.add_done_callback(lambda _: outbox.put_nowait(None))
        try:
            while written := await outbox.get():
                yield written
            await work
        finally:
            work.cancel()
            await asyncio.wait([work])

    async def summarize(self, report: Report, level: SummaryLevel) -> str:
        return await summarize(report, level, self._settings, self._client)

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()
