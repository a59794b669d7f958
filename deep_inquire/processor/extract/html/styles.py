"""What a page's styling says: which text is hidden, struck out, raised or emphasised."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lxml.html import HtmlElement

from deep_inquire.processor.extract.marks import raised

ITALIC, BOLD = 1, 2

_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_RAISED = re.compile(
    r"vertical-align\s*:\s*(?:super|text-top)|(?<![\w-])top\s*:\s*-[\d.]|font-variant-position\s*:\s*s",
    re.IGNORECASE,
)
_WEIGHT = re.compile(r"font(?:-weight)?\s*:\s*(?:(bold|[6-9]00)|normal|[1-5]00)\b", re.IGNORECASE)
_SLANTED = re.compile(r"font-style\s*:\s*italic|text-decoration\s*:\s*underline", re.IGNORECASE)
_INLINE = frozenset(("span", "font", "a", "small", "b", "i"))
_LONGEST_MARK = 16


def as_seen(tree: HtmlElement) -> HtmlElement:
    """Drops hidden and struck text from `tree`, and writes raised text so that it stays apart."""
    half = len(tree.text_content()) / 2  # a page may hide all of itself until it has loaded
    gone = list(tree.iter("s", "del", "strike"))
    marks = list(tree.iter("sup"))
    for element in tree.xpath("//body//*[@hidden or @style]"):
        hidden, struck, lifted = _effects(element.get("style", ""))
        hidden |= "hidden" in element.attrib
        if struck or (hidden and len(element.text_content()) < max(half, 1000)):
            gone.append(element)
        elif lifted and element.tag in _INLINE:
            marks.append(element)
    drop(gone)
    for element in marks:
        if len(text := element.text_content()) <= _LONGEST_MARK:
            element.clear(keep_tail=True)
            element.tag, element.text = "span", raised(text)
    return tree


def drop(elements: Iterable[HtmlElement]) -> None:
    for element in list(elements):
        if element.getparent() is not None:
            element.drop_tree()


def emphasis_of(element: HtmlElement, inherited: int) -> int:
    """BOLD, ITALIC or 0."""
    bold, slanted = _type_of(element.get("style", ""))
    if bold or element.tag in ("b", "strong"):
        return BOLD
    inherited = 0 if bold is False and inherited == BOLD else inherited
    return max(inherited, ITALIC * (slanted or element.tag in ("i", "em", "u")))


@lru_cache(maxsize=2000)  # a filing repeats a few hundred styles many thousand times
def _effects(style: str) -> tuple[bool, bool, bool]:
    return bool(_HIDDEN.search(style)), bool(_STRUCK.search(style)), bool(_RAISED.search(style))


@lru_cache(maxsize=2000)
def _type_of(style: str) -> tuple[bool | None, bool]:
    weight = _WEIGHT.search(style)
    return weight and bool(weight[1]), bool(_SLANTED.search(style))
