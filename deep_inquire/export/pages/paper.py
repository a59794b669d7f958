"""A report's blocks as stretches of upright or turned pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from deep_inquire.blocks.building import heading
from deep_inquire.export.masthead import byline
from deep_inquire.export.pages.notes import ExhibitNotes, Notes
from deep_inquire.export.pages.tables import Grid, grids
from deep_inquire.export.pages.text import Text, printed
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import ReportBlock, Span
from deep_inquire.types.runs import Report

_LONG_TITLE = 160  # characters
_SHORT_LEAD = 1000  # characters of text that would leave a page nearly empty
_DEEPEST = 4


@dataclass(frozen=True)
class Paragraph:
    """Also a heading, a note, code or a formula. `block.level` counts headings from 1 here."""

    block: ReportBlock
    text: Text


@dataclass(frozen=True)
class Listing:
    """Items of one depth and one direction, with no gap in their numbers."""

    items: tuple[Paragraph, ...]


@dataclass(frozen=True)
class Chart:
    block: ReportBlock
    sources: Text


Element = Paragraph | Listing | Grid | Chart


@dataclass(frozen=True)
class Section:
    """It starts a new page."""

    elements: tuple[Element, ...]
    turned: bool = False
    appendix: bool = False


@dataclass(frozen=True, kw_only=True)
class Paper:
    title: Text
    byline: Text
    language: str
    backward: bool
    footnotes: bool  # or else numbers are in brackets
    sections: tuple[Section, ...]

    @property
    def question(self) -> str:
        return "".join(map(printed, self.title.pieces))

    @property
    def has_long_title(self) -> bool:
        return len(self.question) > _LONG_TITLE


def paper_of(report: Report, *, footnotes: bool) -> Paper:
    notes = Notes(report, footnotes=footnotes)
    body = [_ranked(block, -1) for block in report.blocks if block.part != "appendix"]
    sections = _sections(list(_elements(body, notes))) or [Section(())]
    if appendix := [_ranked(block, 0) for block in report.blocks if block.part == "appendix"]:
        elements = _elements([heading(notes.say("appendix"), 1), *appendix], notes)
        sections += [replace(section, appendix=True) for section in _sections(list(elements))]

    def text(words: str) -> Text:
        return notes.text([Span(" ".join(strip_controls(words).split()))])

    return Paper(
        title=text(report.question),
        byline=text(byline(report)),
        language=notes.language,
        backward=notes.backward,
        footnotes=footnotes,
        sections=tuple(sections),
    )


def _ranked(block: ReportBlock, shift: int) -> ReportBlock:
    if block.kind == "heading":
        return replace(block, level=min(max(1, block.level + shift), _DEEPEST))
    return replace(block, level=min(block.level, _DEEPEST))


def _elements(blocks: Sequence[ReportBlock], notes: Notes) -> Iterator[Element]:
    def list_of(placed: tuple[int, Paragraph]) -> object:
        place, item = placed
        offset = None if item.block.number is None else item.block.number - place
        return item.block.level, offset, item.text.backward

    for kind, run in groupby(blocks, lambda block: block.kind):
        if kind == "table":
            yield from (grid for block in run for grid in grids(block, notes))
        elif kind == "chart":
            for block in run:
                exhibit = ExhibitNotes(notes)
                bare = replace(block, line=exhibit.of_chart(block.line))
                yield Chart(bare, exhibit.sources(numbered=True))
        elif kind in ("item", "source"):
            items = (Paragraph(block, notes.prose(block)) for block in run)
            for _, same in groupby(enumerate(items), list_of):
                yield Listing(tuple(item for _, item in same))
        else:
            yield from (Paragraph(block, notes.prose(block)) for block in run)


def _sections(elements: list[Element]) -> list[Section]:
    """A turned table takes along its heading, its notes, and text too short to fill a page."""
    turned = [isinstance(element, Grid) and element.turned for element in elements]
    start = 0  # of what is upright before the table
    for place in [place for place, is_turned in enumerate(turned) if is_turned]:
        first = last = place
        if sum(map(_characters, elements[start:place])) <= _SHORT_LEAD:
            first = start
        while first > start and _is(elements[first - 1], "heading"):
            first -= 1
        while last + 1 < len(elements) and _is(elements[last + 1], "note"):
            last += 1
        start = last + 1
        turned[first:start] = [True] * (start - first)
    runs = groupby(zip(elements, turned, strict=True), lambda pair: pair[1])
    return [Section(tuple(element for element, _ in run), is_turned) for is_turned, run in runs]


def _is(element: Element, kind: str) -> bool:
    return isinstance(element, Paragraph) and element.block.kind == kind


def _characters(element: Element) -> int:
    """About as many as would take its room."""
    match element:
        case Paragraph():
            return 50 + sum(len(printed(p)) for p in element.text.pieces) + len(element.block.text)
        case Listing():
            return sum(map(_characters, element.items))
        case Grid():
            return 100 * sum(row.lines for row in (element.header, *element.rows))
        case Chart():
            return 2 * _SHORT_LEAD
