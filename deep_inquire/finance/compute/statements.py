"""Any metric of one company from one source: reported, trailing, or by a formula."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from deep_inquire.facts.metrics import OPENING, Metric, catalogue, name_for
from deep_inquire.facts.periods.calendars import DAY, add_months, near
from deep_inquire.facts.request.formula import divides_by_a_line
from deep_inquire.finance.compute.expression import Incalculable, names_in, rename
from deep_inquire.finance.compute.formulas import add, derive, length_of, period_of
from deep_inquire.finance.providers.base import Line, Reported
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import Asked, Frequency, Term

ReadLine = Callable[[Metric, Reported], Line]
_DRIFT = 25  # days, between a period's last day and the same one a year or a quarter before


def metric_asked(asked: Asked, printed: Metric | None = None) -> Metric:
    """The catalogue's, or one made of the asker's words. `printed` is for a line not in it."""
    metrics = [catalogue().get(term.metric) or printed for term in asked.terms]
    first = metrics[0]
    assert first
    if not (asked.formula or asked.excluding):
        return first
    kinds = {metric.kind for metric in metrics if metric}
    divides = divides_by_a_line(asked.formula)
    lines = (term.wording if term.words else term.metric for term in asked.terms)
    name = (
        "_to_".join(lines)
        if asked.formula.startswith("x0 / x1") and not asked.terms[2:]
        else asked.label
    )
    return Metric(
        name=name_for(name),
        label=asked.label,
        kind="ratio" if divides else first.kind if len(kinds) == 1 else "flow",
        unit=asked.unit or ("" if divides else first.unit),
        formula=asked.formula,
        # A quarter's flow against a balance would be a quarter of the usual figure.
        yearly=divides and {"flow", "balance"} <= kinds,
    )


def line_asked(
    asked: Asked, metric: Metric, read: Callable[[Term, Frequency], Line], frequency: Frequency
) -> Line:
    if not asked.formula:
        return read(asked.terms[0], frequency)
    frequency = "ttm" if metric.yearly and frequency == "quarterly" else frequency
    lines = {f"x{number}": read(term, frequency) for number, term in enumerate(asked.terms)}
    wordings = {f"x{number}": term.wording for number, term in enumerate(asked.terms)}
    wordings |= {OPENING + name: f"opening {wording}" for name, wording in wordings.items()}
    return computed(metric, lines, rename(asked.formula, wordings))


def series(
    read: ReadLine, metric: Metric, frequency: Frequency, months: int = 0, *, printed: bool = False
) -> Line:
    """With `months`, each quarter stands for that many months up to its end.

    Documents have `printed` lines, such as free cash flow, that providers have only by formula.
    """
    if metric.yearly and frequency == "quarterly":
        frequency, months = "ttm", 0
    line = _reported(read, metric, frequency, months) if metric.statement or printed else Line()
    if not metric.formula:
        return line
    if not printed and line.figures and len(line.figures) == len(line.periods):
        return line
    names = dict.fromkeys(name.removeprefix(OPENING) for name in metric.parts)
    lines = {n: series(read, catalogue()[n], frequency, months, printed=printed) for n in names}
    made = computed(metric, lines, metric.formula.replace("_", " "))
    figures = {period_of(f).end: f for f in (*made.figures, *line.figures)}
    periods = {period.end: period for period in (*made.periods, *line.periods)} if printed else {}
    return Line(
        tuple(figures[end] for end in sorted(figures)),
        tuple(periods[end] for end in sorted(periods)) or line.periods or made.periods,
        (*line.refused, *made.refused),
    )


def _reported(read: ReadLine, metric: Metric, frequency: Frequency, months: int) -> Line:
    if frequency == "annual" or (frequency == "quarterly" and not months):
        return read(metric, frequency)
    quarters = read(metric, "quarterly")
    if metric.kind == "balance":
        return quarters
    months = 12 if frequency == "ttm" else months
    years = read(metric, "annual").figures if months == 12 else ()
    given = {
        period_of(f).end: f for f in (*quarters.spans, *years) if length_of(period_of(f)) == months
    }
    adds_up = metric.kind not in ("average_shares", "ratio")
    made = dict(_summed(quarters.figures, months // 3)) if adds_up else {}
    made = (dict(_rolled(years, quarters)) if adds_up else {}) | made
    periods = {
        period_of(f).end: period_of(f) for f in quarters.spans if length_of(period_of(f)) < 12
    }
    periods |= {period.end: period for period in quarters.periods}
    figures = [
        replace(figure, period=_longer(periods[end], months, figure))
        for end in sorted(periods)
        if (figure := given.get(end) or made.get(end))
    ]
    named = tuple(_longer(periods[end], months) for end in sorted(periods))
    return Line(tuple(figures), named, quarters.refused)


def _longer(quarter: Period, months: int, figure: Figure | None = None) -> Period:
    start = period_of(figure).start if figure else None
    last = (
        f"Q{quarter.fiscal_quarter} FY{quarter.fiscal_year}"
        if quarter.fiscal_quarter
        else quarter.label
    )
    return replace(
        quarter, start=start, label=f"{'TTM' if months == 12 else f'{months} months'} to {last}"
    )


def _summed(quarters: tuple[Figure, ...], count: int) -> Iterator[tuple[object, Figure]]:
    for stop in range(count, len(quarters) + 1):
        run = quarters[stop - count : stop]
        periods = [period_of(figure) for figure in run]
        unbroken = all(b.start and near(a.end, b.start) for a, b in pairwise(periods))
        if unbroken and len({figure.unit for figure in run}) == 1:
            whole = Period(start=periods[0].start, end=periods[-1].end)
            note = f"the sum of {('two', 'three', 'four')[count - 2]} quarters"
            yield whole.end, add(run, period=whole, note=note)


def _rolled(years: tuple[Figure, ...], quarters: Line) -> Iterator[tuple[object, Figure]]:
    """The last fiscal year, with the year to date in place of the same part of that year."""
    spans = [
        f
        for f in (*quarters.figures, *quarters.spans)
        if period_of(f).start and length_of(period_of(f)) < 12
    ]
    for year in years:
        first, last = period_of(year).start, period_of(year).end
        starting = [
            [f for f in spans if day and near(period_of(f).start or day, day)]
            for day in (last, first)
        ]
        for now in starting[0]:
            for then in (
                f
                for f in starting[1]
                if length_of(period_of(f)) == length_of(period_of(now)) and f.unit == year.unit
            ):
                whole = Period(start=period_of(then).end + DAY, end=period_of(now).end)
                names = (period_of(figure).label for figure in (year, now, then))
                note = "derived as {}, plus {}, less {}".format(*names)
                operands = {"year": year, "now": now, "then": then}
                yield whole.end, derive("year + now - then", operands, period=whole, note=note)


def computed(metric: Metric, lines: Mapping[str, Line], definition: str) -> Line:
    """`metric`'s formula for each period that all of its lines have."""
    has_length = [
        name for name, line in lines.items() if any(period_of(f).start for f in line.figures)
    ]
    lead = lines[next(iter(has_length or lines))]
    figures = []
    refused = [entry for line in lines.values() for entry in line.refused]
    for period in map(period_of, lead.figures):
        back = -3 if period.fiscal_quarter and not period.start else -12
        opened = period.start - DAY if period.start else add_months(period.end, back)
        operands = {}
        for name in metric.parts:
            is_opening = name.startswith(OPENING)
            day, slack = (opened, 7 if period.start else _DRIFT) if is_opening else (period.end, 7)
            line = lines[name.removeprefix(OPENING)]
            if found := [f for f in line.figures if near(period_of(f).end, day, slack)]:
                operands[name] = found[0]
        if len(operands) == len(metric.parts):
            try:
                figures.append(_apply(metric, operands, period, definition))
            except Incalculable as error:
                refused.append((period, str(error)))
    return Line(tuple(figures), lead.periods, tuple(refused))


def _apply(metric: Metric, operands: dict[str, Figure], period: Period, definition: str) -> Figure:
    """Raises Incalculable where the result would mean nothing, as a return on negative equity."""
    for name in names_in(metric.formula.partition("/")[2]):
        if operands[name].value < 0 and not operands[name].metric.endswith("tax"):
            raise Incalculable(f"not meaningful, as {operands[name].metric_label} is negative")
    units = list(dict.fromkeys(figure.unit for figure in operands.values()))
    unit = metric.unit_in(units[0].partition("/")[0]) if metric.kind != "ratio" else metric.unit
    if metric.kind == "ratio" and not unit:
        unit = "x" if len(units) == 1 else "/".join(units[:2])
    elif len(units) > 1 and not re.search("[*/]", metric.formula):
        raise Incalculable(f"its terms are in different units ({', '.join(units)})")
    segments = [figure.segment for figure in operands.values()]
    return derive(
        metric.formula,
        operands,
        metric=metric.name,
        metric_label=metric.label,
        unit=unit,
        period=period,
        segment=segments[0] if metric.name in catalogue() else "",
        note=f"computed as {definition.replace('*', '×')}",
    )
