"""An edit's text as spans, with the changed words marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from deep_inquire.blocks.building import line
from deep_inquire.types.blocks import Line, Span
from deep_inquire.types.redlines import Edit

Change = Literal["", "added", "removed"]
Run = tuple[Change, str]

_CONTEXT = 25  # words kept on each side of a change
_SENTENCE_END = re.compile(r"[.!?][\"”)]?\Z")
_LEFT_OUT = " … "


def paragraphs_of(edit: Edit) -> list[Line]:
    """The new text with the old words struck in their places. Long unchanged stretches are cut."""
    runs = list(_merged(edit) if edit.old and edit.new else one_side(edit, bool(edit.new)))
    paragraphs: list[list[Run]] = [[]]
    for place, (change, text) in enumerate(runs):
        if not change and edit.change == "reworded":
            text = _shortened(text, is_first=not place, is_last=place == len(runs) - 1)
        first, *others = text.split("\n\n")
        paragraphs[-1].append((change, first))
        paragraphs += [[(change, other)] for other in others]
    return [spans_of(own) for own in paragraphs if any(text.strip() for _, text in own)]


def one_side(edit: Edit, is_new: bool) -> Iterator[Run]:
    text, at = (edit.new if is_new else edit.old) or "", 0
    extents = [(m.new_start, m.new_end) if is_new else (m.old_start, m.old_end) for m in edit.marks]
    for start, end in sorted(extents):
        if start < end:
            yield "", text[at:start]
            yield "added" if is_new else "removed", text[start:end]
            at = end
    yield "", text[at:]


def spans_of(runs: Sequence[Run]) -> Line:
    return tuple(replace(span, change=change) for change, text in runs for span in _text(text))


def _text(text: str) -> tuple[Span, ...]:
    # An address is shown as "…", which would hide that it was what changed.
    return line(text.replace("://", ":\u2060//").replace("www.", "www\u2060."))


def _merged(edit: Edit) -> Iterator[Run]:
    old, new, at = edit.old or "", edit.new or "", 0
    for mark in sorted(edit.marks, key=lambda mark: (mark.new_start, mark.new_end)):
        start = max(at, mark.new_start)
        gone, come = old[mark.old_start : mark.old_end], new[start : mark.new_end]
        yield "", new[at:start]
        if gone and not come:  # a sentence that went had a space on one side
            gone = (
                " " * bool(_SENTENCE_END.search(new[max(0, start - 2) : start]) and gone[0] != " ")
                + gone
            )
            gone += " " * bool(_SENTENCE_END.search(gone[-2:]) and new[start : start + 1].strip())
        yield "removed", gone
        yield "added", come
        at = max(start, mark.new_end)
    yield "", new[at:]


def _shortened(text: str, *, is_first: bool, is_last: bool) -> str:
    words = text.split(" ")
    head, tail = _CONTEXT * (not is_first), _CONTEXT * (not is_last)
    if len(words) <= head + tail + _CONTEXT:
        return text
    kept = " ".join(words[:head]) + _LEFT_OUT + " ".join(words[len(words) - tail :])
    return kept.lstrip() if is_first else kept.rstrip() if is_last else kept
