"""A company's XBRL facts, as filed: every version of every period."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import (
    FiscalCalendar,
    FiscalYear,
    Span,
    add_months,
    closing_year,
    days_in,
    is_year,
)
from deep_inquire.facts.recipes import Term, follow, spell, tags_read

# Proxy statements and 8-Ks repeat figures, at times in the wrong scale.
_ANNUAL_FORMS = {"10-K", "10-KT", "20-F", "40-F"}
_PERIODIC_FORMS = _ANNUAL_FORMS | {"10-Q", "10-QT", "6-K"}
_TAXONOMIES = ("us-gaap", "ifrs-full", "dei")

Dates = tuple[date | None, date]


class TaggedTerm(NamedTuple):
    tag: str  # with its taxonomy
    value: Decimal
    sign: int = 1


@dataclass(frozen=True, kw_only=True)
class FiledValue:
    """What one filing says of one period. `terms` are the tagged values that add up to it."""

    start: date | None
    end: date
    terms: tuple[TaggedTerm, ...]
    unit: str
    accession: str
    form: str
    filed: date
    note: str = ""

    @property
    def value(self) -> Decimal:
        return sum((term.value * term.sign for term in self.terms), Decimal(0))

    @property
    def tag(self) -> str:
        return spell(Term(term.tag, term.sign) for term in self.terms)


@dataclass(frozen=True)
class Report:
    """A periodic filing, and the day to which it reports."""

    end: date
    form: str
    fiscal_year: int | None
    years: tuple[Span, ...]  # oldest first

    @property
    def is_annual(self) -> bool:
        return self.form in _ANNUAL_FORMS


class CompanyFacts:
    """The SEC's companyfacts reply, as it stood on `as_of`, for the last so many `years`."""

    def __init__(self, reply: dict[str, Any], as_of: date | None, years: int | None = None) -> None:
        self._years = years
        self._facts: dict[str, Any] = reply["facts"]
        self._cutoff = (as_of or date.max).isoformat()
        self._by_metric: dict[Metric, tuple[dict[Dates, list[FiledValue]], dict[Dates, str]]] = {}

    def _counts(self, row: dict[str, Any]) -> bool:
        periodic = row["form"].removesuffix("/A") in _PERIODIC_FORMS
        return periodic and row["end"] <= row["filed"] <= self._cutoff

    @cached_property
    def _since(self) -> str:
        ends = [report.end for report in self.reports.values()]
        return str(add_months(max(ends), -12 * self._years - 1)) if self._years and ends else ""

    def tagged(self, tag: str) -> Iterator[FiledValue]:
        for taxonomy in _TAXONOMIES:
            units = self._facts.get(taxonomy, {}).get(tag, {}).get("units", {})
            for unit, rows in units.items():
                for row in filter(self._counts, (row for row in rows if row["end"] >= self._since)):
                    yield FiledValue(
                        start=date.fromisoformat(row["start"]) if "start" in row else None,
                        end=date.fromisoformat(row["end"]),
                        terms=(TaggedTerm(f"{taxonomy}:{tag}", Decimal(str(row["val"]))),),
                        unit=unit,
                        accession=row["accn"],
                        form=row["form"],
                        filed=date.fromisoformat(row["filed"]),
                    )

    def versions(self, metric: Metric) -> dict[Dates, list[FiledValue]]:
        """Each period's values, one a filing, in the order in which they were filed."""
        return self._read(metric)[0]

    def refusals(self, metric: Metric) -> dict[Dates, str]:
        """For each period whose tags failed a check in some filing, the reason."""
        return self._read(metric)[1]

    def _read(self, metric: Metric) -> tuple[dict[Dates, list[FiledValue]], dict[Dates, str]]:
        if metric not in self._by_metric:
            ranked, refusals = [], {}
            for (_, dates), tagged in self._statements(metric).items():
                reading = follow(metric, {tag: fact.value for tag, fact in tagged.items()})
                if reading.terms:
                    terms = [(tagged[tag].terms[0], sign) for tag, sign in reading.terms]
                    signed = tuple(term._replace(sign=sign) for term, sign in terms)
                    first = tagged[reading.terms[0].tag]
                    ranked.append((reading.rank, replace(first, terms=signed, note=reading.note)))
                elif reading.refusal:
                    refusals[dates] = reading.refusal
            self._by_metric[metric] = _by_period(ranked), refusals
        return self._by_metric[metric]

    def _statements(self, metric: Metric) -> dict[tuple[str, Dates], dict[str, FiledValue]]:
        """By accession and period, the tags that bear on `metric`."""
        tags = sorted(tags_read(metric))
        facts = [(tag, fact) for tag in tags for fact in self.tagged(tag) if _fits(fact, metric)]
        units = _reporting_units([fact for _, fact in facts])
        statements: dict[tuple[str, Dates], dict[str, FiledValue]] = defaultdict(dict)
        for tag, fact in facts:
            if fact.unit == units[fact.accession]:
                statements[fact.accession, (fact.start, fact.end)].setdefault(tag, fact)
        return statements

    @cached_property
    def reports(self) -> dict[str, Report]:
        """By accession. A filing's own periods are those for which it has many facts."""
        spans: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        sample = {}
        for taxonomy in _TAXONOMIES[:2]:
            for concept in self._facts.get(taxonomy, {}).values():
                for row in (row for rows in concept["units"].values() for row in rows):
                    if "start" in row and self._counts(row):
                        spans[row["accn"]][row["start"], row["end"]] += 1
                        sample[row["accn"]] = row
        reports = {}
        for accession, counts in spans.items():
            enough = max(counts.values()) / 4
            main = [
                (date.fromisoformat(start), date.fromisoformat(end))
                for (start, end), count in counts.items()
                if count >= enough
            ]
            reports[accession] = Report(
                end=max(end for _, end in main),
                form=sample[accession]["form"].removesuffix("/A"),
                fiscal_year=sample[accession].get("fy"),
                years=tuple(sorted(span for span in main if is_year(*span))),
            )
        return reports

    @cached_property
    def calendar(self) -> FiscalCalendar:
        reports = sorted(self.reports.values(), key=lambda report: report.end)
        annual = [report for report in reports if report.is_annual and report.years]
        own = [report.years[-1] for report in annual if not report.form.endswith("T")]
        spans: list[Span] = []
        # A year recast to a new calendar overlaps the years that were reported, and gives way.
        for start, end in own + [span for report in annual for span in report.years]:
            if all(days_in(max(start, s), min(end, e)) < 20 for s, e in spans):
                spans.append((start, end))
        years = [FiscalYear(start, end, _year_name(end, annual)) for start, end in spans]
        return FiscalCalendar(years, (r.end for r in reports if r.form.endswith("T")))


