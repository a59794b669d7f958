"""From the lines that were fetched to the figures that a question asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.periods.calendars import add_months, near
from deep_inquire.facts.periods.ranges import order_of, periods_back, periods_named
from deep_inquire.finance.compute import formulas
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import period_of
from deep_inquire.finance.providers.base import Line
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.claims import Conflict
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import Answer, Asked, Frequency, Point

_USUAL_RUN = 4
_SAME_END = 7  # days; a year of 52 or 53 weeks ends near the same date
_LONGEST = {"annual": 380, "quarterly": 120}  # days, of one period


@dataclass
class Findings:
    """A reply, as it is put together."""

    figures: list[Figure] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)

    @property
    def answered(self) -> bool:
        return bool(self.passages) or any(figure.headline for figure in self.figures)

    def extend(self, other: "Findings") -> None:
        for name, items in vars(other).items():
            getattr(self, name).extend(items)

    def give(self, *figures: Figure) -> None:
        """Makes answers of figures that it holds."""
        self.answers += (
            Answer(
                entity=figure.entity,
                metric="adjusted_" * _is_adjusted(figure) + figure.metric,
                segment=figure.segment or None,
                period=figure.period.label or str(figure.period.end) if figure.period else None,
                value=f"{figure.value:f}",
                unit=figure.unit,
                figure=figure.id,
            )
            for figure in figures
        )

    def lack(self, asked: Asked, entity: str, reason: str, period: str = "") -> None:
        period = period or ", ".join(map(str, asked.when.points))
        term = asked.terms[0]
        is_plain = term.metric and not (asked.formula or asked.excluding or term.basis)
        what = " ".join(filter(None, (entity, asked.label, period and f"for {period}")))
        self.missing.append(f"{what}: {reason}")
        self.answers.append(
            Answer(
                entity=entity or None,
                metric=term.metric if is_plain else asked.label,
                segment=term.words or None if is_plain else None,
                period=period or None,
                missing=self.missing[-1],
            )
        )


def _is_adjusted(figure: Figure) -> bool:
    return figure.basis == "adjusted" and figure.metric in catalogue()


@dataclass(frozen=True)
class Series:
    """One company's line, and the periods of it that are wanted."""

    entity: str
    metric: Metric
    frequency: Frequency
    line: Line
    wanted: tuple[Period, ...] = ()
    absent: tuple[Point, ...] = ()  # named periods that it lacks
    latest: tuple[Period, ...] = ()  # that the source has, of any length
    instead: tuple[Figure, ...] = ()  # for a longer period that ends with the one that it lacks

    def at(self, end: date, days: int = 0) -> Figure | None:
        return next((f for f in self.line.figures if near(period_of(f).end, end, days)), None)

    @property
    def figures(self) -> list[Figure]:
        return [figure for period in self.wanted if (figure := self.at(period.end))]


def frequency_for(asked: Asked, metric: Metric) -> Frequency:
    when = asked.when
    if "qoq" in asked.operations and when.frequency != "ttm":
        return "quarterly"
    if when.frequency:
        return when.frequency
    latest_balance = metric.kind == "balance" and "cagr" not in asked.operations
    return "quarterly" if latest_balance or when.points or when.year_to_date else "annual"


def choose(series: Series, asked: Asked, *, by_calendar: bool, extra: int = 0) -> Series:
    """`series` with the periods that are named, or else its latest and `extra` more."""
    periods, when = series.line.periods, asked.when
    count = periods_back(when, series.frequency)
    if when.points:
        wanted, absent = periods_named(when, periods, by_calendar)
        if len(when.points) == len(wanted) == 1 and count:
            stop = periods.index(wanted[0]) + 1  # "the five years to 2024"
            wanted = list(periods[max(0, stop - count - ("cagr" in asked.operations)) : stop])
        return replace(series, wanted=tuple(wanted), absent=tuple(absent))
    if when.year_to_date and series.frequency == "quarterly" and periods:
        current = [p for p in periods if p.fiscal_year == periods[-1].fiscal_year]
        return replace(series, wanted=tuple(current))
    count = count or (
        _USUAL_RUN if when.several or {"cagr", "average"} & {*asked.operations} else 1
    )
    count += extra + ("cagr" in asked.operations)
    wanted = list(periods[-count:])
    if when.count and series.frequency == "quarterly" and wanted:
        # A release repeats the quarter of a year before, which is not one of the last few.
        since = add_months(wanted[-1].end, 1 - 3 * count)
        wanted = [period for period in wanted if period.end > since]
    return replace(series, wanted=tuple(wanted))


