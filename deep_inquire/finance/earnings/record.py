"""A company's releases in order: how each range moved, and the result against it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache

from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.finance.earnings.figures import figures_of
from deep_inquire.finance.earnings.reading import Outlook, read_outlook
from deep_inquire.finance.earnings.releases import Release, period_label
from deep_inquire.finance.earnings.results import Results
from deep_inquire.finance.earnings.statements import Range, Statement
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import When
from deep_inquire.types.figures import Figure
from deep_inquire.types.guidance import GuidanceRange, UnreadGuidance

_LONGEST_GAP = 135  # days between two releases, with none missing between them
_SPLIT = re.compile(r"(?i)\b(?:stock|share) split\b")
_MOST_ROUNDING = Decimal("0.01")  # of an amount: "$11 billion" does not take in 11.4


@dataclass(frozen=True)
class Issued:
    release: Release
    statement: Statement


class Record:
    """`reports` are other filings, which give the results of periods that no release here does."""

    def __init__(self, releases: Iterable[Release], reports: Sequence[Release] = ()) -> None:
        copies = {(one.quarter, one.issued or one.quarter or one): one for one in releases}
        self.releases = _in_order(list(copies.values()))
        self._reports = reports
        self._figures: dict[str, Figure] = {}
        self._passages: dict[str, Passage] = {}
        self.outlook = cache(read_outlook)
        self.results = cache(Results)

    def issued_in(self, release: Release) -> list[Issued]:
        return [Issued(release, one) for one in self.outlook(release).statements]

    def last_issued_for(self, when: When, before: Release) -> list[Issued]:
        """The newest range of each measure."""
        earlier = self.releases[: self.releases.index(before)]
        every = (one for release in earlier for one in self.issued_in(release))
        return list({o.statement.measure: o for o in every if o.statement.period == when}.values())

    def row(self, issued: Issued) -> GuidanceRange:
        release, statement = issued.release, issued.statement
        measure, stated = statement.measure, statement.range
        previous, before = self._previous(issued)
        actual = self.actual(issued)
        label = period_label(statement.period)
        return GuidanceRange(
            id=f"{self.releases.index(release)} {label} {measure.metric} {measure.basis}",
            metric=measure.metric,
            basis=measure.basis,
            period=label,
            issued=release.issued,
            low=stated.low,
            high=stated.high,
            unit=stated.unit,
            actual=actual.value if actual else None,
            outcome=outcome_of(actual.value, stated) if actual else None,
            source=stated.passage.url,
            page=stated.passage.page,
            label=measure.label,
            move=move_of(previous, stated) if previous else statement.move or None,
            previous_low=previous.low if previous else None,
            previous_high=previous.high if previous else None,
            range_figures=self.keep(*figures_of(release, statement, stated)),
            previous_figures=self.keep(*before),
            actual_figure="".join(self.keep(actual)),
        )

    def actual(self, issued: Issued) -> Figure | None:
        statement = issued.statement
        when, stated = statement.period, statement.range
        last = When(year=when.year, part=when.part or 4, months=3)
        reporting = [r for r in (*self._reports, *self.releases) if r.quarter == last]
        if when.months == 6 or not reporting:
            return None
        report = reporting[-1]
        figure = self.results(report).of(statement.measure, when)
        if not figure or figure.unit != stated.unit or self._is_split(issued, report):
            return None
        guided = stated.low or stated.high or Decimal(0)
        # Revenue does not miss by half: the range was a segment's, or its scale was misread.
        is_odd = (
            statement.measure.metric == "revenue" and not guided / 2 < figure.value < guided * 2
        )
        return None if is_odd else figure

    def unread(self, outlook: Outlook) -> Iterator[UnreadGuidance]:
        for one in outlook.unread:
            digest = self.cite(one.passage)
            yield UnreadGuidance(id=f"{digest} {one.text}", passage=digest, text=one.text)

    def keep(self, *figures: Figure | None) -> tuple[str, ...]:
        """Their ids. They and the passages that print them will be in `evidence`."""
        self._figures |= {figure.id: figure for figure in figures if figure}
        return tuple(figure.id for figure in figures if figure)

    def cite(self, passage: Passage) -> str:
        self._passages[passage.digest] = passage
        return passage.digest

    def evidence(self) -> tuple[tuple[Passage, ...], tuple[Figure, ...]]:
        figures = flatten(self._figures.values())
        places = {(figure.url, figure.spot.passage) for figure in figures if figure.spot}
        urls = {url for url, _ in places}
        printing = {
            passage.digest: passage
            for release in (*self.releases, *self._reports)
            if release.cover.url in urls
            for passage in release.passages
            if (passage.url, passage.digest) in places
        }
        days = {release.cover.url: release.issued for release in self.releases}
        passages = (printing | self._passages).values()
        dated = (replace(one, published=days.get(one.url) or one.published) for one in passages)
        return tuple(dated), tuple(figures)

    def _previous(self, issued: Issued) -> tuple[Range | None, list[Figure]]:
        """The range before it, as its own release recalls it or else as the last one gave it."""
        release, statement = issued.release, issued.statement
        if statement.previous:
            return statement.previous, figures_of(release, statement, statement.previous)
        for earlier in reversed(self.releases[: self.releases.index(release)]):
            if not _is_just_before(earlier, release):
                break
            for old in self.outlook(earlier).statements:
                is_same = (old.measure, old.period) == (statement.measure, statement.period)
                if is_same and old.range.unit == statement.range.unit:
                    if self._is_split(Issued(earlier, old), release):
                        return None, []
                    return old.range, figures_of(earlier, old, old.range)
        return None, []

    def _is_split(self, issued: Issued, later: Release) -> bool:
        """Whether figures per share may have been recast between the two."""
        measure = issued.statement.measure
        is_per_share = measure.is_per_share and measure.form == "level"
        return is_per_share and any(_SPLIT.search(passage.text) for passage in later.passages)


def _in_order(releases: Sequence[Release]) -> list[Release]:
    if all(one.day for one in releases):
        return sorted(releases, key=lambda one: one.day or date.min)
    return sorted(releases, key=lambda one: _count(one.quarter or When()))


def _count(quarter: When) -> int:
    return 4 * quarter.year + quarter.part


def _is_just_before(earlier: Release, later: Release) -> bool:
    if earlier.quarter and later.quarter:
        return _count(later.quarter) - _count(earlier.quarter) <= 1
    return bool(earlier.day and later.day and (later.day - earlier.day).days < _LONGEST_GAP)


def move_of(old: Range, new: Range) -> str:
    if old == new:
        return "kept"
    ends = ((old.low, new.low), (old.high, new.high))
    ways = [b.compare(a) for a, b in ends if a is not None and b is not None]
    if not any(ways):
        return "changed"  # an open end was closed, or the reverse
    if min(ways) >= 0 or max(ways) <= 0:
        return "raised" if max(ways) > 0 else "lowered"
    return "narrowed" if ways[0] > 0 else "widened"


def outcome_of(actual: Decimal, stated: Range) -> str:
    """A single number is met by a result that rounds to it."""
    slack = Decimal(0)
    if stated.low == stated.high and stated.low is not None:
        slack = stated.bounds.first.precision / 2
        if stated.unit not in ("%", "pp"):
            slack = min(slack, abs(stated.low) * _MOST_ROUNDING)
    if stated.high is not None and actual > stated.high + slack:
        return "above"
    return "below" if stated.low is not None and actual < stated.low - slack else "within"