def _by_period(ranked: list[tuple[int, FiledValue]]) -> dict[Dates, list[FiledValue]]:
    main_rank: dict[str, int] = {}
    for rank, fact in ranked:
        main_rank[fact.accession] = min(rank, main_rank.get(fact.accession, rank))
    # A lesser tag beside a filing's main one is a note's, and must not pass for a restatement.
    main: dict[Dates, list[FiledValue]] = defaultdict(list)
    lesser: dict[Dates, list[FiledValue]] = defaultdict(list)
    for rank, fact in sorted(ranked, key=lambda entry: (entry[1].filed, entry[1].accession)):
        group = main if rank == main_rank[fact.accession] else lesser
        group[fact.start, fact.end].append(fact)
    return lesser | main


def _year_name(end: date, annual: list[Report]) -> int:
    """Some companies name a year for when it began. Single filings err, so recent ones vote."""
    offsets = [
        report.fiscal_year - closing_year(report.end)
        for report in annual
        if report.fiscal_year and not 20 < (report.end - end).days % 365.25 < 345
    ]
    recent = offsets[-5:]
    return closing_year(end) - (recent.count(-1) > len(recent) / 2)


def _fits(fact: FiledValue, metric: Metric) -> bool:
    currency = fact.unit[:3]
    right_unit = fact.unit == metric.unit_in(currency) and (metric.unit or currency.isupper())
    return bool(right_unit) and (fact.start is None) == (metric.kind == "balance")


def _reporting_units(facts: list[FiledValue]) -> dict[str, str]:
    """Each filing's own currency: a translation for convenience covers fewer periods."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for fact in facts:
        counts[fact.accession][fact.unit] += 1
    overall = Counter(fact.unit for fact in facts)
    return {
        accession: max(units, key=lambda unit: (units[unit], overall[unit]))
        for accession, units in counts.items()
    }
