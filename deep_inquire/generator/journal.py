"""What has been written so far. Its whole state is rebuilt from the steps that it sent."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from deep_inquire.generator.markdown import blocks
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.report.citations import Bibliography
from deep_inquire.generator.stages.order import Stage
from deep_inquire.types.claims import Claim, Conflict
from deep_inquire.types.outcome import Status, Usage
from deep_inquire.types.writing import Chunk, ChunkMetadata, Written

CLOSED = 1_000_000  # the step of a part's last text, after which the model adds nothing to it


class Journal:
    """Text is placed by (stage, part, step), and places only rise, so none is written twice."""

    def __init__(
        self, material: Material, send: Callable[[Written], None], spent: Callable[[], Usage]
    ) -> None:
        brief = material.brief
        self._material, self._send, self._spent = material, send, spent
        self.bibliography = Bibliography(brief.passages, brief.figures, material.say)
        self.place = (0, 0, -1)
        self.claims: list[Claim] = []
        self.conflicts: tuple[Conflict, ...] = ()
        self.notes: dict[str, Any] = {}
        self._texts: dict[tuple[int, int, int], str] = {}
        self._usage = Usage()
        for written in brief.written:
            self.bibliography.restore(written.citations)
            self._absorb(written)

    def text(self, stage: int, part: int | None = None, *, by_model: bool = False) -> str:
        """What a stage or one part of it says, citing by key."""
        return "".join(
            text
            for place, text in self._texts.items()
            if place[0] == stage and part in (place[1], None)
            if not (by_model and place[2] == CLOSED)
        )

    def is_closed(self, stage: int, part: int) -> bool:
        return self.place >= (stage, part, CLOSED)

    def remember(self, name: str, value: object, conflicts: Sequence[Conflict] = ()) -> None:
        """Keeps what was paid for but is not shown yet, so that a crash does not lose it."""
        memo = json.dumps({"notes": {name: value}}, ensure_ascii=False)
        self._record(Written(conflicts=tuple(conflicts), usage=self._spent(), memo=memo))

    def add_fault(self, cause: str) -> None:
        if cause not in self.faults:
            self.remember("faults", [*self.faults, cause])

    @property
    def faults(self) -> list[str]:
        """What cut the writing short."""
        return list(self.notes.get("faults", ()))

    def release(
        self,
        stage: Stage,
        part: int,
        step: int,
        prose: Prose,
        *,
        headings: Sequence[str] = (),
    ) -> None:
        """Sends text. A heading goes out with the first text under it, so none stands empty."""
        lines = self.text(stage.number).splitlines()
        keyed = blocks(*(heading for heading in headings if heading not in lines), prose.text)
        if step == CLOSED:
            keyed = ("\n\n" if lines and lines[-1] else "") + (keyed and f"{keyed}\n\n")
        in_report = stage.type == "completion"
        shown, citations = (
            self.bibliography.numbered(keyed) if in_report else (self.bibliography.named(keyed), ())
        )
        memo = {"place": [stage.number, part, step], "text": keyed}
        self._record(
            Written(
                chunk=self._chunk(stage, shown, ChunkMetadata(stage=stage.name, run_id=self._run)),
                claims=tuple(c for c in prose.claims if in_report and c not in self.claims),
                citations=citations,
                usage=self._spent(),
                memo=json.dumps(memo, ensure_ascii=False),
            )
        )

    def end(self, stage: Stage, text: str, status: Status, reason: str) -> None:
        spent = self._spent()
        metadata = ChunkMetadata(
            stage=stage.name,
            run_id=self._run,
            status=status,
            usage=self._usage + spent,
            reason=reason or None,
        )
        self._record(Written(chunk=self._chunk(stage, text, metadata), usage=spent))

    @property
    def _run(self) -> str:
        return self._material.brief.run_id

    def _chunk(self, stage: Stage, content: str, metadata: ChunkMetadata) -> Chunk:
        piece = sum(number == stage.number for number, _, _ in self._texts)
        return Chunk(
            type=stage.type,
            content=content,
            articles=() if piece else self._material.articles,
            metadata=metadata,
            id=f"{stage.number}-{piece}",
            end="yes" if metadata.status else None,
        )

    def _record(self, written: Written) -> None:
        self._absorb(written)
        self._send(written)

    def _absorb(self, written: Written) -> None:
        memo = json.loads(written.memo or "{}")
        self._usage += written.usage
        self.claims += written.claims
        self.conflicts += written.conflicts
        self.notes |= memo.get("notes", {})
        if "place" in memo:
            stage, part, step = memo["place"]
            self.place = (stage, part, step)
            self._texts[self.place] = memo["text"]
