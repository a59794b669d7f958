"""What a release reports, by the measures of guidance. Two candidates that differ give none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.tables.layout import bare, compares
from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.answers.library import Held, Holdings
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import growth, points
from deep_inquire.finance.compute.printed import period_of_fact
from deep_inquire.finance.earnings.measures import Measure, is_loss, measure_of
from deep_inquire.finance.earnings.phrases import BASES, GROWS, Phrase, read_phrase
from deep_inquire.finance.earnings.releases import Release, period_label
from deep_inquire.types.facts import Fact, When
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Term

_OF_A_PART = re.compile(r"(?i)\b(?:segment|division)s?\b")
_RECONCILING = re.compile(r"(?i)\W*(?:plus|less|add|deduct)\b|.*\b(?:adjustments?|reconcil)")


def year_before(when: When) -> When:
    return replace(when, year=when.year - 1)


def change_in(old: Figure, new: Figure) -> Figure | None:
    """None where it has no meaning, as from a loss or to one."""
    with suppress(Incalculable):
        return points(old, new, "yoy") if new.unit == "%" else growth(old, new, "yoy")
    return None


class Results:
    """Of the quarter that a document reports, of its year if that has ended, and a year before."""

    def __init__(self, release: Release) -> None:
        assert release.quarter
        self.release, self.quarter = release, release.quarter
        year = [When(year=self.quarter.year, months=12)] * (self.quarter.part == 4)
        self.periods = [self.quarter, *year]
        self.books = Books(Holdings(release.names[0], release.names[1:], list(self._held())))

    def of(self, measure: Measure, when: When) -> Figure | None:
        if measure.in_doubt:
            return None
        if measure.form == "level" and measure.basis == "GAAP" and not measure.is_percentage:
            stated = None if measure.continuing else self._from_statements(measure, when)
            return stated or self._printed(measure, when)
        if (measure, when) in self._index:
            return self._printed(measure, when)
        if measure.form == "level":
            return self._from_statements(measure, when) if measure.basis == "GAAP" else None
        if measure.organic or measure.constant_currency:
            return None  # last year's level is not on the same basis
        level = replace(measure, form="level")
        old, new = self.of(level, year_before(when)), self.of(level, when)
        return change_in(old, new) if old and new else None

    def _from_statements(self, measure: Measure, when: When) -> Figure | None:
        if measure.name not in catalogue():
            return None
        term = Term(wording=catalogue()[measure.name].label, metric=measure.name)
        line = self.books.line(term, "quarterly" if when.part else "annual")
        label = period_label(when)
        return next((f for f in line.figures if f.period and f.period.label == label), None)

    def _printed(self, measure: Measure, when: When) -> Figure | None:
        every = self._index.get((measure, when), [])
        found = [entry for entry in every if entry[0].continuing == measure.continuing]
        # An adjusted figure leaves out what was discontinued, whether or not it says so.
        found = found or (every if not measure.is_plain else [])
        if not found:
            return None
        own, finest, lost = min(found, key=lambda entry: _step(entry[1].fact))
        for _, other, _ in found:
            gap = abs(_size(other) - _size(finest))
            if gap > _step(other.fact) / 2:
                return None
        fact = replace(finest.fact, basis="" if measure.is_plain else "adjusted")
        figure = self.books.figure(replace(finest, fact=fact), replace(own, says_gaap=False).label)
        is_outflow = measure.name in catalogue() and catalogue()[measure.name].outflow
        if measure.form == "level" and (lost or is_outflow):
            figure = replace(figure, value=abs(figure.value) * (-1 if lost else 1))
        return figure

    @cached_property
    def _index(self) -> dict[tuple[Measure, When], list[tuple[Measure, Held, bool]]]:
        index = defaultdict(list)
        for held in self.books.holdings.facts:
            phrase = self._phrase(held)
            if not (phrase and (measure := measure_of(phrase))) or phrase.has("excluding"):
                continue
            unit, grows = held.fact.unit or "", phrase.has(*GROWS)
            if measure.is_percentage:
                fits = unit == ("pp" if grows else "%")
                measure = replace(measure, form="change" if grows else "level")
            elif unit == "%":
                fits = (grows or measure.is_always_growth) and not phrase.has("fall")
                measure = replace(measure, form="growth")
            else:
                fits = bool(unit) and not grows and measure.is_per_share == ("/" in unit)
            if fits and not (measure.says_gaap and not measure.is_plain):
                index[measure, held.fact.periods[0]].append((measure, held, is_loss(phrase)))
        return index

    def _phrase(self, held: Held) -> Phrase | None:
        """A row's label, if it is of the whole company and its basis is not in doubt."""
        fact, table = held.fact, held.passage.table
        if fact.segment or fact.doubt or not (table and fact.path) or compares(fact.heading):
            return None
        titles = (held.passage.own_heading, *table.caption[-2:])
        column, row, *groups = map(self._read, (bare(fact.heading), *reversed(fact.path)))
        if column.words or any(_OF_A_PART.search(title) for title in titles):
            return None
        if not row.words and groups:  # "Diluted" under "Adjusted earnings per share"
            row = groups.pop(0).marked(row.marks)
        for group, label in zip(groups[:1], fact.path[-2:-1], strict=False):
            if group.words and not (measure_of(group) or _RECONCILING.match(label)):
                return None
            if not group.words:
                row = row.marked(group.marks & {"continuing", *(() if row.has(*BASES) else BASES)})
        row = row.marked(column.marks & BASES)
        return (
            None if fact.basis and not row.has(*BASES) and "cash" not in row.name.lower() else row
        )

    def _read(self, text: str) -> Phrase:
        return read_phrase(self.release.timed(text).text)

    def _held(self) -> Iterator[Held]:
        wanted = {*self.periods, *map(year_before, self.periods)}
        for passage in self.release.passages:
            for fact in passage.facts or () if passage.table else ():
                when = self._period(fact) if fact.basis != "forecast" else None
                if fact.value is not None and when in wanted and when:
                    dated = replace(fact, periods=(when,))
                    if period := period_of_fact(dated):
                        yield Held(dated, passage, period)

    def _period(self, fact: Fact) -> When | None:
        """A column may leave the year unsaid, or give only a day where no calendar is known."""
        if len(fact.periods) != 1 or (when := fact.periods[0]).earlier:
            return None
        own = self.quarter
        if when.months not in (3, 12):
            return None
        if when.month and not self.release.cover.identity.year_end:
            year, month = self._last_month
            if when.month != month:
                return None
            when = replace(when, year=own.year - (year - when.year), part=own.part)
        elif when.months == 12 and when.month and own.part != 4:
            return None  # twelve months that are no fiscal year
        part = when.part if when.months == 3 else 0
        if when.months == 3 and not part:
            return None
        return When(year=when.year or own.year, part=part, months=when.months)

    @cached_property
    def _last_month(self) -> tuple[int, int]:
        day = self.release.day
        named = (
            (when.year, when.month)
            for passage in self.release.passages
            for fact in passage.facts or ()
            for when in fact.periods
            if when.months == 3 and when.month
        )
        return max((m for m in named if not day or m <= (day.year, day.month)), default=(0, 0))


def _size(held: Held) -> Decimal:
    return abs(held.fact.value or Decimal(0))


def _step(fact: Fact) -> Decimal:
    """What its last printed digit is worth."""
    decimals = re.search(r"\.(\d+)", fact.printed)
    is_scaled = fact.unit not in ("%", "pp") and "/" not in (fact.unit or "")
    return Decimal(1).scaleb(fact.scale * is_scaled - (len(decimals[1]) if decimals else 0))
