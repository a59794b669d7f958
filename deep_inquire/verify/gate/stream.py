"""A model's Markdown, cut into the units that are checked, as it arrives."""

import re
from dataclasses import dataclass
from typing import Literal

from deep_inquire.text.sentences import LOOKAHEAD, sentence_end
from deep_inquire.types.facts import When

SegmentKind = Literal["sentence", "heading", "header", "rule", "row", "layout"]

_PREFIX = re.compile(r"\s*+(?:> ?)*+(?:(?:[-*+•]|\d{1,3}[.)])[ \t]++)?(?P<heading>#{1,6}[ \t]++)?")
_RULE = re.compile(r"\|?(?:[ \t]*+:?-++:?[ \t]*+\|)++(?:[ \t]*+:?-++:?)?")
_LAYOUT = re.compile(r"(?:```|~~~)[`~]*\w*|[-=*_ \t]*|\$\$")
_LINE_END = re.compile(r"\n\s*+")
_ENOUGH = 16  # characters that show how a line or a sentence begins


@dataclass(frozen=True, kw_only=True)
class Segment:
    """A sentence, heading or table row, with the layout around it."""

    body: str
    kind: SegmentKind = "sentence"
    prefix: str = ""  # a list or heading marker
    suffix: str = ""  # white space
    starts_line: bool = True
    ends_paragraph: bool = False
    header: str = ""  # of a row: its table's heading row
    caption: str = ""  # of a row: the text before its table
    heading: str = ""  # the last one above it
    before: str = ""  # the sentence before it in its paragraph
    # What a memo's headings or earlier sentences give it to be about, where it does not say.
    company: str = ""
    period: When | None = None

    @property
    def raw(self) -> str:
        return self.prefix + self.body + self.suffix


class SentenceStream:
    """Gives the same segments however the text is cut into pieces."""

    def __init__(self) -> None:
        self._text = ""
        self._starts_line = True
        self._header = ""
        self._caption = ""
        self._heading = ""
        self._before = ""

    def feed(self, piece: str) -> list[Segment]:
        self._text += piece
        # White space ends nothing, and a model that has lost its way can write thousands of it.
        return [] if piece.isspace() else self._take(final=False)

    def flush(self) -> list[Segment]:
        """What is left, once the text has ended."""
        return self._take(final=True)

    def _take(self, *, final: bool) -> list[Segment]:
        segments = []
        while self._text and (segment := self._next(final=final)):
            segments.append(segment)
            self._text = self._text[len(segment.raw) :]
            self._starts_line = "\n" in segment.suffix or segment.ends_paragraph
            self._before = "" if self._starts_line else segment.body
            if segment.kind == "heading":
                self._heading = segment.body
            if segment.kind == "header":
                self._header = segment.body
            if segment.kind in ("sentence", "heading"):
                self._header, self._caption = "", segment.body
            elif segment.ends_paragraph:
                self._header = ""
        return segments

    def _next(self, *, final: bool) -> Segment | None:
        text = self._text
        marker = _PREFIX.match(text) if self._starts_line else None
        start = marker.end() if marker else 0
        heading = bool(marker and marker["heading"])
        row = self._starts_line and text.startswith("|", start)
        line_end = _line_end(text, start, wraps=not (heading or row))
        whole = line_end is not None or final
        line = text[:line_end]
        content = line[start:].rstrip()

        kind: SegmentKind = "sentence"
        if heading:
            kind = "heading"
        elif row:
            kind = "rule" if _RULE.fullmatch(content) else "row" if self._header else "header"
        elif self._starts_line and _LAYOUT.fullmatch(content):
            kind = "layout"
        end = sentence_end(line, start) if kind == "sentence" else None
        if not whole:
            if end is None:
                return None
            citing = line[end] in "[【(,"
            if len(line[end:].rstrip()) < (LOOKAHEAD if citing else _ENOUGH):
                return None
        body = line[start:end].rstrip()
        suffix = line[start + len(body) : end]
        return Segment(
            body=body,
            kind=kind,
            prefix=line[:start],
            suffix=suffix,
            starts_line=self._starts_line,
            ends_paragraph=suffix.count("\n") > 1 or (end is None and line_end is None),
            header=self._header if kind == "row" else "",
            caption=self._caption if kind == "row" else "",
            heading=self._heading,
            before=self._before,
        )


def _line_end(text: str, start: int, *, wraps: bool) -> int | None:
    """Where the next line's text begins. A sentence that was wrapped stays on one line."""
    for found in _LINE_END.finditer(text, start):
        if found.end() == len(text):
            break
        before = text[start : found.start()].rstrip()
        unfinished = before[-1:].isalnum() or before.endswith((",", "%"))
        wrapped = found[0].count("\n") == 1 and unfinished and text[found.end()].islower()
        if not (wraps and wrapped and not before.startswith(("```", "~~~"))):
            return found.end()
    return None


def segments_of(text: str) -> list[Segment]:
    """The segments of a text that is already whole."""
    stream = SentenceStream()
    found = [segment for line in text.splitlines(keepends=True) for segment in stream.feed(line)]
    return found + stream.flush()
