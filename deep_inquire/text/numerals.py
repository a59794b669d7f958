"""A numeral, in digits or in words, as a value. What stands around it is for numbers.py."""

import re
import tomllib
from decimal import Decimal
from pathlib import Path

from deep_inquire.text.patterns import any_of, lowered

WORDS = tomllib.loads(Path(__file__).with_name("numbers.toml").read_text(encoding="utf-8"))

_SPELLED = {word: value for value, word in enumerate(WORDS["small"].split())}
_SPELLED |= {word: 10 * value for value, word in enumerate(WORDS["tens"].split(), 2)}
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_PLACES = {"十": 10, "百": 100, "千": 1000}
_WORD = rf"{any_of(_SPELLED)}\b"
_NUMERAL_WORDS = frozenset({*_SPELLED, "million", "billion", "trillion"})

RAISED = "[⁰¹²³⁴-⁾˒˙]"  # a note's mark or a power, as the readers write them
DIGITS = r"""(?:
    [1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)
  | [1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?(?!\d)                      # 1,23,456
  | [1-9]\d{0,2}(?:[.\ ]\d{3})+,\d{1,2}(?!\d)
  | [1-9]\d{0,2}(?:\.\d{3}){2,}(?!\d)
  | [1-9]\d{0,2}(?:[\u00a0\u202f\u2009'’]\d{3})+(?:[.,]\d+)?(?!\d)
  | (?<!\d,)(?:\d+,\d{1,2}|0,\d+)(?!\d|[,.]\d)
  | \d+(?:\.\d+)?(?:[eE][-+]?\d{1,2}\b)?
  | (?<![\w.])\.\d+
)"""
SPELLED = rf"""(?:
    (?i:\b(?:{_WORD}(?:(?:[\ -]hundred(?:\ and)?)?[\ -]{_WORD}){{0,2}}(?:\ hundred)?
             (?:\ point(?:\ {_WORD})+)?
           | (?:half\ )?a(?=\ [mb]illion|\ trillion)))
  | [一二两三四五六七八九十][零一二两三四五六七八九十百千]{{0,7}}(?:点[零一二三四五六七八九]+)?
)"""


def has_numeral(text: str) -> bool:
    """False only if it surely has none. Most sentences have none, and this is quick to tell."""
    if not text.isascii() or re.search("[0-9]", text):
        return True
    return not _NUMERAL_WORDS.isdisjoint(re.findall("[a-z]+", text.lower()))


def read_digits(digits: str, *, decimal_comma: bool = False) -> Decimal:
    """`decimal_comma` settles "1.234" and "1,234", which can be read either way."""
    digits = re.sub(r"[\s'’]", "", digits)
    marks = re.findall("[.,]", digits)
    if not marks:
        return Decimal(digits)
    whole, mark, last = digits.rpartition(marks[-1])
    if len(marks) > 1:
        groups = marks[0] == mark
    else:
        either_way = len(last) == 3 and 0 < len(whole) <= 3 and not whole.startswith("0")
        groups = either_way and last.isdigit() and mark == ("." if decimal_comma else ",")
    return Decimal(re.sub("[.,]", "", whole) + ("" if groups else ".") + last)


def read_spelled(numeral: str) -> Decimal:
    """ "ninety-four point nine" or "九十四点九"."""
    numeral = lowered(numeral)
    if numeral in ("a", "half a"):
        return Decimal(1 if numeral == "a" else "0.5")
    whole, _, fraction = numeral.replace("点", " point ").partition(" point ")
    values = _SPELLED | _HAN_DIGITS
    total = current = 0
    for word in re.findall(r"[a-z]+|[^\s-]", whole):
        if word in _HAN_PLACES:
            total, current = total + (current or 1) * _HAN_PLACES[word], 0
        else:
            current = current * 100 if word == "hundred" else current + values.get(word, 0)
    decimals = "".join(str(values[word]) for word in re.findall(r"[a-z]+|\S", fraction))
    return Decimal(f"{total + current}.{decimals}")
