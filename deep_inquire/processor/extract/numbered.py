"""The outline that a document's section numbers give, where its type and spacing give none."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.types.documents import Block, Heading, Paragraph, Table

Number = tuple[int, ...]

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? (?=[^\W\d]|[\"“])")
_TITLE = re.compile(r"[A-Z][^.:]{2,80}(?:[.:](?= [A-Z]|$)|$)")
_LEAST_SECTIONS = 3
_LEAST_BODY = 200  # characters for each title; with less, they are the items of a list
_DEEPEST = 6


def nested(blocks: Sequence[Block]) -> list[Block]:
    """Puts 8.2 under 8, and an unnumbered heading under the section that it stands in."""
    headings = {n: block for n, block in enumerate(blocks) if isinstance(block, Heading)}
    numbers = _numbers({n: heading.text for n, heading in headings.items()})
    levels = {numbers[n]: headings[n].level for n in numbers}
    if not any(levels.get(number[:-1], 0) >= level for number, level in levels.items()):
        return list(blocks)
    result, coming = list(blocks), list(numbers.values())[::-1]
    opened: list[Number] = []
    for place, heading in headings.items():
        if number := numbers.get(place):
            opened = [*(above for above in opened if above == number[: len(above)]), coming.pop()]
        elif not (opened and coming and coming[-1] > opened[-1]):
            opened = []
        level = len(opened) + (not number)
        result[place] = replace(heading, level=min(level, _DEEPEST))
    return result


def with_clause_titles(blocks: Sequence[Block]) -> list[Block]:
    """In plain text, "11. Patents." is a heading, on its own line or at the start of its clause."""
    texts = {n: block.text for n, block in enumerate(blocks) if not isinstance(block, Table)}
    numbers = _numbers(texts)
    titles = {n: title for n in numbers if (title := _clause_title(texts[n]))}
    body = sum(len(text) for n, text in texts.items() if n >= min(titles, default=0))
    if len(titles) < _LEAST_SECTIONS or body < _LEAST_BODY * len(titles):
        return list(blocks)
    result: list[Block] = []
    depth = 0
    for place, block in enumerate(blocks):
        number = numbers.get(place, ())
        if place in titles:
            depth, rest = len(number), texts[place][len(titles[place]) :].strip()
            result.append(Heading(titles[place].rstrip(".:"), depth + 1))
            result += [Paragraph(rest)] * bool(rest)
            continue
        if 0 < len(number) <= depth:  # it has no title, but it ends the section before it
            depth = len(number)
            result.append(Heading(".".join(map(str, number)), depth + 1))
        result.append(block)
    return result


def _clause_title(text: str) -> str:
    number = _NUMBER.match(text)
    title = number and _TITLE.match(text, number.end())
    if not title:
        return ""
    words = [word for word in title[0].split() if len(word) > 4]
    is_alone = title.end() == len(text) and len(words) < 4
    return text[: title.end()] if is_alone or all(not w.islower() for w in words) else ""


def _numbers(texts: dict[int, str]) -> dict[int, Number]:
    """Only those that are in step with a neighbour, since other lines start with digits too."""
    matches = {place: _NUMBER.match(text) for place, text in texts.items()}
    found = {n: tuple(map(int, match[1].split("."))) for n, match in matches.items() if match}
    kept: dict[int, Number] = {}
    last: Number = ()
    for (place, number), following in zip(found.items(), [*found.values(), ()][1:], strict=False):
        if (last and _follows(last, number)) or _follows(number, following):
            kept[place] = last = number
    return kept


def _follows(before: Number, number: Number) -> bool:
    """A heading or two may have been missed."""
    for depth, (old, new) in enumerate(zip((*before, 0), number, strict=False)):
        if old != new:
            return 0 < new - old <= 2 and all(part <= 1 for part in number[depth + 1 :])
    return False
