"""A run's evidence. A key, once given, never changes or goes away."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from deep_inquire.planner.state.log import RunLog
from deep_inquire.types.claims import Conflict
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import EventKind, Report


class EvidencePool:
    def __init__(self, log: RunLog, so_far: Report) -> None:
        self._log = log
        self._sources = {source.url: source for source in so_far.sources}
        self._passages = {(p.url, p.text): p for p in so_far.evidence}
        self._figures = {figure.id: figure for figure in so_far.figures}
        self._conflicts = {conflict.subject: conflict for conflict in so_far.conflicts}

    def __bool__(self) -> bool:
        return bool(self._passages or self._figures)

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(sorted(self._sources.values(), key=lambda source: -source.score))

    @property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(self._passages.values())

    @property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(self._figures.values())

    @property
    def figures_by_id(self) -> dict[str, Figure]:
        return self._figures

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return tuple(self._conflicts.values())

    def add_sources(self, sources: Iterable[Source]) -> None:
        new = {source.url: source for source in sources if source.url not in self._sources}
        self._sources |= new
        self._announce("sources", new)

    def add_passages(self, passages: Iterable[Passage]) -> tuple[Passage, ...]:
        """The same passages, with their keys."""
        given = {(passage.url, passage.text): passage for passage in passages}
        new = {}
        for identity, passage in given.items():
            if identity not in self._passages:
                keyed = replace(passage, key=f"E{len(self._passages) + 1}")
                self._passages[identity] = new[identity] = keyed
        self._announce("evidence", new)
        return tuple(self._passages[identity] for identity in given)

    def add_figures(self, figures: Iterable[Figure], *, revise: bool = False) -> tuple[Figure, ...]:
        """The same figures, with their keys. `revise` takes them over those already held."""
        given = {figure.id: figure for figure in figures}
        new = {}
        for identity, figure in given.items():
            held = self._figures.get(identity)
            if held is None or revise or (figure.headline and not held.headline):
                keyed = replace(figure, key=held.key if held else f"F{len(self._figures) + 1}")
                if keyed != held:
                    self._figures[identity] = new[identity] = keyed
        self._announce("figures", new)
        return tuple(self._figures[identity] for identity in given)

    def add_conflicts(self, conflicts: Iterable[Conflict]) -> None:
        new = {c.subject: c for c in conflicts if c.subject not in self._conflicts}
        self._conflicts |= new
        self._announce("conflicts", new)

    def _announce(self, name: str, new: dict[Any, Any]) -> None:
        if new:
            self._log.emit(EventKind.REPORT_DATA, {name: [to_plain(item) for item in new.values()]})
