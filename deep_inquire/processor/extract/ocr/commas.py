"""On a poor scan a comma loses its tail, or goes altogether: 5,794 is seen as 5.794 or 5 794."""

import re
from collections.abc import Sequence

from deep_inquire.processor.extract.ocr.rows import Phrase, Row, Word

_GROUPED = re.compile(r"[-$€£(]*(?P<first>[1-9]\d{0,2})(?P<groups>(?:[.,]\d{3})+)\)?")
_WHOLE = re.compile(r"[-$€£(]*[1-9]\d{0,2}(?:[.,]\d{3})*\)?")
_GROUP = re.compile(r"\d{3}(?:[.,]\d{3})*\)?")
_LEAST_WITNESSES = 2


def restore_commas(rows: Sequence[Row]) -> None:
    """On a page that groups by commas. What is changed is unsure, until a sum bears it out."""
    words = (word.text for row in rows for word in row.words)
    if sum("." not in text and bool(_GROUPED.fullmatch(text)) for text in words) < _LEAST_WITNESSES:
        return
    for row in rows:
        cells = [phrase for phrase in row.phrases if not phrase.is_prose]
        for phrase in cells:
            _join_groups(phrase)
        texts = [word.text for phrase in cells for word in phrase.words]
        # A rate or a dividend may well have three decimals, but it is small, and so is its row.
        is_whole = any(_WHOLE.fullmatch(text) and not _may_be_decimal(text) for text in texts)
        for phrase in cells if is_whole and "%" not in texts else ():
            phrase.words = [
                word._replace(text=word.text.replace(".", ","), score=0.0)
                if "." in word.text and _GROUPED.fullmatch(word.text)
                else word
                for word in phrase.words
            ]


def _may_be_decimal(text: str) -> bool:
    found = _GROUPED.fullmatch(text)
    return bool(found and len(found["first"]) == 1 and re.fullmatch(r"\.\d+", found["groups"]))


def _join_groups(phrase: Phrase) -> None:
    words: list[Word] = []
    for word in phrase.words:
        is_close = words and word.left - words[-1].right < 0.3 * phrase.height
        if (
            is_close
            and _GROUP.fullmatch(word.text)
            and _WHOLE.fullmatch(words[-1].text.rstrip(",."))
        ):
            before = words.pop()
            word = Word(f"{before.text.rstrip(',.')},{word.text}", before.left, word.right, 0.0)
        words.append(word)
    phrase.words = words
