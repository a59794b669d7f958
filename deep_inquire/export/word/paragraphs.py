"""Text as Word's paragraphs and runs, with their links, footnotes and tracked changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from deep_inquire.export.pages.text import Markers, Text, printed
from deep_inquire.export.scripts import stretches
from deep_inquire.export.word.package import AUTHOR, Package, Story
from deep_inquire.export.word.styles import language_tag, sized
from deep_inquire.export.word.xml import escaped, flag, twips, w
from deep_inquire.types.blocks import Span

Side = Literal["", "left", "right"]
_CHANGES = {"added": "ins", "removed": "del"}
_BREAKS = {"\n": w("br"), "\t": w("tab")}


@dataclass(frozen=True, kw_only=True)
class Format:
    style: str = "Normal"
    side: Side = ""  # of the page; by default, the one that its text starts from
    size: float | None = None
    with_next: bool = False
    numbering: str = ""
    right_indent: float = 0
    bookmark: str = ""


class Paragraphs:
    def __init__(self, package: Package, story: Story, language: str) -> None:
        self._package, self._story, self._language = package, story, language

    def paragraph(self, text: Text, format: Format, opening: str = "") -> str:
        # In a paragraph that runs right to left, Word's "left" is the page's right.
        start, end = ("right", "left") if text.backward else ("left", "right")
        changes = {piece.change if isinstance(piece, Span) else "" for piece in text.pieces}
        whole = self._tracked(changes.pop()) if len(changes) == 1 else ""
        properties = w(
            "pPr",
            w("pStyle", val=format.style),
            flag("keepNext", format.with_next),
            format.numbering,
            flag("bidi", text.backward),
            w("ind", **{end: twips(format.right_indent)}) if format.right_indent else "",
            w("jc", val="right") if format.side not in ("", start) else "",
            whole and w("rPr", whole),
        )
        runs = "".join(self._pieces(text, format.size))
        if format.bookmark:
            number = next(self._package.ids)
            opening += w("bookmarkStart", id=number, name=format.bookmark)
            runs += w("bookmarkEnd", id=number)
        return w("p", properties, opening, runs)

    def _pieces(self, text: Text, size: float | None) -> Iterator[str]:
        # Word does not find the direction of words itself: each run has to say it.
        words = "".join(printed(piece) for piece in text.pieces if isinstance(piece, Span))
        parts = stretches(words, backward=text.backward)
        directions = iter([backward for part, backward in parts for _ in part])
        for piece in text.pieces:
            if isinstance(piece, Markers):
                yield from self._markers(piece, size, backward=text.backward)
                continue
            runs = ""
            for backward, same in groupby(zip(printed(piece), directions, strict=False), _second):
                look = _look(piece, size) + flag("rtl", backward)
                if text.language != self._language and backward == text.backward:
                    look += language_tag(text.language)
                part = "".join(character for character, _ in same)
                runs += run(part, look, "delText" if piece.change == "removed" else "t")
            if runs:
                runs = self._tracked(piece.change, runs) or runs
                link = piece.href and self._story.link(piece.href)
                yield f'<w:hyperlink r:id="{link}">{runs}</w:hyperlink>' if link else runs

    def _markers(self, markers: Markers, size: float | None, *, backward: bool) -> Iterator[str]:
        rest = (sized(size) if size else "") + flag("rtl", backward)
        look = w("rStyle", val="SourceMarker" if markers.raised else "Hyperlink") + rest
        if markers.raised and size:
            yield run("\u202f", look)  # or 412 with the marker 1 would be copied as 4121
        for place, marker in enumerate(markers.each):
            if place:
                yield run(markers.separator, look)
            if marker.note is not None:
                yield self._footnote(marker.label, marker.note, rest)
            elif marker.source:
                yield w("hyperlink", run(markers.shown(marker), look), anchor=anchor(marker.source))
            else:
                yield run(markers.shown(marker), look)

    def _footnote(self, label: str, note: Text, look: str) -> str:
        """It is marked with its source's number, which must not change when text is moved."""
        style = w("rStyle", val="FootnoteReference")
        notes = Paragraphs(self._package, self._package.notes, self._language)
        opening = run(label, style) + run("\t")
        number = self._package.footnote(
            notes.paragraph(note, Format(style="FootnoteText"), opening)
        )
        reference = w("footnoteReference", customMarkFollows=1, id=number)
        return w("r", w("rPr", style, look), reference, w("t", label))

    def _tracked(self, change: str, runs: str = "") -> str:
        if not change:
            return ""
        return w(_CHANGES[change], runs, id=next(self._package.ids), author=AUTHOR)


def anchor(source: int) -> str:
    return f"source_{source}"


def run(text: str, look: str = "", tag: str = "t") -> str:
    parts = (
        _BREAKS.get(part) or f'<w:{tag} xml:space="preserve">{escaped(part)}</w:{tag}>'
        for part in re.split("([\n\t])", text)
        if part
    )
    return w("r", look and w("rPr", look), *parts)


def _look(span: Span, size: float | None) -> str:
    styles = {"Warning": span.warns, "Label": span.mark, "Hyperlink": span.href}
    style = next(filter(styles.get, styles), "CodeText" if span.code else "")
    bold = span.bold or span.warns
    return (
        (style and w("rStyle", val=style))
        + (flag("b", bold) + flag("bCs", bold) + flag("i", span.italic) + flag("iCs", span.italic))
        + (sized(size) if size else "")
        + (w("highlight", val="yellow") if span.warns else "")
    )


def _second(pair: tuple[str, bool]) -> bool:
    return pair[1]
