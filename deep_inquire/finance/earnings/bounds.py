"""Numbers as ranges: "$5 to $6 billion", "down 2% to flat", "16%, plus or minus 1%"."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from deep_inquire.finance.earnings.phrases import Phrase
from deep_inquire.text.numbers import Quantity, find_quantities

_WAY = r"(?:(?P<up>up|(?:growth|an increase) of)|(?P<down>down|a (?:decline|decrease) of))"
_ROUGHLY = r"(?:approximately |about |~ ?)?"
_JOINT = re.compile(
    rf"(?i)\)?\s*(?:[-–—]|to(?=\s)|(?P<and>and))\s*{_ROUGHLY}(?:{_WAY} {_ROUGHLY})?\(?"
)
_WAY_BEFORE = re.compile(
    rf"(?i)\b(?:(?P<up>up|growth of|increase of)|(?P<down>down|decline of|decrease of)) {_ROUGHLY}$"
)
_BETWEEN = re.compile(rf"(?i)\bbetween (?:\w+ ){{0,3}}?{_ROUGHLY}\(?$")
_TOLERANCE = re.compile(r"(?i)[\s,(]*(?:plus or(?: minus)?|\+ ?/(?: ?[-–−])?|±)\s*")
_OR_MORE = re.compile(r" ?\+(?! ?[/\d$])")
_ZERO = re.compile(r"(?i)\b(?:flat|break-?even)\b")
_AFTER_AN_END = re.compile(r"[\d%)] ?(?:[-–—]|to) ?\(?$")
_BEFORE_AN_END = re.compile(r"\)?\s*(?:[-–—]\s*[$€£(\d]|to (?!shareholders|stockholders|\$|€|£))")
_TO_MONEY = re.compile(r"\)?\s*to [$€£]")


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """One number, the two ends of a range, or a number and how far it may miss."""

    start: int
    end: int
    first: Quantity
    last: Quantity | None = None
    tolerance: Quantity | None = None
    directed: bool = False  # its own words give each end its sign
    or_more: bool = False  # a plus follows it
    broken: bool = False  # it is an end of a range whose other end could not be read

    @property
    def ends(self) -> tuple[Quantity, ...]:
        return (self.first, self.last) if self.last else (self.first,)

    @property
    def numbers(self) -> tuple[Quantity, ...]:
        return (self.first, self.tolerance) if self.tolerance else self.ends

    @property
    def unit(self) -> str:
        return next((end.unit for end in self.ends if end.unit), "")

    @property
    def currency(self) -> str:
        return next((end.currency for end in self.ends if end.currency), "")


def find_bounds(text: str) -> list[Bounds]:
    zeros = (
        Quantity(value=Decimal(0), precision=Decimal(1), span=word.span(), text=word[0])
        for word in _ZERO.finditer(text)
    )
    numbers = [
        _signed(one)
        for one in find_quantities(text, counts_in_words=True)
        if one.unit in ("", "%", "pp")
    ]
    waiting = sorted((*numbers, *zeros), key=lambda one: one.span)
    found = []
    while waiting:
        first = waiting.pop(0)
        bounds = _pair(text, first, waiting[0]) if waiting else None
        if bounds:
            waiting.pop(0)
        elif _ZERO.fullmatch(first.text):
            continue
        bounds = bounds or Bounds(
            start=first.span[0],
            end=first.span[1],
            first=first,
            or_more=bool(_OR_MORE.match(text, first.span[1])),
        )
        if bounds.last or bounds.unit or bounds.currency or first.scale or "." in first.text:
            found.append(bounds)
    return [replace(bounds, broken=_is_broken(text, bounds, found)) for bounds in found]


def _signed(number: Quantity) -> Quantity:
    """In guidance, a number alone in brackets is below zero."""
    if not number.bracketed or number.value < 0:
        return number
    start, end = number.span
    return replace(number, value=-number.value, signed=True, span=(start - 1, end + 1))


def _pair(text: str, first: Quantity, second: Quantity) -> Bounds | None:
    (start, stop), (resume, end) = first.span, second.span
    if _TOLERANCE.fullmatch(text, stop, resume):
        return Bounds(start=start, end=end, first=first, tolerance=second)
    joint = _JOINT.fullmatch(text, stop, resume)
    before = text[max(0, start - 60) : start]
    if not joint or (joint["and"] and not _BETWEEN.search(before)):
        return None
    kinds = {(one.unit, one.currency) for one in (first, second)} - {("", "")}
    if len(kinds) > 1:
        return None
    way = _WAY_BEFORE.search(before)
    is_directed = joint["up"] or joint["down"] or (way and second.text.startswith("+"))
    if is_directed:
        if not (way or first.signed or not first.value):
            return None
        first = _below_zero(first) if way and way["down"] else first
        second = _below_zero(second) if joint["down"] else second
    return Bounds(start=start, end=end, first=first, last=second, directed=bool(is_directed))


def _below_zero(number: Quantity) -> Quantity:
    return replace(number, value=-abs(number.value) or Decimal(0))


def _is_broken(text: str, bounds: Bounds, every: list[Bounds]) -> bool:
    before = text[max(0, bounds.start - 60) : bounds.start]
    if _TOLERANCE.match(text, bounds.end) and "respectively" not in text:
        return True
    if bounds.last:  # in "from $5 to $6 - $7", the first two are no range
        rest = (one for one in every if _JOINT.fullmatch(text, bounds.end, one.start))
        return any(not one.last and "and" not in text[bounds.end : one.start] for one in rest)
    earlier = next((one for one in reversed(every) if one.end <= bounds.start), None)
    if earlier and earlier.currency and not earlier.last and text.startswith(" to ", earlier.end):
        return True  # "a loss of $5 million to income of $2 million"
    if _BETWEEN.search(before) or _BEFORE_AN_END.match(text, bounds.end):
        return True
    # "Up 5% to $10 billion" is a rate and a level.
    if bounds.currency:
        follows_money = _AFTER_AN_END.search(before) and "%" not in before[-6:]
        return bool(follows_money or _TO_MONEY.match(text, bounds.end))
    return bool(_AFTER_AN_END.search(before))


def unsigned(bounds: Bounds) -> Bounds:
    first, *last = (replace(end, value=abs(end.value)) for end in bounds.ends)
    return replace(bounds, first=first, last=next(iter(last), None))


def with_signs(bounds: Bounds, phrase: Phrase, *, is_loss: bool) -> Bounds | None:
    """With the minus that "a loss of" or "down" gives it. None if the words disagree."""
    if bounds.directed or any(end.value < 0 for end in bounds.ends):
        return None if phrase.has("fall") and not bounds.directed else bounds
    if phrase.has("rise") and phrase.has("fall"):
        return None
    if not (phrase.has("fall") or is_loss):
        return bounds
    last = bounds.last and _below_zero(bounds.last)
    return replace(bounds, first=_below_zero(bounds.first), last=last)
