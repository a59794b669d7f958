"""The forgotten sources, which no run reads until the user allows them. One address a line."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from deep_inquire.memory.lesson import Lesson
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.store.files import explained, write_private


class Exclusions:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "forgotten-sources.txt"

    def listed(self) -> tuple[str, ...]:
        with explained(self.path):
            text = self.path.read_text("utf-8-sig", "replace") if self.path.exists() else ""
        return tuple(filter(None, map(str.strip, text.splitlines())))

    def add(self, addresses: Iterable[str]) -> None:
        if new := [address for address in addresses if address not in self.listed()]:
            self._write([*self.listed(), *new])

    def remove(self, addresses: Iterable[str]) -> None:
        allowed = set(addresses)
        self._write([address for address in self.listed() if address not in allowed])

    def applied_to(self, lesson: Lesson) -> Lesson:
        """For a run that read a source before it was forgotten."""
        out = Addresses(self.listed())
        if not any(source.url in out for source in lesson.sources):
            return lesson
        return replace(
            lesson,
            sources=tuple(source for source in lesson.sources if source.url not in out),
            passages=tuple(passage for passage in lesson.passages if passage.url not in out),
            facts=tuple(fact for fact in lesson.facts if fact.url not in out),
            lookups=(),
            contradictions=(),
        )

    def _write(self, addresses: list[str]) -> None:
        write_private(self.path, "".join(f"{address}\n" for address in addresses))