def line_up(group: Sequence[Series], asked: Asked) -> tuple[list[Series], list[str]]:
    """Several companies' series over the same stretch of the calendar, and how that was done."""
    when, frequency = asked.when, group[0].frequency
    unit = "year" if frequency == "annual" else "quarter"
    latest = [_slot(series.line.periods[-1]) for series in group]
    # One company that is far behind must not hold the others back.
    reach = 1 if frequency == "annual" else 2
    common = min(slot for slot in latest if slot >= max(latest) - reach)
    chosen = [
        choose(series, asked, by_calendar=not when.fiscal, extra=max(0, slot - common))
        for series, slot in zip(group, latest, strict=True)
    ]
    last = [(series.entity, series.wanted[-1]) for series in chosen if series.wanted]
    is_alike = all(near(period.end, last[0][1].end, _SAME_END) for _, period in last)
    if is_alike or not all(period.dated for _, period in last):
        return chosen, []
    ends = "; ".join(
        f"{entity}'s {period.label} ended {period.end}"
        + (period.calendar and f" (calendar {period.calendar})")
        for entity, period in last
    )
    if when.fiscal and when.points:
        return chosen, [f"Each company's own fiscal {unit}s are used, and they differ: {ends}."]
    notes = [
        f"Fiscal calendars differ, so each fiscal {unit} is lined up with the calendar {unit} "
        f"that it mostly covers: {ends}."
    ]
    if not when.points and max(latest) > common:
        ahead = ", ".join(s.entity for s, slot in zip(group, latest, strict=True) if slot > common)
        notes.append(f"Later {unit}s, which only {ahead} had reported, are shown as well.")
    return chosen, notes


def _slot(period: Period) -> int:
    year, _, quarter = period.calendar.partition(" Q")
    return int(year) * 4 + int(quarter) if quarter else int(year or period.end.year)


def analyse(series: Series, asked: Asked, *, where: str, alone: bool = True) -> Findings:
    """One company's figures, and the arithmetic over time that is asked of them."""
    figures, operations = series.figures, set(asked.operations)
    found = Findings(figures=list(figures))
    _say_what_is_missing(found, series, asked, where)
    is_whole = not found.missing and len(figures) > 1

    def give(formula: Callable[..., Figure], *inputs: object, answers: bool = True) -> None:
        try:
            found.figures.append(formula(*inputs))
            found.give(*found.figures[-1:] * answers)
        except Incalculable as error:
            if answers:
                found.lack(asked, series.entity, f"{formula.__name__}: {error}")

    def move(old: Figure, new: Figure, step: str = "", *, answers: bool = True) -> None:
        """A change that is asked for as an amount comes with its rate, and the reverse does not."""
        if new.unit == "%":
            give(formulas.points, old, new, step, "bps" in operations, answers=answers)
            return
        as_amount = bool(operations & {"change", "difference"}) and "growth" not in operations
        # "Year over year" asks for a rate only where there is one.
        as_amount |= not (formulas.has_a_rate(old, new) or operations & {"growth", "average"})
        if as_amount or not step:
            give(formulas.change, old, new, answers=answers and as_amount)
        give(formulas.growth, old, new, step, answers=answers and not as_amount)

    steps = [step for step in ("yoy", "qoq") if step in operations]
    # "Growth in 2021 and 2022" is that of each year.
    of_each = asked.when.each and "growth" in operations and "average" not in operations
    ends_named = (len(asked.when.points) > 1 and not of_each) or asked.when.since
    moved = operations & {"growth", "change", "bps"} or (alone and "difference" in operations)
    totals = (
        operations & {"cagr", "average", "sum"}
        if len(series.wanted) + len(series.absent) > 1 or alone
        else set()
    )
    if not (moved or "cagr" in totals):  # which need only the two ends
        found.notes += _breaks(series, asked, where)
    summed = "sum" in totals or (asked.when.year_to_date and series.metric.kind == "flow")
    if ends_named and not steps and (moved or (alone and "compare" in operations)) and is_whole:
        if not moved:
            found.give(*figures)
        if len(figures) > 2 and "average" in totals:  # an average of each year's growth
            steps = ["yoy"]
        else:
            move(figures[0], figures[-1], answers=bool(moved) and "cagr" not in totals)
            for before, figure in pairwise(figures) if figures[2:] else ():
                move(
                    before, figure, "yoy" if series.frequency == "annual" else "qoq", answers=False
                )
    elif moved and not (steps or ends_named or "cagr" in totals):
        steps = ["yoy"]
    elif not (moved or steps or totals or summed):
        found.give(*figures)
    if steps and not moved:  # "revenue, year over year" asks for both
        found.give(*figures)
    count = len(found.figures)
    for step in steps:
        for figure in figures[1:] if ends_named else figures:
            earlier = add_months(period_of(figure).end, -12 if step == "yoy" else -3)
            if base := series.at(earlier, 20 if step == "yoy" else 35):
                move(base, figure, step, answers="average" not in totals)
            else:
                reason = f"its growth needs the period to {earlier}, which is not in {where}"
                found.lack(asked, series.entity, reason, period_of(figure).label)
    if steps and "average" in totals:
        figures = [f for f in found.figures[count:] if f.unit in ("%", "pp", "bps")]
    if is_whole and not found.missing:
        if "cagr" in totals:
            give(formulas.cagr, figures[0], figures[-1])
        if summed:
            give(formulas.total, figures) if series.metric.kind == "flow" else found.lack(
                asked, series.entity, "it does not add up over time"
            )
        if "average" in totals:
            give(formulas.average, figures)
    elif not found.answers and "sum" in totals | ({"sum"} if summed else set()):
        found.give(*figures)
    elif not found.answers:
        found.lack(asked, series.entity, f"it needs more than the one period in {where}")
    return found


