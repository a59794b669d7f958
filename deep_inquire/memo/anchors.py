"""Where a memo's sentences and cells stand in its Word file.

The reader gives text and keeps no positions. So both are reduced to their letters and digits,
and each segment is looked for after the one before it.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from deep_inquire.processor.extract.package import Element, local
from deep_inquire.processor.extract.word.runs import NOT_SHOWN
from deep_inquire.text.tables import split_row
from deep_inquire.verify.gate.stream import Segment

Span = tuple[int, int]
_AHEAD = 2000  # letters that may lie between two segments, such as a table of contents
_SHORTEST_PIECE = 4


class Anchor(NamedTuple):
    position: int  # of its segment in the memo
    cell: int | None = None


class _Letter(NamedTuple):
    character: str
    run: Element
    text: Element | None  # None in a note or a text box, for which the run that holds it stands
    offset: int


def runs_at(
    document: Document, segments: Sequence[Segment], anchors: Sequence[Anchor]
) -> list[tuple[Element, Element] | None]:
    """The first and last run of each anchor, which are split from their neighbours if need be."""
    letters = list(_letters(document))
    places = _places("".join(letter.character for letter in letters), segments)
    spans = [places.get(anchor) or places.get(Anchor(anchor.position)) for anchor in anchors]
    cuts: dict[Element, set[int]] = {}
    for start, end in filter(None, spans):
        for letter, step in ((letters[start], -1), (letters[end - 1], 1)):
            if letter.text is not None:
                cuts.setdefault(letter.text, set()).add(_edge(letter, step))
    for text, offsets in cuts.items():
        for offset in sorted(offsets, reverse=True):
            _split(text, offset)
    runs = [letter.run for letter in _letters(document)]
    return [span and _in_order(runs[span[0]], runs[span[1] - 1]) for span in spans]


def _in_order(first: Element, last: Element) -> tuple[Element, Element]:
    """A note is read after its paragraph, though its mark stands inside it."""
    return (last, first) if last in first.itersiblings(preceding=True) else (first, last)


def _is_kept(character: str) -> bool:
    return character.isalpha() or character.isdecimal()


def _reduced(text: str) -> str:
    return "".join(filter(_is_kept, text))


def _letters(document: Document) -> Iterator[_Letter]:
    """In the reader's order: notes and text boxes follow their paragraph or table."""
    notes = _notes(document)
    for block in _shown(document.element.body, "p", "tbl"):
        asides: list[_Letter] = []
        for run in _shown(block, "r"):
            is_struck = run.xpath("w:rPr/*[self::w:strike or self::w:vanish][not(@w:val)]")
            for child in [] if is_struck else _shown(run, "t", "txbxContent", *notes):
                if (kind := local(child.tag)) == "t":
                    found = enumerate(child.text or "")
                    yield from (_Letter(c, run, child, n) for n, c in found if _is_kept(c))
                    continue
                aside = notes[kind].get(child.get(qn("w:id")), []) if kind in notes else child
                words = "".join(text.text or "" for text in _shown(aside, "t"))
                asides += (_Letter(c, run, None, 0) for c in _reduced(words))
        yield from asides


def _notes(document: Document) -> dict[str, dict[str, Element]]:
    notes: dict[str, dict[str, Element]] = {"footnoteReference": {}, "endnoteReference": {}}
    for relation in document.part.rels.values():
        kind = relation.reltype.rpartition("/")[2].removesuffix("s") + "Reference"
        if kind in notes and not relation.is_external:
            notes[kind] = {n.get(qn("w:id")): n for n in parse_xml(relation.target_part.blob)}
    return notes


def _shown(parent: Any, *tags: str) -> Iterator[Element]:
    for child in parent:
        name = local(child.tag) if isinstance(child.tag, str) else ""
        if name in tags:
            yield child
        elif name and name not in NOT_SHOWN and name != "oMath":
            yield from _shown(child, *tags)


def _places(whole: str, segments: Sequence[Segment]) -> dict[Anchor, Span]:
    places: dict[Anchor, Span] = {}
    cursor = 0
    for position, segment in enumerate(segments):
        if not (span := _find(whole, _reduced(segment.body), cursor)):
            continue
        places[Anchor(position)] = span
        start, end = span
        # Merged headings are repeated by the reader, and may match far down in the table.
        cursor = start if segment.kind == "header" else end
        for number, cell in enumerate(split_row(segment.body) if segment.kind == "row" else ()):
            if (key := _reduced(cell)) and (at := whole.find(key, start, end)) >= 0:
                start = at + len(key)
                places[Anchor(position, number)] = at, start
    return places


def _find(whole: str, key: str, cursor: int) -> Span | None:
    """Next in the text, or nearly so: the reader adds list numbers, and leaves out addresses."""
    if not key:
        return None
    if (start := whole.find(key, cursor, cursor + len(key) + _AHEAD)) >= 0:
        return start, start + len(key)
    near = SequenceMatcher(None, key, whole[cursor : cursor + 2 * len(key) + 200], autojunk=False)
    pieces = [piece for piece in near.get_matching_blocks() if piece.size >= _SHORTEST_PIECE]
    if 4 * sum(piece.size for piece in pieces) >= 3 * len(key):
        return cursor + pieces[0].b, cursor + pieces[-1].b + pieces[-1].size
    if (start := whole.find(key, cursor)) < 0:
        start = whole.rfind(key)
    is_telling = len(key) >= 5 * _SHORTEST_PIECE
    return (start, start + len(key)) if start >= 0 and is_telling else None


def _edge(letter: _Letter, step: int) -> int:
    """The offset past the signs that cling to a letter, as in "$4" and "5%."."""
    text, at = letter.text.text if letter.text is not None else "", letter.offset + step
    while 0 <= at < len(text) and not (text[at].isspace() or _is_kept(text[at])):
        at += step
    return at + (step < 0)


def _split(text: Element, offset: int) -> None:
    """Moves what follows `offset` into a run of its own, with the same look."""
    run, words = text.getparent(), text.text
    before = [one for one in text.itersiblings(preceding=True) if one.tag != qn("w:rPr")]
    after = list(text.itersiblings())
    if run.tag != qn("w:r") or not (words[:offset] or before) or not (words[offset:] or after):
        return
    rest = run.makeelement(run.tag, run.attrib)
    rest.extend(map(deepcopy, run.findall(qn("w:rPr"))))
    tail = deepcopy(text)
    text.text, tail.text = words[:offset], words[offset:]
    for piece in (text, tail):
        piece.set(qn("xml:space"), "preserve")
    rest.extend([tail, *after])
    run.addnext(rest)
