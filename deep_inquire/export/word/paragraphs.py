"""Text as Word's paragraphs and runs, with their links, footnotes and tracked changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import Literal

from deep_inquire.export.pages.text import Footnote, Raised, SourceLink, Text, printed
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
    quiet: bool = False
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
        runs = "".join(self._pieces(text, format))
        if format.bookmark:
            runs = self._bookmarked(format.bookmark, runs)
        return w("p", properties, opening, runs)

    def _pieces(self, text: Text, format: Format) -> Iterator[str]:
        # Word does not find the direction of words itself: each run has to say it.
        words = "".join(printed(piece) for piece in text.pieces if isinstance(piece, Span))
        parts = stretches(words, backward=text.backward)
        directions = iter([backward for part, backward in parts for _ in part])
        plain = (sized(format.size) if format.size else "") + flag("rtl", text.backward)
        for piece in text.pieces:
            if isinstance(piece, Raised):
                yield from self._markers(piece, plain)
                continue
            if isinstance(piece, SourceLink):
                runs = run(printed(piece), w("rStyle", val="Hyperlink") * piece.is_listed + plain)
                yield w("hyperlink", runs, anchor=anchor(piece.number)) if piece.is_listed else runs
                continue
            runs = ""
            # A mark stays in one piece, with its brackets.
            turns = [each and not piece.mark for each in islice(directions, len(printed(piece)))]
            for backward, same in groupby(zip(printed(piece), turns, strict=True), itemgetter(1)):
                look = _look(piece, format) + flag("rtl", backward)
                if text.language != self._language and backward == text.backward:
                    look += language_tag(text.language)
                part = "".join(character for character, _ in same)
                runs += run(part, look, "delText" if piece.change == "removed" else "t")
            if runs:
                runs = self._tracked(piece.change, runs) or runs
                link = piece.href and self._story.link(piece.href)
                yield f'<w:hyperlink r:id="{link}">{runs}</w:hyperlink>' if link else runs

    def _markers(self, raised: Raised, look: str) -> Iterator[str]:
        look = w("rStyle", val="FootnoteReference") + look
        for place, marker in enumerate(raised.markers):
            if place:
                yield run(",", look)
            if isinstance(marker, str):
                yield run(marker, look)
            elif marker.text is None:
                field = rf" NOTEREF {_note_anchor(marker)} \f \h "
                yield w("fldSimple", run(str(marker.number), look), instr=field)
            else:
                reference = w("footnoteReference", id=self._footnote(marker.text))
                yield self._bookmarked(_note_anchor(marker), w("r", w("rPr", look), reference))

    def _footnote(self, text: Text) -> int:
        notes = Paragraphs(self._package, self._package.notes, self._language)
        number = w("r", w("rPr", w("rStyle", val="FootnoteReference")), w("footnoteRef"))
        note = notes.paragraph(text, Format(style="FootnoteText"), number + run("\t"))
        return self._package.footnote(note)

    def _bookmarked(self, name: str, runs: str) -> str:
        number = next(self._package.ids)
        return w("bookmarkStart", id=number, name=name) + runs + w("bookmarkEnd", id=number)

    def _tracked(self, change: str, runs: str = "") -> str:
        if not change:
            return ""
        return w(_CHANGES[change], runs, id=next(self._package.ids), author=AUTHOR)


def anchor(source: int) -> str:
    return f"source_{source}"


def _note_anchor(note: Footnote) -> str:
    return f"_Ref{note.number:09}"


def run(text: str, look: str = "", tag: str = "t") -> str:
    parts = (
        _BREAKS.get(part) or f'<w:{tag} xml:space="preserve">{escaped(part)}</w:{tag}>'
        for part in re.split("([\n\t])", text)
        if part
    )
    return w("r", look and w("rPr", look), *parts)


def _look(span: Span, format: Format) -> str:
    styles = {"Warning": span.warns, "Label": span.mark or format.quiet, "Hyperlink": span.href}
    style = next(filter(styles.get, styles), "CodeText" if span.code else "")
    bold = span.bold or span.warns
    return (
        (style and w("rStyle", val=style))
        + (flag("b", bold) + flag("bCs", bold) + flag("i", span.italic) + flag("iCs", span.italic))
        + (sized(format.size) if format.size else "")
        + (w("highlight", val="yellow") if span.warns else "")
    )
