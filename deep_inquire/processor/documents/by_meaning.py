"""The step of a search that compares the question with the documents by meaning."""

import asyncio

from deep_inquire.processor.meaning.comparer import Comparer
from deep_inquire.processor.passages.corpus import Place
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.meaning import (
    Closeness,
    passage_to_embed,
    question_to_embed,
    worth_comparing,
)
from deep_inquire.processor.passages.select import asked_about_as_a_whole
from deep_inquire.settings import Settings
from deep_inquire.types.outcome import Problem


class MeaningSearch:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._comparer = Comparer(settings)

    async def compare(
        self, matcher: Matcher, problems: list[Problem], may_download: bool
    ) -> Closeness:
        """Adds to `problems` if there were too many passages to compare them all."""
        texts = await asyncio.to_thread(self._texts, matcher, problems)
        cosines = await self._comparer.similarities(
            question_to_embed(matcher), list(texts.values()), may_download=may_download
        )
        return Closeness(dict(zip(texts, cosines, strict=True)), self._settings.min_similarity)

    def _texts(self, matcher: Matcher, problems: list[Problem]) -> dict[Place, str]:
        places = [] if asked_about_as_a_whole(matcher) else list(worth_comparing(matcher))
        most = self._settings.max_embedded_passages
        if len(places) > most:
            message = (
                f"Only {most:,} of {len(places):,} passages were searched by meaning, and the rest "
                "by words alone. Raise max_embedded_passages, or give fewer documents"
            )
            problems.append(Problem(message=message))
        return {place: passage_to_embed(matcher, place) for place in places[:most]}
