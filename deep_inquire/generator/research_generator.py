"""The ten stages as a plain Python generator."""

import asyncio
import queue
import secrets
import threading
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import aclosing, suppress
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.generator.stages.order import default_phase_prompts
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.text.questions import LONGEST_QUESTION, checked_question
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.writing import Brief

_SUBJECTS, _SUBJECT_CHARACTERS = 3, 300


class ResearchGenerator:
    """Thinks through articles and writes a cited report on them.

    An article is a mapping or an object with `title`, `url` and `snippet`, such as those of
    `ArticleProcessor.process()`; its `text` is used in place of the snippet if it has one.
    There is one content phase for each of `phase_prompts`, which an argument, an attribute or
    a subclass may replace.
    """

    phase_prompts: Sequence[str] = default_phase_prompts()

    def __init__(
        self,
        articles: Iterable[object],
        *,
        phase_prompts: Sequence[str] | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.articles = list(articles)
        self._settings = settings or Settings()
        if phase_prompts is not None:
            self.phase_prompts = phase_prompts
        elif self.phase_prompts is ResearchGenerator.phase_prompts:
            configured = self._settings.phase_prompts
            self.phase_prompts = list(self.phase_prompts if configured is None else configured)

    def generate_stream(
        self, user_query: str | None = None
    ) -> Generator[dict[str, Any], None, None]:
        """The chunks of one run. Closing the generator cancels its model calls.

        With no `user_query`, the subject is what the articles were searched for, or their titles.
        """
        if user_query is None:
            user_query = _subject_of(self.articles)
        prompts = self.phase_prompts
        if isinstance(prompts, str) or not all(isinstance(p, str) and p.strip() for p in prompts):
            raise UsageError("phase_prompts must be a list of instructions, none of them empty.")
        settings = self._settings.model_copy(update={"phase_prompts": tuple(prompts)})
        return _stream(settings, brief_from_articles(user_query, self.articles))


def _fields(article: object) -> Mapping[str, Any]:
    return article if isinstance(article, Mapping) else getattr(article, "__dict__", {})


def _subject_of(articles: Sequence[object]) -> str:
    for name in ("query", "title", "snippet", "text"):
        values = (str(_fields(article).get(name) or "").strip() for article in articles)
        if found := list(dict.fromkeys(filter(None, values))):
            longest = LONGEST_QUESTION if name == "query" else _SUBJECT_CHARACTERS
            return "; ".join(found[:_SUBJECTS])[:longest]
    return "What do the articles say?"


def brief_from_articles(question: str, articles: Sequence[object]) -> Brief:
    question = checked_question(question)
    sources: list[Source] = []
    passages: list[Passage] = []
    for number, article in enumerate(articles, 1):
        fields = _fields(article)
        url = str(fields.get("url") or fields.get("link") or "")
        title, snippet, text = (
            defuse(str(fields.get(name) or "")) for name in ("title", "snippet", "text")
        )
        if not (url or snippet or text):
            raise UsageError(f"Article {number} has no url, snippet or text.")
        relevance = fields.get("relevance")
        sources.append(
            Source(
                url=url,
                title=title,
                snippet=snippet,
                site=str(fields.get("source") or site_of(url)),
                relevance=relevance if isinstance(relevance, int | float) else 0.0,
            )
        )
        if text.strip() or snippet.strip():
            passages.append(
                Passage(
                    key=f"E{len(passages) + 1}",
                    text=text.strip() or snippet,
                    url=url,
                    title=title,
                    origin="web" if text.strip() else "snippet",
                )
            )
    return Brief(
        run_id=secrets.token_hex(6),
        question=question,
        sources=tuple(sources),
        passages=tuple(passages),
    )


def _stream(settings: Settings, brief: Brief) -> Generator[dict[str, Any], None, None]:
    """Writes on a loop in a thread of its own, since the caller's thread may be running one."""
    chunks: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
    started: Future[asyncio.Task[None]] = Future()

    async def write() -> None:
        writer = Writer(settings)
        async with aclosing(writer), aclosing(writer.write(brief)) as steps:
            async for written in steps:
                if written.chunk:
                    chunks.put(written.chunk.to_dict())

    async def main() -> None:
        task = asyncio.create_task(write())
        started.set_result(task)
        await asyncio.wait([task])
        chunks.put(None)

    thread = threading.Thread(target=lambda: asyncio.run(main()), daemon=True)
    thread.start()
    task = started.result()
    try:
        yield from iter(chunks.get, None)
        task.result()
    finally:
        with suppress(RuntimeError):  # the loop has closed: there is nothing left to cancel
            task.get_loop().call_soon_threadsafe(task.cancel)
        thread.join()
