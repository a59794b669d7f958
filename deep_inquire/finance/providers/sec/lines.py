"""From facts as filed to one figure a year or a quarter."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from deep_inquire.facts.borrowings import agree
from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import (
    DAY,
    Span,
    days_in,
    is_quarter,
    is_year,
    months_in,
    near,
)
from deep_inquire.facts.recipes import Term, spell
from deep_inquire.finance.compute.formulas import derive, new_figure, period_of, with_note
from deep_inquire.finance.providers.base import Line, ProviderError, Reported
from deep_inquire.finance.providers.sec.facts import CompanyFacts, FiledValue
from deep_inquire.finance.providers.sec.share_counts import ShareCounts
from deep_inquire.finance.providers.sec.splits import factor_since, find_splits
from deep_inquire.text.numbers import in_full
from deep_inquire.types.figures import Figure, Period

PROVIDER = "SEC EDGAR"
_RESTATED = "restated from"
_ROUNDED = Decimal("0.005")  # a count in millions has lost its last digits
_LONG_PERIODS = {371: "a 53-week year", 98: "a 14-week quarter"}


class Lines:
    """The statement lines of one company."""

    def __init__(self, company: Company, facts: CompanyFacts, archive: str, read_at: datetime):
        self._company = company
        self._facts = facts
        self._calendar = facts.calendar
        self._archive = archive
        self._read_at = read_at
        self._made: dict[tuple[Metric, Reported], Line] = {}

    def line(self, metric: Metric, frequency: Reported) -> Line:
        if (metric, frequency) not in self._made:
            self._made[metric, frequency] = self._line(metric, frequency)
        return self._made[metric, frequency]

    def _line(self, metric: Metric, frequency: Reported) -> Line:
        source = self._share_counts if metric.unit == "shares" else self._facts
        versions = list(source.versions(metric).values())
        periods = self._periods(frequency)
        if metric.kind == "balance":
            figures = list(self._balances(metric, versions, periods))
        elif frequency == "annual":
            figures = list(self._years(metric, versions))
        else:
            figures = list(self._quarters(metric, versions))
        # Filers are at times a day out in a period's dates. The latest filing stands.
        by_label = {period_of(f).label: f for f in sorted(figures, key=_standing)}
        known = {p.label: p for p in periods} | {k: period_of(f) for k, f in by_label.items()}
        refused = tuple(self._refused(metric, [p for p in periods if p.label not in by_label]))
        if refused and not by_label:
            period, reason = refused[-1]
            name = f"{self._company.name} {metric.label} for {period.label}"
            raise ProviderError(f"{name} is left out, as {reason}")
        return Line(
            tuple(sorted(map(_note_length, by_label.values()), key=lambda f: period_of(f).end)),
            tuple(sorted(known.values(), key=lambda period: period.end)),
            refused,
            tuple(self._years_to_date(metric, versions)) if frequency == "quarterly" else (),
        )

    def _years_to_date(self, metric: Metric, versions: list[list[FiledValue]]) -> Iterator[Figure]:
        """With no fourth quarter, they are the only way to twelve months of a figure per share."""
        for facts in versions if metric.kind == "per_share" else ():
            if 150 < days_in(*(span := _span(facts[-1]))) < 300:
                yield self._figure(metric, facts, self._name(*span))

    def _refused(self, metric: Metric, periods: list[Period]) -> Iterator[tuple[Period, str]]:
        reasons = {end: reason for (_, end), reason in self._facts.refusals(metric).items()}
        return ((period, reasons[period.end]) for period in periods if period.end in reasons)

    def _periods(self, frequency: Reported) -> list[Period]:
        ends = {year.end for year in self._calendar.years}
        if frequency == "annual":
            return [self._calendar.year(end) for end in sorted(ends)]
        ends |= {report.end for report in self._facts.reports.values()}
        return [self._calendar.quarter(end) for end in sorted(ends)]

    def _balances(
        self, metric: Metric, versions: list[list[FiledValue]], periods: list[Period]
    ) -> Iterator[Figure]:
        for facts in versions:
            fact = facts[-1]
            # A cover page counts shares some weeks after the period that its filing reports.
            report = self._facts.reports.get(fact.accession)
            on_cover = fact.tag.startswith("dei:")
            end = report.end if on_cover and report else fact.end
            if period := next((p for p in periods if near(p.end, end, 3)), None):
                figure = self._figure(metric, facts, replace(period, end=fact.end))
                yield with_note(figure, f"counted on {fact.end}" if on_cover else "")

    def _years(self, metric: Metric, versions: list[list[FiledValue]]) -> Iterator[Figure]:
        for facts in versions:
            start, end = _span(facts[-1])
            # Some 10-Qs report twelve months too, which is no fiscal year.
            if is_year(start, end) and any(near(y.end, end) for y in self._calendar.years):
                yield self._figure(metric, facts, self._calendar.year(end, start))

    def _quarters(self, metric: Metric, versions: list[list[FiledValue]]) -> Iterator[Figure]:
        spans = {_span(facts[-1]): facts for facts in versions}
        figures = {span: self._figure(metric, spans[span], self._name(*span)) for span in spans}
        reported = {span: figure for span, figure in figures.items() if is_quarter(*span)}
        yield from reported.values()
        if metric.kind != "flow":  # per-share figures and averages do not subtract
            return
        for span, whole in figures.items():
            if days_in(*span) < 150 or any(near(end, span[1]) for _, end in reported):
                continue
            if parts := _earlier_parts(span, figures, reported):
                yield self._remainder(whole, parts)

    def _name(self, start: date, end: date) -> Period:
        if is_quarter(start, end):
            return self._calendar.quarter(end, start)
        if is_year(start, end) and any(near(year.end, end) for year in self._calendar.years):
            return self._calendar.year(end, start)
        months = months_in(start, end)
        return Period(start=start, end=end, label=f"{months} months to {end}")

    def _remainder(self, whole: Figure, parts: list[Figure]) -> Figure:
        operands = {"whole": whole} | {f"part{n}": part for n, part in enumerate(parts)}
        less = ", ".join(period_of(part).label for part in parts)
        note = f"derived as {period_of(whole).label} less {less}"
        if len({_RESTATED in figure.note for figure in operands.values()}) > 1:
            note += "; only some of these were restated, so this quarter absorbs the correction"
        period = self._calendar.quarter(period_of(whole).end, period_of(parts[-1]).end + DAY)
        return derive(" - ".join(operands), operands, period=period, note=note, **_filing(whole))

    def _figure(self, metric: Metric, versions: list[FiledValue], period: Period) -> Figure:
        fact = versions[-1]
        folder = f"{self._archive}/{fact.accession.replace('-', '')}"
        shared: dict[str, Any] = {
            "unit": fact.unit,
            "currency": "" if metric.unit else fact.unit[:3],
            "entity": self._company.name,
            "aliases": self._company.aliases,
            "period": period,
            "basis": "IFRS" if fact.tag.startswith("ifrs") else "GAAP",
            "read_at": self._read_at,
            "provider": PROVIDER,
            "url": f"{folder}/{fact.accession}-index.htm",
            "form": fact.form,
            "accession": fact.accession,
            "filed": fact.filed,
        }
        names: dict[str, Any] = {"metric": metric.name, "metric_label": metric.label}
        if len(fact.terms) == 1:
            figure = new_figure(value=fact.value, tag=fact.tag, **names, **shared)
        else:
            terms = {
                f"x{n}": new_figure(value=value, tag=tag, metric=tag.partition(":")[2], **shared)
                for n, (tag, value, _) in enumerate(fact.terms)
            }
            template = spell(Term(f"x{n}", term.sign) for n, term in enumerate(fact.terms))
            figure = derive(template, terms, **names, **_filing(terms["x0"]) | {"tag": fact.tag})
        figure = with_note(figure, fact.note)
        factor = self._split_factor(metric, fact)
        first = versions[0]
        same_basis = self._split_factor(metric, first) == factor and first.unit == fact.unit
        rescaled = metric.unit == "shares" and (first.note or fact.note)
        if same_basis and not agree(first.value, fact.value, _ROUNDED if rescaled else Decimal(0)):
            figure = with_note(figure, f"{_RESTATED} {in_full(first.value)} (filed {first.filed})")
        return figure if factor == 1 else _after_splits(figure, factor)

    def _split_factor(self, metric: Metric, fact: FiledValue) -> Fraction:
        if metric.kind == "per_share" or metric.unit == "shares":
            return factor_since(self._splits, fact.filed)
        return Fraction(1)

    @cached_property
    def _splits(self) -> dict[date, Fraction]:
        return find_splits(self._facts, self._share_counts)

    @cached_property
    def _share_counts(self) -> ShareCounts:
        return ShareCounts(self._facts)


def _span(fact: FiledValue) -> Span:
    return fact.start or fact.end, fact.end


def _standing(figure: Figure) -> tuple[bool, date]:
    return not figure.tag.startswith("dei:"), figure.filed or date.min


def _filing(figure: Figure) -> dict[str, Any]:
    return {name: getattr(figure, name) for name in ("tag", "form", "accession", "filed")}


def _earlier_parts(
    whole: Span, figures: dict[Span, Figure], quarters: dict[Span, Figure]
) -> list[Figure]:
    """What to take from a year to date to leave its last quarter: one total, or each quarter."""
    start, end = whole
    unit = figures[whole].unit
    totals = [
        figure
        for (first, last), figure in figures.items()
        if near(first, start) and is_quarter(last + DAY, end) and figure.unit == unit
    ]
    chain: list[Figure] = []
    reached = start
    for (first, last), figure in sorted(quarters.items(), key=lambda item: item[0]):
        if near(first, reached) and last < end and figure.unit == unit:
            chain.append(figure)
            reached = last + DAY
    if not is_quarter(reached, end):
        chain = []
    if not totals:
        return chain
    latest = max(totals, key=_standing)
    outdated = any(_RESTATED in q.note and _standing(q) > _standing(latest) for q in chain)
    return chain if outdated else [latest]


def _after_splits(figure: Figure, factor: Fraction) -> Figure:
    new, old = factor.numerator, factor.denominator
    times, over = (new, old) if figure.unit == "shares" else (old, new)
    template = "filed" + (f" * {times}" if times > 1 else "") + (f" / {over}" if over > 1 else "")
    as_filed = replace(figure, metric_label=f"{figure.metric_label}, before later splits")
    note = f"adjusted for later splits of {new} for {old}"
    adjusted = derive(template, {"filed": as_filed}, metric_label=figure.metric_label)
    return replace(adjusted, note=note, **_filing(figure))


def _note_length(figure: Figure) -> Figure:
    period = period_of(figure)
    length = days_in(period.start, period.end) if period.start else 0
    return with_note(figure, _LONG_PERIODS[length]) if length in _LONG_PERIODS else figure
