"""What a sentence says, apart from how it is put: its figures, its words and its stamps."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from deep_inquire.facts.periods.naming import find_periods
from deep_inquire.facts.vocabulary import Terms, names_in, term_list
from deep_inquire.processor.jobs.diff.tokens import key_of, keys_of
from deep_inquire.text.numbers import Quantity, find_quantities
from deep_inquire.types.facts import When

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
_GLUE = frozenset(WORDS["glue"].split())
_COUNTERS = "|".join(WORDS["counters"].split())
_DIGITS = re.compile(r"\d+(?:[.,:/-]\d+)*")
_CLOCK = re.compile(r"(?i)\b\d\d?(?::\d\d){1,2}(?: ?[ap]\.?m\b\.?)?|\b\d\d? ?[ap]m\b")
_WRITTEN_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,4}")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)day,? (?=\w+\.? ?\d|\d)")
_STAMP_BEFORE = re.compile(
    rf"(?i)(?<!\w)(?<!\bbe )(?<!next )({'|'.join(WORDS['stamps'])})\W*(?:\w{{2,4}}\W+){{0,2}}$"
)
_COUNTER_BEFORE = re.compile(rf"(?i)\b({_COUNTERS})(?: (?:number|no|count|today))?\W*$")
_COUNTER_AFTER = re.compile(
    rf"(?i)[km]?\W*(?:(?:page|people|users|have|are|times)\W+){{0,2}}({_COUNTERS})\b"
    r"|\W*min(?:ute)?s? (read)\b"
)
_AGE = re.compile(r"(?i)\d+ ?(?:[smhd]|sec|second|min|minute|hr|hour|day|week)s? (ago)\b")
_NEAR = 40  # characters


@dataclass(frozen=True)
class Slot:
    """A figure, a date or any other number."""

    start: int
    end: int
    text: str
    quantity: Quantity | None = None
    when: When | None = None

    @property
    def is_time(self) -> bool:
        return bool(self.when or _CLOCK.match(self.text) or _WRITTEN_DATE.match(self.text))

    @property
    def is_measured(self) -> bool:
        quantity = self.quantity
        return bool(
            quantity and (quantity.currency or quantity.unit not in ("", "x") or quantity.scale)
        )

    @property
    def value(self) -> object:
        """The same for $4.2 billion and $4,200 million."""
        if one := self.quantity:
            return one.value, one.unit, one.currency, one.bracketed
        return self.when if self.when and self.when.day else key_of(self.text)

    def rounds_to(self, other: "Slot") -> bool:
        one, two = self.quantity, other.quantity
        if not (one and two and (one.unit, one.currency) == (two.unit, two.currency)):
            return self.value == other.value
        return abs(one.value - two.value) * 2 < max(one.precision, two.precision)


class Wording:
    """`asked` are the question's words: a count of visitors is no noise to one who asks for it."""

    def __init__(self, text: str, asked: Terms) -> None:
        self.text, self._asked = _WEEKDAY.sub("", text), asked

    @cached_property
    def _all_slots(self) -> list[Slot]:
        text = self.text
        found = [Slot(*m.span(), m[0]) for m in _CLOCK.finditer(text)]
        found += [
            Slot(n.start, n.end, text[n.start : n.end].rstrip("."), when=n.when)
            for n in find_periods(text)
            if n.when.year or n.when.day
        ]
        found += [Slot(*q.span, text[slice(*q.span)], q) for q in find_quantities(text)]
        found += [Slot(*m.span(), m[0]) for m in _DIGITS.finditer(text)]
        slots: list[Slot] = []
        for slot in sorted(found, key=lambda slot: (slot.start, -slot.end)):
            if not slots or slot.start >= slots[-1].end:
                slots.append(slot)
            elif slot.end > slots[-1].end:
                start = slots.pop().start
                slots.append(Slot(start, slot.end, text[start : slot.end]))
        return slots

    @cached_property
    def slots(self) -> list[Slot]:
        """Without counters and date stamps."""
        kept, stamp_end = [], None
        for slot in self._all_slots:
            before = self.text[max(0, slot.start - _NEAR) : slot.start]
            cue = _COUNTER_AFTER.match(self.text, slot.end) or _AGE.match(self.text, slot.start)
            if slot.is_time:
                cue = _STAMP_BEFORE.search(before)
            elif not (slot.is_measured or cue):
                cue = _COUNTER_BEFORE.search(before)
            is_money = slot.quantity and slot.quantity.currency
            is_noise = cue and not is_money and cue[cue.lastindex or 0].lower() not in self._asked
            goes_on = (
                slot.is_time and stamp_end is not None and slot.start - stamp_end < len(" at, ")
            )
            if is_noise or goes_on:
                stamp_end = slot.end
            else:
                kept.append(slot)
        return kept

    @property
    def has_noise(self) -> bool:
        return len(self.slots) < len(self._all_slots)

    @property
    def values(self) -> tuple[object, ...]:
        return tuple(slot.value for slot in self.slots)

    @cached_property
    def frame(self) -> tuple[str, ...]:
        """Its words in order, with a gap for each slot."""
        return tuple(key for piece in self._between() for key in (*keys_of(piece), "#"))[:-1]

    @cached_property
    def bag(self) -> Terms:
        """Its stems, with one for all the names of a metric. "Not" and "out" are kept."""
        words = [key for key in self.frame if key not in _GLUE and key != "#"]
        small = (word for word in words if not term_list(word))
        return frozenset((*term_list(" ".join(words)), *small))

    @cached_property
    def names(self) -> Terms:
        return names_in(" , ".join(self._between()), starts_sentence=True)[0]

    @cached_property
    def capitalised(self) -> Terms:
        """Its names, and its first word too, which may be one."""
        words = re.findall(r"[^\W\d_]+", " ".join(self._between()))
        return self.bag.intersection(term_list(" , ".join(w for w in words if w[0].isupper())))

    def is_numbered_name(self, slot: Slot) -> bool:
        """As the 3 of "Model 3"."""
        before = self.text[max(0, slot.start - _NEAR) : slot.start]
        return not slot.is_measured and bool(re.search(r"\b[A-Z]\w*[ -]?$", before))

    def _between(self) -> Iterator[str]:
        start = 0
        for slot in self._all_slots:
            yield self.text[start : slot.start]
            start = slot.end
        yield self.text[start:]
