"""Addresses that open a source at a passage: a PDF's page, an element's id, or a text fragment."""

from itertools import dropwhile
from urllib.parse import quote, urldefrag

from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot

_MOST_WORDS = 16
_FEWEST_WORDS = 8  # fewer, as in a title, are as likely to be found in the table of contents


def address_of(passage: Passage, spot: Spot | None = None) -> str:
    fragment = fragment_of(passage, spot)
    return urldefrag(passage.url).url + fragment if fragment else passage.url


def fragment_of(passage: Passage, spot: Spot | None = None) -> str:
    """With its "#". It is empty where nothing is known to lead there."""
    if passage.page:
        return f"#page={passage.page}"
    tagged = (fact.anchor for fact in passage.facts or () if fact.anchor)
    sentence = spot.words if spot and spot.row is None else ""
    if anchor := (spot and spot.anchor) or ("" if sentence else next(tagged, "")):
        return f"#{quote(anchor, safe='')}"
    if passage.table:
        words = _above(passage.table)
    else:
        words = _opening(sentence) or next(filter(None, map(_opening, _lines(passage))), "")
    return words and f"#:~:text={words}"


def _lines(passage: Passage) -> list[str]:
    return [line for line in passage.text.splitlines() if not line.startswith("|")]


def _above(table: Table) -> str:
    """The sentence that introduces a table, or else its titles, which no contents page has all."""
    sentences = (line for line in table.caption if line.endswith((":", ".")))
    if opening := next(filter(None, map(_opening, sentences)), ""):
        return opening
    titles = [_escaped(line.split()) for line in table.caption[-3:]]
    if len(titles) < 2:
        corner = _escaped(" ".join(table.header).split()[:1])
        return f"{titles[0]},-{corner}" if titles and corner else ""
    first, second, *others = titles
    return f"{first}-,{second}" + "".join(f",-{third}" for third in others)


def _opening(text: str) -> str:
    # A bullet or a note's raised mark is not written as the page writes it.
    words = list(
        dropwhile(lambda w: not any(c.isalpha() or c.isdecimal() for c in w), text.split())
    )
    return _escaped(words[:_MOST_WORDS]) if len(words) >= _FEWEST_WORDS else ""


def _escaped(words: list[str]) -> str:
    return quote(" ".join(words), safe="", errors="replace").replace("-", "%2D")
