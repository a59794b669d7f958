"""Citations on paper: footnotes for prose, and one run of lettered notes under a table.

A number in brackets is always the source's own, as in the list of sources and every other format.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from deep_inquire.blocks.building import link, separated, shorten, text_of, uncited
from deep_inquire.blocks.works import where_in_copy
from deep_inquire.export.masthead import language_of
from deep_inquire.export.pages.text import Footnote, Inline, Raised, SourceLink, Text, printed
from deep_inquire.export.references import References
from deep_inquire.export.scripts import RIGHT_TO_LEFT, backward_language, fence, runs_backward
from deep_inquire.export.styles.labels import letters
from deep_inquire.generator.language import choose_language
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report

Cited = tuple[int, str]  # a source's number, and where in it

_STOPS = ".,;:!?。，；：！？、،؛؟"
_MOST_MARKERS = 6  # of one citation. More are numbers in brackets
_SHORTEST_RANGE = 3
_NEXT_NOTE = Span("; ")


class Notes:
    """Give it the report's blocks in reading order."""

    def __init__(self, report: Report, *, footnotes: bool) -> None:
        self.language = language_of(report)
        self.backward = self.language in RIGHT_TO_LEFT
        self.say = choose_language("", self.language)
        self._footnotes = footnotes
        self._references = References(report)
        self._listed = {block.number for block in report.blocks if block.kind == "source"}
        self._noted: dict[Cited, int] = {}  # each place's footnote

    def text(self, pieces: Sequence[Inline]) -> Text:
        words = text_of(tuple(piece for piece in pieces if isinstance(piece, Span)))
        backward = runs_backward(words, usually=self.backward)
        pieces = _punctuated(pieces, fence(words, backward=backward))
        if backward:
            return Text(pieces, True, backward_language(words, self.language))
        return Text(pieces, False, "en" if self.backward else self.language)

    def prose(self, block: ReportBlock) -> Text:
        has_notes = self._footnotes and block.part == "body" and block.kind != "heading"
        pieces: list[Inline] = []
        for span in _joined(block.line):
            if has_notes and 0 < len(span.numbers) <= _MOST_MARKERS:
                notes = sorted(map(self._footnote, span.cited), key=lambda note: note.number)
                pieces.append(Raised(tuple(notes)))
            else:
                pieces += self.bracketed(span.cited) or [span]
        return self.text(pieces)

    def bracketed(self, cited: Sequence[Cited]) -> list[Inline]:
        """As "[1, p. 3], [4]–[9]"."""
        pieces: list[Inline] = []
        for _, run in groupby(enumerate(cited), lambda pair: pair[1][0] - pair[0]):
            links = [
                SourceLink(number, number in self._listed, where) for _, (number, where) in run
            ]
            if len(links) >= _SHORTEST_RANGE and not any(each.locator for each in links):
                pieces += [Span(", "), links[0], Span("–"), links[-1]]
            else:
                pieces += [piece for each in links for piece in (Span(", "), each)]
        return pieces[1:]

    def short_form(self, cited: Cited, longest: int = 50) -> list[Inline]:
        """Enough to know the source by. The list of sources has the rest."""
        number, locator = cited
        if not (reference := self._references.numbered.get(number)):
            return self.bracketed([cited])
        work, own = reference.work, [reference.place] if reference.place else []
        details = (
            link(shorten(work.name, longest), self._references.address(*cited)),
            "" if (work.form and work.url) or work.site == work.name else work.site,
            str(work.published or work.year or ""),
            locator or where_in_copy(own, self.say),
        )
        return [*separated(details, ", "), Span("\xa0"), *self.bracketed([(number, "")])]

    def _footnote(self, source: Cited) -> Footnote:
        if source in self._noted:
            return Footnote(self._noted[source])
        self._noted[source] = len(self._noted) + 1
        return Footnote(self._noted[source], self.text(self.short_form(source, 100)))


class TableNotes:
    """A citation beside a figure becomes a letter, which keeps its cell narrow."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._letters: dict[Cited | str, int] = {}  # by a source's place, or a citation's words

    def cell(self, spans: Line) -> Text:
        beside_words = bool(text_of(spans).strip())
        pieces: list[Inline] = []
        for span in _joined(spans):
            cited: Sequence[Cited | str] = span.cited or [span.text] * bool(span.keys)
            if beside_words and 0 < len(cited) <= _MOST_MARKERS:
                places = [self._letters.setdefault(each, len(self._letters)) for each in cited]
                pieces.append(Raised(tuple(map(letters, sorted(places)))))
            else:
                pieces += self._notes.bracketed(span.cited) or [span]
        return self._notes.text(pieces)

    def under(self, title: Line) -> Text:
        """The title's citations, which hold for all of it, and then what the letters stand for."""
        notes = self._notes
        numbers = sorted({cited for span in title for cited in span.cited})
        entries = [_bare(span.text) for span in title if span.keys and not span.numbers]
        if len(numbers) > _MOST_MARKERS:
            entries.append(notes.bracketed(numbers))
        else:
            entries += map(notes.short_form, numbers)
        for cited, place in self._letters.items():
            named = _bare(cited) if isinstance(cited, str) else notes.short_form(cited)
            entries.append([Raised((letters(place),)), Span("\u202f"), *named])
        if not entries:
            return notes.text(())
        opening = Span(notes.say("sources" if entries[1:] or numbers[1:] else "source") + ":\xa0")
        pieces = [piece for entry in entries for piece in (_NEXT_NOTE, *entry)]
        return notes.text([opening, *pieces[1:]])

    def caption(self, title: Line) -> Text:
        return self._notes.text(uncited(title))


def _bare(citation: str) -> list[Inline]:
    return [Span(citation.removeprefix("(").removesuffix(")"))]


def _punctuated(pieces: Iterable[Inline], fence: str) -> tuple[Inline, ...]:
    """A marker stands close to its word and after the stop, and apart from a digit."""
    done: list[Inline] = []
    for piece in pieces:
        last = done[-1] if done else None
        if isinstance(piece, Span):
            if isinstance(last, Raised) and piece.text[:1] in {*_STOPS}:
                rest = piece.text.lstrip(_STOPS)
                done.insert(-1, replace(piece, text=piece.text.removesuffix(rest)))
                piece = replace(piece, text=rest)
        else:
            if isinstance(piece, Raised) and isinstance(last, Span) and last != _NEXT_NOTE:
                done[-1] = replace(last, text=last.text.rstrip(" "))
            done.append(Span(fence))
        done.append(piece)
    spaced: list[Inline] = []
    for piece in filter(printed, done):
        is_note = isinstance(piece, Raised) and isinstance(piece.markers[0], Footnote)
        if is_note and spaced and printed(spaced[-1])[-1].isdigit():
            spaced.append(Span("\u202f"))  # or 412 with note 1 is copied as 4121
        spaced.append(piece)
    return tuple(spaced)


def _joined(spans: Line) -> Iterator[Span]:
    """With numbers that stand side by side as one citation."""
    for is_numbered, run in groupby(spans, lambda span: bool(span.numbers)):
        if is_numbered:
            numbers, locators = zip(
                *sorted({one for span in run for one in span.cited}), strict=True
            )
            yield Span(numbers=numbers, locators=locators)
        else:
            yield from run
