"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from deep_inquire.processor.extract.document import UNIT
from deep_inquire.processor.extract.pdf.lines import Line

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*(?:[A-Z]-)?\d{1,4}[-– ]*(?:(?:of|/) ?\d+)?", re.I)
_EDGE_LINES = 3
_MOST_DRIFT = 20


def without_furniture(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Peels lines off the top and bottom of each page for as long as they recur on others."""
    edges = [_edges(lines) for lines in pages]
    seen = Counter(
        key
        for number, (top, bottom) in enumerate(edges)
        for key in {key for line in top + bottom for key in _keys(line, number)}
    )
    often = min(4, max(2, len(pages) * 0.6))
    kept = []
    for number, lines in enumerate(pages):
        furniture = set()
        for edge in edges[number]:
            for line in edge:
                recurs = any(seen[key] >= often for key in _keys(line, number))
                if not (recurs or (line is edge[0] and _PAGE_NUMBER.fullmatch(line.text))):
                    break
                furniture.add(id(line))
        kept.append([line for line in lines if id(line) not in furniture])
    # Where most pages would be left blank, what recurs is the text itself.
    return kept if 2 * sum(map(bool, kept)) > sum(map(bool, pages)) else list(pages)


def _edges(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    downwards = sorted(lines, key=lambda line: line.y)
    return downwards[:_EDGE_LINES], downwards[: -_EDGE_LINES - 1 : -1]


def _keys(line: Line, page: int) -> Iterator[str]:
    """The line as it would recur: as it is, or with a number that keeps step with the page."""
    text = line.text
    heads_a_table = len(line.cells) > 3 or UNIT.search(text) or re.search(r"\d{4} .*\d{4}$", text)
    if heads_a_table or (len(text) > 60 and text.endswith(".")):
        return
    yield text
    # Printed page numbers drift where pages were inserted.
    outer = re.search(r"^\d{1,3}(?= .{12})|(?<=.{12} )\d{1,3}$", text)
    if outer and 0 <= page - int(outer[0]) < _MOST_DRIFT:
        yield text[: outer.start()] + text[outer.end() :]
    for number in re.finditer(r"\b\d{1,4}\b", text):
        yield f"{text[: number.start()]}<{int(number[0]) - page}>{text[number.end() :]}"
