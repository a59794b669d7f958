"""Citations on paper: footnotes for prose, and one line of sources under a table or a chart.

A footnote has its source's number, so a number means one source on every page and in every format.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from deep_inquire.blocks.building import line, link, separated, shorten, text_of, uncited
from deep_inquire.export.masthead import language_of
from deep_inquire.export.pages.text import Inline, Marker, Markers, Text
from deep_inquire.export.references import References
from deep_inquire.export.scripts import RIGHT_TO_LEFT, backward_language, runs_backward
from deep_inquire.export.styles.labels import letters
from deep_inquire.generator.language import choose_language
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report

_STOPS = ".,;:!?。，；：！？、،؛؟"
_MOST_NOTES = 6  # that one citation may start
_SHORTEST_RANGE = 3


class Notes:
    """Give it the report's lines in reading order."""

    def __init__(self, report: Report, *, footnotes: bool) -> None:
        self.language = language_of(report)
        self.backward = self.language in RIGHT_TO_LEFT
        self.say = choose_language("", self.language)
        self._footnotes = footnotes
        self._references = References(report).numbered
        self._listed = {block.number for block in report.blocks if block.kind == "source"}
        self._noted: set[int] = set()

    def text(self, pieces: Sequence[Inline]) -> Text:
        words = text_of(tuple(piece for piece in pieces if isinstance(piece, Span)))
        if runs_backward(words, usually=self.backward):
            return Text(tuple(pieces), True, backward_language(words, self.language))
        return Text(tuple(pieces), False, "en" if self.backward else self.language)

    def prose(self, block: ReportBlock) -> Text:
        raised = self._footnotes and block.kind != "heading"
        pieces: list[Inline] = []
        for piece in _joined(block.line):
            if piece.numbers:
                starts_notes = raised and block.part == "body"
                add(pieces, Markers(self.markers(piece.numbers, notes=starts_notes), raised))
            else:
                add(pieces, piece)
        return self.text(pieces)

    def markers(self, numbers: Sequence[int], *, notes: bool = False) -> tuple[Marker, ...]:
        def marker(first: int, last: int, note: Text | None = None) -> Marker:
            label = str(first) if first == last else f"{first}–{last}"
            return Marker(label, first if first in self._listed else None, note)

        new = {n for n in numbers if n in self._references and n not in self._noted}
        if notes and 0 < len(new) <= _MOST_NOTES:
            self._noted |= new
            noted = {n: self.text(self.short_form(n, site=True)) for n in new}
            return tuple(marker(n, n, noted.get(n)) for n in numbers)
        found: list[Marker] = []
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            same = [number for _, number in run]
            is_range = len(same) >= _SHORTEST_RANGE
            found += [marker(same[0], same[-1])] if is_range else [marker(n, n) for n in same]
        return tuple(found)

    def short_form(self, number: int, *, site: bool = False) -> Line:
        """Enough to know the source by. The list of sources has the rest."""
        if not (reference := self._references.get(number)):
            return ()
        work, page = reference.work, reference.page
        shows_site = (site or not work.form) and work.site != work.name
        details = (
            link(shorten(work.name, 90 if site else 50), work.url),
            work.site if shows_site else "",
            str(work.published or work.year or ""),
            self.say("page", page=page) if page else reference.section,
        )
        return separated(details, ", ")


class ExhibitNotes:
    """The citations of one table or chart. One by author gets a letter, to keep its cell narrow."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._numbers: set[int] = set()
        self._letters: dict[str, str] = {}
        self._named: list[str] = []

    def text(self, spans: Line, *, in_cell: bool = True) -> Text:
        beside_words = bool(text_of(spans).strip())
        pieces: list[Inline] = []
        for span in _joined(spans):
            if span.numbers:
                self._numbers.update(span.numbers)
                add(pieces, Markers(self._notes.markers(span.numbers), beside_words))
            elif span.keys and span.text and in_cell and beside_words:
                letter = self._letters.setdefault(span.text, letters(len(self._letters)))
                add(pieces, Markers((Marker(letter),)))
            else:
                add(pieces, span)
        return self._notes.text(pieces)

    def of_chart(self, title: Line) -> Line:
        """The title less its citations, which go under the chart."""
        self._numbers.update(number for span in title for number in span.numbers)
        self._named += [span.text for span in title if span.keys and not span.numbers]
        return uncited(title)

    def sources(self, *, numbered: bool) -> Text:
        """The appendix comes straight after the list of sources, and spells out no number."""

        def bare(citation: str) -> Span:
            return Span(citation.removeprefix("(").removesuffix(")"))

        notes = self._notes
        entries: list[Sequence[Inline]] = [[bare(citation)] for citation in self._named]
        for number in sorted(self._numbers) if numbered else ():
            entries.append([Markers(notes.markers([number])), *notes.short_form(number)])
        for citation, letter in self._letters.items():
            entries.append([Markers((Marker(letter),)), bare(citation)])
        if not entries:
            return notes.text(())
        title = line(f"{notes.say('sources' if entries[1:] else 'source')}: ")
        pieces = [piece for entry in entries for piece in (Span("; "), *entry)]
        return notes.text([*title, *pieces[1:]])


def add(pieces: list[Inline], piece: Inline) -> None:
    """A raised marker stands close to its word, and after the stop: "rose 6%.¹"."""
    last = pieces[-1] if pieces else None
    if isinstance(piece, Markers) and piece.raised and isinstance(last, Span) and not last.mark:
        pieces[-1] = replace(last, text=last.text.rstrip())
    elif isinstance(last, Markers) and last.raised and isinstance(piece, Span) and not piece.keys:
        rest = piece.text.lstrip(_STOPS)
        if stop := piece.text[: len(piece.text) - len(rest)]:
            pieces.insert(-1, replace(piece, text=stop))
            if not rest:
                return
            piece = replace(piece, text=rest)
    pieces.append(piece)


def _joined(spans: Line) -> Iterator[Span]:
    """With numbers that stand side by side as one citation."""
    for is_numbered, run in groupby(spans, lambda span: bool(span.numbers)):
        if is_numbered:
            yield Span(numbers=tuple(sorted({n for span in run for n in span.numbers})))
        else:
            yield from run
