"""What the benchmarks of `find` share."""

import asyncio
import json
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, Self

from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import DocumentRef, Passage


class Finder:
    """The code behind `find`, with an index of its own."""

    def __enter__(self) -> Self:
        self._home = tempfile.TemporaryDirectory()
        self._settings = Settings(home=self._home.name)
        self._refs: dict[Path, list[DocumentRef]] = {}
        return self

    def __exit__(self, *_: object) -> None:
        self._home.cleanup()

    def find(self, question: str, path: Path) -> list[Passage]:
        if path not in self._refs:
            self._refs[path] = scan_documents([str(path)], self._settings)[0]
        search = DocumentIndex(self._settings).search(
            question,
            self._refs[path],
            lambda ref: asyncio.to_thread(read_document, ref),
            token_budget=sys.maxsize,
        )
        return asyncio.run(search)[0]


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def report(results: Sequence[tuple[bool, Mapping[str, float]]]) -> None:
    """Prints each measure's mean. A result's flag says whether it is in the development half."""
    for name, flags in (("development", {True}), ("held out", {False}), ("all", {True, False})):
        part = [scores for flag, scores in results if flag in flags]
        means = ", ".join(f"{key} {mean(s[key] for s in part):.3f}" for key in part[0])
        print(f"{name} ({len(part)}): {means}")
