"""A report's blocks as stretches of upright or turned pages."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from deep_inquire.blocks.building import heading, text_of, uncited, with_lines
from deep_inquire.blocks.places import without_paths
from deep_inquire.export.masthead import byline
from deep_inquire.export.pages.notes import Notes, TableNotes
from deep_inquire.export.pages.tables import Grid, grids
from deep_inquire.export.pages.text import Footnote, Raised, Text, printed
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report

_LONG_TITLE = 160  # characters
_TURNED_HEIGHT, _MASTHEAD, _SHORT_LEAD = 480, 85, 260  # points
_DEEPEST = 4


@dataclass(frozen=True)
class Paragraph:
    """Also a heading, a note, code or a formula. `block.level` counts headings from 1 here."""

    block: ReportBlock
    text: Text

    @property
    def leads(self) -> bool:
        """It stays on one page with what it announces."""
        return text_of(self.block.line).rstrip().endswith((":", "："))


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
    sections: tuple[Section, ...]

    @property
    def question(self) -> str:
        return "".join(map(printed, self.title.pieces))

    @property
    def has_long_title(self) -> bool:
        return len(self.question) > _LONG_TITLE


def paper_of(report: Report, *, footnotes: bool) -> Paper:
    notes = Notes(report, footnotes=footnotes)
    blocks = [with_lines(block, _without_paths) for block in report.blocks]
    body = [_ranked(block, -1) for block in blocks if block.part != "appendix"]
    sections = _sections(list(_elements(body, notes))) or [Section(())]
    if appendix := [_ranked(block, 0) for block in blocks if block.part == "appendix"]:
        elements = _elements([heading(notes.say("appendix"), 1), *appendix], notes)
        sections += [replace(section, appendix=True) for section in _sections(list(elements))]

    def text(words: str) -> Text:
        return notes.text([Span(" ".join(strip_controls(words).split()))])

    return Paper(
        title=text(report.question),
        byline=text(byline(report)),
        language=notes.language,
        backward=notes.backward,
        sections=tuple(sections),
    )


def _without_paths(spans: Line) -> Line:
    """A report that was stored as Markdown has them among its problems."""
    return tuple(replace(s, text=without_paths(s.text)) if "file:" in s.text else s for s in spans)


def _ranked(block: ReportBlock, shift: int) -> ReportBlock:
    if block.kind == "heading":
        return replace(block, level=min(max(1, block.level + shift), _DEEPEST))
    return replace(block, level=min(block.level, _DEEPEST))


def _captioned(blocks: Sequence[ReportBlock]) -> list[ReportBlock]:
    """A report that was stored as Markdown has a table's title as a bold line above it."""
    done: list[ReportBlock] = []
    for block in blocks:
        if block.kind == "table" and not block.line and done and done[-1].kind == "paragraph":
            words = [span for span in uncited(done[-1].line) if span.text.strip()]
            if words and all(span.bold for span in words):
                block = replace(block, line=done.pop().line)
        done.append(block)
    return done


def _elements(blocks: Sequence[ReportBlock], notes: Notes) -> Iterator[Element]:
    def list_of(placed: tuple[int, Paragraph]) -> object:
        place, item = placed
        offset = None if item.block.number is None else item.block.number - place
        return item.block.level, offset, item.text.backward

    for kind, run in groupby(_captioned(blocks), lambda block: block.kind):
        if kind == "table":
            yield from (grid for block in run for grid in grids(block, notes))
        elif kind == "chart":
            for block in run:
                bare = replace(block, line=uncited(block.line))
                yield Chart(bare, TableNotes(notes).under(block.line))
        elif kind in ("item", "source"):
            items = (Paragraph(block, notes.prose(block)) for block in run)
            for _, same in groupby(enumerate(items), list_of):
                yield Listing(tuple(item for _, item in same))
        else:
            yield from (Paragraph(block, notes.prose(block)) for block in run)


def _sections(elements: list[Element]) -> list[Section]:
    """A turned table takes along its heading, text too short to fill a page, and notes that fit."""
    turned = [isinstance(element, Grid) and element.turned for element in elements]
    heights = list(map(_height, elements))
    start = 0  # of what is upright before the table
    for place in [place for place, is_turned in enumerate(turned) if is_turned]:
        first = start if sum(heights[start:place]) <= _SHORT_LEAD else place
        while first > start and _is(elements[first - 1], "heading"):
            first -= 1
        start = place + 1
        used = sum(heights[first:start]) + _MASTHEAD * (first == 0)
        while start < len(elements) and _is(elements[start], "note"):
            if (used := used + heights[start]) > _TURNED_HEIGHT:
                break
            start += 1
        turned[first:start] = [True] * (start - first)
    runs = groupby(zip(elements, turned, strict=True), lambda pair: pair[1])
    return [Section(tuple(element for element, _ in run), is_turned) for is_turned, run in runs]


def _is(element: Element, kind: str) -> bool:
    return isinstance(element, Paragraph) and element.block.kind == kind


def _height(element: Element) -> float:
    """About the points that it takes of a turned page."""

    def lines(text: Text, characters: int) -> int:
        return math.ceil(sum(len(printed(piece)) for piece in text.pieces) / characters)

    match element:
        case Paragraph(block, text):
            markers = (m for p in text.pieces if isinstance(p, Raised) for m in p.markers)
            notes = sum(isinstance(m, Footnote) and m.text is not None for m in markers)
            return 14 * (lines(text, 150) + len(block.text.splitlines())) + 13 * notes + 12
        case Listing(items):
            return sum(map(_height, items))
        case Grid():
            rows = (1.25 * element.size * row.lines + 6 for row in (element.header, *element.rows))
            return sum(rows) + 24 * bool(element.title) + 10 * lines(element.sources, 210) + 14
        case Chart():
            return _TURNED_HEIGHT
