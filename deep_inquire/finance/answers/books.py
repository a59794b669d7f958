"""One company's lines, from the documents that are held of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

from deep_inquire.facts.metrics import Metric, catalogue, metric_printed_as, name_for, printed_rank
from deep_inquire.facts.recipes import tags_read
from deep_inquire.finance.answers.choosing import Chooser
from deep_inquire.finance.answers.discontinued import Discontinued, is_continuing, with_scope
from deep_inquire.finance.answers.library import Held, Holdings, recency
from deep_inquire.finance.answers.naming import Names, Rank, part_name
from deep_inquire.finance.answers.own_measures import (
    OwnMeasures,
    computed_first,
    lines_under,
    own_first,
)
from deep_inquire.finance.answers.parts.breakdowns import Breakdowns
from deep_inquire.finance.answers.timeline import (
    Key,
    as_quarter,
    key_of,
    last_split,
    latest_version,
    remainders,
)
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import (
    period_of,
    with_note,
)
from deep_inquire.finance.compute.printed import as_figure
from deep_inquire.finance.compute.statements import series
from deep_inquire.finance.providers.base import Line, Reported
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import Frequency, Term

Source = Literal["statements", "own", "anywhere"]

_MINORITY = re.compile(r"(?i)non.?controlling|minority")
_PART_OF_IT = re.compile(r"(?i)continuing|discontinued|class [a-c]\b|before")


class Books:
    def __init__(self, holdings: Holdings) -> None:
        self.holdings = holdings
        self.names = Names(holdings.facts, (holdings.name, *holdings.aliases))
        self.breakdowns = Breakdowns(holdings.facts)
        self._own = OwnMeasures(holdings.facts)
        self._chooser = Chooser(holdings.facts, self.figure)
        self.cited: dict[str, Passage] = {}  # by the id of the figure that each prints
        self.pinned: dict[tuple[str, str], list[Held]] = {}  # a part's facts, by metric and name

    def line(self, term: Term, frequency: Frequency, months: int = 0) -> Line:
        """A statement's line or the company's own measure, then a formula, then any table."""
        metric = catalogue().get(term.metric) or printed_metric(term)
        if metric.name == "dividends":
            metric = catalogue()["dividends_paid"]
        found: dict[object, Figure] = {}
        periods: dict[object, Period] = {}
        refused: list[tuple[Period, str]] = []
        lines = lines_under(metric)
        has_own = not term.words and any(
            self._own.of(one) for one in (metric, *(catalogue()[name] for name in lines))
        )
        sources: tuple[Source, ...] = ("statements", "own", "anywhere")
        for source in (one for one in sources if has_own or one != "own"):

            def read(part: Metric, reported: Reported, source: Source = source) -> Line:
                wording = term.wording if part is metric else ""
                # Capital spending is that of continuing operations, where they are shown apart.
                continuing = part.name == "operating_cash_flow" and "capex" in lines
                return self._read(
                    part, term.words, wording, reported, source, continuing=continuing
                )

            line = series(read, metric, frequency, months, printed=True)
            refused += line.refused
            figures_read = {_slot(period_of(f)): f for f in line.figures}
            found = (own_first if source == "own" else computed_first)(figures_read, found)
            periods = {_slot(period): period for period in line.periods} | periods
        # A document with no fiscal calendar has another name for a quarter that a later one gives.
        by_days = {period_of(f).end: slot for slot, f in sorted(found.items(), key=_named_last)}
        for slot in found.keys() - by_days.values():
            del found[slot]
            periods.pop(slot, None)
        figures = sorted(found.values(), key=lambda figure: period_of(figure).end)
        periods |= {slot: period_of(figure) for slot, figure in found.items()}
        ordered = tuple(sorted(periods.values(), key=lambda period: period.end))
        return Line(tuple(figures), ordered, tuple(dict.fromkeys(refused)))

    def figure(self, held: Held, label: str = "") -> Figure:
        figure = as_figure(held.fact, held.passage, label, self.holdings.name, part_name(held))
        if figure.period and not figure.period.dated:
            # A note's "fiscal 2025" is the year that another document gives the days of.
            figure = replace(figure, period=self._dated.get(key_of(figure.period), figure.period))
        self.cited[figure.id] = held.passage
        return with_note(figure, held.fact.doubt and f"in doubt: {held.fact.doubt}")

    def _read(
        self,
        metric: Metric,
        words: str,
        wording: str,
        frequency: Reported,
        source: Source,
        *,
        continuing: bool,
    ) -> Line:
        refused: list[tuple[Period, str]] = []
        versions: defaultdict[Key, list[tuple[Passage, Figure]]] = defaultdict(list)
        for group in self._candidates(metric, words, wording, source):
            is_mixed = not words and self._discontinued.are_beside(metric.name, group[0][1])
            apart = [(r, h) for r, h in group if is_mixed and continuing and is_continuing(h)]
            try:
                if figure := self._chooser.chosen(metric, words, wording, apart or group):
                    if is_mixed:
                        figure = with_scope(figure, [held for _, held in group])
                    versions[key_of(group[0][1].period)].append((group[0][1].passage, figure))
            except Incalculable as error:
                refused.append((group[0][1].period, str(error)))
        latest = {key: latest_version(found) for key, found in versions.items()}
        if metric.kind in ("per_share", "average_shares") and (split := last_split(versions)):
            for key, found in versions.items():
                if max(recency(passage) for passage, _ in found) <= split:
                    old = latest.pop(key)
                    reason = (
                        f"it is here only as {format_figure(old)}, from before a stock split "
                        "for which later filings recast their figures"
                    )
                    refused.append((period_of(old), reason))
        if words and metric.statement != "printed":
            latest = {
                key: replace(f, segment=f.segment or _part(words, f)) for key, f in latest.items()
            }
        for figure in self.holdings.figures if not words else ():
            if figure.metric == metric.name and figure.period and not figure.segment:
                latest.setdefault(key_of(figure.period), replace(figure, headline=True))
        if frequency == "annual":
            # With no fiscal calendar, balances that are all a year apart stand for their years.
            days = {quarter for _, quarter, months in latest if not months}
            yearly = {4, *days} if len(days) == 1 and min(days) < 0 else {4}
            figures = [
                f
                for (_, quarter, months), f in latest.items()
                if months == 12 or (not months and quarter in yearly)
            ]
        else:
            figures = [
                as_quarter(f)
                for (_, _, months), f in latest.items()
                if months in (0, 3)
                and not (
                    months == 0 and metric.kind == "flow" and period_of(f).label.startswith("FY")
                )
            ]
            figures += (
                remainders(latest)
                if metric.kind == "flow" and metric.statement != "printed"
                else ()
            )
        figures.sort(key=lambda figure: period_of(figure).end)
        spans = tuple(figure for (_, _, months), figure in latest.items() if months > 3)
        return Line(tuple(figures), tuple(map(period_of, figures)), tuple(refused), spans)

    def _candidates(
        self, metric: Metric, words: str, wording: str, source: Source
    ) -> Iterable[list[tuple[Rank, Held]]]:
        """For each document and period, the facts that may be the line."""
        ranked: Iterable[tuple[Rank, Held]]
        if (metric.name, words) in self.pinned:
            # A segment's "Total revenues" has fees in it that its "Net sales" has not.
            parts = self.pinned[metric.name, words]
            ranked = (((_preference(metric, held.fact.tag),), held) for held in parts)
        elif words:
            ranked = self.names.matches(
                None if metric.statement == "printed" else metric, words, wording
            )
        elif source == "own" and (own := self._own.of(metric)):
            ranked = (((0,), held) for held in own)
        else:
            ranked = self._whole(metric, wording, anywhere=source == "anywhere")
        groups = defaultdict(list)
        for rank, held in ranked:
            has_length = held.period.start is not None
            if (
                metric.statement == "printed"
                or metric.kind == "ratio"
                or has_length != (metric.kind == "balance")
            ):
                groups[held.passage.url, key_of(held.period)].append((rank, held))
        return groups.values()

    def _whole(
        self, metric: Metric, wording: str, *, anywhere: bool
    ) -> Iterator[tuple[Rank, Held]]:
        # Walmart's "net sales" are a line of their own, beside its total revenues.
        own_name = wording.lower() if wording.lower() != metric.label.lower() else ""
        tags = tags_read(metric)
        for held in self._company_wide:
            fact = held.fact
            if (fact.unit == "%") != (metric.unit == "%"):
                continue
            in_statement = bool(held.statement) and held.statement == metric.statement
            is_so_called = bool(own_name) and fact.label.lower() == own_name
            if in_statement and is_so_called and metric.name == "revenue":
                yield (0,), held
            elif fact.tag and fact.tag.rpartition(":")[2] in tags:
                yield (1,), held
            elif fact.metric == metric.name and in_statement:
                is_a_part = bool(_PART_OF_IT.search(fact.label)) or self._is_after_dividends(held)
                yield (2, is_a_part, printed_rank(metric, fact.label)), held
            elif in_statement and metric.summed and _is_summed(metric, fact.label):
                yield (3,), held
            elif in_statement and wording and metric_printed_as(fact.label) == metric and fact.tag:
                # A railroad tags its "Total operating expenses" as all its costs.
                yield (4, False), held
            elif fact.metric == metric.name and anywhere and self._may_stand_in(held, metric):
                yield (4, fact.row is None), held

    def _is_after_dividends(self, held: Held) -> bool:
        """With no minority to take out, what goes to common holders is less preferred dividends."""
        is_common = "attributable to common" in held.fact.label.lower()
        return is_common and held.passage.url not in self._with_minorities

    @cached_property
    def _with_minorities(self) -> set[str]:
        rows = (held for held in self.holdings.facts if held.statement == "income")
        return {held.passage.url for held in rows if _MINORITY.search(held.fact.label)}

    def _may_stand_in(self, held: Held, metric: Metric) -> bool:
        """If a filing's statement lacks a line, one of that name in a note may be another's."""
        return (held.passage.url, metric.statement) not in self._statements

    @cached_property
    def _discontinued(self) -> Discontinued:
        return Discontinued(self.holdings.facts)

    @cached_property
    def _dated(self) -> dict[Key, Period]:
        return {
            key_of(held.period): held.period for held in self.holdings.facts if held.period.dated
        }

    @cached_property
    def _company_wide(self) -> list[Held]:
        return [held for held in self.holdings.facts if not (held.fact.segment or held.fact.basis)]

    @cached_property
    def _statements(self) -> set[tuple[str, str]]:
        return {
            (held.passage.url, held.statement) for held in self.holdings.facts if held.statement
        }


def printed_metric(term: Term) -> Metric:
    name = name_for(term.wording)
    return Metric(name=name, label=term.wording, statement="printed")


def _preference(metric: Metric, tag: str) -> int:
    name = tag.rpartition(":")[2]
    return metric.tags.index(name) if name in metric.tags else len(metric.tags)


def _is_summed(metric: Metric, label: str) -> bool:
    text = label.lower()
    return any(word in text for word in metric.summed) and not re.search(
        "total|receivable|securities|invest", text
    )


def _part(words: str, figure: Figure) -> str:
    """The asker's words, where they name more than a basis that the figure has already."""
    return "" if figure.basis != "GAAP" or figure.entity.endswith(words) else words


def _named_last(entry: tuple[object, Figure]) -> tuple[bool, bool]:
    """What is printed comes after what is derived, and a fiscal quarter after a day."""
    return not entry[1].inputs, bool(period_of(entry[1]).fiscal_quarter)


def _slot(period: Period) -> object:
    return key_of(period)[:2]
