"""A part's text between the model and the reader: judged, marked, and let out in order."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from deep_inquire.generator.journal import Journal
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.streaming import silenced
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.quotes.repeats import Said
from deep_inquire.generator.stages.order import Stage
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.marks import marked

Judging = Callable[[Sequence[Checked]], Awaitable[list[Checked]]]


class Draft:
    """The report leaves a judged paragraph at a time, and the other stages a sentence at a time.

    Whatever a call has finished goes into the journal at once, even while earlier parts hold up
    its release, so that no call is paid for twice.
    """

    def __init__(
        self, material: Material, journal: Journal, stage: Stage, part: int, judge: Judging | None
    ) -> None:
        self._brief, self._journal, self._judge = material.brief, journal, judge
        self._name = f"{stage.number}.{part}"
        self._in_report = stage.type == "completion"
        *last_part, last_step = journal.place
        self._first_step = last_step + 1 if last_part == [stage.number, part] else 0
        self._released = 0
        self._units: list[list[Checked]] = []
        self._unit: list[Checked] = []
        self._ready: asyncio.Queue[asyncio.Task[list[Checked]] | None] = asyncio.Queue()
        self._writing: asyncio.Task[None] | None = None
        self.tasks: list[asyncio.Task[object]] = []
        self.failure = ""

    def restore(self) -> bool:
        """Takes up a reply that had ended before a crash, if there is one."""
        kept = self._journal.notes.get(f"draft {self._name}")
        if kept is None:
            return False
        self._first_step = max(self._first_step, kept["first"])
        for unit in kept["units"][self._first_step - kept["first"] :]:
            self._queue([from_plain(Checked, plain) for plain in unit])
        self._ready.put_nowait(None)
        return True

    def add(self, checked: Checked) -> None:
        self._unit.append(checked)
        if checked.segment.ends_paragraph or (checked.body and not self._in_report):
            self._queue(self._unit)

    def start(self, writing: Callable[[], Awaitable[str]]) -> None:
        """`writing` calls `add`, and returns the cause of its failure, if any."""
        self._writing = asyncio.create_task(self._write(writing))
        self._writing.add_done_callback(lambda _: self._ready.put_nowait(None))
        self.tasks.append(self._writing)

    async def checked_text(self) -> AsyncIterator[tuple[int, Prose]]:
        """Each piece with its step. A piece with nothing left to say is passed over."""
        while judged := await self._ready.get():
            unit = await judged
            step = self._first_step + self._released
            prose = self._paragraph(unit, step) if self._in_report else self._sentence(unit)
            self._released += 1
            if prose:
                yield step, prose
        if self._writing:
            await self._writing

    async def _write(self, writing: Callable[[], Awaitable[str]]) -> None:
        self.failure = await writing()
        if self._unit:
            self._queue(self._unit)
        if not self.failure:
            units = [list(map(to_plain, unit)) for unit in self._units[self._released :]]
            first = self._first_step + self._released
            self._journal.remember(f"draft {self._name}", {"first": first, "units": units})

    def _queue(self, unit: list[Checked]) -> None:
        self._units.append(unit)
        self._unit = []
        task = asyncio.create_task(self._judged(unit))
        self.tasks.append(task)
        self._ready.put_nowait(task)

    async def _judged(self, unit: list[Checked]) -> list[Checked]:
        if self._judge is None or not any(checked.open for checked in unit):
            return unit
        text = "".join(checked.text for checked in unit)
        name = f"judged {self._name} {zlib.crc32(text.encode())} {len(text)}"
        if name not in self._journal.notes:
            self._journal.remember(name, list(map(to_plain, await self._judge(unit))))
        return [from_plain(Checked, plain) for plain in self._journal.notes[name]]

    def _marked(self, checked: Checked) -> str:
        brief = self._brief
        return marked(checked, strict=brief.strict, min_confidence=brief.min_confidence)

    def _sentence(self, unit: list[Checked]) -> Prose:
        text = "".join(map(self._marked, unit))
        if all(self._marked(checked) == checked.layout for checked in unit):
            return Prose()
        return Prose(text.rstrip() + "\n\n" if unit[-1].segment.ends_paragraph else text)

    def _paragraph(self, unit: list[Checked], step: int) -> Prose:
        said = Said(claim.text for claim in self._journal.claims)
        kept, withheld = [], 0
        for checked in unit:
            is_table_head = checked.segment.kind in ("header", "rule")
            repeats = checked.claim is not None and not is_table_head and checked.claim.text in said
            left_out = bool(checked.body) and self._marked(checked) == checked.layout
            withheld += left_out and not repeats
            kept.append(silenced(checked) if repeats or left_out else checked)
        if withheld:
            self._journal.remember(f"withheld {self._name} {step}", withheld)
        # A table's head or a list's opening words say nothing once all that followed has gone.
        while kept and (not kept[-1].body or _only_introduces(kept[-1])):
            kept.pop()
        lines = "".join(map(self._marked, kept)).strip().splitlines()
        text = "\n".join(line.rstrip() for line in lines if line.strip(" -*+•.)0123456789"))
        claims = tuple(checked.claim for checked in kept if checked.claim)
        return Prose(f"{text}\n\n", claims) if text else Prose()


def _only_introduces(checked: Checked) -> bool:
    ends_open = checked.body.rstrip("*_ ").endswith((":", "："))
    return checked.segment.kind in ("header", "rule") or (ends_open and not checked.claim)
