"""What has been written so far. Its whole state is rebuilt from the steps that it sent."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from deep_inquire.blocks.building import heading, text_of
from deep_inquire.blocks.markdown import markdown
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.report.citations import Bibliography
from deep_inquire.generator.stages.order import Stage
from deep_inquire.types.blocks import ReportBlock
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
        self.bibliography = Bibliography(material.places, material.say)
        self.place = (0, 0, -1)
        self.blocks: list[ReportBlock] = []
        self.claims: list[Claim] = []
        self.conflicts: tuple[Conflict, ...] = ()
        self.notes: dict[str, Any] = {}
        self._texts: dict[tuple[int, int, int], str] = {}
        self._usage = Usage()
        for written in brief.written:
            self.bibliography.restore(written.citations, written.blocks)
            self._absorb(written)

    def text(self, stage: int, part: int | None = None, *, by_model: bool = False) -> str:
        """What a stage or one part of it says, as Markdown that cites by key."""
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

    def think(self, stage: Stage, step: int, text: str) -> None:
        """Sends text of a stage before the report."""
        so_far = self.text(stage.number)
        text = "\n\n" * (step == CLOSED and bool(so_far) and not so_far.endswith("\n\n")) + text
        self._record(
            Written(
                chunk=self._chunk(stage, self.bibliography.named(text)),
                usage=self._spent(),
                memo=_memo(stage, 0, step, text),
            )
        )

    def release(self, stage: Stage, part: int, step: int, prose: Prose, title: str = "") -> None:
        """Sends blocks. A heading goes out with the first under it, so none stands empty."""
        above = [heading(title)] if title and prose and not self.text(stage.number, part) else []
        last = next((b for b in reversed(self.blocks) if b.kind == "heading"), None)
        if above and last and text_of(last.line) == text_of(above[0].line):
            above = []
        keyed = (*above, *prose.blocks)
        blocks, citations = self.bibliography.numbered(keyed)
        self._record(
            Written(
                chunk=self._chunk(stage, markdown(blocks)),
                blocks=blocks,
                claims=self._new(prose.claims),
                citations=citations,
                usage=self._spent(),
                memo=_memo(stage, part, step, markdown(keyed)),
            )
        )

    def end(self, stage: Stage, prose: Prose, status: Status, reason: str) -> None:
        """The appendix is among the blocks, and is no part of the text."""
        spent = self._spent()
        metadata = ChunkMetadata(
            stage=stage.name,
            run_id=self._material.brief.run_id,
            status=status,
            usage=self._usage + spent,
            reason=reason or None,
        )
        blocks, _ = self.bibliography.numbered(prose.blocks)
        text = markdown(block for block in blocks if block.part != "appendix")[:-1]
        chunk = self._chunk(stage, text, metadata)
        self._record(
            Written(chunk=chunk, blocks=blocks, claims=self._new(prose.claims), usage=spent)
        )

    def _new(self, claims: Sequence[Claim]) -> tuple[Claim, ...]:
        known = {claim.key for claim in self.claims}
        return tuple({claim.key: claim for claim in claims if claim.key not in known}.values())

    def _chunk(self, stage: Stage, content: str, metadata: ChunkMetadata | None = None) -> Chunk:
        piece = sum(number == stage.number for number, _, _ in self._texts)
        return Chunk(
            type=stage.type,
            content=content,
            articles=() if piece else self._material.articles,
            metadata=metadata
            or ChunkMetadata(stage=stage.name, run_id=self._material.brief.run_id),
            id=f"{stage.number}-{piece}",
            end="yes" if metadata else None,
        )

    def _record(self, written: Written) -> None:
        self._absorb(written)
        self._send(written)

    def _absorb(self, written: Written) -> None:
        memo = json.loads(written.memo or "{}")
        self._usage += written.usage
        self.blocks += written.blocks
        self.claims += written.claims
        self.conflicts += written.conflicts
        self.notes |= memo.get("notes", {})
        if "place" in memo:
            stage, part, step = memo["place"]
            self.place = (stage, part, step)
            self._texts[self.place] = memo["text"]


def _memo(stage: Stage, part: int, step: int, text: str) -> str:
    return json.dumps({"place": [stage.number, part, step], "text": text}, ensure_ascii=False)