def _breaks(series: Series, asked: Asked, where: str) -> list[str]:
    """Where a run of periods skips some time, as when a company moves its year's end."""
    when, longest = asked.when, _LONGEST.get(series.frequency)
    if not longest or (len(when.points) > 1 and not when.between):
        return []
    return [
        f"{series.entity}: {one.label} and {other.label} are not consecutive, and no whole "
        f"{'year' if series.frequency == 'annual' else 'quarter'} between them is in {where}."
        for one, other in pairwise(series.wanted)
        if one.dated and other.dated and (other.end - one.end).days > longest
    ]


def _say_what_is_missing(found: Findings, series: Series, asked: Asked, where: str) -> None:
    refused = {period.end: reason for period, reason in series.line.refused}
    held = [period_of(figure) for figure in series.line.figures]
    latest = " and ".join(dict.fromkeys(p.label for p in series.latest or held[-1:]))
    has = f" (the latest here is {latest})" if latest else ""
    if held and any(order_of(point, held[-1], False) > 0 for point in series.absent):
        has = f" (they have {', '.join(period.label for period in held[-12:])})"
    elif held and any(not order_of(point, held[-1], False) for point in series.absent):
        has = (
            f" (companies are lined up by the calendar, and its latest, {held[-1].label}, is "
            f"mostly {held[-1].calendar}; say “fiscal” for each one's own periods)"
        )
    if series.instead:
        found.figures += (replace(figure, headline=False) for figure in series.instead)
        given = (f"{format_figure(f)} for the {period_of(f).label}" for f in series.instead)
        has = f" by itself (they have {' and '.join(given)})"
    for point in series.absent:
        reasons = (why for period, why in series.line.refused if not order_of(point, period, False))
        found.lack(
            asked, series.entity, next(reasons, f"it is not in {where}{has}"), _named(point, asked)
        )
    for period in (period for period in series.wanted if not series.at(period.end)):
        reason = f"it, or a line that it needs, is not in {where}"
        if series.metric.kind in ("per_share", "average_shares"):
            reason += "; figures per share cannot be derived by subtraction"
        found.lack(asked, series.entity, refused.get(period.end, reason), period.label)
    wanted = periods_back(asked.when, series.frequency) or 1
    if len(series.wanted) < wanted and not (found.missing and (series.absent or not series.wanted)):
        only = f"only {len(series.wanted)} of those {wanted} periods are in {where}"
        reason = (
            only if series.wanted else next(iter(refused.values()), f"it is not in {where}{has}")
        )
        span = f"the last {asked.when.count} {asked.when.unit}s" if series.wanted else ""
        found.lack(asked, series.entity, reason, span)


def _named(point: Point, asked: Asked) -> str:
    return f"the {asked.when.months} months to {point}" if asked.when.months else str(point)


def compare(found: Findings, asked: Asked) -> Findings:
    """Differences and sums across companies, for each metric and calendar period."""
    answering = {answer.figure for answer in found.answers}
    groups: dict[tuple[str, str], list[Figure]] = {}
    for figure in (figure for figure in found.figures if figure.id in answering):
        period = period_of(figure)
        groups.setdefault(
            (
                figure.metric,
                "" if asked.when.fiscal and len(asked.when.points) == 1 else period.calendar,
            ),
            [],
        ).append(figure)
    made = Findings()
    for group in groups.values():
        if len(group) < 2 or len({figure.entity for figure in group}) < len(group):
            continue
        try:
            if "difference" in asked.operations:
                made.figures += [formulas.difference(group[0], other) for other in group[1:]]
            if "sum" in asked.operations and group[0].currency:
                made.figures.append(formulas.combined(group))
        except Incalculable as error:
            made.lack(asked, " and ".join(figure.entity for figure in group), str(error))
    if made.figures:  # the companies' own figures are then only the working
        found.answers = [answer for answer in found.answers if answer.missing]
    made.give(*made.figures)
    return made


def analyse_all(group: Sequence[Series], asked: Asked, *, where: str) -> Findings:
    """`group` has one series for each company."""
    found = Findings()
    usable = [series for series in group if series.line.periods]
    if len(usable) > 1 and len({series.frequency for series in usable}) == 1:
        lined_up, found.notes = line_up(usable, asked)
        by_entity = {series.entity: series for series in lined_up}
        group = [by_entity.get(series.entity, series) for series in group]
    for series in group:
        found.extend(analyse(series, asked, where=where, alone=len(asked.entities) < 2))
    return found
