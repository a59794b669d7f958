"""A reading as sections of statements: sentences, rows and headings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.processor.jobs.diff.tokens import sentence_spans
from deep_inquire.processor.jobs.diff.units import Unit, units_of
from deep_inquire.types.evidence import HEADING_SEPARATOR, Passage
from deep_inquire.types.readings import Part, Reading

_BRIEF = 6  # words
_NAMING = 14
_CLOSED = re.compile(r"[.!?。！？]\W*$")
_ORDINAL = re.compile(r"(?<!\S)\d{1,3}\.$")


@dataclass(eq=False)
class Statement:
    unit: Unit
    headings: tuple[str, ...]  # but for one that stands over the whole source
    paragraph: int
    previous: str = ""  # the sentence before it in its paragraph, or its table's caption
    label: str = ""  # what "$10 a month" is the price of

    @property
    def text(self) -> str:
        return f"{self.label.rstrip(':')}: {self.unit.text}" if self.label else self.unit.text

    @property
    def names(self) -> tuple[str, ...]:
        """The nearest headings that name what it is about. A long one is a lead in bold type."""
        return tuple(one for one in self.headings if len(one.split()) <= _NAMING)[-2:]

    @property
    def is_fragment(self) -> bool:
        return len(self.unit.keys) < _BRIEF and not _CLOSED.search(self.unit.text)


Section = list[Statement]


def sections_of(reading: Reading) -> list[Section]:
    units = units_of([part.block for part in reading.parts], "")
    has_one_top = len({unit.path[0] for unit in units if unit.path}) == 1
    is_titled = has_one_top and all(unit.path for unit in units[_BRIEF:])
    sections: dict[tuple[str, ...], Section] = {}
    repeats = Counter(unit.path for unit in units if unit.kind == "heading")
    above = owner = ""
    for unit in units:
        headings = unit.path[is_titled:]
        if repeats[unit.path] > 1 and headings and owner:  # "Fees" after each product's heading
            headings = (*headings[:-1], owner, headings[-1])
        elif unit.kind == "heading" and repeats[unit.path] == 1:
            owner = "".join(headings[-1:])
        section = sections.setdefault(headings, [])
        if unit.kind == "text":
            above = ""
            for text in _sentences(unit.text):
                sentence = replace(unit, text=text, risk=None)
                if sentence.key:
                    section.append(Statement(sentence, headings, unit.number, above))
                    above = sentence.text
        else:
            above = "" if unit.kind == "heading" else above
            section.append(Statement(replace(unit, risk=None), headings, unit.number, above))
    return [section for section in sections.values() if section]


def _sentences(text: str) -> Iterator[str]:
    """The point of "am 5. März" ends none, and would part a number from what it counts."""
    first = 0
    for _, end in sentence_spans(text):
        if end == len(text) or not _ORDINAL.search(text, max(first, end - 5), end):
            yield text[first:end].strip()
            first = end


def give_labels(*versions: Section) -> None:
    """A figure that stands alone, or in a sentence that recurs, is of what was named before it."""
    counts = [Counter(one.unit.shape for one in section) for section in versions]
    recurring = {shape for own in counts for shape, n in own.items() if n > 1 and "#" in shape}
    for section in versions:
        last = name = ""
        for one in section:
            unit = one.unit
            if unit.kind != "text":
                last = name = ""
            elif unit.shape in recurring:
                one.label = last if name or not periods_in(unit.text) else ""
            elif one.is_fragment and "#" in unit.shape:
                one.label, name = name, ""
                last = last or unit.text
            else:
                last, name = unit.text, unit.text * one.is_fragment


def reading_of(passages: Sequence[Passage]) -> Reading:
    """As much of one source as some of its passages show."""
    parts = []
    by_heading = sorted(passages, key=lambda passage: passage.heading)
    for heading, own in groupby(by_heading, lambda passage: passage.heading):
        path = filter(None, heading.split(HEADING_SEPARATOR))
        parts += [Part(text=text, level=level) for level, text in enumerate(path, 1)]
        parts += [Part.of(replace(b, page=p.page)) for p in own for b in blocks_of(p)]
    first = passages[0]
    return Reading(
        url=first.url, title=first.title, sha256=first.sha256, parts=tuple(parts), is_whole=False
    )


def flat(sections: Iterable[Section]) -> list[Statement]:
    return [one for section in sections for one in section]
