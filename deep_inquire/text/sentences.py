"""Where sentences end.

Each decision looks only at the word before a stop and the word after it, so a stream can be split
as it arrives. A library that pairs quotes and brackets would need the whole text.
"""

import re

from deep_inquire.text.keys import LISTED

_ABBREVIATIONS = re.compile(
    r"(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|vs|v|cf|e\.g|i\.e|approx"
    r"|ca|incl|excl|z\.B|bzw|[A-Z])"
)
# These end a sentence only before a word that usually starts one.
_SOMETIMES_LAST = re.compile(
    r"Inc|Corp|Co|Ltd|Bros|Jr|Sr|etc|al|Mio|Mrd|[ap]\.m|Ph\.D|(?:[A-Z]\.)+[A-Z]"
)
_BEFORE_NUMBERS = re.compile(
    r"(?i:nos?|figs?|vol|pp?|art|sec|est|rs|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
_OPENER = re.compile(
    r"(?:The|This|That|These|Those|It|Its|In|On|At|For|An?|But|However|They|We|He|She|As|By)\b"
)
_CITATION = rf"\ ?(?:[\[【(]{LISTED}\ ?[\]】)]|\[\d[\d,\ –-]{{0,30}}\]|\[un(?:verified|checked)\])"
_STOP = re.compile(
    rf"""(?=[.!?…。！？।؟])(?:(?P<wide>[。！？।؟])[。！？]*+|(?<![.!?…])[.!?…]++)["'”’»)）」』*_]*+
         (?P<cited>(?:{_CITATION})*+)(?(wide)\s*+|(?:\.?\s++))""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?<![A-Za-z\d.])[A-Za-z\d.]*$")
LOOKAHEAD = 80  # characters after a sentence's end that can bear on the decision


def sentence_end(text: str, start: int = 0) -> int | None:
    """Where the sentence after the one at `start` begins. Citations stay with their sentence."""
    for stop in _STOP.finditer(text, start):
        if stop.end() < len(text) and _ends_sentence(text, start, stop):
            return stop.end()
    return None


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop["wide"] or stop["cited"]:
        return True
    following = text[stop.end() : stop.end() + 12]
    if re.match(r"[a-z]+(?![A-Za-z])|[^\W\dA-Za-z]", following) and following[0].islower():
        return text[stop.start() - 1 : stop.start()] == " "  # tokenised text: "it ended . then"
    if stop[0][0] != "." or not stop[0][1].isspace():
        return True
    before = text[max(start, stop.start() - 12) : stop.start()]
    word = _LAST_WORD.findall(before)[0]
    if word.isdigit() and before.strip() == word and len(word) < 3:
        return False  # a list number
    if _SOMETIMES_LAST.fullmatch(word) or re.search(r"[-&/][A-Z]$|°[CF]$", before):
        return bool(_OPENER.match(following)) or len(word) == 1
    if _BEFORE_NUMBERS.fullmatch(word):
        return not following[0].isdigit()
    return not _ABBREVIATIONS.fullmatch(word)


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, stripped.

    A blank line, a list item, a heading and a table row also start one; a wrapped line does not.
    """
    sentences = []
    blocks = re.sub(r"(?m)^([ \t]*(?:\||#+ ).*)$", r"\n\1\n", text)
    for block in re.split(r"\n[ \t\r]*\n|\n(?=[ \t]*(?:[-*•+]|\d{1,2}[.)]) )", blocks):
        start = 0
        while not block.lstrip().startswith("|") and (end := sentence_end(block, start)):
            sentences.append(block[start:end])
            start = end
        sentences.append(block[start:])
    return [sentence.strip() for sentence in sentences if sentence.strip()]
