"""Where an item of a 10-K begins and ends, found without the product's reader.

In HTML it is where the filer's own table of contents links to. In a PDF, and where that link is
broken, it is the longest stretch from a line that opens the item to one that opens the next.
"""

import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import lxml.html
from lxml import etree

FOLLOWING = {"1A": ("1B", "1C", "2"), "7": ("7A", "8")}
# Some filers' links lead to the wrong place.
_TITLES = {"1A": "riskfactors", "7": "discussion", "7A": "marketrisk", "8": "financialstatements"}
_BREAKS = {"div", "p", "td", "tr", "br", "li", "h1", "h2", "h3", "h4"}
_PROSE = 12  # words


class Lines(NamedTuple):
    lines: list[str]
    linked: dict[str, int]  # for each item, the line that the contents point at


def letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def html_lines(page: bytes) -> Lines:
    tree = lxml.html.fromstring(page)
    lines, anchors = [""], {}
    for event, element in etree.iterwalk(tree.body, events=("start", "end")):
        if element.tag in _BREAKS and lines[-1].strip():
            lines.append("")
        if event == "start":
            # Where an id is used twice, a browser goes to the first.
            anchors.setdefault(element.get("id") or element.get("name"), len(lines) - 1)
        lines[-1] += (element.text if event == "start" else element.tail) or ""
    linked: dict[str, int] = {}
    for row in tree.iter("tr"):
        item = re.match(r"(?i)\s*item\s*(\d+[A-C]?(?![a-z]{2}))", " ".join(row.itertext()))
        targets = [href[1:] for href in row.xpath(".//a/@href") if href[1:] in anchors]
        there = letters(" ".join(lines[anchors[targets[0]] :][:4])) if targets else ""
        if item and "item" in there[:60] and _TITLES.get(item[1].upper(), "") in there:
            linked.setdefault(item[1].upper(), anchors[targets[0]])
    return Lines([" ".join(line.split()) for line in lines], linked)


def pdf_lines(path: Path) -> Lines:
    command = ["pdftotext", "-layout", str(path), "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return Lines([" ".join(line.split()) for line in text.split("\n") if line.strip()], {})


def bounds(document: Lines, item: str) -> range | None:
    def openings(*items: str) -> list[int]:
        pattern = re.compile(rf"(?:Item|ITEM) ?(?:{'|'.join(items)})(?:[.:]| ?[-–—]|$| [A-Z])")
        # A reference to an item can begin a line too, but it goes on from the line before.
        return [
            place
            for place, line in enumerate(document.lines)
            if pattern.match(line) and not re.search(r"”|\bof this\b", line)
            if not re.search(
                r"(?:\b(?:in|see|and|under|to|of|with)|I,|“)$", document.lines[place - 1]
            )
        ]

    following = next((name for name in FOLLOWING[item] if name in document.linked), None)
    if item in document.linked and following:
        return range(document.linked[item], document.linked[following])
    ends = openings(*FOLLOWING[item])
    spans = [range(s, next((e for e in ends if e > s), s)) for s in openings(item)]
    return max(spans, key=len, default=None) or None


def misplaced(document: Lines, span: range, cut: str, whole: str) -> tuple[int, int]:
    """How many of the item's lines of prose `cut` lacks, and how many it has of other items.

    `whole` is all that was read. A line that is not in it says nothing of where the cut was made.
    """
    cut, whole = letters(cut), letters(whole)
    prose = {
        n: letters(line) for n, line in enumerate(document.lines) if len(line.split()) >= _PROSE
    }
    prose = {n: line for n, line in prose.items() if len(line) > 4 * _PROSE}
    counts = Counter(document.lines)  # a page's header may stand in the middle of a sentence
    inside = letters("".join(document.lines[n] for n in span if counts[document.lines[n]] < 8))
    lacking = sum(line not in cut and line in whole for n, line in prose.items() if n in span)
    extra = sum(line in cut and line not in inside for n, line in prose.items() if n not in span)
    return lacking, extra
