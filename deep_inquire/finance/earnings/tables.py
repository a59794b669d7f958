"""Guidance in rows and columns, whether a table was found or only its lines of text are left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from deep_inquire.facts.tables.layout import unmarked
from deep_inquire.facts.tables.units import Units, read_units
from deep_inquire.finance.earnings.bounds import Bounds, find_bounds
from deep_inquire.finance.earnings.measures import is_effect, measure_of
from deep_inquire.finance.earnings.phrases import (
    AHEAD,
    BASES,
    GROWS,
    Phrase,
    blanked,
    read_phrase,
)
from deep_inquire.finance.earnings.releases import Release, is_known, one_period, within
from deep_inquire.finance.earnings.statements import (
    Context,
    Range,
    Statement,
    Unread,
    ranged,
    spot_at,
)
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot, When

_EMPTY = re.compile(r"(?i)\W*(?:n/?[am]|no impact)?\W*")
_TO = re.compile(r"(?i)\s*(?:to|[-–—])\s*")
_BASIS = re.compile(r"(?i)(?:non-)?gaap\b")
_CURRENT = re.compile(r"(?i)\bcurrent\b")
_RECONCILING = re.compile(r"(?i)\W*(?:plus|less|add|add back|deduct|adjustments?|excluding)\b")
_ROLE = re.compile(
    r"(?i)\b(?:(?:non-)?gaap|adjusted|low|high|prior|previous|current|updated|revised)\b"
)
_NO_WORDS = Phrase()
_RECONCILIATION = re.compile(r"(?i)reconciliation(?: of|\W*$)|reconciled")
_ENDS = frozenset({"low", "high", "middle"})
_OF_A_COLUMN = frozenset({*BASES, *GROWS, "continuing", "excluding", "apart"})
_HEADLINES = ("revenue", "net_income", "eps_diluted", "operating_income", "free_cash_flow")


@dataclass(frozen=True)
class _Column:
    phrase: Phrase = _NO_WORDS
    period: When | None = None
    units: Units = Units()
    heading: str = ""


@dataclass(frozen=True)
class _Cell:
    place: int
    column: _Column
    bounds: Bounds
    phrase: Phrase
    spots: tuple[Spot, ...]


class TableReader:
    """It keeps its columns from one call to the next, since a PDF's table may come in pieces."""

    def __init__(self, release: Release, context: Context, caption: str = "") -> None:
        self._release, self._context = release, context
        self._reconciles = bool(_RECONCILIATION.search(caption))
        self._columns: list[_Column] = []
        self._group = _Column()
        self._above: Phrase | None = None  # the last row's name, for one that says only "growth"
        self.statements: list[Statement] = []
        self.unread: list[Unread] = []

    @property
    def width(self) -> int:
        return len(self._columns) + 1

    def is_heading(self, cells: Sequence[str]) -> bool:
        return any(self._heads(cell) for cell in cells[1:])

    def read(self, cells: Sequence[str], passage: Passage, number: int | None) -> None:
        """`number` is the row's among its table's. The header has none, and nor has a line."""
        label, *values = cells
        if self.is_heading(cells) or not self._columns:
            self._head(label, values, is_anew=number is None or bool(self.statements))
        found = [find_bounds(value) for value in values]
        if not any(found):
            if not self.is_heading(cells):
                self._start_group(label, values)
            return
        labels = self._labels(label, max(map(len, found)))
        text = " ".join(filter(None, cells))
        for place, name in enumerate(labels):
            spot = Spot(
                passage=passage.digest,
                printed="",
                section=passage.heading,
                words=text if number is None else unmarked(label),
                row=number,
            )
            own = [one[place : place + 1] * (len(one) == len(labels)) for one in found]
            if not self._read_row(name, values, own, passage, spot):
                self.unread.append(Unread(passage, text))

    def _column(self, text: str) -> _Column:
        for bounds in reversed(find_bounds(text)):
            text = blanked(text, bounds.start, bounds.end)
        timed = self._release.timed(text)
        phrase = read_phrase(timed.text)
        if phrase.name.lower() == "current":
            phrase = Phrase((), phrase.marks)
        issued = self._release.issued
        if issued and any(day.when.month != issued.month for day in timed.days):
            phrase = phrase.marked(frozenset({"prior"}))  # "as of April 25", in July
        elif timed.days and not (
            issued and (timed.periods or phrase.has(*AHEAD) or not phrase.words)
        ):
            phrase = phrase.marked(frozenset({"past"}))
        if timed.compared and not timed.periods:
            phrase = phrase.marked(frozenset({"past"}))
        period = one_period(timed.periods, text)
        return _Column(phrase, period, read_units(text), " ".join(text.split()))

    def _heads(self, cell: str) -> bool:
        column = self._column(cell)
        is_role = column.phrase.has(*AHEAD, *BASES, *_ENDS, "prior", "past") or _CURRENT.search(
            cell
        )
        # A heading may have been run into the first row's cell: "Non-GAAP $10.5 billion".
        return bool(column.period or _BASIS.match(cell) or (is_role and not find_bounds(cell)))

    def _head(self, corner: str, cells: Sequence[str], *, is_anew: bool) -> None:
        """A heading under another adds to it, and one over several columns is in the first."""
        texts = [self._column(cell).heading for cell in cells]
        if not is_anew and len(self._columns) == len(cells):
            spread, over = [], ""
            for column in self._columns:
                over = column.heading or over
                spread.append(over)
            texts = [
                f"{over} {text}" if text else "" for over, text in zip(spread, texts, strict=True)
            ]
        self._columns = list(map(self._column, texts))
        own = self._column(corner)
        self._context = replace(
            self._context,
            period=within(own.period, self._context.period),
            units=own.units if own.units.scale else self._context.units,
        )
        self._group = _Column()

    def _start_group(self, label: str, values: Sequence[str]) -> None:
        if not label.strip() or not all(map(_EMPTY.fullmatch, values)):
            return
        group = self._column(label)
        if _RECONCILING.match(label):
            self._reconciles = True
        elif not any(map(str.strip, values)):
            self._group = replace(group, period=group.period or self._group.period)

    def _labels(self, label: str, count: int) -> list[str]:
        """Two rows of a PDF's table may have been taken for one, with two ranges in each cell."""
        words = label.split()
        for cut in range(1, len(words)) if count == 2 else ():
            labels = [" ".join(words[:cut]), " ".join(words[cut:])]
            phrases = [read_phrase(one) for one in labels]
            if all(map(measure_of, phrases)) and len(phrases[0].words) + len(phrases[1].words) < 5:
                is_whole = not read_phrase(words[cut]).has("per_share") and words[cut][0].isupper()
                if is_whole and words[cut].lower() not in ("per", "share"):
                    return labels
        return [label]

    def _read_row(
        self,
        label: str,
        values: Sequence[str],
        found: Sequence[Sequence[Bounds]],
        passage: Passage,
        spot: Spot,
    ) -> bool:
        """False if it may hold guidance that was not read."""
        row = self._column(label)
        phrase = self._named(row.phrase)
        is_item = self._reconciles and not self._is_a_total(phrase)
        if is_effect(phrase) or is_item or phrase.has("past"):
            return True
        self._above = phrase
        in_a_table = spot.row is not None or bool(passage.table)
        cells = list(self._cells(values, found, spot, in_a_table=in_a_table))
        cells = list(self._spanning(cells, values))
        wanted = [
            c
            for c in self._columns[: len(values)]
            if is_known(self._period(row, c)) and not c.phrase.has("past", "prior", "middle")
        ]
        read = [(cell, self._range(row, phrase, cell, passage)) for cell in _paired(cells)]
        stated = [(cell, one) for cell, one in read if one]
        is_prior = phrase.has("prior")
        for cell, statement in stated:
            if not (is_prior or cell.column.phrase.has("prior")):
                earlier = (
                    old.range
                    for other, old in stated
                    if other.column.phrase.has("prior")
                    and (old.measure, old.period) == (statement.measure, statement.period)
                )
                recalled: list[Range] = list(earlier)
                previous = recalled[0] if len(recalled) == 1 else None
                self.statements.append(replace(statement, previous=previous))
        return is_prior or not wanted or any(not c.column.phrase.has("prior") for c, _ in stated)

    def _named(self, phrase: Phrase) -> Phrase:
        """With what its group, the row above or the lines above the table add to it."""
        group = self._group.phrase
        if not phrase.words and phrase.has("organic") and not group.words:
            phrase = Phrase(("revenue",), phrase.marks)
        elif not phrase.words and phrase.has(*GROWS) and self._above:
            phrase = Phrase(self._above.words, phrase.marks | self._above.marks & {"per_share"})
            phrase = phrase.marked(self._above.marks & BASES - {"gaap"})
        elif group.words and not (measure_of(group) and measure_of(phrase)):
            # "Services" under "Revenue", or "Revenue" under "Services"
            first, last = (phrase, group) if measure_of(group) else (group, phrase)
            marks = group.marks - BASES if phrase.has(*BASES) else group.marks
            phrase = Phrase((*first.words, *last.words), phrase.marks | marks)
        for marks in (frozenset() if group.words else group.marks, self._context.marks):
            phrase = phrase.marked(marks - BASES if phrase.has(*BASES) else marks)
        return phrase

    def _is_a_total(self, phrase: Phrase) -> bool:
        measure = measure_of(phrase)
        return bool(
            measure and (phrase.has(*BASES) or measure.is_percentage or measure.name in _HEADLINES)
        )

    def _period(self, row: _Column, column: _Column) -> When | None:
        outer = within(self._group.period, self._context.period)
        if row.period and row.period.part and column.period and not column.period.part:
            return row.period
        return within(column.period, within(row.period, outer))

    def _cells(
        self,
        values: Sequence[str],
        found: Sequence[Sequence[Bounds]],
        spot: Spot,
        *,
        in_a_table: bool,
    ) -> Iterator[_Cell]:
        for place, (value, own, column) in enumerate(
            zip(values, found, self._columns, strict=False)
        ):
            if own:
                said = Phrase() if self._heads(value) else self._column(value).phrase
                # In a line of text, the cells from this one on are its last words.
                at = len(spot.words) - len(" ".join(filter(None, values[place:])))
                where = replace(spot, heading=column.heading, column=place + 1)
                where = where if in_a_table else replace(spot, heading=column.heading, at=at)
                yield _Cell(place, column, own[0], said, (where, where))

    def _spanning(self, cells: list[_Cell], values: Sequence[str]) -> Iterator[_Cell]:
        """A range may take three cells, and any may have its heading: "$1.50", "to", "$1.60"."""
        while cells:
            cell = cells.pop(0)
            if cells and cells[0].place == cell.place + 2 and _TO.fullmatch(values[cell.place + 1]):
                headed = (one for one in self._columns[cell.place : cell.place + 3] if one.heading)
                cell = _joined(replace(cell, column=next(headed, cell.column)), cells.pop(0))
            yield cell

    def _range(
        self, row: _Column, named: Phrase, cell: _Cell, passage: Passage
    ) -> Statement | None:
        column, period = cell.column, self._period(row, cell.column)
        if column.phrase.words or column.phrase.has("past", *_ENDS) or cell.phrase.words:
            return None
        marks = column.phrase.marks & _OF_A_COLUMN | cell.phrase.marks
        bases = [own & {"gaap", "adjusted"} for own in (marks, named.marks)]
        if all(bases) and bases[0] != bases[1]:
            return None
        phrase = named.marked(marks)
        # A column of changes may hold the change in the guidance, and not growth.
        is_revision = column.phrase.has(*GROWS) and any(
            c.phrase.has("prior") for c in self._columns
        )
        measure = measure_of(phrase)
        if not (measure and period and is_known(period)) or is_revision or self._context.of_a_part:
            return None
        scales = (row.units, column.units, self._group.units)
        units = next((one for one in scales if one.scale), self._context.units)
        found = ranged(measure, cell.bounds, phrase, units, passage, cell.spots[0])
        if not found or (found[0].says_gaap and not found[0].is_plain):
            return None
        spots = tuple(map(spot_at, cell.spots, found[1].bounds.numbers))
        return Statement(measure=found[0], period=period, range=replace(found[1], spots=spots))


