"""A number as its format shows it, but with the digits and the sign that the format hides."""

import calendar
import operator
import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from typing import NamedTuple

from openpyxl.utils.datetime import from_excel

_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"?|\\.|\[\$[^\]]*\]|[_*].)
      | \[(?P<test>[<>=]+)\ *(?P<bound>-?\d*\.?\d+)\]
      | (?P<elapsed>\[(?:h+|m+|s+)\]) | (?P<colour>\[[^\]]*\])
      | (?P<general>General|@) | (?P<digits>[0#?,.]+(?:E[-+][0#]+)?)
      | (?P<time>AM/PM|A/P|y+|m+|d+|h+|s+) | (?P<end>;) | (?P<sign>.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TESTS |= {"=": operator.eq, "<>": operator.ne}
_NEGATIVE = re.compile("[-−–(△▲▼]")
_TYPED_DIGITS = 12  # a number with more came of a division
_LEAST_DIGITS = 6


class _Token(NamedTuple):
    kind: str
    text: str


class _Section(NamedTuple):
    tokens: list[_Token]
    condition: list[tuple[str, Decimal]]

    def texts(self, *kinds: str) -> list[str]:
        return [token.text for token in self.tokens if token.kind in kinds]


def shown(number: Decimal, code: str, epoch: datetime) -> str:
    if not number.is_finite() or code.lower() in ("general", ""):
        return f"{number:f}"
    section = _section_for(number, _sections(code))
    # Beside digits, as in "#,##0 USD", the letters of a date are only letters.
    if section.texts("time", "elapsed") and all(one[0] == "." for one in section.texts("digits")):
        return _moment(number, section, epoch)
    words = "".join(section.texts("text", "sign"))
    if not re.search("[0#GgE@]|[?].*/", "".join(section.texts("digits", "general", "sign"))):
        if not number and not re.search(r"\w", words):
            return "0"  # shown as a dash, or not at all
        if not number or not section.texts("digits"):
            return words.strip()
    with localcontext(prec=400):
        text = _written(abs(number), section)
    # A format may show a loss by its colour alone.
    has_sign = section is not _sections(code)[0] and _NEGATIVE.search(words)
    return f"-{text}" if number < 0 and not has_sign else text


@lru_cache(maxsize=500)
def _sections(code: str) -> list[_Section]:
    sections = [_Section([], [])]
    for found in _TOKEN.finditer(code[:255]):
        kind, text = found.lastgroup or "", found[0]
        if kind == "end":
            sections.append(_Section([], []))
        elif found["test"] in _TESTS:
            sections[-1].condition.append((found["test"], Decimal(found["bound"])))
        elif kind == "text":
            sections[-1].tokens.append(_Token(kind, _literal(text)))
        elif kind == "digits" and not text.strip(",."):
            sections[-1].tokens.append(_Token("sign", text))
        else:
            sections[-1].tokens.append(_Token(kind, text))
    if len(sections) > 1 and "@" in sections[-1].texts("general"):
        sections.pop()  # the one for text
    return sections[:3]


def _literal(text: str) -> str:
    if text[0] == "[":
        return text[2:-1].partition("-")[0]  # a currency, then a locale
    return {'"': text.strip('"'), "\\": text[1:]}.get(text[0], "")  # the others are padding


def _section_for(number: Decimal, sections: list[_Section]) -> _Section:
    usual = [(">" if len(sections) > 2 else ">=", Decimal(0)), ("<", Decimal(0))]
    for place, section in enumerate(sections):
        if not section.condition and place == len(sections) - 1:
            return section
        test, bound = section.condition[0] if section.condition else usual[place]
        if _TESTS[test](number, bound):
            return section
    return _sections("General")[0]


def _written(size: Decimal, section: _Section) -> str:
    tokens = section.tokens
    places = [place for place, token in enumerate(tokens) if token.kind in ("digits", "general")]
    before, after = (
        "".join(token.text for token in part if token.kind in ("text", "sign", "time"))
        for part in (tokens[: places[0]], tokens[places[-1] + 1 :])
    )
    before = re.sub("(?<=[$€£¥₹]) +", "", before)
    signs = section.texts("sign")
    size = size.scaleb(2 * signs.count("%"))
    if "/" in signs:  # a fraction is written as a decimal, without a fixed denominator
        return (before + _digits(size, "0") + after.lstrip("/123456789 ")).strip()
    pattern = "".join(section.texts("digits")).upper().partition("E")[0]
    slots = tokens[places[0] : places[-1] + 1]
    if _Token("text", ".") in slots and len(places) == 2:
        # A typed point scales by less than a thousand: 0\.0, shows tens of thousands.
        size = size.scaleb(-len(slots[-1].text.rstrip(",")))
        pattern = f"{slots[0].text}.{slots[-1].text}"
    body = _digits(size, pattern)
    if len(places) > 1 and body.isdigit():  # a code, such as 000-0000
        body = _in_slots(body, slots)
    return (before + body + after).strip()


def _digits(size: Decimal, pattern: str) -> str:
    whole, _, fraction = pattern.partition(".")
    thousands = len(whole) - len(whole.rstrip(",")) + fraction.count(",")
    size = size.scaleb(-3 * thousands).normalize()
    if thousands or len(size.as_tuple().digits) > _TYPED_DIGITS:
        wanted = max(len(fraction.replace(",", "")), _LEAST_DIGITS - 1 - size.adjusted())
        size = size.quantize(Decimal(1).scaleb(-wanted), ROUND_HALF_UP).normalize()
    decimals = max(fraction.count("0"), len(f"{size:f}".partition(".")[2]))
    if "," in whole.strip(","):
        return f"{size:,.{decimals}f}"
    return f"{size:.{decimals}f}".zfill(whole.count("0") + decimals + bool(decimals))


def _in_slots(digits: str, tokens: list[_Token]) -> str:
    text = ""
    for token in reversed(tokens[1:]):
        if token.kind == "digits":
            digits, text = digits[: -len(token.text)], digits[-len(token.text) :] + text
        elif digits:
            text = token.text + text
    return digits + text


def _moment(number: Decimal, section: _Section, epoch: datetime) -> str:
    """A day is written 2024-03-05 whatever its format, so that its order is never in doubt."""
    if not 0 <= number < 2_950_000:  # Excel shows no date either
        return f"{number:f}"
    parts = [text.lower() for text in section.texts("time")]
    letters = {part[0] for part in parts}
    seconds = int((number * 86_400).to_integral_value())
    clock = seconds if section.texts("elapsed") else seconds % 86_400
    time = f"{clock // 3600:02}:{clock // 60 % 60:02}:{clock % 60:02}"
    has_time = bool(letters & set("hs") or section.texts("elapsed"))
    if number < 1 or (has_time and not letters & set("yd")):
        return time
    day: datetime = from_excel(seconds // 86_400, epoch)
    if "d" in letters:
        return f"{day.date()} {time}" if clock and has_time else str(day.date())
    if "m" in letters:
        return calendar.month_abbr[day.month] + (f" {day.year}" if "y" in letters else "")
    shown_parts = (token for token in section.tokens if token.kind != "colour")
    return "".join(str(day.year) if one.kind == "time" else one.text for one in shown_parts)
