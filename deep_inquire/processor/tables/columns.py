"""One column of a table: what kind it is, and its cells as numbers or dates."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from deep_inquire.facts.periods.naming import find_periods
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.facts.tables.units import Units, read_units
from deep_inquire.processor.extract.marks import UNKNOWN
from deep_inquire.processor.tables.words import heading_words, word_list
from deep_inquire.text.numbers import parse_quantity
from deep_inquire.types.facts import When
from deep_inquire.types.table_rules import ColumnKind, Grain

_SAMPLE = 300  # different cells, to tell a column's kind
_WITH_UNIT = re.compile(r"(.*\d) ?([^\W\d_][^\d\s]{0,9}|°[CF]?)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](0?[1-9]|1[0-2])(?:[-/.](\d\d?)(?:[T ]\d.*)?)?")
_LENGTH = re.compile(r"\(mm?\)", re.IGNORECASE)  # as likely metres as millions


class Amount(NamedTuple):
    value: Decimal
    unit: str = ""  # or its currency
    scaled: bool = False  # it has a word such as "million" of its own


def read_amount(text: str) -> Amount | None:
    number = cell_quantity(text) or parse_quantity(text)
    suffixed = None if text[-1:].isdigit() else _WITH_UNIT.fullmatch(text)
    if suffixed and (not number or (suffixed[2] in ("m", "mm", "t") and not number.currency)):
        bare = parse_quantity(suffixed[1])
        return Amount(bare.value, suffixed[2]) if bare and not bare.currency else None
    if number is None:
        return None
    return Amount(number.value, number.unit or number.currency, bool(number.scale))


def read_date(text: str) -> When | None:
    """Of 3/4/2024 only the year is known."""
    if found := _YEAR_FIRST.fullmatch(text):
        return When(year=int(found[1]), month=int(found[2]), day=int(found[3] or 0))
    text = re.sub(r",? \d\d?:\d\d.*", "", text)
    named = find_periods(text) if len(text) < 40 else []
    is_whole = len(named) == 1 and (named[0].start, named[0].end) == (0, len(text))
    return named[0].when if is_whole and (named[0].when.months != 6) else None


def grain_of(when: When) -> Grain:
    return "day" if when.day else "month" if when.month else "quarter" if when.part else "year"


def cut_to(when: When, grain: Grain) -> str:
    """As text that sorts in time. Empty if the date does not say that much."""
    quarter = when.part or (when.month + 2) // 3
    if grain == "year":
        return str(when.year)
    if grain == "quarter":
        return f"{when.year}-Q{quarter}" if quarter else ""
    if grain == "month":
        return f"{when.year}-{when.month:02}" if when.month else ""
    return f"{when.year}-{when.month:02}-{when.day:02}" if when.day else ""


class Column:
    def __init__(self, name: str, cells: Sequence[str]) -> None:
        self.name, self.cells = name, cells
        self.words = heading_words(name)
        self._amounts: dict[str, Amount | None] = {}
        self._dates: dict[str, When | None] = {}

    def is_headed(self, kind: str) -> bool:
        return not word_list("headings", kind).isdisjoint(self.words)

    @cached_property
    def blanks(self) -> frozenset[str]:
        """The cells that stand for no value. Among codes such as EU and APAC, NA is one too."""
        different, marks = set(self.cells), word_list("cells", "blank")
        blanks = {cell for cell in different if len(cell) < 5 and cell.lower() in marks}
        others = different - blanks
        if any(len(c) == 2 for c in others) and all(c.isalpha() and c.isupper() for c in others):
            blanks.discard("NA")
        return frozenset(blanks)

    @cached_property
    def values(self) -> list[str]:
        """The different ones, in the order in which they first come."""
        return [cell for cell in dict.fromkeys(self.cells) if cell not in self.blanks]

    @cached_property
    def kind(self) -> ColumnKind:
        sample = self.values[:: 1 + len(self.values) // _SAMPLE]
        numeric = [c for c in sample if c == UNKNOWN or any(map(str.isdigit, c))]
        # By rows, since a few words such as "pending" may outnumber a column's different numbers.
        rows = self.cells[:: 1 + len(self.cells) // _SAMPLE]
        filled = list(islice((c for c in rows if c not in self.blanks), _SAMPLE)) or sample
        is_numbered = self.words[1:] and self.words[-1] in word_list("headings", "numbering")
        last = self.words[-1] if self.words else ""
        if last in word_list("headings", "identifier") or is_numbered or self.name.endswith("#"):
            return "identifier"
        if not numeric or 2 * sum(c == UNKNOWN or any(map(str.isdigit, c)) for c in filled) < len(
            filled
        ):
            return "text"
        dates = [cell for cell in numeric if (when := self.date(cell)) and when.year]
        is_spelled = any(not re.fullmatch(r"[\d]+(?:\.\d+)?", cell) for cell in dates)
        if 2 * len(dates) > len(numeric) and (is_spelled or self.is_headed("year")):
            return "date"
        if any(re.fullmatch(r"0\d+", cell) for cell in numeric):
            return "identifier"
        amounts = [self.amount(cell) for cell in numeric if cell != UNKNOWN]
        return "amount" if 2 * sum(map(bool, amounts)) >= len(amounts) else "text"

    @property
    def is_yes_or_no(self) -> bool:
        return word_list("cells", "yes_or_no").issuperset(map(str.casefold, self.values))

    @cached_property
    def units(self) -> Units:
        """Those that its heading states."""
        heading = _LENGTH.sub("", self.name.replace("_", " "))
        is_weight = {"weight", "mass"}.intersection(self.words)
        return Units() if is_weight else read_units(re.sub(r"(?i)\bper .*", "", heading))

    def amount(self, cell: str) -> Amount | None:
        if cell not in self._amounts:
            self._amounts[cell] = None if cell in self.blanks else read_amount(cell)
        return self._amounts[cell]

    def date(self, cell: str) -> When | None:
        if cell not in self._dates:
            self._dates[cell] = read_date(cell)
        return self._dates[cell]