def _paired(cells: list[_Cell]) -> Iterator[_Cell]:
    """A low column and the high one after it hold one range."""
    for place, cell in enumerate(cells):
        later = (one for one in cells[place + 1 : place + 3] if one.column.phrase.has("high"))
        high = next(later, None) if cell.column.phrase.has("low") else None
        yield _joined(cell, high) if high else cell


def _joined(low: _Cell, high: _Cell) -> _Cell:
    phrase = Phrase(low.column.phrase.words, low.column.phrase.marks - _ENDS)
    is_odd = low.bounds.last or high.bounds.last or low.phrase.words or high.phrase.words
    return replace(
        low,
        column=replace(low.column, phrase=phrase),
        bounds=replace(low.bounds, last=high.bounds.first, broken=bool(is_odd)),
        spots=(low.spots[0], high.spots[0]),
    )


def cells_of(line: str) -> list[str] | None:
    """A line of text as a row, if it ends in several ranges with only spaces between them."""
    found = find_bounds(line)
    gaps = (line[one.end : other.start] for one, other in pairwise(found))
    if len(found) < 2 or any(gap.strip(" ~") for gap in gaps) or line[found[-1].end :].strip():
        return None
    return [line[: found[0].start].strip(" ~"), *(line[one.start : one.end] for one in found)]


def headings_of(line: str, count: int, release: Release) -> list[str] | None:
    """A line of text as `count` headings: periods, bases, or the new and the old."""
    starts = [named.start for named in release.timed(line).periods]
    if len(starts) != count:
        starts = [word.start() for word in _ROLE.finditer(line)]
    if len(starts) != count:
        return None
    return [line[start:end] for start, end in zip([0, *starts], [*starts, len(line)], strict=True)]
