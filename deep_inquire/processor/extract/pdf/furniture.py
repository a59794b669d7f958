"""Running headers, footers, page numbers, and raised marks that have come loose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from deep_inquire.processor.extract.document import UNIT
from deep_inquire.processor.extract.pdf.lines import Line

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*(?:[A-Z]-)?\d{1,4}[-– ]*(?:(?:of|/) ?\d+)?", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_MARKS = re.compile(r"(?:(?:st|nd|rd|th|TM|SM|\([a-z]\))[ ,]*)+")
_EDGE_LINES = 3
_MOST_DRIFT = 20


def without_furniture(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Peels lines off the top and bottom of each page for as long as they recur on others."""
    edges = [_edges(lines) for lines in pages]
    keys = [
        {id(line): list(_keys(line, number)) for line in top + bottom}
        for number, (top, bottom) in enumerate(edges)
    ]
    seen = Counter(key for page in keys for key in set().union(*page.values()))
    often = min(4, max(2, len(pages) * 0.6))
    kept = []
    for number, lines in enumerate(pages):
        furniture = set()
        for edge in edges[number]:
            for line in edge:
                recurs = any(seen[key] >= often for key in keys[number][id(line)])
                if not (recurs or (line is edge[0] and _is_page_number(line.text, number))):
                    break
                furniture.add(id(line))
        kept.append([line for line in lines if id(line) not in furniture])
    # Where most pages would be left blank, what recurs is the text itself.
    return kept if 2 * sum(map(bool, kept)) > sum(map(bool, pages)) else list(pages)


def without_loose_marks(lines: list[Line]) -> list[Line]:
    """Some files write a page's raised letters last, where they would pass for headings."""

    def is_loose(line: Line) -> bool:
        return bool(_MARKS.fullmatch(line.text)) and any(
            other.height > 1.2 * line.height and 0 < other.y - line.y < 0.6 * other.height
            for other in lines
        )

    return [line for line in lines if not is_loose(line)]


def _is_page_number(text: str, page: int) -> bool:
    is_year = _YEAR.fullmatch(text) and abs(int(text) - page) > _MOST_DRIFT
    return bool(_PAGE_NUMBER.fullmatch(text)) and not is_year


def _edges(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    downwards = sorted(lines, key=lambda line: line.y)
    return downwards[:_EDGE_LINES], downwards[: -_EDGE_LINES - 1 : -1]


def _keys(line: Line, page: int) -> Iterator[str]:
    """The line as it would recur: as it is, or with a number that keeps step with the page."""
    text = line.text
    if len(line.cells) > 3 or (len(text) > 60 and text.endswith(".")) or _YEAR.fullmatch(text):
        return
    if UNIT.search(text) or (text[-4:].isdigit() and re.search(r"\d{4} .*\d{4}$", text)):
        return  # it heads a table
    yield text
    # Printed page numbers drift where pages were inserted.
    has_outer = text[0].isdigit() or text[-1].isdigit()
    outer = has_outer and re.search(r"^\d{1,3}(?= .{12})|(?<=.{12} )\d{1,3}$", text)
    if outer and 0 <= page - int(outer[0]) < _MOST_DRIFT:
        yield text[: outer.start()] + text[outer.end() :]
    for number in re.finditer(r"\b\d{1,4}\b", text):
        yield f"{text[: number.start()]}<{int(number[0]) - page}>{text[number.end() :]}"
