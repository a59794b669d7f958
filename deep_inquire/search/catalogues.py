"""Asking the scholarly engines about known works. Only their identifiers are sent."""

from collections.abc import Sequence
from typing import Literal

from deep_inquire.net import Deadline, HttpClient
from deep_inquire.search.caller import Answer, EngineCaller
from deep_inquire.search.engine import Search
from deep_inquire.settings import Settings
from deep_inquire.settings.search import EngineName
from deep_inquire.types.publications import Publication

Relation = Literal["records", "references", "citing"]  # each a vertical of the engines that have it

CATALOGUE: EngineName = "openalex"  # the engine whose records say what was retracted
_IN_ORDER_OF_TRIAL: tuple[EngineName, ...] = (CATALOGUE, "semantic_scholar")
_SECONDS = 6.0


class Catalogues:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._callers = [
            EngineCaller(name, settings, http)
            for name in _IN_ORDER_OF_TRIAL
            if name in (settings.search_engines or _IN_ORDER_OF_TRIAL)
            if name not in settings.disabled_engines
        ]

    async def ask(
        self, relation: Relation, works: Sequence[Publication], run_id: str, deadline: Deadline
    ) -> list[Answer]:
        """The answers of one engine after another, until one has some papers."""
        dois = dict.fromkeys(work.doi or f"10.48550/arxiv.{work.arxiv}" for work in works)
        search = Search(text=" ".join(dois), vertical=relation)
        answers = []
        for caller in self._callers:
            if dois and relation in caller.engine.verticals:
                answers.append(await caller.ask(search, run_id, min(_SECONDS, deadline.left)))
                if answers[-1].hits:
                    break
        return answers
