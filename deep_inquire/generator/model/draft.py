"""A part's text between the model and the reader: judged, marked, and let out in order."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from deep_inquire.generator.journal import Journal
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.exhibits import exhibit
from deep_inquire.generator.model.paragraphs import as_prose
from deep_inquire.generator.model.streaming import silenced
from deep_inquire.generator.model.told import Told
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.stages.order import Stage
from deep_inquire.text.cleaning import plain
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.marks import marked

Judging = Callable[[Sequence[Checked]], Awaitable[list[Checked]]]

# A verdict is longer than its claim, so a long paragraph's judging starts before it has ended.
_CLAIMS_A_CALL = 4


class Draft:
    """The report leaves a judged paragraph at a time, and the other stages a sentence at a time.

    Whatever a call has finished goes into the journal at once, even while earlier parts hold up
    its release, so that no call is paid for twice.
    """

    def __init__(
        self, material: Material, journal: Journal, stage: Stage, part: int, judge: Judging | None
    ) -> None:
        self._material, self._journal, self._judge = material, journal, judge
        self._begun = journal.text(stage.number, part)
        self._name = f"{stage.number}.{part}"
        self._in_report = stage.type == "completion"
        *last_part, last_step = journal.place
        self._first_step = last_step + 1 if last_part == [stage.number, part] else 0
        self._released = 0
        self._units: list[list[Checked]] = []
        self._unit: list[Checked] = []
        self._verdicts: dict[str, asyncio.Task[list[Checked]]] = {}
        self._ready: asyncio.Queue[asyncio.Task[list[Checked]] | None] = asyncio.Queue()
        self._writing: asyncio.Task[None] | None = None
        self.tasks: list[asyncio.Task[object]] = []
        self.failure = ""
        self.title = ""  # the heading that the model gave it

    def restore(self) -> bool:
        """Takes up a reply that had ended before a crash, if there is one."""
        kept = self._journal.notes.get(f"draft {self._name}")
        if kept is None:
            return False
        self._first_step = max(self._first_step, kept["first"])
        for unit in kept["units"][self._first_step - kept["first"] :]:
            self._queue([from_plain(Checked, one) for one in unit])
        self._ready.put_nowait(None)
        return True

    def add(self, checked: Checked) -> None:
        self._unit.append(checked)
        if checked.segment.ends_paragraph or (checked.body and not self._in_report):
            self._queue(self._unit)
        elif self._judge and checked.open:
            for start, end in _batches(self._unit, whole=False):
                self._judging(self._unit, start, end)

    def start(self, writing: Callable[[], Awaitable[str]]) -> None:
        """`writing` calls `add`, and returns the cause of its failure, if any."""
        self._writing = asyncio.create_task(self._write(writing))
        self._writing.add_done_callback(lambda _: self._ready.put_nowait(None))
        self.tasks.append(self._writing)

    async def sentences(self) -> AsyncIterator[tuple[int, str]]:
        """Of a stage before the report, as Markdown that cites by key."""
        async for step, unit in self._checked():
            if text := self._sentence(unit):
                yield step, text

    async def paragraphs(self) -> AsyncIterator[tuple[int, Prose]]:
        """Of the report. One with nothing left to say is passed over."""
        async for step, unit in self._checked():
            if prose := self._paragraph(unit, step):
                yield step, prose

    async def whole_text(self) -> str:
        """All that the model wrote for this part, once it has, and before it is judged."""
        if self._writing:
            await asyncio.wait([self._writing])
        written = (c for unit in self._units for c in unit if c.segment.kind != "layout")
        return self._begun + "".join(map(marked, written))

    async def _checked(self) -> AsyncIterator[tuple[int, list[Checked]]]:
        while judged := await self._ready.get():
            unit = await judged
            self._released += 1
            yield self._first_step + self._released - 1, unit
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
        batches = [self._judging(unit, start, end) for start, end in _batches(unit, whole=True)]
        return [checked for batch in batches for checked in await batch]

    def _judging(self, unit: list[Checked], start: int, end: int) -> asyncio.Task[list[Checked]]:
        """Starts it once. The sentences before `start` are there only to be referred back to."""
        text = "".join(checked.text for checked in unit[:end])
        name = f"judged {self._name} {zlib.crc32(text.encode())} {len(text)}" + f" {start}" * bool(
            start
        )
        shown = [*(replace(checked, open=False) for checked in unit[:start]), *unit[start:end]]

        async def judge() -> list[Checked]:
            assert self._judge
            if name not in self._journal.notes:
                judged = await self._judge(shown)
                self._journal.remember(name, list(map(to_plain, judged[start:])))
            return [from_plain(Checked, one) for one in self._journal.notes[name]]

        if name not in self._verdicts:
            self._verdicts[name] = asyncio.create_task(judge())
            self.tasks.append(self._verdicts[name])
        return self._verdicts[name]

    def _marked(self, checked: Checked) -> str:
        brief = self._material.brief
        return marked(checked, strict=brief.strict, min_confidence=brief.min_confidence)

    def _sentence(self, unit: list[Checked]) -> str:
        if all(self._marked(checked) == checked.layout for checked in unit):
            return ""
        text = "".join(map(self._marked, unit))
        return text.rstrip() + "\n\n" if unit[-1].segment.ends_paragraph else text

    def _paragraph(self, unit: list[Checked], step: int) -> Prose:
        said = Told(self._journal.claims, self._material)
        kept, requests, withheld = [], [], 0
        for checked, following in zip(unit, [*unit[1:], None], strict=True):
            kind = checked.segment.kind
            if kind == "heading" and checked.body and not (self.title or checked.claim):
                self.title = plain(checked.body).strip("*_ :")
            if kind == "layout" and checked.body:
                requests.append(checked.body)
            repeats = kind not in ("header", "rule") and checked.claim and checked.claim in said
            repeats = repeats and not (following and said.is_needed_by(following))
            left_out = bool(checked.body) and self._marked(checked) == checked.layout
            withheld += left_out and not repeats
            is_silent = repeats or left_out or kind in ("heading", "layout")
            kept.append(silenced(checked) if is_silent else checked)
        if withheld:
            self._journal.remember(f"withheld {self._name} {step}", withheld)
        shown = joined(*(exhibit(self._material, one, self._journal.blocks) for one in requests))
        # A table's head or a list's opening words say nothing once all that followed has gone.
        while kept and not shown and (not kept[-1].body or _only_introduces(kept[-1])):
            kept.pop()
        return joined(as_prose(kept), shown)


def _batches(unit: Sequence[Checked], *, whole: bool) -> list[tuple[int, int]]:
    """Where each call to the judge starts and ends. Of an unfinished unit, only the full ones."""
    ends = [n for n, checked in enumerate(unit, 1) if checked.open][
        _CLAIMS_A_CALL - 1 :: _CLAIMS_A_CALL
    ]
    if whole and len(unit) not in ends:
        ends.append(len(unit))
    return list(pairwise([0, *ends]))


def _only_introduces(checked: Checked) -> bool:
    ends_open = checked.body.rstrip("*_ ").endswith((":", "："))
    return checked.segment.kind in ("header", "rule") or (ends_open and not checked.claim)
