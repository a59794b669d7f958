"""The numbers of clauses and list items, which Word counts as it draws them."""

import re
from collections import defaultdict

from deep_inquire.processor.extract.document import one_line
from deep_inquire.processor.extract.package import Element, is_on, value_of
from deep_inquire.processor.extract.word.styles import Styles

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LEVELS = 9


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get("numId"): one for one in root.iterfind("num")}
        self._schemes = {one.get("abstractNumId"): one for one in root.iterfind("abstractNum")}
        # Lists of one scheme count on from each other, unless one says where it starts.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Element, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Counts the paragraph. Gives its number, "-" for a bullet, or nothing."""
        listing: Element = self._lists.get(self._styles.of_paragraph(paragraph, "numPr/numId"))
        if (scheme := self._scheme(listing)) is None:
            return ""
        levels = {int(level.get("ilvl", 0)): level for level in scheme.iterfind("lvl")}
        levels |= {int(level.get("ilvl", 0)): level for level in listing.iterfind("*/lvl")}
        depth = self._depth(paragraph, levels)
        level, counts = levels.get(depth), self._counts[scheme]

        def start(depth: int) -> int:
            return int(value_of(levels.get(depth), "start", "0"))

        restart = value_of(listing, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (listing, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        self._begun.add((listing, depth))
        for other in range(_LEVELS):
            if other < depth:
                counts.setdefault(other, start(other))
            elif depth < min(other, int(value_of(levels.get(other), "lvlRestart", str(other)))):
                counts.pop(other, None)

        def written(place: re.Match[str]) -> str:
            named = int(place[1]) - 1
            style = "" if is_on(value_of(level, "isLgl")) else value_of(levels.get(named), "numFmt")
            return numeral(counts.get(named, start(named)), style)

        if value_of(level, "numFmt", "decimal" if level is not None else "bullet") == "bullet":
            return "-"
        return one_line(re.sub("%([1-9])", written, value_of(level, "lvlText")))

    def _scheme(self, listing: Element) -> Element:
        scheme = self._schemes.get(value_of(listing, "abstractNumId"))
        if style := value_of(scheme, "numStyleLink"):
            linked = self._lists.get(self._styles.of_style(style, "pPr/numPr/numId"))
            return self._schemes.get(value_of(linked, "abstractNumId"))
        return scheme

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        if stated := self._styles.of_paragraph(paragraph, "numPr/ilvl"):
            return int(stated)
        style = value_of(paragraph, "pPr/pStyle")
        return next((n for n, one in levels.items() if value_of(one, "pStyle", "-") == style), 0)


def numeral(number: int, style: str) -> str:
    """`number` in one of Word's styles. Those of other scripts, and words, become digits."""
    if style == "none":
        return ""
    if not 0 < number < 4000 or not style.endswith(("Letter", "Roman")):
        return f"{number:02}" if style == "decimalZero" else str(number)
    if style.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        text = ""
        for letters, size in _ROMAN.items():
            count, number = divmod(number, size)
            text += letters * count
    return text.upper() if style.startswith("upper") else text
