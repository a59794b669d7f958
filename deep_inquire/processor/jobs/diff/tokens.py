"""Text as the words, numbers and dates that are compared, whatever its typography."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from deep_inquire.facts.periods.naming import find_periods
from deep_inquire.text.sentences import sentence_end
from deep_inquire.types.facts import When

Kind = Literal["word", "number", "date"]

_RAISED = "¹²³⁰⁴-⁾"
_DIGITS = r"(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
_AMOUNT = rf"(?:[$€£¥]\ ?)?{_DIGITS}(?:\ ?%)?"
_TOKEN = re.compile(
    rf"""(?i:\bpages?\ \d{{1,3}}(?:\ ?(?:[-–]|to|through|and)\ ?\d{{1,3}})?\b(?![.,]?\d|%))
    | (?:[$€£¥]\ ?)?\(\ ?{_AMOUNT}\ ?\)(?:\ ?%)?
    | (?:(?<![\w%).,])(?:[$€£¥]\ ?)?[-−–])?{_AMOUNT}
    | [\u3041-\u30ff\u3400-\u9fff]
    | [^\W\d_{_RAISED}\u3041-\u30ff\u3400-\u9fff]+(?:['’][^\W\d_]+)*
    | \S""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(
    r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)\s*|(?:\d{1,2}|[a-z])\.\s+"
    r"|\d{1,2}(?:\.\d{1,2})+\.? (?=[A-Z])|[-–] "
)
_FEWEST_WORDS = 3
_NAME = re.compile(r"[A-Za-z]-?\Z")
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_DECORATION = re.compile(f"[{_RAISED}˒®™℠©|$`´▪●◦■□○◆►➢]")
_MEANINGFUL = "%‰&"  # Unicode files these under punctuation


class Token(NamedTuple):
    key: str
    kind: Kind
    start: int
    end: int
    when: When | None = None
    is_in_name: bool = False

    @property
    def shape(self) -> str:
        """Numbers line up with numbers and dates with dates, and are then compared."""
        return self.key if self.kind == "word" else f"<{self.kind}>"


@lru_cache(50_000)
def _key(printed: str) -> str:
    """Empty for punctuation. A number is set off, so that "1 2" is not "12"."""
    if digits := re.search(_DIGITS, printed):
        if printed[0] in "pP":
            return "page"
        number = digits[0].replace(",", "") if _THOUSANDS.fullmatch(digits[0]) else digits[0]
        sign = "-" if re.search("[-−–(]", printed) else ""
        units = "".join(re.findall("[€£¥%]", printed))
        return (
            f"#{sign}{'0' * number.startswith('.')}{unicodedata.normalize('NFKC', number)}{units};"
        )
    is_punctuation = unicodedata.category(printed[0])[0] in "PCZ" and printed not in _MEANINGFUL
    if is_punctuation or _DECORATION.match(printed):
        return ""
    return re.sub("['’]", "", unicodedata.normalize("NFKC", printed).casefold())


def _opening(text: str) -> int:
    """Where it begins after a list's number, which "(30) bps" and "2.50 EUR" do not have."""
    number = _LIST_NUMBER.match(text)
    if not number or not re.match(r"\W*[^\W\d]", rest := text[number.end() :][:80]):
        return 0
    may_be_figure = re.match(r"\(\d|\d+\.\d", text)
    return 0 if may_be_figure and len(rest.split()) < _FEWEST_WORDS else number.end()


def keys_of(text: str) -> list[str]:
    return list(filter(None, map(_key, _TOKEN.findall(text, _opening(text)))))


def key_of(text: str) -> str:
    """The same for two texts that differ in typography alone."""
    return "".join(keys_of(text))


def without_numbers(key: str) -> str:
    return re.sub("#[^;]*;", "#", key)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while end := sentence_end(text, max(start, _opening(text))):
        yield start, start + len(text[start:end].rstrip())
        start = end
    yield start, len(text)


def tokens_of(text: str, offset: int = 0) -> list[Token]:
    """Of one sentence or cell. A date is one token."""
    dates = [
        named
        for named in find_periods(text)
        if named.when.year or named.when.day or named.when.part or named.when.months in (6, 9)
    ][::-1]
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text, _opening(text)):
        if not (key := _key(found[0])):
            continue
        start, end = found.start() + offset, found.end() + offset
        while dates and dates[-1].end <= found.start():
            dates.pop()
        if not dates or found.end() <= dates[-1].start or re.search("[$€£¥%]", found[0]):
            is_in_name = bool(_NAME.search(text, max(0, found.start() - 2), found.start()))
            tokens.append(
                Token(key, "number" if key[0] == "#" else "word", start, end, None, is_in_name)
            )
            continue
        if tokens and tokens[-1].when and tokens[-1].end > dates[-1].start + offset:
            last = tokens.pop()
            key, start = last.key + key, last.start
        tokens.append(Token(key, "date", start, end, dates[-1].when))
    return tokens
